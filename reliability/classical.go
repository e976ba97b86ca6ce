package reliability

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/markov"
)

// Classical is the figures of the literature on usage testing, for comparison with other tools.
type Classical struct {
	ArcModel     ArcModel     `json:"arc_model"`
	TestingChain TestingChain `json:"testing_chain"`
	// Discriminant is Kullback's, in bits. It checks the sample against the profile, not
	// the system. It is infinite, and nil here, while Unseen arcs of the profile are left.
	Discriminant *float64 `json:"kullback_bits"`
	Unseen       int      `json:"unseen_arcs"`
}

// ArcModel is Miller's: each step's arc passes with a probability of its own,
// believed to be Beta(passes+1, failures+1), whatever came before.
type ArcModel struct {
	Reliability float64 `json:"reliability"` // of a single use, with each arc at its mean
	Ceiling     float64 `json:"ceiling"`     // the same, had every step passed
	// Interval has the posterior's middle, at the confidence. It is nil if sampling that would take too long.
	Interval   *[2]float64 `json:"interval"`
	Confidence float64     `json:"confidence"`
}

// TestingChain is Whittaker and Thomason's chain of the counts seen, with a state
// for failure. Each is nil where it would divide by 0.
type TestingChain struct {
	Reliability          *float64 `json:"reliability"`
	StepsBetweenFailures *float64 `json:"steps_between_failures"`
}

// ArcCount is how often an arc was taken and passed, and how often it failed.
type ArcCount struct{ Passed, Failed int }

// Classical reads the records again, for the classical figures of their report's conclusive cases.
func (l *Ledger) Classical(ctx context.Context, r *Report) (*Classical, error) {
	counts := make([]ArcCount, len(l.chain.Arcs))
	err := l.EachCounted(ctx, func(_ *Header, c *Case) error {
		passed := c.Path
		if unanswered := c.Unanswered(l.chain.Outline); len(unanswered) > 0 {
			counts[unanswered[0]].Failed++
		} else if c.Verdict == Fail {
			for len(passed) > 0 && l.chain.Arcs[passed[len(passed)-1]].Silent() {
				passed = passed[:len(passed)-1]
			}
			if last := len(passed) - 1; last >= 0 {
				counts[passed[last]].Failed++
				passed = passed[:last]
			}
		}
		for _, arc := range passed {
			counts[arc].Passed++
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	c, err := ClassicalOf(ctx, l.chain, counts, r.Reliability.Confidence)
	if err != nil {
		return nil, fmt.Errorf("the classical figures need a chain that can be solved: %w", err)
	}
	// As much flows into each state of a chain of whole cases as out of it, so it needs no solving.
	c.TestingChain = TestingChain{r.Reliability.Estimate, r.StepsBetweenFailures.Estimate}
	return c, nil
}

// ClassicalOf returns the arc model and the discriminant, from a count for each arc of the outline.
func ClassicalOf(ctx context.Context, chain *usage.Chain, counts []ArcCount, confidence float64) (*Classical, error) {
	chain, err := chain.Unfold(ctx)
	if err != nil {
		return nil, err
	}
	means, err := markov.MeanVisits(ctx, chain)
	if err != nil {
		return nil, err
	}
	c := new(Classical)
	c.Discriminant, c.Unseen = discriminant(chain.Outline, means, counts)
	c.ArcModel, err = arcModel(ctx, chain, counts, confidence)
	return c, err
}

func arcModel(ctx context.Context, c *usage.Chain, counts []ArcCount, confidence float64) (m ArcModel, err error) {
	risks := make([]float64, len(c.Arcs))
	reliability := func(risk func(passed, failed float64) float64) (lost float64) {
		for arc := range c.Written {
			if !c.Arcs[arc].Silent() {
				risks[arc] = risk(float64(counts[arc].Passed), float64(counts[arc].Failed))
			}
		}
		if err == nil {
			lost, err = loss(ctx, c, func(arc int32) float64 { return risks[arc] })
		}
		return 1 - lost
	}
	m.Confidence = confidence
	m.Reliability = reliability(func(passed, failed float64) float64 { return (failed + 1) / (passed + failed + 2) })
	m.Ceiling = reliability(func(passed, failed float64) float64 { return 1 / (passed + failed + 2) })

	const mostDraws, budget = 999, 2_000_000 // in moves
	draws, source := make([]float64, min(mostDraws, budget/max(len(c.To), 1))), rand.NewPCG(1, 1)
	outside := int(float64(len(draws)+1) * (1 - confidence) / 2)
	if outside == 0 {
		return m, err
	}
	for i := range draws {
		draws[i] = reliability(func(passed, failed float64) float64 {
			return distuv.Beta{Alpha: failed + 1, Beta: passed + 1, Src: source}.Rand()
		})
	}
	slices.Sort(draws)
	m.Interval = &[2]float64{draws[outside-1], draws[len(draws)-outside]}
	return m, err
}

// discriminant is Σ occupancy · Σ p log₂(p / share seen), over the states and their arcs.
func discriminant(o *usage.Outline, means *markov.Means, counts []ArcCount) (bits *float64, unseen int) {
	var sum, visits float64
	for state, stateVisits := range means.States {
		first, last := o.ArcsFrom(int32(state))
		var expected, seen float64
		for arc := first; arc < last; arc++ {
			expected, seen = expected+means.Arcs[arc], seen+float64(counts[arc].Passed+counts[arc].Failed)
		}
		for arc := first; arc < last; arc++ {
			if p, times := means.Arcs[arc]/expected, float64(counts[arc].Passed+counts[arc].Failed); p > 0 && times == 0 {
				unseen++
			} else if p > 0 {
				sum += stateVisits * p * math.Log2(p*seen/times)
			}
		}
		visits += stateVisits
	}
	if unseen > 0 {
		return nil, unseen
	}
	return new(max(sum/visits, 0)), 0
}
