package markov

import (
	"context"

	"github.com/sojourn/sojourn/internal/sparse"
	"github.com/sojourn/sojourn/usage"
)

// Means is how often a case visits what was written, on average.
type Means struct {
	Length float64   // in steps
	States []float64 // by the outline's index
	Arcs   []float64 // likewise; hidden arcs are left out
	// Nodes is the visits of the unfolded chain's nodes.
	Nodes []float64
	// RelativeError bounds the error of each. It is 0 unless iteration found them.
	RelativeError float64
}

// MeanVisits finds only the means, by whichever method is quickest. It unfolds
// a guarded chain, and so has the errors of [usage.Chain.Unfold].
func MeanVisits(ctx context.Context, chain *usage.Chain) (*Means, error) {
	c, err := chain.Unfold(ctx)
	if err != nil {
		return nil, err
	}
	solver, err := sparse.New(ctx, arrays(c), sparse.Options{Quick: true})
	if err != nil {
		return nil, err
	}
	m := &Means{States: make([]float64, len(c.States)), Arcs: make([]float64, len(c.Arcs)), Nodes: solver.Visits(), RelativeError: solver.RelativeError()}
	fold(c, m.Nodes, m.States, m.Arcs)
	m.Arcs = m.Arcs[:c.Written]
	for arc, visits := range m.Arcs {
		if !c.Arcs[arc].Silent() {
			m.Length += visits
		}
	}
	return m, nil
}

// ShorterThan tries to prove, in a few passes over a chain with no guards, that
// its mean length is within a limit. False means only that it could not.
//
// It is sound value iteration (Quatmann and Katoen): if a walk from each node
// makes so many moves and has then ended with some probability, no mean is above
// the largest ratio of the two.
func ShorterThan(c *usage.Chain, limit float64) bool {
	const passes = 16
	type walked struct{ moves, ended float64 }
	from, last := make([]walked, c.Nodes()), int32(c.Nodes()-1)
	for node := range last + 1 {
		if c.Ends(node) {
			from[node].ended = 1
		}
	}
	for pass := range passes {
		proven := true
		for node := range last + 1 {
			if pass%2 == 1 { // Both ways, since states can be written in either order.
				node = last - node
			}
			if c.Ends(node) {
				continue
			}
			sum := walked{moves: 1}
			for move := c.First[node]; move < c.First[node+1]; move++ {
				next := from[c.To[move]]
				sum = walked{sum.moves + c.P[move]*next.moves, sum.ended + c.P[move]*next.ended}
			}
			from[node], proven = sum, proven && sum.moves <= limit*sum.ended
		}
		if proven {
			return true
		}
	}
	return false
}

// fold adds the visits of nodes, and of their moves, to the states and arcs that they are copies of.
func fold(c *usage.Chain, nodes, states, arcs []float64) {
	for node, visits := range nodes {
		if state := c.State[node]; state != usage.None {
			states[state] += visits
		}
		for move := c.First[node]; move < c.First[node+1]; move++ {
			arcs[c.Arc[move]] += visits * c.P[move]
		}
	}
}

func arrays(c *usage.Chain) sparse.Chain {
	return sparse.Chain{Start: c.Begin, First: c.First, To: c.To, P: c.P}
}
