package sampling

import (
	"math"
	"slices"

	"github.com/sojourn/sojourn/internal/digraph"
	"github.com/sojourn/sojourn/usage"
)

// grouped sorts places in keys by their key, which is under n: those with key k
// are places[first[k]:first[k+1]], in rising order.
func grouped(n int, keys []int32) (first, places []int32) {
	// Each place is a node with one edge, to its key.
	g := digraph.Graph{First: make([]int32, max(n, len(keys))+1), To: keys}
	for i := range g.First {
		g.First[i] = int32(min(i, len(keys)))
	}
	g = g.Reversed()
	return g.First[:n+1], g.To
}

// backward returns a chain's graph turned round, and the move that each edge was.
func backward(c *usage.Chain) (g digraph.Graph, moves []int32) {
	_, moves = grouped(c.Nodes(), c.To)
	return digraph.Graph{First: c.First, To: c.To}.Reversed(), moves
}

// distancesToEnd returns the least cost of a way from each node to an end.
func distancesToEnd(c *usage.Chain, cost func(move int32) float64) []float64 {
	var ends []int32
	for node := range int32(c.Nodes()) {
		if c.Ends(node) {
			ends = append(ends, node)
		}
	}
	g, moves := backward(c)
	return distances(g, ends, func(edge int32) float64 { return cost(moves[edge]) })
}

// distances is Dijkstra's algorithm. What cannot be reached is infinitely far.
func distances(g digraph.Graph, from []int32, cost func(edge int32) float64) []float64 {
	distance := slices.Repeat([]float64{math.Inf(1)}, g.Nodes())
	var waiting queue
	for _, node := range from {
		distance[node] = 0
		waiting.push(entry{item: node})
	}
	for len(waiting) > 0 {
		at := waiting.pop()
		for edge := g.First[at.item]; edge < g.First[at.item+1] && at.cost == distance[at.item]; edge++ {
			if to, d := g.To[edge], at.cost+cost(edge); d < distance[to] {
				distance[to] = d
				waiting.push(entry{cost: d, item: to})
			}
		}
	}
	return distance
}

// queue is a binary heap, without the allocation that container/heap makes for
// each entry. The cheapest comes first, and of equals the highest item.
type queue []entry

type entry struct {
	cost       float64
	item, rank int32
}

func (e entry) before(f entry) bool { return e.cost < f.cost || e.cost == f.cost && e.item > f.item }

func (q *queue) push(e entry) {
	h := append(*q, e)
	i := len(h) - 1
	for ; i > 0 && e.before(h[(i-1)/2]); i = (i - 1) / 2 {
		h[i] = h[(i-1)/2]
	}
	h[i], *q = e, h
}

func (q *queue) pop() entry {
	h := *q
	top, last, i := h[0], len(h)-1, 0
	for child := 1; child < last; child = 2*i + 1 {
		if child+1 < last && h[child+1].before(h[child]) {
			child++
		}
		if !h[child].before(h[last]) {
			break
		}
		h[i], i = h[child], child
	}
	h[i], *q = h[last], h[:last]
	return top
}
