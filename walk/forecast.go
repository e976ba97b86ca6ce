package walk

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/sojourn/sojourn/usage"
)

// growth follows how coverage grows with the number of cases. In a sample of
// them, it counts the cases that have each element. That costs as much as the
// walk, so of the rest it notes only which first took each arc.
type growth struct {
	*usage.Outline
	sample                     int // the cases under this number
	arcs, states, requirements []sighting
	first                      []int // of each arc
	untaken                    int
}

type sighting struct {
	cases int
	last  int // one more than the case that had it last
}

func (s *sighting) see(number int) {
	fresh := 0
	if s.last != number+1 { // Compiles to no branch.
		fresh = 1
	}
	s.cases, s.last = s.cases+fresh, number+1
}

func newGrowth(o *usage.Outline, cases int) *growth {
	return &growth{
		Outline: o, sample: min(max(cases/10, 10_000), cases), first: slices.Repeat([]int{math.MaxInt}, len(o.Arcs)), untaken: len(o.Arcs),
		arcs: make([]sighting, len(o.Arcs)), states: make([]sighting, len(o.States)), requirements: make([]sighting, len(o.Requirements)),
	}
}

func (g *growth) see(c Case) {
	if first := g.first; g.untaken > 0 { // One worker's cases come in order.
		for _, arc := range c.Path {
			if c.Number < first[arc] {
				first[arc], g.untaken = c.Number, g.untaken-1
			}
		}
	}
	if c.Number >= g.sample {
		return
	}
	g.states[g.Start].see(c.Number)
	for _, arc := range c.Path {
		g.arcs[arc].see(c.Number)
		g.states[g.Arcs[arc].Enters].see(c.Number)
	}
	if len(g.requirements) > 0 {
		for requirement := range g.RequirementsOn(c.Path) {
			g.requirements[requirement].see(c.Number)
		}
	}
}

func (g *growth) merge(other *growth) {
	for arc, number := range other.first {
		g.first[arc] = min(g.first[arc], number)
	}
	for _, pair := range [][2][]sighting{{g.arcs, other.arcs}, {g.states, other.states}, {g.requirements, other.requirements}} {
		for i, s := range pair[1] {
			pair[0][i].cases += s.cases
		}
	}
}

// forecast returns the coverage of all the cases, and that to expect of 1, 10, 100 and so on.
func (g *growth) forecast(cases int) (all usage.Coverage, forecast []Forecast) {
	states, arcs, requirements := g.spectrum(g.states), g.spectrum(g.arcs[:g.Written]), g.spectrum(g.requirements)
	for n := 1; n < cases; n *= 10 {
		if n <= g.sample {
			forecast = append(forecast, Forecast{n, states.expected(n), arcs.expected(n), requirements.expected(n)})
		} else {
			forecast = append(forecast, asForecast(n, g.coveredBy(n)))
		}
	}
	all = g.coveredBy(cases)
	return all, append(forecast, asForecast(cases, all))
}

func asForecast(n int, c usage.Coverage) Forecast {
	return Forecast{n, float64(c.States.Covered), float64(c.Arcs.Covered), float64(c.Requirements.Covered)}
}

func (g *growth) coveredBy(n int) usage.Coverage {
	taken := make([]int, len(g.first))
	for arc, number := range g.first {
		if number < n {
			taken[arc] = 1
		}
	}
	return g.Visits(1, taken).Coverage()
}

// spectrum says how many elements were in each number of the sample's cases.
type spectrum struct {
	cases    int
	elements map[int]int
}

func (g *growth) spectrum(sightings []sighting) spectrum {
	s := spectrum{cases: g.sample, elements: map[int]int{}}
	for _, seen := range sightings {
		if seen.cases > 0 {
			s.elements[seen.cases]++
		}
	}
	return s
}

// expected returns how many elements n cases cover on average. It is the mean
// over all ways to choose n of the sample's cases (Hurlbert's rarefaction),
// which has no bias for any n up to their number.
func (s spectrum) expected(n int) (covered float64) {
	all := combin.LogGeneralizedBinomial(float64(s.cases), float64(n))
	for _, with := range slices.Sorted(maps.Keys(s.elements)) {
		seen := 1.0
		if without := s.cases - with; without >= n {
			seen = -math.Expm1(combin.LogGeneralizedBinomial(float64(without), float64(n)) - all)
		}
		covered += float64(s.elements[with]) * max(seen, 0)
	}
	return covered
}
