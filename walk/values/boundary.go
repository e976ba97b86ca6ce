package values

import (
	"fmt"
	"math"
	"slices"
)

// Class is an equivalence class: values that a system should treat alike.
type Class int

// The classes of a domain. Only Inside is valid.
const (
	Inside   Class = iota
	Below          // less than a range allows
	Above          // more than a range allows
	Unlisted       // not among an enumeration's members
)

// Value is a value to test, with the class that it stands for.
type Value[T any] struct {
	Value T
	Class Class
}

// Valid reports whether the value belongs to its domain.
func (v Value[T]) Valid() bool { return v.Class == Inside }

// Range is the numbers from Min to Max. A side without a bound is the type's
// limit: math.MinInt64, math.MaxInt64 or an infinity. It is tested at the last
// finite value and has no invalid class.
type Range[T int64 | float64] struct {
	Min, Max         T
	OpenMin, OpenMax bool // that end is itself outside the range
}

// Ints returns the boundary values of r in rising order, each once.
// An empty range is an error.
func Ints(r Range[int64], level Level) ([]Value[int64], error) {
	return numberLine[int64]{
		least: math.MinInt64, greatest: math.MaxInt64,
		down:   func(x int64) int64 { return x - 1 },
		up:     func(x int64) int64 { return x + 1 },
		middle: func(lo, hi int64) int64 { return lo&hi + (lo^hi)>>1 }, // cannot overflow
	}.boundaries(r, level)
}

// Floats is like [Ints]. A neighbour is the next float64, which is what tells
// < from <=. Every value is finite, so that JSON can carry it.
func Floats(r Range[float64], level Level) ([]Value[float64], error) {
	// Adding zero turns -0 into 0.
	return numberLine[float64]{
		least: -math.MaxFloat64, greatest: math.MaxFloat64,
		down:   func(x float64) float64 { return math.Nextafter(x, math.Inf(-1)) + 0 },
		up:     func(x float64) float64 { return math.Nextafter(x, math.Inf(1)) + 0 },
		middle: func(lo, hi float64) float64 { return min(max(lo/2+hi/2, lo), hi) },
	}.boundaries(r, level)
}

// Enum returns each member once, in order and at every level, since each is a
// class of its own. From Normal on it adds, as the invalid value, the first of
// outsiders that is no member.
func Enum[T comparable](members []T, level Level, outsiders ...T) []Value[T] {
	var values []Value[T]
	seen := make(map[T]bool, len(members))
	for _, member := range members {
		if !seen[member] {
			seen[member] = true
			values = append(values, Value[T]{member, Inside})
		}
	}
	if i := slices.IndexFunc(outsiders, func(x T) bool { return !seen[x] }); i >= 0 && level >= Normal {
		values = append(values, Value[T]{outsiders[i], Unlisted})
	}
	return values
}

// numberLine is all that differs between integers and floats.
type numberLine[T int64 | float64] struct {
	least, greatest T
	down, up        func(T) T
	middle          func(lo, hi T) T
}

// ends returns the first and the last value in r, if it has any.
func (n numberLine[T]) ends(r Range[T]) (lo, hi T, ok bool) {
	lo, hi = r.Min, r.Max
	if r.OpenMin {
		lo = n.up(lo)
	}
	if r.OpenMax {
		hi = n.down(hi)
	}
	lo, hi = max(lo, n.least), min(hi, n.greatest)
	wrapped := lo < r.Min || hi > r.Max
	return lo, hi, lo <= hi && !wrapped
}

func (n numberLine[T]) boundaries(r Range[T], level Level) ([]Value[T], error) {
	lo, hi, ok := n.ends(r)
	if !ok {
		return nil, fmt.Errorf("the range from %v to %v holds no value; write the lower end first, and leave room between open ends", r.Min, r.Max)
	}
	inside := []T{lo, hi}
	if level >= Normal && lo < hi {
		inside = append(inside, n.up(lo), n.down(hi))
	}
	if level >= Comprehensive {
		inside = append(inside, n.middle(lo, hi))
	}
	slices.Sort(inside)

	var values []Value[T]
	if level >= Normal && lo > n.least {
		values = append(values, Value[T]{n.down(lo), Below})
	}
	for _, x := range slices.Compact(inside) {
		values = append(values, Value[T]{x, Inside})
	}
	if level >= Normal && hi < n.greatest {
		values = append(values, Value[T]{n.up(hi), Above})
	}
	return values, nil
}
