package sparse

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Stationary returns the long-run share of time at each node of a chain that
// always comes back to its start, with an estimate like RelativeError.
// A *TrapError names a node from which it does not come back.
func Stationary(ctx context.Context, c Chain) (shares []float64, relativeError float64, err error) {
	if err := c.check(); err != nil {
		return nil, 0, err
	}
	shares, relativeError, err = sharesBetweenStarts(ctx, c)
	if errors.Is(err, ErrOverflow) {
		// The start is visited too seldom to measure the others by.
		c.Start = c.wander()
		return sharesBetweenStarts(ctx, c)
	}
	return shares, relativeError, err
}

// wander returns where a long walk from the start is: a node with a fair share.
func (c Chain) wander() int32 {
	rng := rand.New(rand.NewPCG(5, 6))
	node := c.Start
	for steps := 100 * c.size(); steps > 0 && !c.absorbing(node); steps-- {
		draw := rng.Float64()
		for move := c.First[node]; move < c.First[node+1]; move++ {
			if draw -= c.P[move]; draw < 0 {
				node = c.To[move]
				break
			}
		}
	}
	return node
}

// sharesBetweenStarts uses that the long-run shares are in proportion to the
// visits between one stay at the start and the next.
func sharesBetweenStarts(ctx context.Context, c Chain) (shares []float64, relativeError float64, err error) {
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
	return shares, 2 * s.estimate, nil // a share and the sum can err in opposite ways
}
