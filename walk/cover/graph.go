package cover

import (
	"math"
	"slices"

	"github.com/sojourn/sojourn/internal/digraph"
	"github.com/sojourn/sojourn/internal/pqueue"
	"github.com/sojourn/sojourn/usage"
)

const (
	none = usage.None
	// root is the node between cases. Its one edge, the first, opens a case.
	root, opening = 0, 0
	far           = math.MaxInt64 / 4
)

// edge is a move between two situations, or a link that is no move.
type edge struct {
	from, to int32
	move     int32 // of the chain, or none
	preset   int32 // into the goals' presets
	rows     int32 // the goal whose rows of inputs it can send, or none
	pair     int32 // the goal of this arc after the one before, or none
	explored int32 // the explorer's node that it leads to, or 0
	step     bool
	imagined bool // it may not exist: it ignores the guards
}

func link(from, to int32) edge { return edge{from: from, to: to, move: none, rows: none, pair: none} }

// kind is what is left of a node when variables and copies are ignored.
type kind struct {
	state, lastArc int32
	ends, arrived  bool
}

// space is nodes and edges, in any order.
type space struct {
	kinds []kind // of each node
	edges []edge
}

func (s *space) addNode(k kind) int32 {
	s.kinds = append(s.kinds, k)
	return int32(len(s.kinds) - 1)
}

// graph is a space that can be searched both ways.
type graph struct {
	space
	out, in digraph.Lists // the edges of each node
}

func newGraph(s space) *graph {
	return &graph{
		space: s,
		out:   digraph.ListBy(len(s.kinds), len(s.edges), func(e int) int32 { return s.edges[e].from }),
		in:    digraph.ListBy(len(s.kinds), len(s.edges), func(e int) int32 { return s.edges[e].to }),
	}
}

func (e *edge) steps() int64 {
	if e.step {
		return 1
	}
	return 0
}

// tree holds shortest paths, in steps, from or to some nodes. None passes the root.
type tree struct {
	steps []int64 // far if there is no path
	via   []int32 // the edge by which each node was reached
}

// grow searches from the nodes that begin with some steps, against the edges if back is set.
func (g *graph) grow(seeds map[int32]int64, back bool) tree {
	t := tree{slices.Repeat([]int64{far}, len(g.kinds)), slices.Repeat([]int32{none}, len(g.kinds))}
	var queue pqueue.Queue[int64, int32]
	for node, steps := range seeds {
		t.steps[node] = steps
		queue.Push(steps, node)
	}
	adjacent := g.out
	if back {
		adjacent = g.in
	}
	for queue.Len() > 0 {
		steps, node := queue.Pop()
		if steps > t.steps[node] {
			continue
		}
		for _, i := range adjacent.Of(node) {
			e := &g.edges[i]
			if next := e.from + e.to - node; next != root && steps+e.steps() < t.steps[next] {
				t.steps[next], t.via[next] = steps+e.steps(), i
				queue.Push(t.steps[next], next)
			}
		}
	}
	return t
}

// path returns the edges between a node and the root, from the node on.
func (g *graph) path(t tree, node int32) (edges []int32) {
	for node != root {
		e := &g.edges[t.via[node]]
		edges, node = append(edges, t.via[node]), e.from+e.to-node
	}
	return edges
}

func (g *graph) steps(path []int32) (steps int64) {
	for _, e := range path {
		steps += g.edges[e].steps()
	}
	return steps
}

// finder finds short paths again and again, at a cost that follows their length.
type finder struct {
	*graph
	via        []int32
	seen       []int32 // the search that last reached each node
	search     int32
	now, later []int32 // edges
}

func newFinder(g *graph) *finder {
	return &finder{graph: g, via: make([]int32, len(g.kinds)), seen: make([]int32, len(g.kinds))}
}

// nearest returns a shortest path over open edges whose last edge is wanted, or
// nil. Opening a case counts as a step, so that a case goes on where it can.
func (f *finder) nearest(from int32, open, wanted func(e int32) bool) []int32 {
	f.search++
	f.now, f.later = f.now[:0], f.later[:0]
	for node, i := from, 0; ; {
		f.seen[node] = f.search
		for _, e := range f.out.Of(node) {
			if wanted(e) {
				return f.trace(from, e)
			} else if f.seen[f.edges[e].to] == f.search || !open(e) {
				continue
			}
			if f.edges[e].step || e == opening {
				f.later = append(f.later, e)
			} else {
				f.now = append(f.now, e)
			}
		}
		for ; f.seen[node] == f.search; i++ {
			if i == len(f.now) {
				if f.now, f.later, i = f.later, f.now[:0], 0; len(f.now) == 0 {
					return nil
				}
			}
			if node = f.edges[f.now[i]].to; f.seen[node] != f.search {
				f.via[node] = f.now[i]
			}
		}
	}
}

func (f *finder) trace(from, last int32) []int32 {
	path := []int32{last}
	for node := f.edges[last].from; node != from; node = f.edges[f.via[node]].from {
		path = append(path, f.via[node])
	}
	slices.Reverse(path)
	return path
}
