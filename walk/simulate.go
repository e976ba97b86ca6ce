package walk

import (
	"context"
	"errors"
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

// Simulate walks n cases, and keeps only counts.
func (g *Generator) Simulate(ctx context.Context, n int) (*Simulation, error) {
	if n < 1 {
		return nil, errors.New("a simulation needs at least one case")
	}
	tallies := make([]*tally, Workers())
	tallies[0] = newTally(g.Chain.Outline, n)
	err := g.EachPath(ctx, n, func(_ context.Context, b *Batch) error {
		if tallies[b.Worker] == nil {
			tallies[b.Worker] = newTally(g.Chain.Outline, n)
		}
		for c := range b.Cases() {
			tallies[b.Worker].add(c)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	sum := tallies[0]
	for _, t := range tallies[1:] {
		if t != nil {
			sum.merge(t)
		}
	}
	s := &Simulation{Cases: n, Seed: g.Seed}
	s.Steps, s.Length = sum.describeLengths()
	s.Coverage, s.Forecast = sum.forecast(n)
	return s, nil
}

// tally counts the cases of each length, and what they cover.
type tally struct {
	*growth
	allSteps bool
	cases    int
	lengths  []int
}

func newTally(o *usage.Outline, cases int) *tally {
	return &tally{growth: newGrowth(o, cases), allSteps: o.AllSteps()}
}

func (t *tally) add(c Case) {
	t.see(c)
	steps := len(c.Path)
	if !t.allSteps {
		steps = t.Steps(c.Path)
	}
	t.count(steps, 1)
}

func (t *tally) count(steps, cases int) {
	if steps >= len(t.lengths) {
		t.lengths = append(t.lengths, make([]int, steps+1-len(t.lengths))...)
	}
	t.lengths[steps] += cases
	t.cases += cases
}

func (t *tally) merge(other *tally) {
	for steps, cases := range other.lengths {
		t.count(steps, cases)
	}
	t.growth.merge(other.growth)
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
