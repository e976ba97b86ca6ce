package reliability

import (
	"context"
	"math"
	"slices"
	"sort"

	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/markov"
)

// Charts is how the evidence grew, in some hundreds of points however many cases there are.
type Charts struct {
	// Points go from the first case that counts to the last, 3% apart at most.
	// The first hundred cases that did not pass each have one.
	Points []Point
	// Limits are the lines of Musa's demonstration chart, if there is a target. They go
	// at least as far as a flawless system needs. A [Fixed] test looks only after its last case.
	Limits []Limit
	// Forecast is whether the points have ArcsExpected.
	Forecast bool
}

// Point is where a run stood after some of its cases.
type Point struct {
	Cases Tally
	Lower float64 // the bound, by the headline's method
	// Arcs is how many these cases took, and ArcsExpected how many so many cases take on average if none fails.
	Arcs         int
	ArcsExpected float64
}

// Limit is what decides the target after some number of cases.
type Limit struct {
	Cases  int
	Accept int // so many cases that did not pass, or fewer, show it; −1 if none would
	Reject int // so many failures or more refute it; above Cases if none would
}

// history keeps the tallies of a chart's points.
type history struct {
	tallies []Tally
	next    int
}

func (h *history) add(t Tally, latest Verdict) {
	if t.Total >= h.next || latest != Pass && t.Total-t.Passed <= 100 {
		h.tallies, h.next = append(h.tallies, t), t.Total+t.Total/32
	}
}

func (l *Ledger) charts(f *Figure, target float64, solvable *usage.Chain) Charts {
	firsts, misses := l.firsts(), logMisses(solvable)
	charts := Charts{Forecast: misses != nil}
	for _, t := range slices.Compact(append(slices.Clone(l.sums.history.tallies), f.Cases)) {
		p := Point{Cases: t, Lower: 1 - f.Method.upper(t.Total, t.Total-t.Passed, f.Confidence), Arcs: sort.SearchInts(firsts, t.Total)}
		for _, miss := range misses {
			p.ArcsExpected -= math.Expm1(float64(t.Total) * miss)
		}
		charts.Points = append(charts.Points, p)
	}
	if target == 0 {
		return charts
	}
	const points = 200
	test := test{f.Method, target, f.Confidence}
	flawless := test.casesToShow(0)
	cases := []int{flawless, f.Cases.Total}
	for i := range points {
		cases = append(cases, 1+int(float64(max(flawless, f.Cases.Total))*float64(i)/points))
	}
	slices.Sort(cases)
	for _, n := range slices.Compact(cases) {
		charts.Limits = append(charts.Limits, test.limit(n))
	}
	return charts
}

// firsts returns, in order, how many of the cases that count came before the first to take each arc.
func (l *Ledger) firsts() (firsts []int) {
	for arc := range l.chain.Written {
		before := 0
		for _, r := range l.runs {
			counted := r.random().prefix.Total
			if r.first[arc] < counted {
				firsts = append(firsts, before+r.first[arc])
				break
			}
			before += counted
		}
	}
	slices.Sort(firsts)
	return firsts
}

// logMisses returns the log of the probability that a case misses each arc, or nil if that takes long.
func logMisses(c *usage.Chain) (missing []float64) {
	const mostArcs, budget = 20_000, 1e8
	if c == nil || c.Written > mostArcs {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	a, err := markov.Analyze(ctx, c, markov.Options{Budget: budget})
	if err != nil {
		return nil
	}
	for arc := range c.Written {
		occurrence := a.Arcs.Occurrence(arc)
		if !occurrence.Known() {
			return nil
		}
		missing = append(missing, math.Log1p(-min(occurrence.Value, 1)))
	}
	return missing
}

// test decides a target by a method.
type test struct {
	method             Method
	target, confidence float64
}

func (t test) shows(n, f int) bool {
	return f <= n && t.method.doubt(n, f, 1-t.target) <= 1-t.confidence
}

func (t test) refutes(n, f int) bool {
	return f <= n && t.method.doubt(n, n-f, t.target) <= 1-t.confidence
}

// casesToShow returns how many cases show the target, if f of them fail.
func (t test) casesToShow(f int) int {
	return sort.Search(math.MaxInt/2, func(n int) bool { return t.shows(n, f) })
}

func (t test) limit(n int) Limit {
	return Limit{n, sort.Search(n, func(f int) bool { return !t.shows(n, f) }) - 1, sort.Search(n+1, func(f int) bool { return t.refutes(n, f) })}
}
