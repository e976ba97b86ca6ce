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
