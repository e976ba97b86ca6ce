package sparse

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Stationary returns the long-run share of time at each node of a chain that
// always comes back to its start, with the RelativeError of the solver that
// found it. A *TrapError names a node from which it does not come back.
func Stationary(ctx context.Context, c Chain) (shares []float64, relativeError float64, err error) {
	if err := c.check(); err != nil {
		return nil, 0, err
	}
	// The shares are in proportion to the visits between two stays at the start.
	end := int32(c.size())
	cut := Chain{Start: c.Start, First: append(slices.Clip(c.First), c.First[end]), To: slices.Clone(c.To), P: c.P}
	for move, to := range cut.To {
		if to == c.Start {
			cut.To[move] = end
		}
	}
	s, err := New(ctx, cut, Options{Quick: true})
	if err != nil {
		return nil, 0, err
	}
	shares = s.visits[:end]
	for node, visits := range shares {
		if visits > 0 && c.absorbing(int32(node)) {
			return nil, 0, fmt.Errorf("node %d is an end, so the chain has no long run", node)
		}
	}
	floats.Scale(1/floats.Max(shares), shares) // so that the sum cannot overflow
	floats.Scale(1/floats.Sum(shares), shares)
	return shares, s.estimate, nil
}
