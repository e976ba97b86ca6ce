package sparse

import (
	"math"
	"math/rand/v2"
	"slices"
)

// reach is the part of a chain that its start can reach, split into strongly
// connected components. A walk never returns to a component that it has left,
// so each can be factored on its own.
type reach struct {
	Chain
	// nodes lists the components so that moves between them lead forward, and
	// each in reverse postorder, so that most moves inside them do too.
	nodes     []int32
	bounds    []int32 // component i is nodes[bounds[i]:bounds[i+1]]
	component []int32 // by node: a label that those of a component share; 0 if not reached
}

// inside reports whether a move can be made and stays in its node's component.
func (r *reach) inside(from, move int32) bool {
	return r.P[move] > 0 && r.component[r.To[move]] == r.component[from]
}

func (r *reach) members(component int) []int32 {
	return r.nodes[r.bounds[component]:r.bounds[component+1]]
}

// explore checks a chain and finds its reach.
func explore(c Chain) (*reach, error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	r := findComponents(c)
	for i := range len(r.bounds) - 1 {
		if members := r.members(i); !slices.ContainsFunc(members, r.leaves) {
			return nil, &TrapError{Node: members[0]}
		}
	}
	return r, nil
}

// leaves reports whether a walk can end at the node, or leave its component there.
func (r *reach) leaves(node int32) bool {
	for move := r.First[node]; move < r.First[node+1]; move++ {
		if r.P[move] > 0 && !r.inside(node, move) {
			return true
		}
	}
	return r.absorbing(node)
}

// findComponents is Tarjan's algorithm in Pearce's form, with one number a node:
// the earliest open node that it is known to reach, and later its component's
// label, which is higher than any such.
func findComponents(c Chain) *reach {
	type frame struct{ node, move, index int32 }
	n := c.size()
	low := make([]int32, n)
	path := append(make([]frame, 0, n), frame{c.Start, c.First[c.Start], 1})
	open := make([]int32, 0, n)
	r := &reach{Chain: c, nodes: make([]int32, 0, n), component: low}
	low[c.Start] = 1
	count, label := int32(1), int32(math.MaxInt32)
search:
	for len(path) > 0 {
		top := &path[len(path)-1]
		least := low[top.node]
		for move, end := top.move, c.First[top.node+1]; move < end; move++ {
			if c.P[move] == 0 {
				continue
			}
			to := c.To[move]
			if low[to] == 0 {
				count++
				low[top.node], low[to], top.move = least, count, move
				path = append(path, frame{to, c.First[to], count})
				continue search
			}
			least = min(least, low[to])
		}
		low[top.node] = least
		open = append(open, top.node)
		if least == top.index {
			first := len(open)
			for ; first > 0 && low[open[first-1]] >= least; first-- {
				low[open[first-1]] = label
			}
			r.bounds = append(r.bounds, int32(len(r.nodes)))
			r.nodes = append(r.nodes, open[first:]...)
			open, label = open[:first], label-1
		}
		path = path[:len(path)-1]
	}
	r.bounds = append(r.bounds, int32(len(r.nodes)))
	slices.Reverse(r.nodes)
	slices.Reverse(r.bounds)
	for i, bound := range r.bounds {
		r.bounds[i] = int32(len(r.nodes)) - bound
	}
	return r
}

// tangled reports whether short walks from anywhere in the largest component
// scatter over tens of thousands of nodes, judging by how seldom two end at the
// same one (Goldreich and Ron). Then no small set of nodes cuts it apart, and
// it saves the far longer search for an order of elimination that cannot succeed.
func (r *reach) tangled() bool {
	const (
		spread   = 40_000 // nodes
		origins  = 4
		walks    = 1024 // from each origin
		shortest = 20   // steps; lengths vary, so that a bottleneck is some walk's end
		hub      = 256  // moves into a node; hubs are eliminated last, so walks avoid them
	)
	var largest []int32
	for i := range len(r.bounds) - 1 {
		if members := r.members(i); len(members) > len(largest) {
			largest = members
		}
	}
	if len(largest) < spread {
		return false
	}
	entries := make([]int32, r.size())
	for _, to := range r.To {
		entries[to]++
	}
	rng := rand.New(rand.NewPCG(1, 2))
	meetings := 0
	for range origins {
		// The walks take turns, so that their cache misses overlap.
		at := filled(nil, walks, largest[rng.IntN(len(largest))])
		for step := range 2 * shortest {
			for walk, node := range at[:min(walks, (2*shortest-step)*walks/shortest)] {
				move := r.First[node] + rng.Int32N(r.First[node+1]-r.First[node])
				if r.inside(node, move) && entries[r.To[move]] < hub {
					at[walk] = r.To[move]
				}
			}
		}
		ended := make(map[int32]int, walks)
		for _, node := range at {
			if meetings += ended[node]; meetings > origins*walks*walks/2/spread {
				return false
			}
			ended[node]++
		}
	}
	return true
}
