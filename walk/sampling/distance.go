package sampling

import (
	"math"
	"slices"

	"github.com/sojourn/sojourn/internal/digraph"
	"github.com/sojourn/sojourn/internal/pqueue"
	"github.com/sojourn/sojourn/usage"
)

// backward returns a graph turned round, and the edge of it that each edge was.
func backward(g digraph.Graph) (turned digraph.Graph, edges []int32) {
	return g.Reversed(), digraph.ListBy(g.Nodes(), len(g.To), func(edge int) int32 { return g.To[edge] }).Items
}

// distancesToEnd returns the least cost of a way from each node to an end.
func distancesToEnd(c *usage.Chain, cost func(move int32) float64) []float64 {
	var ends []int32
	for node := range int32(c.Nodes()) {
		if c.Ends(node) {
			ends = append(ends, node)
		}
	}
	g, moves := backward(digraph.Graph{First: c.First, To: c.To})
	return distances(g, ends, func(edge int32) float64 { return cost(moves[edge]) })
}

// distances is Dijkstra's algorithm. What cannot be reached is infinitely far.
func distances(g digraph.Graph, from []int32, cost func(edge int32) float64) []float64 {
	distance := slices.Repeat([]float64{math.Inf(1)}, g.Nodes())
	var waiting pqueue.Queue[float64, int32]
	for _, node := range from {
		distance[node] = 0
		waiting.Push(0, node)
	}
	for waiting.Len() > 0 {
		near, node := waiting.Pop()
		for edge := g.First[node]; edge < g.First[node+1] && near == distance[node]; edge++ {
			if to, d := g.To[edge], near+cost(edge); d < distance[to] {
				distance[to] = d
				waiting.Push(d, to)
			}
		}
	}
	return distance
}
