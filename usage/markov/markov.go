// Package markov works out what follows from a usage model: how long a case is,
// and how often it visits each state, arc, stimulus and requirement. It solves
// for all that it can afford, and marks the rest as estimated, with its error.
package markov

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/sojourn/sojourn/usage"
)

// The defaults of [Options].
const (
	DefaultConfidence = 0.95
	DefaultBudget     = 1e10
)

// Options says how to analyse. The zero value estimates nothing.
type Options struct {
	// Confidence is that of the cases needed, and of every error.
	Confidence float64
	// Budget limits the work on elements that need solves of their own, in
	// operations of about a nanosecond. It is no clock, so results repeat.
	Budget float64
	// Sampler gives the cases that estimates come from. Without one, what is past
	// the budget stays unknown, and a chain that cannot be unfolded is an error.
	Sampler Sampler
	// Cases is how many to sample. If it is 0, their length decides.
	Cases int
}

// Analyze describes the cases of a chain, which may be guarded or unfolded.
func Analyze(ctx context.Context, chain *usage.Chain, options Options) (*Analysis, error) {
	options.Confidence, options.Budget = cmp.Or(options.Confidence, DefaultConfidence), cmp.Or(options.Budget, DefaultBudget)
	if !(options.Confidence > 0 && options.Confidence < 1) {
		return nil, fmt.Errorf("the confidence is %v; it must be above 0 and below 1", options.Confidence)
	}
	unfold := chain.Unfold
	if options.Sampler != nil {
		unfold = options.Sampler.Unfolded
	}
	unfolded, err := unfold(ctx)
	var cases *Cases
	if unbounded, ok := errors.AsType[*usage.Unbounded](err); ok && options.Sampler != nil {
		cases, err = simulate(ctx, chain, options, unbounded.Reason)
	} else if err == nil {
		if cases, err = solve(ctx, unfolded, options); err == nil {
			err = cases.estimateRest(ctx, unfolded.Outline, options)
		} else if unconverged(err) && options.Sampler != nil {
			cases, err = simulate(ctx, unfolded, options, err.Error())
		}
	}
	if err != nil {
		return nil, err
	}
	return &Analysis{Outline: chain.Outline, Cases: cases}, nil
}

// solve finds every figure that the budget allows, and leaves the others NaN.
func solve(ctx context.Context, chain *usage.Chain, options Options) (*Cases, error) {
	s, err := newSolution(ctx, chain, options.Budget)
	if err != nil {
		return nil, err
	}
	c := &Cases{Confidence: options.Confidence, Entropy: Number{Value: s.entropy()}}
	if err := s.describeLength(ctx, c); err != nil {
		return nil, err
	}
	c.EntropyPerStep = c.Entropy.over(c.Length.Mean)
	for k, elements := range c.kinds() {
		*elements = newElements(kind(k).size(chain.Outline), options.Confidence)
		if err := s.describe(ctx, kind(k), elements); err != nil {
			return nil, err
		}
	}
	if c.relativeError = s.relativeError; s.blurred {
		c.Caveat = "some variances are too near 0 to keep their digits within the budget"
	}
	return c, nil
}
