package values_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/sojourn/sojourn/walk/values"
)

// This file judges arrays by brute force, and shares no code with Cover.

type tupleSet map[string]bool

// add puts in the set each way to extend prefix to t of the row's cells.
func (s tupleSet) add(row []int, t int, prefix []byte, from int) {
	if t == 0 {
		s[string(prefix)] = true
		return
	}
	for f := from; f < len(row); f++ {
		s.add(row, t-1, append(prefix, byte(f), byte(row[f])), f+1)
	}
}

func key(tuple values.Tuple) string {
	var text []byte
	for _, c := range tuple {
		text = append(text, byte(c.Factor), byte(c.Value))
	}
	return string(text)
}

func tuplesOf(spec values.Spec, rows [][]int) tupleSet {
	set := tupleSet{}
	for _, row := range rows {
		set.add(row, min(spec.Strength, len(spec.Sizes)), make([]byte, 0, 32), 0)
	}
	return set
}

func countTuples(sizes []int, t int) int {
	if t == 0 {
		return 1
	}
	count := 0
	for f, size := range sizes {
		count += size * countTuples(sizes[f+1:], t-1)
	}
	return count
}

func allRows(sizes []int) [][]int {
	if len(sizes) == 0 {
		return [][]int{{}}
	}
	var rows [][]int
	for _, rest := range allRows(sizes[1:]) {
		for value := range sizes[0] {
			rows = append(rows, append([]int{value}, rest...))
		}
	}
	return rows
}

func valid(spec values.Spec, row []int) bool {
	for _, tuple := range spec.Forbidden {
		if !slices.ContainsFunc(tuple, func(c values.Setting) bool { return row[c.Factor] != c.Value }) {
			return false
		}
	}
	return !slices.ContainsFunc(spec.Rules, func(rule values.Rule) bool { return !rule.Allow(row) })
}

func keeps(row, given []int) bool {
	for f, value := range given {
		if value != values.Free && row[f] != value {
			return false
		}
	}
	return true
}

// cover builds the array and verifies it.
func cover(tb testing.TB, spec values.Spec) values.Array {
	tb.Helper()
	array, err := values.Cover(spec)
	if err == nil {
		err = verify(spec, array)
	}
	if err != nil {
		tb.Fatalf("%v\nspec: %+v", err, spec)
	}
	return array
}

// verify checks the rows, and that each tuple is either held or reported.
func verify(spec values.Spec, array values.Array) error {
	if len(array.Rows) < max(array.LowerBound, len(spec.Given)) {
		return fmt.Errorf("%d rows are fewer than the bound or the given ones", len(array.Rows))
	}
	var good [][]int
	for r, row := range array.Rows {
		if len(row) != len(spec.Sizes) {
			return fmt.Errorf("row %v has the wrong length", row)
		}
		for f, value := range row {
			if value < 0 || value >= spec.Sizes[f] {
				return fmt.Errorf("row %v is out of range", row)
			}
		}
		if r < len(spec.Given) && !keeps(row, spec.Given[r]) {
			return fmt.Errorf("given row %v became %v", spec.Given[r], row)
		}
		if valid(spec, row) == slices.Contains(array.Invalid, r) {
			return fmt.Errorf("row %d, %v, disagrees with Invalid %v", r, row, array.Invalid)
		}
		if valid(spec, row) {
			good = append(good, row)
		}
	}
	seen := tuplesOf(spec, good)
	for _, tuple := range slices.Concat(array.Excluded, array.Undecided) {
		if seen[key(tuple)] {
			return fmt.Errorf("%v is reported twice, or though it is held", tuple)
		}
		seen[key(tuple)] = true
	}
	if want := countTuples(spec.Sizes, min(spec.Strength, len(spec.Sizes))); len(seen) != want {
		return fmt.Errorf("%d tuples are held or reported, of %d", len(seen), want)
	}
	return nil
}

// verifyReports checks against every possible row that nothing was given up without need.
func verifyReports(spec values.Spec, array values.Array) error {
	invalid := func(row []int) bool { return !valid(spec, row) }
	rows := slices.DeleteFunc(allRows(spec.Sizes), invalid)
	held := tuplesOf(spec, slices.DeleteFunc(slices.Clone(array.Rows), invalid))
	if !maps.Equal(held, tuplesOf(spec, rows)) || len(array.Undecided) > 0 {
		return fmt.Errorf("wrongly left out some of %v and %v", array.Excluded, array.Undecided)
	}
	for _, r := range array.Invalid {
		if slices.ContainsFunc(rows, func(row []int) bool { return keeps(row, spec.Given[r]) }) {
			return fmt.Errorf("given row %d could be valid", r)
		}
	}
	return nil
}
