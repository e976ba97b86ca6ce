package cover

import (
	"cmp"
	"context"
	"slices"

	"github.com/sojourn/sojourn/internal/pqueue"
)

// prices is a solution of the dual problem. No edge costs less than the prices
// of its goals plus its rise in potential, so no path does.
type prices struct {
	price     []int64 // of each goal
	potential []int64 // of each node
	total     int64   // what a whole tour costs at least
}

// slack returns what each edge costs beyond what the prices account for.
func (p *problem) slack(dual prices) []int64 {
	slack := make([]int64, len(p.edges))
	for i, e := range p.edges {
		slack[i] = p.cost(int32(i)) + dual.potential[e.from] - dual.potential[e.to]
		for _, goal := range p.met.Of(int32(i)) {
			slack[i] -= dual.price[goal]
		}
	}
	return slack
}

// raise raises each price in turn, as far as its edges allow.
func (p *problem) raise(price, potential []int64) prices {
	raised := prices{price: price, potential: potential}
	slack := p.slack(raised)
	for goal := int32(len(p.need)) - 1; goal >= 0; goal-- { // Pairs and rows first: there are more of them.
		if p.need[goal] == 0 {
			continue
		}
		rise := int64(far)
		for _, e := range p.meeting.Of(goal) {
			rise = min(rise, slack[e])
		}
		for _, e := range p.meeting.Of(goal) {
			slack[e] -= rise
		}
		price[goal] += rise
		raised.total += price[goal] * int64(p.need[goal])
	}
	return raised
}

// bestPrices tries other ways to prices: only counting; folding all nodes of a
// kind into one, which puts each arc on one edge again; and a linear programme.
func (p *problem) bestPrices(ctx context.Context, own prices) (prices, error) {
	all := []prices{own, p.raise(make([]int64, len(p.need)), make([]int64, len(p.kinds)))}
	if folded, nodes := p.folded(); folded != p {
		_, theirs, err := folded.relax().solve(ctx)
		if err != nil {
			return own, err
		}
		potential := make([]int64, len(p.kinds))
		for node, image := range nodes {
			potential[node] = theirs.potential[image]
		}
		all = slices.Insert(all, 0, p.raise(theirs.price, potential))
	}
	if dual, ok := p.linearPrices(); ok {
		all = append(all, dual)
	}
	best := slices.MaxFunc(all, func(a, b prices) int { return cmp.Compare(a.total, b.total) })
	for _, dual := range all {
		best.total = max(best.total, p.roundUp(dual.total+p.connectionCost(p.slack(dual))))
	}
	return best, nil
}

// connectionCost returns how much slack a tour has to pay just to get to every
// goal from the root. Each goal in turn is charged its distance, and uses up the
// slack that stood in its way (Wong's dual ascent, added as by Fischetti and Toth).
func (p *problem) connectionCost(slack []int64) (cost int64) {
	const budget = 5_000_000
	distance := slices.Repeat([]int64{far}, len(p.kinds))
	var queue pqueue.Queue[int64, int32]
	var found, settled []int32
	work := 0
	reach := func(edges []int32, d int64) {
		work += len(edges)
		for _, e := range edges {
			if from := p.edges[e].from; d+slack[e] < distance[from] {
				distance[from], found = d+slack[e], append(found, from)
				queue.Push(distance[from], from)
			}
		}
	}
	for goal := int32(0); int(goal) < len(p.need) && work < budget; goal++ {
		if p.need[goal] == 0 {
			continue
		}
		for reach(p.meeting.Of(goal), 0); queue.Len() > 0; {
			if d, node := queue.Pop(); d >= distance[root] {
				break
			} else if d == distance[node] {
				settled = append(settled, node)
				reach(p.in.Of(node), d)
			}
		}
		charge := func(edges []int32, d int64) {
			for _, e := range edges {
				slack[e] -= min(slack[e], max(0, min(distance[p.edges[e].from], distance[root])-d))
			}
		}
		charge(p.meeting.Of(goal), 0)
		for _, node := range settled {
			charge(slices.DeleteFunc(slices.Clone(p.in.Of(node)), func(e int32) bool { return slices.Contains(p.met.Of(e), goal) }), distance[node])
		}
		cost += distance[root]
		for _, node := range found {
			distance[node] = far
		}
		queue.Clear()
		found, settled = found[:0], settled[:0]
	}
	return cost
}

// folded also returns the node that each has become.
func (p *problem) folded() (*problem, []int32) {
	var s space
	nodes, numbers := make([]int32, len(p.kinds)), map[kind]int32{}
	for node, k := range p.kinds {
		if _, known := numbers[k]; !known {
			numbers[k] = s.addNode(k)
		}
		nodes[node] = numbers[k]
	}
	if len(s.kinds) == len(p.kinds) {
		return p, nodes
	}
	seen := map[edge]bool{}
	for _, e := range p.edges {
		e.from, e.to, e.preset, e.explored, e.imagined = nodes[e.from], nodes[e.to], 0, 0, false
		key := e
		if e.move != none {
			key.move = p.goals.chain.Arc[e.move]
		}
		if !seen[key] {
			seen[key], s.edges = true, append(s.edges, e)
		}
	}
	folded := &problem{goals: p.goals, graph: newGraph(s)}
	folded.setGoals()
	folded.share(p)
	return folded, nodes
}
