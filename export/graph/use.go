package graph

import (
	"context"
	"time"

	"github.com/sojourn/sojourn/internal/sparse"
	"github.com/sojourn/sojourn/usage"
)

const (
	// patience is how long a drawing waits to learn which arcs are used most.
	patience = 2 * time.Second
	// hopelessMoves are more than can be solved in that time.
	hopelessMoves = 3_000_000
)

// expectedUse returns the mean number of times that a case takes each arc, or
// nil if that is not to be had, or not soon.
func expectedUse(ctx context.Context, chain *usage.Chain) []float64 {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	c, err := chain.Unfold(ctx)
	if err != nil || len(c.To) > hopelessMoves {
		return nil
	}
	solver, err := sparse.New(ctx, sparse.Chain{Start: c.Begin, First: c.First, To: c.To, P: c.P}, sparse.Options{Quick: true})
	if err != nil {
		return nil
	}
	use := make([]float64, len(c.Arcs))
	for node, visits := range solver.Visits() {
		for move := c.First[node]; move < c.First[node+1]; move++ {
			use[c.Arc[move]] += visits * c.P[move]
		}
	}
	return use
}
