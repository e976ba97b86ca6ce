// Package digraph searches directed graphs that are held in two flat arrays,
// as chains are: fast enough for millions of edges, which gonum's are not.
package digraph

import "slices"

// Graph is a directed graph. The edges of node n are First[n]..First[n+1].
type Graph struct {
	First []int32
	To    []int32
}

// Nodes returns the number of nodes.
func (g Graph) Nodes() int { return len(g.First) - 1 }

// Reach marks the nodes that can be reached from the given ones.
func (g Graph) Reach(from ...int32) []bool {
	reached := make([]bool, g.Nodes())
	queue := append(make([]int32, 0, g.Nodes()), from...)
	for _, node := range from {
		reached[node] = true
	}
	for i := 0; i < len(queue); i++ {
		for _, to := range g.To[g.First[queue[i]]:g.First[queue[i]+1]] {
			if !reached[to] {
				reached[to], queue = true, append(queue, to)
			}
		}
	}
	return reached
}

// Reversed returns the graph with every edge turned round.
func (g Graph) Reversed() Graph {
	r := Graph{First: make([]int32, len(g.First)+1), To: make([]int32, len(g.To))}
	for _, to := range g.To {
		r.First[to+2]++
	}
	for n := 2; n < len(r.First); n++ {
		r.First[n] += r.First[n-1]
	}
	for from := range g.Nodes() {
		for _, to := range g.To[g.First[from]:g.First[from+1]] {
			r.To[r.First[to+1]] = int32(from)
			r.First[to+1]++
		}
	}
	r.First = r.First[:len(g.First)]
	return r
}

// Source returns the node that an edge leaves.
func (g Graph) Source(edge int32) int32 {
	after, _ := slices.BinarySearch(g.First, edge+1)
	return int32(after - 1)
}

// Tree is a breadth-first search from one node.
type Tree struct {
	Order []int32 // the nodes reached, nearest first
	graph Graph
	via   []int32 // one more than the edge that reached each node
}

// Search searches from a node along the edges that are allowed.
func (g Graph) Search(from int32, allowed func(edge int32) bool) Tree {
	t := Tree{Order: []int32{from}, graph: g, via: make([]int32, g.Nodes())}
	for i := 0; i < len(t.Order); i++ {
		for edge := g.First[t.Order[i]]; edge < g.First[t.Order[i]+1]; edge++ {
			if to := g.To[edge]; to != from && t.via[to] == 0 && allowed(edge) {
				t.via[to], t.Order = edge+1, append(t.Order, to)
			}
		}
	}
	return t
}

// Path returns the edges of a shortest path to a node that was reached.
func (t Tree) Path(to int32) (edges []int32) {
	for ; t.via[to] != 0; to = t.graph.Source(t.via[to] - 1) {
		edges = append(edges, t.via[to]-1)
	}
	slices.Reverse(edges)
	return edges
}

// Lists holds a list of numbers for each key.
type Lists struct{ First, Items []int32 }

// Of returns a key's list.
func (l Lists) Of(key int32) []int32 { return l.Items[l.First[key]:l.First[key+1]] }

// ListBy lists the numbers under n by their keys, in order: edges by their ends, for one.
func ListBy(keys, n int, key func(i int) int32) Lists {
	l := Lists{make([]int32, keys+2), make([]int32, n)}
	for i := range n {
		l.First[key(i)+2]++
	}
	for k := 2; k < len(l.First); k++ {
		l.First[k] += l.First[k-1]
	}
	for i := range n {
		next := &l.First[key(i)+1]
		l.Items[*next] = int32(i)
		*next++
	}
	return l
}
