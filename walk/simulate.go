package walk

import (
	"context"
	"math"

	"github.com/sojourn/sojourn/usage"
)

// Simulation is what walking cases with no system shows.
type Simulation struct {
	Cases  int     `json:"cases"`
	Steps  int     `json:"steps"`
	Seed   uint64  `json:"seed,string"`
	Length Lengths `json:"length"`
	// Coverage is what these very cases covered.
	Coverage usage.Coverage `json:"coverage"`
	// Forecast is the coverage to expect of other cases, for numbers of them up to Cases.
	Forecast []Forecast `json:"forecast"`
}

// Lengths describes how many steps the cases had.
type Lengths struct {
	Mean          float64 `json:"mean"`
	StandardError float64 `json:"standard_error"` // of the mean
	Variance      float64 `json:"variance"`
	Min           int     `json:"min"`
	Median        int     `json:"median"`
	P95           int     `json:"p95"`
	Max           int     `json:"max"`
}

// Forecast is how many of each element some number of cases cover, on average.
type Forecast struct {
	Cases        int     `json:"cases"`
	States       float64 `json:"states"`
	Arcs         float64 `json:"arcs"`
	Requirements float64 `json:"requirements"`
}

// Simulate walks n cases, which must be 1 or more, and keeps only counts.
func (g *Generator) Simulate(ctx context.Context, n int) (*Simulation, error) {
	tallies := make([]*tally, Workers())
	err := g.EachPath(ctx, n, func(_ context.Context, b *Batch) error {
		if tallies[b.Worker] == nil {
			tallies[b.Worker] = newTally(g.Chain.Outline)
		}
		for c := range b.Cases() {
			tallies[b.Worker].add(c.Path)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	var sum *tally
	for _, t := range tallies {
		sum = sum.merge(t)
	}
	if sum == nil {
		sum = newTally(g.Chain.Outline)
	}
	return sum.simulation(g.Seed), nil
}

// tally counts the cases of each length, and the cases that have each element.
type tally struct {
	*usage.Outline
	allSteps                   bool
	cases                      int
	lengths                    []int
	arcs, states, requirements []sighting
}

type sighting struct {
	cases  int
	last   uint32 // the case that had it last
	enters int32  // for an arc; here to save a second look at memory
}

func (s *sighting) see(stamp uint32) {
	fresh := 0
	if s.last != stamp { // Compiles to no branch.
		fresh = 1
	}
	s.cases, s.last = s.cases+fresh, stamp
}

func newTally(o *usage.Outline) *tally {
	t := &tally{Outline: o, allSteps: o.AllSteps(), arcs: make([]sighting, len(o.Arcs)),
		states: make([]sighting, len(o.States)), requirements: make([]sighting, len(o.Requirements))}
	for arc := range o.Arcs {
		t.arcs[arc].enters = o.Arcs[arc].Enters
	}
	return t
}

func (t *tally) add(path []int32) {
	t.cases++
	stamp, arcs, states := uint32(t.cases), t.arcs, t.states
	states[t.Start].see(stamp)
	for _, arc := range path {
		s := &arcs[arc]
		s.see(stamp)
		states[s.enters].see(stamp)
	}
	if len(t.requirements) > 0 {
		for requirement := range t.RequirementsOn(path) {
			t.requirements[requirement].see(stamp)
		}
	}
	steps := len(path)
	if !t.allSteps {
		steps = t.Steps(path)
	}
	t.count(steps, 1)
}

func (t *tally) count(steps, cases int) {
	if steps >= len(t.lengths) {
		t.lengths = append(t.lengths, make([]int, steps+1-len(t.lengths))...)
	}
	t.lengths[steps] += cases
}

func (t *tally) merge(other *tally) *tally {
	if t == nil {
		return other
	} else if other == nil {
		return t
	}
	t.cases += other.cases
	for steps, cases := range other.lengths {
		t.count(steps, cases)
	}
	for _, pair := range [][2][]sighting{{t.arcs, other.arcs}, {t.states, other.states}, {t.requirements, other.requirements}} {
		for i, s := range pair[1] {
			pair[0][i].cases += s.cases
		}
	}
	return t
}

func (t *tally) simulation(seed uint64) *Simulation {
	s := &Simulation{Cases: t.cases, Seed: seed}
	if t.cases == 0 {
		return s
	}
	s.Steps, s.Length = t.describeLengths()
	states, arcs, requirements := t.spectrum(t.states), t.spectrum(t.arcs[:t.Written]), t.spectrum(t.requirements)
	s.Coverage = usage.Coverage{States: states.Share, Arcs: arcs.Share, Requirements: requirements.Share}
	for n := 1; ; n *= 10 {
		n = min(n, t.cases)
		if s.Forecast = append(s.Forecast, Forecast{n, states.expected(n), arcs.expected(n), requirements.expected(n)}); n == t.cases {
			return s
		}
	}
}

func (t *tally) describeLengths() (total int, l Lengths) {
	for steps, cases := range t.lengths {
		total += steps * cases
	}
	n, seen := float64(t.cases), 0
	l.Mean, l.Max = float64(total)/n, len(t.lengths)-1
	for steps, cases := range t.lengths {
		l.Variance += float64(cases) * (float64(steps) - l.Mean) * (float64(steps) - l.Mean) / max(n-1, 1)
		if seen == 0 {
			l.Min = steps
		}
		if float64(seen) < n/2 {
			l.Median = steps
		}
		if float64(seen) < n*0.95 {
			l.P95 = steps
		}
		seen += cases
	}
	l.StandardError = math.Sqrt(l.Variance / n)
	return total, l
}
