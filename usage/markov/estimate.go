package markov

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/sojourn/sojourn/usage"
)

// Unless told how many cases to sample, an analysis takes mostCases, or fewer if
// they are long. Steps cost far more where guards are evaluated on the way.
const (
	mostCases    = 100_000
	fewestCases  = 100
	mostArcs     = 20_000_000
	mostSlowArcs = 3_000_000
)

// sample hands cases to use, and returns how many there were.
func (o Options) sample(ctx context.Context, choices bool, use func(Sample)) (cases int, err error) {
	left := mostArcs
	if choices {
		left = mostSlowArcs
	}
	for s, err := range o.Sampler.Samples(ctx, cmp.Or(o.Cases, mostCases), choices) {
		if err != nil {
			return 0, err
		}
		use(s)
		if cases, left = cases+1, left-len(s.Path); o.Cases == 0 && left <= 0 && cases >= fewestCases {
			break
		}
	}
	return cases, nil
}

// estimateRest estimates the variances and occurrences that were not solved for.
// If cases cannot be had, they stay unknown.
func (c *Cases) estimateRest(ctx context.Context, o *usage.Outline, options Options) error {
	var open []kind
	for k, e := range c.kinds() {
		if slices.ContainsFunc(e.variance.values, math.IsNaN) || slices.ContainsFunc(e.occurrence.values, math.IsNaN) {
			open = append(open, kind(k))
		}
	}
	if len(open) == 0 {
		return nil
	}
	c.Caveat = "the chain is too large to solve for every variance and occurrence"
	if options.Sampler == nil {
		return nil
	} else if options.Cases == 0 && c.States.total.Value*fewestCases > mostArcs {
		c.Caveat += ", and its cases are too long to simulate"
		return nil
	}
	var tallies []*tally
	for _, k := range open {
		tallies = append(tallies, newTally(k, o))
	}
	var err error
	c.Simulated, err = options.sample(ctx, false, func(s Sample) {
		for _, t := range tallies {
			t.add(o, s.Path)
		}
	})
	if err != nil {
		c.Caveat += fmt.Sprintf(", and simulating it failed (%v)", err)
		return ctx.Err()
	}
	v := newSurvey(c.Simulated, c.Confidence)
	for _, t := range tallies {
		c.kinds()[t.kind].complete(t, v)
	}
	return nil
}

// complete estimates what is unknown of elements whose visits are known.
func (e *Elements) complete(t *tally, v survey) {
	for i, s := range t.series {
		mean, variance := e.visits.values[i], v.amount(s, t.all.largest).Variance
		low, high := v.proportion(s)
		occurrence, spread := float64(s.cases)/v.n, variance.Value
		// What is seldom visited twice occurs about as often as it is visited, which
		// says far more than a count of the few cases that had it, or of none.
		if visits := s.powers[0]; mean < 0.5 && visits <= 1.1*float64(s.cases)+1 {
			occurrence, spread = mean*float64(s.cases+1)/(visits+1), mean*((s.powers[1]+1)/(visits+1)-mean)
		}
		if math.IsNaN(e.variance.values[i]) {
			e.variance.set(i, within(spread, max(variance.Value-variance.Error, 0), variance.Value+variance.Error))
		}
		if math.IsNaN(e.occurrence.values[i]) {
			if high = min(high, mean); low >= high { // By chance it was seen far too often.
				low = 0
			}
			e.occurrence.set(i, within(occurrence, low, high))
		}
	}
}

// simulate estimates everything.
func simulate(ctx context.Context, chain *usage.Chain, options Options, reason string) (*Cases, error) {
	if chain.Unfolding != nil {
		chain = chain.Unfolding.Base
	}
	o, c := chain.Outline, &Cases{Confidence: options.Confidence, Caveat: reason}
	var tallies [kinds]*tally
	for k := range kinds {
		tallies[k] = newTally(k, o)
	}
	var duration series
	odds := newOdds(chain)
	var err error
	c.Simulated, err = options.sample(ctx, true, func(s Sample) {
		for _, t := range tallies {
			t.add(o, s.Path)
		}
		took := 0.0
		for _, arc := range s.Path {
			took += seconds(&o.Arcs[arc])
		}
		duration.add(took)
		odds.add(s, tallies[stimuli].all)
	})
	if err != nil {
		return nil, fmt.Errorf("%s, so cases are simulated, but: %w", reason, err)
	}
	v := newSurvey(c.Simulated, c.Confidence)
	for k, e := range c.kinds() {
		*e = newElements(kind(k).size(o), c.Confidence)
		e.estimate(tallies[k], v)
	}
	if c.Length = v.amount(tallies[stimuli].all, 1); timed(o) {
		longest := slices.MaxFunc(o.Arcs, func(a, b usage.ArcInfo) int { return cmp.Compare(a.Takes, b.Takes) })
		duration.largest = max(duration.largest, seconds(&longest))
		c.Duration = new(v.amount(duration, 0))
	}
	odds.estimate(c, v)
	return c, nil
}

func (e *Elements) estimate(t *tally, v survey) {
	whole := max(t.all.largest, 1)
	e.total = v.amount(t.all, whole).Mean
	for i, s := range t.series {
		amount := v.amount(s, whole)
		low, high := v.proportion(s)
		e.visits.set(i, amount.Mean)
		e.variance.set(i, amount.Variance)
		e.occurrence.set(i, within(float64(s.cases)/v.n, low, high))
	}
}
