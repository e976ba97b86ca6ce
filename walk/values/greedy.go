package values

import "slices"

// maxTried limits the values tried for a cell, so that a factor with thousands
// of them does not make the work quadratic.
const maxTried = 64

// extend adds valid rows until they hold every tuple that is not out of reach.
// A new row starts from a missing tuple; one that starts no row is out of reach.
func (b *builder) extend(rows [][]int) [][]int {
	done := b.tuplesIn(rows)
	// The largest groups decide the size, so the others should ride along with them.
	groups := slices.Clone(b.groups)
	slices.SortStableFunc(groups, func(g, h group) int { return (h.end - h.first) - (g.end - g.first) })
	for _, g := range groups {
		for id := g.first; id < g.end; id++ {
			if _, known := b.unreached[id]; done[id] || known {
				continue
			}
			if b.wasted > 3*solverSteps { // one guess each is too dear on very many factors
				b.unreached[id] = undecided
				continue
			}
			fixed := b.tuple(id).partialRow(len(b.sizes))
			row, result := b.rowWith(fixed, rows)
			if result != possible {
				b.unreached[id] = result
				continue
			}
			b.improve(row, fixed, done)
			b.mark(done, row)
			rows = append(rows, row)
		}
	}
	return rows
}

// rowWith completes a copy of fixed. Where valid rows are rare, the best place
// to look is near one of those known.
func (b *builder) rowWith(fixed []int, known [][]int) ([]int, outcome) {
	var like []int
	if len(known) > 0 && len(b.solver.parts) > 0 {
		like = known[b.rng.IntN(len(known))]
	}
	row := slices.Clone(fixed)
	before := b.solver.steps
	result := b.solver.complete(row, like, b.solver.share(b.total))
	if result == undecided {
		b.wasted += b.solver.steps - before
	}
	return row, result
}

// improve changes cells that are Free in fixed, one at a time, so that the row
// stays valid and holds more tuples that are not done.
func (b *builder) improve(row, fixed []int, done []bool) {
	const passes = 2
	var buffer [maxTried]int
	for range passes {
		for f, size := range b.sizes {
			if fixed[f] != Free {
				continue
			}
			// gains[i] is for the value i after the present one, cyclically.
			gains := buffer[:min(size, maxTried)]
			clear(gains)
			for _, m := range b.groupsOf[f] {
				zero := b.groups[m.group].idIn(row) - row[f]*int(m.stride)
				for i, value := 0, row[f]; i < len(gains); i++ {
					if !done[zero+value*int(m.stride)] {
						gains[i]++
					}
					if value++; value == size {
						value = 0
					}
				}
			}
			best := 0
			for i, gain := range gains {
				if gain > gains[best] && b.solver.fits(row, f, (row[f]+i)%size) {
					best = i
				}
			}
			row[f] = (row[f] + best) % size
		}
	}
}
