package cover

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/sojourn/sojourn/usage"
)

// Where the guards cannot be foreseen, a guide plans as if they were all true.
// When one is not, it tries the other ways, then wanders for a while in the
// hope that the guard turns true, and tries again.

// guardTries is how often a guard may be false in a row before its arc is given up.
const guardTries = 100

// refused deals with a first leg whose guard is false.
func (g *guide) refused() {
	if g.on != g.plan.loose {
		g.abandon(0.1, 0.05, NotTaken) // Only a reply can have led the case astray.
		g.loosen()
		return
	}
	if g.shut == nil {
		g.shut, g.random = map[int32]bool{}, rand.New(rand.NewPCG(uint64(g.number), 1))
	}
	g.shut[g.legs[0].edge] = true
	g.letDown(setback{1.0 / guardTries, StayedShut})
}

// loosen finds the case's place in the loose problem, and returns its latest edge there, or none.
func (g *guide) loosen() (latest int32) {
	p := g.plan.loose
	g.on, g.node, latest = p, root, none
	for moves := g.moves; len(moves) > 0 || g.node == root; {
		out := p.out.Of(g.node)
		i := slices.IndexFunc(out, func(e int32) bool { return len(moves) > 0 && p.edges[e].move == moves[0] })
		if i >= 0 {
			moves, latest = moves[1:], out[i]
		} else if i = slices.IndexFunc(out, func(e int32) bool { return p.edges[e].move == none && p.edges[e].to != root }); i < 0 {
			g.on = nil
			return none
		}
		g.node = p.edges[out[i]].to
	}
	return latest
}

// wander returns one enabled edge, chosen at random among the most promising.
func (g *guide) wander(at *usage.Cursor) ([]int32, error) {
	if len(g.shut) > 0 {
		longest := 1.0 // It grows as the guards stay false.
		for e := range g.shut {
			longest = max(longest, 20*min(g.doubt(g.on, e).amount, barred))
		}
		g.wandering = 1 + g.random.IntN(int(longest))
		clear(g.shut)
	}
	g.wandering--
	var best []int32
	bestRank := 0
	for _, e := range g.on.out.Of(g.node) {
		if move := g.on.edges[e].move; move != none {
			if enabled, err := at.Enabled(move); err != nil {
				return nil, err
			} else if !enabled {
				continue
			}
		}
		if rank := g.rank(e); rank > bestRank {
			best, bestRank = []int32{e}, rank
		} else if rank == bestRank {
			best = append(best, e)
		}
	}
	if best == nil {
		return nil, fmt.Errorf("the model has a dead end: no arc that leads to an end is enabled in %q; add an arc for that case, or loosen a when",
			g.on.goals.chain.States[g.on.kinds[g.node].state].Name)
	}
	return []int32{best[g.random.IntN(len(best))]}, nil
}

func (g *guide) rank(e int32) int {
	const freshStart = 16 // One end in so many is as good as any other edge: a new case may be what it takes.
	switch doubt := g.doubt(g.on, e); {
	case doubt.amount >= suspect && doubt.why != StayedShut:
		return 1
	case g.on.serves(g.free, e):
		return 4
	case g.on.kinds[g.on.edges[e].to].ends && g.random.IntN(freshStart) > 0:
		return 2
	}
	return 3
}
