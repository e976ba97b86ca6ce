package cover

import (
	"context"
	"slices"

	"github.com/sojourn/sojourn/internal/mincost"
)

// relaxation is a problem as a circulation, which need not be connected and
// ignores the goals that it cannot put on one edge.
type relaxation struct {
	*problem
	nodes   int
	network []mincost.Edge // the problem's edges, then the funnels
	carrier []int32        // the edge of the network that each goal is on, or none
	ignored []int32        // the needs of the goals that are on none
}

func (p *problem) relax() *relaxation {
	r := &relaxation{
		problem: p, nodes: len(p.kinds), network: make([]mincost.Edge, len(p.edges)),
		carrier: slices.Repeat([]int32{none}, len(p.need)), ignored: make([]int32, len(p.need)),
	}
	for i, e := range p.edges {
		r.network[i] = mincost.Edge{From: e.from, To: e.to, Cost: p.cost(int32(i))}
	}
	for goal, need := range p.need {
		if edges := p.meeting.Of(int32(goal)); need > 0 && len(edges) == 1 {
			r.carrier[goal], r.network[edges[0]].Least = edges[0], max(r.network[edges[0]].Least, need)
		}
	}
	for goal, need := range p.need {
		edges, implied := p.meeting.Of(int32(goal)), int32(0)
		for _, e := range edges {
			implied += r.network[e].Least
		}
		if implied < need {
			if r.carrier[goal] = r.funnel(edges, need); r.carrier[goal] == none {
				r.ignored[goal] = need
			}
		}
	}
	return r
}

// funnel leads edges that share a head or a tail through one new edge, which it
// returns. That is how a state, or an arc with branches, gets a least flow.
func (r *relaxation) funnel(edges []int32, least int32) int32 {
	first, node := r.network[edges[0]], int32(r.nodes)
	switch {
	case !slices.ContainsFunc(edges, func(e int32) bool { return r.network[e].To != first.To }):
		for _, e := range edges {
			r.network[e].To = node
		}
		r.network = append(r.network, mincost.Edge{From: node, To: first.To, Least: least})
	case !slices.ContainsFunc(edges, func(e int32) bool { return r.network[e].From != first.From }):
		for _, e := range edges {
			r.network[e].From = node
		}
		r.network = append(r.network, mincost.Edge{From: first.From, To: node, Least: least})
	default:
		return none
	}
	r.nodes++
	return int32(len(r.network) - 1)
}

// solve returns how often a cheapest circulation takes each edge, and the prices that prove it.
func (r *relaxation) solve(ctx context.Context) (takes []int32, _ prices, err error) {
	c, err := mincost.Solve(ctx, r.nodes, r.network)
	if err != nil {
		return nil, prices{}, err
	}
	price, paid := make([]int64, len(r.need)), make([]bool, len(r.network))
	for goal, carrier := range r.carrier {
		if carrier != none && !paid[carrier] && r.network[carrier].Least == r.need[goal] {
			e := r.network[carrier]
			price[goal], paid[carrier] = e.Cost+c.Potential[e.From]-c.Potential[e.To], true
		}
	}
	return c.Flow[:len(r.edges)], r.raise(price, c.Potential), nil
}
