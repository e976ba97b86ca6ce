package values

import (
	"math"
	"slices"
)

// search is a tabu search for a smaller array.
type search struct {
	*ledger
	builder *builder
	moves   int
	thaw    []int // by row and factor: the move from which the cell may change again
	related []int // scratch: places in settings that the chosen tuple shares
}

// shrink drops a row, changes cells until no tuple is missing, and repeats. It
// returns the last complete array once that has bound rows or the work is done.
func (b *builder) shrink(rows [][]int, bound, work int) [][]int {
	if len(rows) <= bound {
		return rows
	}
	s := search{ledger: newLedger(b.tupleIndex, rows), builder: b, thaw: make([]int, len(rows)*len(b.sizes))}
	work += b.solver.steps
	for len(rows) > bound {
		s.drop(s.leastNeeded())
		for ; len(s.missing) > 0; s.move() {
			if s.work+b.solver.steps > work {
				return rows
			}
		}
		rows = cloneRows(s.rows)
	}
	return rows
}

// leastNeeded returns the row, other than a given one, with the least at stake.
func (s *search) leastNeeded() int {
	best, least := 0, math.MaxInt
	for r := len(s.builder.given); r < len(s.rows); r++ {
		sum := 0
		for _, stake := range s.stakes(r) {
			sum += stake
		}
		if sum < least {
			best, least = r, sum
		}
	}
	return best
}

// move puts a random missing tuple into the row where that does the least harm.
func (s *search) move() {
	s.moves++
	s.work += 50
	rng := s.builder.rng
	tuple := s.missingTuple(rng.IntN(len(s.missing)))
	r, c, found := s.bestChange(tuple)
	if !found {
		s.force(tuple)
		return
	}
	s.set(r, c.Factor, c.Value)
	s.thaw[r*len(s.sizes)+c.Factor] = s.moves + 2 + rng.IntN(2)
}

// bestChange finds, among the rows that lack one setting of the tuple, the one
// where it leaves the fewest tuples missing.
func (s *search) bestChange(tuple Tuple) (best int, change Setting, found bool) {
	least, ties := math.MaxInt, 0
	s.related = s.related[:0]
	for j, c := range s.settings {
		if slices.Contains(tuple, c) {
			s.related = append(s.related, j)
		}
	}
	s.work += len(s.settings) + 3*len(s.rows)
	for r, row := range s.rows {
		c, ok := tuple.soleLack(row)
		if !ok || s.thaw[r*len(s.sizes)+c.Factor] > s.moves || s.builder.locked(r, c.Factor) {
			continue
		}
		cost := s.stakes(r)[c.Factor] - s.gain(row, c)
		if cost > least || !s.builder.solver.fits(row, c.Factor, c.Value) {
			continue
		}
		if cost < least {
			least, ties = cost, 0
		}
		if ties++; ties == 1 || s.builder.rng.IntN(ties) == 0 {
			best, change = r, c
		}
	}
	return best, change, ties > 0
}

// soleLack returns the setting that the row lacks, if it lacks exactly one.
func (t Tuple) soleLack(row []int) (Setting, bool) {
	lacks, last := 0, 0
	for i, c := range t {
		if row[c.Factor] != c.Value {
			lacks, last = lacks+1, i
		}
	}
	return t[last], lacks == 1
}

// gain returns the number of missing tuples that the row would hold with c.
func (s *search) gain(row []int, c Setting) int {
	gain, old := 0, row[c.Factor]
	row[c.Factor] = c.Value
	for _, j := range s.related {
		if s.settings[j] == c && s.missingTuple(j/s.strength).heldBy(row) {
			gain++
		}
	}
	row[c.Factor] = old
	s.work += 8 + 3*len(s.related)
	return gain
}

// force puts the tuple into the best of a few rows, changing as many cells as
// that takes. Constraints such as a == b allow no smaller move.
func (s *search) force(tuple Tuple) {
	const tries = 8
	b := s.builder
	best, least := 0, math.MaxInt
	var replacement []int
	for range tries {
		r := b.rng.IntN(len(s.rows))
		row := tuple.partialRow(len(s.sizes))
		if r < len(b.given) {
			settingsOf(b.given[r]).writeTo(row)
		}
		s.work += 50 + 4*len(row)
		if !tuple.heldBy(row) || b.solver.complete(row, s.rows[r], 100*callSteps) != possible {
			continue
		}
		cost := 0
		for f, stake := range s.stakes(r) {
			if row[f] != s.rows[r][f] {
				cost += stake
			}
		}
		if cost < least {
			best, least, replacement = r, cost, row
		}
	}
	for f, value := range replacement {
		if value != s.rows[best][f] {
			s.set(best, f, value)
		}
	}
}
