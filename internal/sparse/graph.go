package sparse

import (
	"math"
	"slices"
)

// graph lists each node's neighbours: the other nodes of its component that it
// moves to or from.
type graph struct {
	first []int
	list  []int32
}

func (g graph) neighbours(node int32) []int32 { return g.list[g.first[node]:g.first[node+1]] }

func (g graph) degree(node int32) int { return g.first[node+1] - g.first[node] }

func newGraph(r *reach) graph {
	n := int32(r.size())
	eachLink := func(visit func(a, b int32)) {
		for from := range n {
			if r.component[from] == 0 {
				continue
			}
			for move := r.First[from]; move < r.First[from+1]; move++ {
				if to := r.To[move]; to != from && r.inside(from, move) {
					visit(from, to)
				}
			}
		}
	}
	first := make([]int, n+1)
	eachLink(func(a, b int32) { first[a]++; first[b]++ })
	for node := range n {
		first[node+1] += first[node]
	}
	list := make([]int32, first[n])
	eachLink(func(a, b int32) {
		first[a]--
		first[b]--
		list[first[a]], list[first[b]] = b, a
	})

	// Parallel and opposite moves made the same link more than once.
	seen, kept := make([]int32, n), 0
	for node := range n {
		links := list[first[node]:first[node+1]]
		first[node] = kept
		for _, other := range links {
			if seen[other] != node+1 {
				seen[other], list[kept] = node+1, other
				kept++
			}
		}
	}
	first[n] = kept
	return graph{first, list[:kept]}
}

// hubDegree returns the degree above which a member of a component is a hub.
// Hubs are far better linked than the rest, and few enough to be cheap as one
// dense block. Left among the others they would make ordering quadratic.
func (g graph) hubDegree(members []int32) int {
	links := 0
	for _, node := range members {
		links += g.degree(node)
	}
	threshold := max(32, 8*links/len(members))
	var high []int
	for _, node := range members {
		if d := g.degree(node); d > threshold {
			high = append(high, d)
		}
	}
	if most := int(2 * math.Sqrt(float64(len(members)))); len(high) > most {
		slices.Sort(high)
		return high[len(high)-most-1]
	}
	return threshold
}
