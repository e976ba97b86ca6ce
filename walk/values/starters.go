package values

import (
	"math"
	"math/rand/v2"
	"slices"
)

// starters is a search, by simulated annealing, for rows that hold a tuple of
// every orbit of a symmetry.
type starters struct {
	symmetry
	*tupleIndex
	rng     *rand.Rand
	orbit   []int32 // by tuple; 0 for all that are spare
	holders []int32 // by orbit
	rows    [][]int
	missing int    // orbits without a holder
	fewest  int    // that were ever missing with this many rows
	lines   []line // through the cell being redrawn
}

// line is the tuples that differ in one cell: the one for its value 0, and the step to the next.
type line struct{ zero, stride int }

func (s *starters) findOrbits() {
	s.orbit, s.holders = make([]int32, s.total), []int32{1}
	image := make(Tuple, s.strength)
	for id := range s.orbit {
		if s.orbit[id] != 0 {
			continue
		}
		tuple := s.tuple(id)
		if s.spare(tuple) {
			continue
		}
		for i := range s.order() {
			for j, c := range tuple {
				image[j] = s.image(c, i)
			}
			slices.SortFunc(image, func(c, d Setting) int { return c.Factor - d.Factor })
			s.orbit[s.id(image)] = int32(len(s.holders))
		}
		s.holders = append(s.holders, 0)
	}
}

// room returns the most starters that give an array of fewer than limit rows.
func (s *starters) room(limit int) int { return (limit - 1 - s.spareRows(s.strength)) / s.order() }

// resize starts afresh if the limit calls for another number of starters. It
// reports whether they have enough tuples for all orbits.
func (s *starters) resize(limit int) bool {
	count := s.room(limit)
	if count < 1 || count*len(s.groups) < len(s.holders)-1 {
		return false
	}
	if count == len(s.rows) {
		return true
	}
	clear(s.holders[1:])
	s.rows, s.missing = make([][]int, count), len(s.holders)-1
	for r := range s.rows {
		for range s.factors {
			s.rows[r] = append(s.rows[r], s.rng.IntN(s.size))
		}
		for _, g := range s.groups {
			n := &s.holders[s.orbit[g.idIn(s.rows[r])]]
			s.missing -= isZero(*n)
			*n++
		}
	}
	s.fewest = s.missing
	return true
}

// anneal changes cells until no orbit is missing or the work is done, and
// returns the work that it took.
func (s *starters) anneal(work int) (done int) {
	const hot, cold = 0.7, 0.2
	for ; done < work && s.missing > 0; done += (s.size + 2) * (3 + len(s.groupsOf[0])) * 3 / 2 {
		temperature := hot - (hot-cold)*float64(done)/float64(work)
		s.redraw(s.rows[s.rng.IntN(len(s.rows))], s.rng.IntN(s.factors), temperature)
		s.fewest = min(s.fewest, s.missing)
	}
	return done
}

// redraw gives a cell the value that leaves the fewest orbits missing, but for
// noise in proportion to the temperature.
func (s *starters) redraw(row []int, f int, temperature float64) {
	s.lines = s.lines[:0]
	for _, m := range s.groupsOf[f] {
		s.lines = append(s.lines, line{s.groups[m.group].idIn(row) - row[f]*int(m.stride), int(m.stride)})
	}
	s.release(row[f])
	least := math.Inf(1)
	for value := range s.size {
		s.hold(value)
		if cost := float64(s.missing) - temperature*s.rng.ExpFloat64(); cost < least {
			row[f], least = value, cost
		}
		s.release(value)
	}
	s.hold(row[f])
}

// hold counts the tuples that the cell being redrawn has with the value.
func (s *starters) hold(value int) {
	missing := s.missing
	for _, l := range s.lines {
		n := &s.holders[s.orbit[l.zero+value*l.stride]]
		missing -= isZero(*n)
		*n++
	}
	s.missing = missing
}

func (s *starters) release(value int) {
	missing := s.missing
	for _, l := range s.lines {
		n := &s.holders[s.orbit[l.zero+value*l.stride]]
		*n--
		missing += isZero(*n)
	}
	s.missing = missing
}

// isZero is 1 or 0 for a count, without a branch that would be a coin toss.
func isZero(count int32) int { return int(uint32(count-1) >> 31) }

// expand returns every image of the starters, cut down to the given factors.
func (s *starters) expand(sizes []int) [][]int {
	var rows [][]int
	for _, starter := range s.rows {
		for i := range s.order() {
			row := make([]int, len(sizes))
			for _, c := range settingsOf(starter) {
				if c = s.image(c, i); c.Factor < len(sizes) {
					row[c.Factor] = c.Value % sizes[c.Factor]
				}
			}
			rows = append(rows, row)
		}
	}
	return rows
}
