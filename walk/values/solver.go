package values

import (
	"cmp"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
)

const (
	// solverSteps is the allowance for all proofs that tuples are impossible.
	// A step is about one cell read.
	solverSteps = 250_000_000
	// callSteps is the price of calling a user's rule.
	callSteps = 100
	// maxVerdicts limits the memory for remembering what rules have answered.
	maxVerdicts = 1 << 24
)

// outcome is the end of a search for a valid row.
type outcome uint8

const (
	undecided outcome = iota
	possible
	impossible
)

// rule is a Rule that lists all it reads and remembers its answers.
type rule struct {
	Rule
	verdicts []outcome // by the values read, in mixed radix; nil if not kept
}

// solver completes partial rows to valid ones by backtracking.
type solver struct {
	sizes     []int
	rng       *rand.Rand
	rules     [][]*rule           // by factor
	forbidden map[Setting][]Tuple // by each of their settings
	// parts are sets of factors that no constraint joins. Each is solved alone,
	// so that a dead end in one never retries the choices of another.
	parts    [][]int
	deadEnds []int // by factor
	steps    int   // taken so far
}

func newSolver(spec Spec, rng *rand.Rand) *solver {
	k := len(spec.Sizes)
	s := &solver{sizes: spec.Sizes, rng: rng, rules: make([][]*rule, k), forbidden: map[Setting][]Tuple{}, deadEnds: make([]int, k)}
	partOf := make([]int, k) // 0 for a factor that nothing constrains
	for _, tuple := range spec.Forbidden {
		for _, c := range tuple {
			s.forbidden[c] = append(s.forbidden[c], tuple)
			join(partOf, tuple[0].Factor, c.Factor)
		}
	}
	room := maxVerdicts
	for _, given := range spec.Rules {
		c := &rule{Rule: Rule{Allow: given.Allow}}
		combinations := 1
		for f, size := range s.sizes {
			if len(given.Reads) == 0 || slices.Contains(given.Reads, f) {
				c.Reads = append(c.Reads, f)
				s.rules[f] = append(s.rules[f], c)
				join(partOf, c.Reads[0], f)
				combinations = min(combinations*size, room+1)
			}
		}
		if combinations <= room {
			c.verdicts = make([]outcome, combinations)
			room -= combinations
		}
	}
	s.parts = make([][]int, k+1)
	for f, part := range partOf {
		s.parts[part] = append(s.parts[part], f)
	}
	s.parts = slices.DeleteFunc(s.parts[1:], func(part []int) bool { return part == nil })
	return s
}

// join puts factor g, and the rest of its part, in the part of factor f.
func join(partOf []int, f, g int) {
	to, from := cmp.Or(partOf[f], f+1), partOf[g]
	partOf[f], partOf[g] = to, to
	if from == 0 || from == to {
		return
	}
	for i, part := range partOf {
		if part == from {
			partOf[i] = to
		}
	}
}

// allows reports whether the rule holds, or reads a cell that is still Free.
func (s *solver) allows(c *rule, row []int) bool {
	key := 0
	for _, f := range slices.Backward(c.Reads) { // the last are filled last
		s.steps++
		if row[f] == Free {
			return true
		}
		key = key*s.sizes[f] + row[f]
	}
	if c.verdicts != nil && c.verdicts[key] != undecided {
		return c.verdicts[key] == possible
	}
	s.steps += callSteps
	verdict := impossible
	if c.Allow(row) {
		verdict = possible
	}
	if c.verdicts != nil {
		c.verdicts[key] = verdict
	}
	return verdict == possible
}

// fits reports whether value in the row's cell f would break no constraint on f.
func (s *solver) fits(row []int, f, value int) bool {
	old := row[f]
	row[f] = value
	forbidden := s.forbidden[Setting{f, value}]
	s.steps += 1 + len(forbidden)
	broken := slices.ContainsFunc(forbidden, func(t Tuple) bool { return t.heldBy(row) }) ||
		slices.ContainsFunc(s.rules[f], func(c *rule) bool { return !s.allows(c, row) })
	row[f] = old
	return !broken
}

// consistent reports whether the cells that are not Free break no constraint.
func (s *solver) consistent(row []int) bool {
	for f, value := range row {
		if value != Free && !s.fits(row, f, value) {
			return false
		}
	}
	return true
}

// share is the number of steps to spend on one of so many questions: a part of
// what is left of the allowance, or else an even part of a second one.
func (s *solver) share(questions int) int {
	return max((solverSteps-s.steps)/8, solverSteps/max(questions, 8))
}

// complete fills the row's Free cells so that it is valid, in about the given
// number of steps. It tries the values of like first, unless like is nil.
func (s *solver) complete(row, like []int, steps int) outcome {
	if !s.consistent(row) {
		return impossible
	}
	for _, part := range s.parts {
		if result := s.completePart(row, like, part, steps); result != possible {
			return result
		}
	}
	for f, value := range row {
		if value == Free {
			row[f] = s.firstTry(like, f)
		}
	}
	return possible
}

// completePart guesses first, which is enough unless valid rows are rare. Then
// it searches, and restarts with ever more patience.
func (s *solver) completePart(row, like, part []int, steps int) outcome {
	start := s.steps
	free := slices.DeleteFunc(slices.Clone(part), func(f int) bool { return row[f] != Free })
	for try := 0; try <= len(free)*len(free) && s.steps <= start+steps/2; try++ {
		if s.guess(row, like, free) {
			return possible
		}
		like = nil
	}
	for patience := 4*len(free) + 8; s.steps <= start+steps; patience *= 4 {
		retreats := patience
		if result := s.assign(row, free, &retreats, start+steps); result != undecided {
			return result
		}
	}
	return undecided
}

// guess gives each free factor in turn a value that fits, or leaves them all Free.
func (s *solver) guess(row, like, free []int) bool {
	for i, f := range free {
		for row[f] = range s.fitting(row, f, s.firstTry(like, f)) {
			break
		}
		if row[f] == Free {
			for _, g := range free[:i] {
				row[g] = Free
			}
			return false
		}
	}
	return true
}

// fitting yields the values that fit the row's cell f, cyclically from first.
func (s *solver) fitting(row []int, f, first int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range s.sizes[f] {
			if value := (first + i) % s.sizes[f]; s.fits(row, f, value) && !yield(value) {
				return
			}
		}
	}
}

// assign searches all values of the free factors. It leaves them Free unless it succeeds.
func (s *solver) assign(row, free []int, retreats *int, deadline int) outcome {
	if len(free) == 0 {
		return possible
	}
	if *retreats < 0 || s.steps > deadline {
		return undecided
	}
	i := s.tightest(row, free)
	free[0], free[i] = free[i], free[0]
	f := free[0]
	for value := range s.fitting(row, f, s.firstTry(nil, f)) {
		row[f] = value
		result := s.assign(row, free[1:], retreats, deadline)
		if result == possible {
			return possible
		}
		row[f] = Free
		if *retreats--; result == undecided {
			return undecided
		}
	}
	return impossible
}

// tightest returns the place in free of the factor to decide next: one with no
// choice, or else the one with the fewest choices for the dead ends it has been.
// So a contradiction among a few factors is found before the rest multiply it.
func (s *solver) tightest(row, free []int) int {
	if len(free) == 1 {
		return 0
	}
	best, least := 0, math.Inf(1)
	for i, f := range free {
		choices := 0
		for range s.fitting(row, f, 0) {
			choices++
		}
		if choices == 0 {
			s.deadEnds[f]++
			return i
		}
		if score := float64(choices-1) / float64(1+s.deadEnds[f]); score < least {
			best, least = i, score
		}
	}
	return best
}

func (s *solver) firstTry(like []int, f int) int {
	if like != nil {
		return like[f]
	}
	return s.rng.IntN(s.sizes[f])
}
