package values

import (
	"maps"
	"math/rand/v2"
	"slices"
)

// Array is a covering array: its valid rows hold every tuple of the strength
// asked for, except those in Excluded and Undecided.
type Array struct {
	Rows [][]int
	// LowerBound is a number of rows that no such array can go below.
	LowerBound int
	// Excluded lists the tuples that no valid row can hold, whether a constraint
	// says so outright or several imply it.
	Excluded []Tuple
	// Undecided lists the tuples for which the search, which is bounded, found
	// neither a valid row nor a proof that there is none.
	Undecided []Tuple
	// Invalid lists the given rows that break a constraint, or for whose Free
	// cells no valid values were found. They stay in Rows, with 0 in those
	// cells, and count as holding no tuple.
	Invalid []int
}

// builder is the state that the steps of one call of Cover share.
type builder struct {
	*tupleIndex
	rng       *rand.Rand
	solver    *solver
	given     [][]int         // the valid given rows, Free cells and all
	unreached map[int]outcome // by tuple: why it starts no row
	wasted    int             // the solver's steps that decided nothing
}

// Cover returns a small covering array. Its effort is counted in steps, not in
// time, so the same spec gives the same array on any machine.
func Cover(spec Spec) (Array, error) {
	if err := spec.check(); err != nil {
		return Array{}, err
	}
	rng := rand.New(rand.NewPCG(spec.Seed, 0))
	b := &builder{
		tupleIndex: newTupleIndex(spec.Sizes, spec.strength()),
		rng:        rng,
		solver:     newSolver(spec, rng),
		unreached:  map[int]outcome{},
	}
	var array Array
	var start [][]int
	done := b.tuplesIn(nil)
	for i, given := range spec.Given {
		fixed := settingsOf(given).partialRow(len(spec.Sizes))
		if row, result := b.rowWith(fixed, start); result == possible {
			b.improve(row, fixed, done)
			b.mark(done, row)
			start, b.given = append(start, row), append(b.given, fixed)
		} else {
			array.Invalid = append(array.Invalid, i)
		}
	}

	rows := b.extend(start)
	bound := b.lowerBound(spec, rows)
	array.Rows = b.smallest(rows, bound)
	array.LowerBound = bound + len(array.Invalid)
	array.Excluded, array.Undecided = b.leftOut(array.Rows)
	for _, i := range array.Invalid {
		row := make([]int, len(spec.Sizes))
		settingsOf(spec.Given[i]).writeTo(row)
		array.Rows = slices.Insert(array.Rows, i, row)
	}
	return array, nil
}

func (b *builder) locked(r, f int) bool { return r < len(b.given) && b.given[r][f] != Free }

// smallest tries the ways to get below the greedy rows, the cheap ones first.
// Each does nothing once the bound is reached.
func (b *builder) smallest(greedy [][]int, bound int) [][]int {
	best := greedy
	try := func(rows [][]int, work int) {
		if rows == nil || len(best) <= bound {
			return
		}
		if rows = b.shrink(rows, bound, work); len(rows) < len(best) {
			best = rows
		}
	}
	work := b.effort()
	if len(best) > bound {
		try(b.adapt(b.pattern(len(best)), greedy), work/8)
	}
	try(greedy, work/8)
	try(best, work)
	if len(best) > bound {
		try(b.adapt(b.symmetric(len(best)-len(b.given), work), greedy), work/8)
	}
	return best
}

// adapt makes rows that ignore the constraints and the given rows into an array
// that holds all that greedy does. Nil stays nil.
func (b *builder) adapt(rows, greedy [][]int) [][]int {
	if rows == nil {
		return nil
	}
	rows = slices.DeleteFunc(rows, func(row []int) bool { return !b.solver.consistent(row) })
	rows = b.extend(slices.Concat(greedy[:len(b.given)], rows))
	// The solver may have missed a rare row that it found the first time.
	held := b.tuplesIn(rows)
	for _, row := range greedy {
		if slices.ContainsFunc(b.groups, func(g group) bool { return !held[g.idIn(row)] }) {
			b.mark(held, row)
			rows = append(rows, row)
		}
	}
	return rows
}

// effort is the work, in steps of a few nanoseconds, to spend on a search. Few
// tuples leave few arrays to try, so it starts small and rises steeply.
func (b *builder) effort() int {
	const most = 64_000_000
	n := min(b.total, 1000)
	return min(1000*n+n*n*n/4, most)
}

// leftOut lists the tuples that the rows do not hold, by the reason.
func (b *builder) leftOut(rows [][]int) (excluded, unknown []Tuple) {
	held := b.tuplesIn(rows)
	for _, id := range slices.Sorted(maps.Keys(b.unreached)) {
		switch {
		case b.unreached[id] == impossible:
			excluded = append(excluded, b.tuple(id))
		case !held[id]:
			unknown = append(unknown, b.tuple(id))
		}
	}
	return excluded, unknown
}
