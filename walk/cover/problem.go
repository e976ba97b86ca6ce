package cover

import (
	"slices"

	"github.com/sojourn/sojourn/internal/digraph"
)

// problem is a graph whose every edge lies on some case, with the goals that they meet.
type problem struct {
	*graph
	goals           *goals
	met             digraph.Lists // the goals of each edge
	meeting         digraph.Lists // the edges of each goal
	need            []int32       // of each goal; 0 if it is not to be met
	lack            []Reason      // why no edge meets a goal; "" if none that does was reached
	fromRoot, toEnd tree
	// stepCost outweighs the cost of 1 that each case has, so fewer cases only break ties.
	// It is large, so that a price can be a fraction of a step.
	stepCost  int64
	mostCases int64 // in a shortest suite, where each has a need of its own
}

// pose makes a problem of a space, with or without its imagined edges.
func (g *goals) pose(s space, imagined bool, maxSteps int) (*problem, error) {
	s.edges = slices.DeleteFunc(slices.Clone(s.edges), func(e edge) bool { return e.imagined && !imagined })
	if g.criterion == Pairs {
		var err error
		if s, err = g.withLastArcs(newGraph(s)); err != nil {
			return nil, err
		}
	}
	if g.mayStop {
		s = withStops(s)
	}
	p := &problem{goals: g, lack: make([]Reason, g.count())}
	p.setGraph(s)
	var met []int32
	s.edges = slices.DeleteFunc(s.edges, func(e edge) bool {
		before, after, reason := p.fromRoot.steps[e.from], p.toEnd.steps[e.to], TooFar
		if before == far {
			return true
		} else if before+e.steps()+after <= int64(maxSteps) {
			return false
		} else if after == far {
			reason = NoEnd
		}
		met = g.appendMet(met[:0], &e)
		for _, goal := range met {
			if p.lack[goal] != TooFar {
				p.lack[goal] = reason
			}
		}
		return true
	})
	if len(s.edges) < len(p.edges) {
		p.setGraph(compacted(s))
	}
	p.setGoals()
	return p, nil
}

func (p *problem) setGraph(s space) {
	p.graph = newGraph(s)
	p.fromRoot, p.toEnd = p.grow(map[int32]int64{root: 0}, false), p.grow(map[int32]int64{root: 0}, true)
}

func (p *problem) setGoals() {
	g := p.goals
	p.met = digraph.Lists{First: make([]int32, 1, len(p.edges)+1), Items: make([]int32, 0, len(p.edges))}
	owners := make([]int32, 0, len(p.edges))
	for i := range p.edges {
		p.met.Items = g.appendMet(p.met.Items, &p.edges[i])
		for p.met.First = append(p.met.First, int32(len(p.met.Items))); len(owners) < len(p.met.Items); {
			owners = append(owners, int32(i))
		}
	}
	p.meeting = digraph.ListBy(int(g.count()), len(owners), func(i int) int32 { return p.met.Items[i] })
	for i, item := range p.meeting.Items {
		p.meeting.Items[i] = owners[item]
	}
	p.need = make([]int32, g.count())
	for goal := int32(firstElement); goal < g.count(); goal++ {
		if p.meets(goal) {
			p.need[anyCase], p.need[goal] = 1, g.need(goal)
			p.mostCases += int64(p.need[goal])
		}
	}
	p.stepCost = max(p.mostCases+1, 1<<24)
}

// share makes a problem ask for what another does, at the same costs.
func (p *problem) share(other *problem) {
	p.need, p.stepCost, p.mostCases = other.need, other.stepCost, other.mostCases
}

// roundUp returns the least cost, from a bound on, that a shortest suite can have.
func (p *problem) roundUp(bound int64) int64 {
	if rest := bound % p.stepCost; rest > p.mostCases {
		return bound - rest + p.stepCost
	}
	return bound
}

// meets reports whether some case can meet a goal.
func (p *problem) meets(goal int32) bool {
	return int(goal) < len(p.need) && len(p.meeting.Of(goal)) > 0
}

// arc returns the arc of an edge that is a move.
func (p *problem) arc(e int32) int32 { return p.goals.chain.Arc[p.edges[e].move] }

func (p *problem) cost(e int32) int64 {
	if e == opening {
		return 1
	}
	return p.stepCost * p.edges[e].steps()
}

func (p *problem) costOf(path []int32) (cost int64) {
	for _, e := range path {
		cost += p.cost(e)
	}
	return cost
}

// serve takes what an edge meets from what is left, and reports whether that was anything.
func (p *problem) serve(left []int32, e int32) (served bool) {
	for _, goal := range p.met.Of(e) {
		if left[goal] > 0 {
			left[goal]--
			served = true
		}
	}
	return served
}

// serves reports whether an edge meets something that is left.
func (p *problem) serves(left []int32, e int32) bool {
	return slices.ContainsFunc(p.met.Of(e), func(goal int32) bool { return left[goal] > 0 })
}

// compacted drops the nodes that have no edge.
func compacted(s space) space {
	numbers, kinds := make([]int32, len(s.kinds)), []kind{s.kinds[root]}
	for i := range s.edges {
		for _, node := range [...]*int32{&s.edges[i].from, &s.edges[i].to} {
			if *node != root && numbers[*node] == 0 {
				numbers[*node], kinds = int32(len(kinds)), append(kinds, s.kinds[*node])
			}
			*node = numbers[*node]
		}
	}
	return space{kinds, s.edges}
}

// withLastArcs makes the latest written arc part of each node, so that each edge is a pair.
func (g *goals) withLastArcs(base *graph) (space, error) {
	type origin struct{ node, lastArc int32 }
	s := space{kinds: []kind{base.kinds[root]}, edges: make([]edge, 0, g.count())}
	origins, nodes := []origin{{root, none}}, map[origin]int32{}
	nodeOf := func(o origin) int32 {
		if o.node == root {
			return root
		}
		if _, known := nodes[o]; !known {
			k := base.kinds[o.node]
			k.lastArc, origins = o.lastArc, append(origins, o)
			nodes[o] = s.addNode(k)
		}
		return nodes[o]
	}
	after := make([]int32, len(base.edges)) // the node after each edge of a written arc, which spares the map
	for node := 0; node < len(origins); node++ {
		at := origins[node]
		for _, i := range base.out.Of(at.node) {
			e := base.edges[i]
			if e.from = int32(node); e.move == none || int(g.chain.Arc[e.move]) >= g.chain.Written {
				e.to = nodeOf(origin{e.to, at.lastArc})
			} else {
				arc := g.chain.Arc[e.move]
				if after[i] == 0 {
					after[i] = nodeOf(origin{e.to, arc})
				}
				if e.to = after[i]; at.lastArc != none {
					e.pair = g.pair(at.lastArc, arc)
				}
			}
			s.edges = append(s.edges, e)
		}
		if len(s.edges) > 2*MaxPairs {
			return s, errTooManyPairs()
		}
	}
	return s, nil
}

// withStops lets a case end after any step, as a mean length does. Where a node
// is entered in other ways too, the steps arrive at a new one before it.
func withStops(s space) space {
	s.kinds = slices.Clip(s.kinds)
	otherwise, stops := make([]bool, len(s.kinds)), make([]int32, len(s.kinds))
	for _, e := range s.edges {
		otherwise[e.to] = otherwise[e.to] || !e.step
	}
	for i, e := range s.edges {
		k := s.kinds[e.to]
		if !e.step || k.ends {
			continue
		}
		if stops[e.to] == 0 {
			if stops[e.to] = e.to; otherwise[e.to] {
				k.arrived = true
				stops[e.to] = s.addNode(k)
				s.edges = append(s.edges, link(stops[e.to], e.to))
			}
			s.edges = append(s.edges, link(stops[e.to], root))
		}
		s.edges[i].to = stops[e.to]
	}
	return s
}
