package values

import (
	"slices"

	"gonum.org/v1/gonum/stat/combin"
)

// lowerBound bounds the size of an array that holds the tuples that rows hold:
// a row holds only one tuple of each group.
func (b *builder) lowerBound(spec Spec, rows [][]int) int {
	held := b.tuplesIn(rows)
	bound := 0
	for _, g := range b.groups {
		need := len(b.given)
		for _, row := range b.given {
			if slices.ContainsFunc(g.digits, func(d digit) bool { return row[d.factor] == Free }) {
				need-- // it may yet take any of the tuples counted below
			} else {
				held[g.idIn(row)] = false
			}
		}
		for _, h := range held[g.first:g.end] {
			if h {
				need++
			}
		}
		bound = max(bound, need, len(b.given))
	}
	if b.strength >= 2 && !spec.constrained() {
		bound = max(bound, pairwiseBound(b.sizes))
	}
	return bound
}

// pairwiseBound uses that n rows cover the pairs of at most C(n-1, ⌈n/2⌉)
// factors with two values or more (Katona; Kleitman and Spencer), and 36 rows
// those of at most three factors with six (Tarry).
func pairwiseBound(sizes []int) int {
	atLeast := func(n int) int {
		return len(slices.DeleteFunc(slices.Clone(sizes), func(size int) bool { return size < n }))
	}
	if atLeast(6) > 3 {
		return 37
	}
	factors := atLeast(2)
	if factors == 0 {
		return 1
	}
	n := 2
	for combin.Binomial(n-1, (n+1)/2) < factors {
		n++
	}
	return n
}
