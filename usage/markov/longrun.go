package markov

import (
	"context"
	"slices"

	"github.com/sojourn/sojourn/internal/sparse"
	"github.com/sojourn/sojourn/usage"
)

// LongRun is how a use that never ends divides its time, on average over all
// such uses. These are averages over time, so a periodic chain has them too.
type LongRun struct {
	// States is the share of visits. It is 0 for a state that is left for good,
	// and for an end it is the probability of ending there.
	States []float64
	// Arcs is the share of the written arcs taken, and Stimuli that of the steps.
	Arcs, Stimuli []float64
	// Classes is the number of closed sets of states that a use can settle in,
	// ends apart. Each counts by the probability of settling there.
	Classes int
	// RelativeError bounds the error of each share. It is 0 unless iteration found them.
	RelativeError float64
}

// Settle finds the long run of a chain that was compiled as Endless. It unfolds
// a guarded chain, and so has the errors of [usage.Chain.Unfold].
func Settle(ctx context.Context, chain *usage.Chain) (*LongRun, error) {
	c, err := chain.Unfold(ctx)
	if err != nil {
		return nil, err
	}
	classes := closedClasses(c)
	entries, err := sparse.New(ctx, stopAt(c, classes), sparse.Options{})
	if err != nil {
		return nil, err
	}
	r := &LongRun{States: make([]float64, len(c.States)), Arcs: make([]float64, c.Written), Stimuli: make([]float64, len(c.Stimuli))}
	place := make([]int32, c.Nodes())
	for _, class := range classes {
		probability := 0.0
		for _, node := range class {
			probability += entries.Visits()[node]
		}
		if node := class[0]; !slices.ContainsFunc(c.P[c.First[node]:c.First[node+1]], func(p float64) bool { return p > 0 }) {
			r.States[c.State[node]] += probability
			continue
		}
		shares, relativeError, err := sparse.Stationary(ctx, subchain(c, class, place))
		if err != nil {
			return nil, err
		}
		r.add(c, class, shares, probability)
		r.Classes, r.RelativeError = r.Classes+1, max(r.RelativeError, relativeError)
	}
	r.RelativeError += entries.RelativeError()
	return r, nil
}

// add adds a class with its nodes' shares, and the probability of settling in it.
func (r *LongRun) add(c *usage.Chain, class []int32, shares []float64, probability float64) {
	eachArc := func(use func(arc int32, flow float64)) {
		for i, node := range class {
			for move := c.First[node]; move < c.First[node+1]; move++ {
				if flow := shares[i] * c.P[move]; flow > 0 && int(c.Arc[move]) < c.Written {
					use(c.Arc[move], flow)
				}
			}
		}
	}
	var taken, stepped float64
	eachArc(func(arc int32, flow float64) { taken, stepped = taken+flow, stepped+flow*steps(&c.Arcs[arc]) })
	eachArc(func(arc int32, flow float64) {
		if r.Arcs[arc] += probability * flow / taken; !c.Arcs[arc].Silent() {
			r.Stimuli[c.Arcs[arc].Stimulus] += probability * flow / stepped
		}
	})
	for i, node := range class {
		r.States[c.State[node]] += probability * shares[i]
	}
}

// closedClasses returns the components that a walk can reach but never leave.
func closedClasses(c *usage.Chain) (classes [][]int32) {
	label, count := make([]int32, c.Nodes()), int32(0)
	for component := range sparse.Components(arrays(c)) {
		count++
		for _, node := range component {
			label[node] = count
		}
		leaves := func(node int32) bool {
			for move := c.First[node]; move < c.First[node+1]; move++ {
				if c.P[move] > 0 && label[c.To[move]] != count {
					return true
				}
			}
			return false
		}
		if !slices.ContainsFunc(component, leaves) {
			classes = append(classes, component)
		}
	}
	return classes
}

// stopAt returns the chain with no moves from the nodes of some classes.
func stopAt(c *usage.Chain, classes [][]int32) sparse.Chain {
	stops := make([]bool, c.Nodes())
	for _, node := range slices.Concat(classes...) {
		stops[node] = true
	}
	cut := sparse.Chain{Start: c.Begin, First: make([]int32, 1, len(c.First))}
	for node, stop := range stops {
		if first, last := c.First[node], c.First[node+1]; !stop {
			cut.To, cut.P = append(cut.To, c.To[first:last]...), append(cut.P, c.P[first:last]...)
		}
		cut.First = append(cut.First, int32(len(cut.To)))
	}
	return cut
}

// subchain returns a closed class as a chain of its own. Place is scratch space, with room for each node.
func subchain(c *usage.Chain, class, place []int32) sparse.Chain {
	for i, node := range class {
		place[node] = int32(i)
	}
	sub := sparse.Chain{First: make([]int32, 1, len(class)+1)}
	for _, node := range class {
		for move := c.First[node]; move < c.First[node+1]; move++ {
			if c.P[move] > 0 {
				sub.To, sub.P = append(sub.To, place[c.To[move]]), append(sub.P, c.P[move])
			}
		}
		sub.First = append(sub.First, int32(len(sub.To)))
	}
	return sub
}
