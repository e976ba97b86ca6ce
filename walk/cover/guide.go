package cover

import (
	"math/rand/v2"
	"reflect"
	"slices"

	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
)

// guide leads one walker along the plan's cases. Where a reply or a failure
// leaves the plan behind, it goes to the nearest thing that is left, again and again.
type guide struct {
	*Progress
	journey
}

// journey is the case in progress.
type journey struct {
	on    *problem // the real one, or the loose one where guards must be tried; nil if neither has a way on
	node  int32
	legs  []leg
	moves []int32 // so far

	chosen    bool    // the first leg's move is on its way
	from      int32   // the chain's node where it was chosen
	unjudged  *leg    // the latest step, which may yet fail
	weariness float64 // how much of the patience for getting to an end is used up

	number    int
	random    *rand.Rand
	shut      map[int32]bool // the edges whose guards were false
	wandering int            // steps to go
}

func (g *guide) Begin(number int) bool {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.journey = journey{on: g.plan.real, moves: g.moves[:0], number: number}
	for path := g.planned(); ; path = nil {
		if path == nil {
			path = g.nearest(g.on, root, nil, g.wanted(g.on))
		}
		if g.legs = g.claim(g.on, path); path == nil || g.fits(0, path) {
			return path != nil
		}
		g.abandon(1, 1, TooFar) // The way round what is in doubt is too long.
	}
}

// fits reports whether a case of so many steps can take a path and still end.
func (g *guide) fits(steps int, path []int32) bool {
	return int64(steps)+g.on.steps(path)+g.on.toEnd.steps[g.on.edges[path[len(path)-1]].to] <= int64(g.plan.maxSteps)
}

func (g *guide) Choose(at *usage.Cursor) (int32, usage.Preset, error) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	for g.passed(); g.on != nil; {
		if len(g.legs) == 0 {
			path, err := g.next(at)
			if path == nil {
				return none, nil, err
			}
			g.legs = g.claim(g.on, path)
		}
		e := &g.on.edges[g.legs[0].edge]
		if e.to == root {
			break
		} else if e.move == none {
			g.took(g.on, g.legs[0].edge)
			g.node, g.legs = e.to, g.legs[1:]
			continue
		}
		enabled, err := at.Enabled(e.move)
		if enabled || err != nil {
			g.chosen, g.from = enabled, at.Node
			return e.move, g.preset(g.legs[0]), err
		}
		g.refused()
	}
	return none, nil, nil
}

func (g *guide) preset(l leg) usage.Preset {
	return overlaid(g.on.goals.presets[g.on.edges[l.edge].preset], l.row)
}

// next returns the path to take now, or nil to end the case where it is.
func (g *guide) next(at *usage.Cursor) ([]int32, error) {
	p := g.on
	ends := func(e int32) bool { return p.edges[e].to == root }
	if g.weariness >= 1 || at.Steps >= g.plan.maxSteps && p.toEnd.steps[g.node] > 0 {
		return nil, nil
	}
	roomy := int64(at.Steps)+p.toEnd.steps[g.node] < int64(g.plan.maxSteps)/2
	if g.wandering > 0 && roomy {
		return g.wander(at)
	}
	path := g.nearest(p, g.node, g.shut, g.wanted(p))
	if path != nil && !slices.ContainsFunc(path, ends) && g.fits(at.Steps, path) {
		return path, nil
	}
	if len(g.shut) > 0 && roomy {
		return g.wander(at)
	}
	if path = g.nearest(p, g.node, g.shut, ends); path == nil || !g.fits(at.Steps, path) {
		return nil, nil
	}
	return path, nil
}

func (g *guide) Took(move int32) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.sent(g.on, &g.legs[0])
	l := g.legs[0]
	if g.chosen, g.moves = false, append(g.moves, move); g.on.edges[l.edge].move == move {
		g.legs = g.legs[1:]
	} else {
		g.letDown(setback{1 / tries(g.on.goals.chain, g.from, g.on.edges[l.edge].move), NotTaken})
		if l.edge = g.branch(l.edge, move); l.edge == none {
			if l.edge = g.loosen(); l.edge == none {
				return
			}
		}
	}
	g.took(g.on, l.edge)
	g.node, g.unjudged = g.on.edges[l.edge].to, &l
}

// branch returns the edge of the move that a reply took in place of another, or none.
func (g *guide) branch(hoped, move int32) int32 {
	p, found := g.on, int32(none)
	for _, e := range p.out.Of(g.node) {
		if p.edges[e].move == move && (found == none || reflect.DeepEqual(p.goals.presets[p.edges[e].preset], p.goals.presets[p.edges[hoped].preset])) {
			found = e
		}
	}
	return found
}

// passed notes that the latest step did not fail.
func (g *guide) passed() {
	if g.unjudged != nil {
		g.trust(g.on, g.unjudged.edge)
		g.unjudged = nil
	}
}

func (g *guide) End(path []int32, passed bool) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	switch {
	case g.on == nil:
	case passed:
		g.passed()
		g.took(g.on, opening)
		g.release(g.on, g.legs)
	case g.chosen:
		l := &g.legs[0]
		counted := len(path) > len(g.moves)
		if counted || g.on.goals.chain.Arcs[g.on.arc(l.edge)].Branches > 0 {
			g.sent(g.on, l)
		}
		if counted {
			g.took(g.on, l.edge)
		}
		g.failed(*l)
	case g.unjudged != nil:
		g.failed(*g.unjudged)
	default: // No step is to blame.
		g.abandon(0.1, 0.1, Blocked)
	}
}

// failed bars a step after two failures in a row, or four if it has worked before.
// One with a row of inputs only becomes suspect: the next row may well pass.
func (g *guide) failed(l leg) {
	doubt := 0.5
	if g.arcs[g.on.arc(l.edge)].worked {
		doubt = suspect
	}
	if l.row != nil && !slices.Contains(l.claims, g.on.edges[l.edge].rows) {
		doubt = max(0, suspect-g.doubt(g.on, l.edge).amount)
	}
	g.addDoubt(g.on, l.edge, setback{doubt, Blocked})
	g.abandon(0.1, 0.05, Blocked)
}

// letDown drops the legs, since the first did not go as planned. The goal aimed
// at lasts for three barred edges of its own, or twenty on the way to it.
func (g *guide) letDown(s setback) {
	g.addDoubt(g.on, g.legs[0].edge, s)
	g.abandon(s.amount/3, s.amount/20, s.why)
}

// abandon drops the legs, and uses up patience for the first goal on them: so much if it is on the first leg, or else so much.
func (g *guide) abandon(direct, onTheWay float64, why Reason) {
	aim := slices.IndexFunc(g.legs, func(l leg) bool {
		return slices.ContainsFunc(l.claims, func(goal int32) bool { return g.left[goal] > 0 })
	})
	if g.release(g.on, g.legs); aim == 0 {
		onTheWay = direct
	} else if aim < 0 {
		g.weariness += onTheWay
	}
	if aim >= 0 {
		for _, goal := range g.legs[aim].claims {
			g.tire(goal, setback{onTheWay, why})
		}
	}
	g.legs = nil
}

// Rehearse serves while the case is one of the plan's.
func (g *guide) Rehearse() walk.Guide {
	if g.on.edges[g.legs[len(g.legs)-1].edge].to != root {
		return nil
	}
	var route []walk.Choice
	for _, l := range g.legs {
		if move := g.on.edges[l.edge].move; move != none {
			route = append(route, walk.Choice{Move: move, Preset: g.preset(l)})
		}
	}
	return walk.Follow(func(int) ([]walk.Choice, bool) { return route, true })
}
