package values

import (
	"errors"
	"fmt"
	"slices"
)

// Limits past which [Cover] refuses with [ErrTooLarge].
const (
	MaxFactors = 1000
	// MaxTuples limits the combinations to cover, forbidden ones included.
	MaxTuples = 1_000_000
	// maxPlaces limits the memory and time of lopsided problems, whose few
	// tuples are very wide or are repeated in very many rows.
	maxPlaces = 25 * MaxTuples
)

// ErrTooLarge is the cause of an error about a limit.
var ErrTooLarge = errors.New("the covering array is too large")

// Free marks a cell of a given row that [Cover] may fill.
const Free = -1

// Spec describes a covering array. A row holds one value for each factor, and
// the values of factor f are 0 to Sizes[f]-1.
type Spec struct {
	Sizes []int
	// Strength is how many factors are combined in every way: 2 is pairwise.
	// The number of factors, or more, asks for all combinations.
	Strength int
	// Forbidden lists combinations, of any length, that no valid row holds.
	Forbidden []Tuple
	// Rules are conditions that every valid row meets.
	Rules []Rule
	// Given rows come first in the array, unchanged but for their Free cells.
	// A short row is Free from its end on.
	Given [][]int
	Seed  uint64
}

// Setting gives one factor a value.
type Setting struct{ Factor, Value int }

// Tuple is a combination of values of different factors.
type Tuple []Setting

// Rule is a condition on rows.
type Rule struct {
	// Allow must depend on the row alone, and neither change nor keep it.
	Allow func(row []int) bool
	// Reads lists the factors that Allow looks at; other cells may be Free when
	// it is called. Empty means all, which on many factors can leave tuples
	// undecided: only trying every row then proves that none holds them.
	Reads []int
}

func (s Spec) constrained() bool { return len(s.Forbidden)+len(s.Rules) > 0 }

// strength is the number of factors in each tuple.
func (s Spec) strength() int { return min(s.Strength, len(s.Sizes)) }

func (s Spec) check() error {
	if s.Strength < 1 {
		return fmt.Errorf("the strength is %d; it must be at least 1 (2 covers all pairs)", s.Strength)
	}
	if f := slices.IndexFunc(s.Sizes, func(size int) bool { return size < 1 }); f >= 0 {
		return fmt.Errorf("factor %d has no values; it needs at least one", f)
	}
	for i, tuple := range s.Forbidden {
		if len(tuple) == 0 {
			return fmt.Errorf("forbidden tuple %d is empty, so it would forbid every row", i)
		}
		if err := s.checkTuple(tuple); err != nil {
			return fmt.Errorf("forbidden tuple %d: %w", i, err)
		}
	}
	for i, rule := range s.Rules {
		if rule.Allow == nil {
			return fmt.Errorf("rule %d has no Allow function", i)
		}
		for _, f := range rule.Reads {
			if err := s.checkTuple(Tuple{{Factor: f}}); err != nil {
				return fmt.Errorf("rule %d: %w", i, err)
			}
		}
	}
	for i, row := range s.Given {
		if err := s.checkTuple(settingsOf(row)); err != nil {
			return fmt.Errorf("given row %d: %w", i, err)
		}
	}
	return s.checkSize()
}

func (s Spec) checkTuple(tuple Tuple) error {
	for i, c := range tuple {
		switch {
		case c.Factor < 0 || c.Factor >= len(s.Sizes):
			return fmt.Errorf("there is no factor %d among the %d, which count from 0", c.Factor, len(s.Sizes))
		case c.Value < 0 || c.Value >= s.Sizes[c.Factor]:
			return fmt.Errorf("factor %d has the values 0 to %d, not %d", c.Factor, s.Sizes[c.Factor]-1, c.Value)
		case slices.ContainsFunc(tuple[:i], func(d Setting) bool { return d.Factor == c.Factor }):
			return fmt.Errorf("factor %d appears twice", c.Factor)
		}
	}
	return nil
}

func (s Spec) checkSize() error {
	k, t := len(s.Sizes), s.strength()
	if k > MaxFactors {
		return fmt.Errorf("%w: %d factors, and the limit is %d", ErrTooLarge, k, MaxFactors)
	}
	// Entry j counts for strength j. Floats, because these overflow any integer.
	tuples, groups := make([]float64, t+1), make([]float64, t+1)
	tuples[0], groups[0] = 1, 1
	for _, size := range s.Sizes {
		for j := t; j > 0; j-- {
			tuples[j] += tuples[j-1] * float64(size)
			groups[j] += groups[j-1]
		}
	}
	const remedy = "lower the strength, or use fewer factors or values"
	if tuples[t] > MaxTuples {
		return fmt.Errorf("%w: %.7g combinations to cover, and the limit is %d; %s", ErrTooLarge, tuples[t], MaxTuples, remedy)
	}
	rows := product(slices.Sorted(slices.Values(s.Sizes))[k-t:]) + len(s.Given)
	if places := float64(rows) * groups[t] * float64(t); places > maxPlaces {
		return fmt.Errorf("%w: rows × groups of factors × strength is %.0f, and the limit is %d; %s", ErrTooLarge, places, maxPlaces, remedy)
	}
	return nil
}

func product(sizes []int) int {
	p := 1
	for _, size := range sizes {
		p *= size
	}
	return p
}

// settingsOf returns the cells of row that are not Free.
func settingsOf(row []int) Tuple {
	var tuple Tuple
	for f, value := range row {
		if value != Free {
			tuple = append(tuple, Setting{f, value})
		}
	}
	return tuple
}

// partialRow returns a row of n cells that is Free outside the tuple.
func (t Tuple) partialRow(n int) []int {
	row := slices.Repeat([]int{Free}, n)
	t.writeTo(row)
	return row
}

func (t Tuple) writeTo(row []int) {
	for _, c := range t {
		row[c.Factor] = c.Value
	}
}

func (t Tuple) heldBy(row []int) bool {
	for _, c := range t {
		if row[c.Factor] != c.Value {
			return false
		}
	}
	return true
}
