package cover

import (
	"math"
	"slices"
)

// linear is the problem as a linear programme: flows that balance, and meet
// each goal on any of its edges. Unlike a circulation, it can share a goal among
// the copies of an arc. It is solved roughly, by Chambolle and Pock's method with
// restarts; only prices that then pass an exact check are used.
type linear struct {
	*problem
	now, sum solution
	ahead    []float64 // the flows, extrapolated
}

type solution struct{ flow, price, potential []float64 }

func (s solution) parts() [3][]float64 { return [...][]float64{s.flow, s.price, s.potential} }

// linearPrices reports false if the problem is too large, or no exact prices were found.
func (p *problem) linearPrices() (prices, bool) {
	const mostEdges, budget, period, mostRestarts = 20_000, 15_000_000, 200, 25
	if len(p.edges) > mostEdges {
		return prices{}, false
	}
	blank := func() solution {
		return solution{make([]float64, len(p.edges)), make([]float64, len(p.need)), make([]float64, len(p.kinds))}
	}
	l := linear{p, blank(), blank(), make([]float64, len(p.edges))}
	for range min(budget/period/len(p.edges), mostRestarts) {
		for range period {
			l.iterate()
		}
		for i, sums := range l.sum.parts() {
			for j, sum := range sums {
				l.now.parts()[i][j], sums[j] = sum/period, 0
			}
		}
	}
	for discount := 1e-5; discount < 0.1; discount *= 4 {
		if exact, ok := l.exact(discount); ok {
			return exact, true
		}
	}
	return prices{}, false
}

func (l *linear) iterate() {
	flow, price, potential := l.now.flow, l.now.price, l.now.potential
	for i := range l.edges {
		e, met := &l.edges[i], l.met.Of(int32(i))
		slack := float64(e.steps()) + potential[e.from] - potential[e.to]
		for _, goal := range met {
			slack -= price[goal]
		}
		next := max(0, flow[i]-slack/float64(2+len(met)))
		flow[i], l.ahead[i] = next, next+next-flow[i]
		l.sum.flow[i] += next
	}
	for node := range int32(len(potential)) {
		out, in := l.out.Of(node), l.in.Of(node)
		potential[node] += (l.through(out) - l.through(in)) / float64(len(out)+len(in))
		l.sum.potential[node] += potential[node]
	}
	for goal, need := range l.need {
		if edges := l.meeting.Of(int32(goal)); need > 0 {
			price[goal] = max(0, price[goal]+(float64(need)-l.through(edges))/float64(len(edges)))
			l.sum.price[goal] += price[goal]
		}
	}
}

func (l *linear) through(edges []int32) (flow float64) {
	for _, e := range edges {
		flow += l.ahead[e]
	}
	return flow
}

// exact lowers the prices by a share, and mends the potentials (Bellman and
// Ford) until no edge costs less than they say.
func (l *linear) exact(discount float64) (prices, bool) {
	const passes = 100
	unit := float64(l.stepCost)
	dual := prices{price: make([]int64, len(l.need)), potential: make([]int64, len(l.kinds))}
	for goal, price := range l.now.price {
		dual.price[goal] = int64(unit * max(0, price*(1-discount)-discount/8))
	}
	lengths := l.slack(dual)
	for node, potential := range l.now.potential {
		dual.potential[node] = int64(math.Round(unit * potential * (1 - discount)))
	}
	for range passes {
		before := slices.Clone(dual.potential)
		for i, e := range l.edges {
			dual.potential[e.to] = min(dual.potential[e.to], dual.potential[e.from]+lengths[i])
		}
		if slices.Equal(before, dual.potential) {
			return l.raise(dual.price, dual.potential), true
		}
	}
	return prices{}, false
}
