package values

import (
	"slices"
	"sort"
)

// tupleIndex numbers all tuples of one strength. Those over the same group of
// factors are consecutive, in mixed radix.
type tupleIndex struct {
	sizes    []int
	strength int
	total    int
	groups   []group
	groupsOf [][]membership // by factor
}

type group struct {
	first, end int // of its tuples' numbers
	digits     []digit
}

type digit struct{ factor, stride int32 }

// membership places a factor in a group.
type membership struct{ group, stride int32 }

func newTupleIndex(sizes []int, strength int) *tupleIndex {
	x := &tupleIndex{sizes: sizes, strength: strength, groupsOf: make([][]membership, len(sizes))}
	x.addGroups(make([]digit, 0, strength), 0, 1)
	return x
}

// addGroups adds each group that extends prefix, which has count tuples, with
// factors from the given one on.
func (x *tupleIndex) addGroups(prefix []digit, from, count int) {
	if missing := x.strength - len(prefix); missing > 0 {
		for f := from; f+missing <= len(x.sizes); f++ {
			x.addGroups(append(prefix, digit{int32(f), int32(count)}), f+1, count*x.sizes[f])
		}
		return
	}
	for _, d := range prefix {
		x.groupsOf[d.factor] = append(x.groupsOf[d.factor], membership{int32(len(x.groups)), d.stride})
	}
	x.groups = append(x.groups, group{x.total, x.total + count, slices.Clone(prefix)})
	x.total += count
}

// idIn returns the number of the group's tuple that row holds.
func (g *group) idIn(row []int) int {
	id := g.first
	for _, d := range g.digits {
		id += row[d.factor] * int(d.stride)
	}
	return id
}

// tuple returns the tuple with the given number.
func (x *tupleIndex) tuple(id int) Tuple {
	g := x.groups[sort.Search(len(x.groups), func(i int) bool { return x.groups[i].end > id })]
	tuple := make(Tuple, x.strength)
	for i, d := range g.digits {
		tuple[i] = Setting{int(d.factor), (id - g.first) / int(d.stride) % x.sizes[d.factor]}
	}
	return tuple
}

// id returns the number of a tuple whose factors are in rising order.
func (x *tupleIndex) id(tuple Tuple) int {
	g, _ := slices.BinarySearchFunc(x.groups, tuple, func(g group, tuple Tuple) int {
		return slices.CompareFunc(g.digits, tuple, func(d digit, c Setting) int { return int(d.factor) - c.Factor })
	})
	id := x.groups[g].first
	for i, d := range x.groups[g].digits {
		id += tuple[i].Value * int(d.stride)
	}
	return id
}

// tuplesIn says for each tuple whether one of the rows holds it.
func (x *tupleIndex) tuplesIn(rows [][]int) []bool {
	held := make([]bool, x.total)
	for _, row := range rows {
		x.mark(held, row)
	}
	return held
}

// mark notes in held the tuples of the row.
func (x *tupleIndex) mark(held []bool, row []int) {
	for g := range x.groups {
		held[x.groups[g].idIn(row)] = true
	}
}
