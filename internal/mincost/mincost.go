// Package mincost finds the cheapest circulation in a graph whose edges have a
// least flow and no greatest.
//
// The method is primal-dual (Ford and Fulkerson). Each round finds shortest
// paths from all the nodes with a surplus to those that lack flow, and then
// pushes all that it can along them (Goldberg and Tarjan). Rounds alternate
// between pushing surpluses forwards and lacks backwards: either alone needs a
// round for each node of a long line.
package mincost

import (
	"context"
	"errors"
	"math"

	"github.com/sojourn/sojourn/internal/pqueue"
)

// ErrInfeasible is a graph in which some flow that must go out cannot come back.
var ErrInfeasible = errors.New("there is no circulation")

// Edge must carry Least units or more, at a Cost for each that is not negative.
// The Least of all edges must add up to under 2³⁰.
type Edge struct {
	From, To, Least int32
	Cost            int64
}

// Circulation is a cheapest flow, with its proof: Cost + Potential[From] −
// Potential[To] is never negative, and is 0 wherever Flow is above Least.
type Circulation struct {
	Flow      []int32 // of each edge
	Potential []int64 // of each node
}

// Solve returns a cheapest circulation.
func Solve(ctx context.Context, nodes int, edges []Edge) (Circulation, error) {
	n, places := newNetwork(nodes, edges)
	flipped := false
	for ; n.unbalanced(); flipped = !flipped {
		if err := ctx.Err(); err != nil {
			return Circulation{}, err
		} else if !n.reprice() {
			return Circulation{}, ErrInfeasible
		}
		n.push()
		n.flip()
	}
	if flipped {
		n.flip()
	}
	flow := make([]int32, len(edges))
	for i, e := range edges {
		flow[i] = e.Least + n.arcs[places[i]].back
	}
	return Circulation{flow, n.potential}, nil
}

// arc is one direction of an edge, in the residual graph.
type arc struct {
	to, twin   int32
	room, back int32 // for more flow: of this arc, and of its twin
	cost       int64 // reduced by the potentials
}

type network struct {
	first     []int32 // the arcs of node v are first[v]..first[v+1]
	arcs      []arc
	surplus   []int32
	potential []int64

	distance []int64
	queue    pqueue.Queue[int64, int32]
	pusher
}

// newNetwork also returns the arc that stands for each edge.
func newNetwork(nodes int, edges []Edge) (*network, []int32) {
	const unlimited = 1 << 30
	n := &network{
		first: make([]int32, nodes+2), arcs: make([]arc, 2*len(edges)),
		surplus: make([]int32, nodes), potential: make([]int64, nodes), distance: make([]int64, nodes), pusher: newPusher(nodes),
	}
	for _, e := range edges {
		n.first[e.From+2]++
		n.first[e.To+2]++
		n.surplus[e.From] -= e.Least
		n.surplus[e.To] += e.Least
	}
	for v := 2; v < len(n.first); v++ {
		n.first[v] += n.first[v-1]
	}
	places := make([]int32, len(edges))
	for i, e := range edges {
		out := n.first[e.From+1]
		n.first[e.From+1]++
		in := n.first[e.To+1]
		n.first[e.To+1]++
		n.arcs[out], n.arcs[in], places[i] = arc{e.To, in, unlimited, 0, e.Cost}, arc{e.From, out, 0, unlimited, -e.Cost}, out
	}
	return n, places
}

func (n *network) from(v int32) []arc { return n.arcs[n.first[v]:n.first[v+1]] }

func (n *network) unbalanced() bool {
	for _, s := range n.surplus {
		if s != 0 {
			return true
		}
	}
	return false
}

// flip turns every edge round, so that lacks become surpluses.
func (n *network) flip() {
	for i := range n.arcs {
		a := &n.arcs[i]
		a.room, a.back, a.cost = a.back, a.room, -a.cost
	}
	for v := range n.surplus {
		n.surplus[v], n.potential[v] = -n.surplus[v], -n.potential[v]
	}
}

// reprice gives every surplus a path of no cost to the nearest lack, or
// reports that one has no path at all.
func (n *network) reprice() bool {
	farthest := n.measure()
	for v, d := range n.distance {
		if d > farthest && n.surplus[v] > 0 {
			return false
		}
		n.distance[v] = min(d, farthest)
	}
	n.tight = n.tight[:0]
	for v, d := range n.distance {
		n.potential[v] -= d
		for i := n.first[v]; i < n.first[v+1]; i++ {
			a := &n.arcs[i]
			if a.cost += n.distance[a.to] - d; a.cost == 0 && a.to != int32(v) {
				n.tight = append(n.tight, i)
			}
		}
		n.firstTight[v+1] = int32(len(n.tight))
	}
	return true
}

// measure finds each node's distance to a lack, by Dijkstra's method.
func (n *network) measure() (farthest int64) {
	level := n.order[:0] // as far as the farthest; most arcs cost nothing, and this spares them the queue
	for v, s := range n.surplus {
		if n.distance[v] = math.MaxInt64; s < 0 {
			n.distance[v], level = 0, append(level, int32(v))
		}
	}
	for len(level) > 0 || n.queue.Len() > 0 {
		var v int32
		if last := len(level) - 1; last >= 0 {
			v, level = level[last], level[:last]
		} else if d, next := n.queue.Pop(); d == n.distance[next] {
			v, farthest = next, d
		} else {
			continue
		}
		for _, a := range n.from(v) {
			if d := farthest - a.cost; a.back > 0 && d < n.distance[a.to] {
				if n.distance[a.to] = d; a.cost == 0 {
					level = append(level, a.to)
				} else {
					n.queue.Push(d, a.to)
				}
			}
		}
	}
	return farthest
}
