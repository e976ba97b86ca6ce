package graphwalker

import (
	"math"
	"slices"

	"github.com/sojourn/sojourn/usage"
)

// slack is how far the sum of weights can miss 1 through floating point alone.
const slack = 1e-9

// weigh gives a state's own edges a weight of 1 together, and each jump as much.
func (j *joiner) weigh(state *usage.State, links []*link, p *part) {
	weighted := slices.ContainsFunc(links, func(l *link) bool { return l.weight > 0 || l.has(neverProperty) })
	if !weighted && len(links) == len(state.Arcs) {
		return
	}
	for a := range state.Arcs {
		if state.Arcs[a].Weight = usage.Weigh(1); a < len(links) {
			state.Arcs[a].Weight.Value /= float64(len(links))
		}
	}
	if !weighted {
		return
	}
	for a, share := range j.shares(state, links) {
		state.Arcs[a].Weight.Value = share
	}
	if p.plan.ignoresWeights && !p.toldOfWeights {
		p.toldOfWeights = true
		j.Problems.Notef(p.generator.Pos, "the weights count here, although GraphWalker ignores them under this generator; for equally likely edges, remove them")
	}
	if l := redistributing(links); l != nil {
		j.Problems.Notef(l.pos, "while this guard is false, the other edges of %q keep their proportions; GraphWalker gives the share to those with no weight alone", state.Name)
	}
}

// redistributing returns a guarded edge beside which there are edges with and without a weight, if there is one.
func redistributing(links []*link) *link {
	count := map[bool]int{} // by whether an edge has a weight
	for _, l := range links {
		if !l.has(neverProperty) {
			count[l.weight > 0]++
		}
	}
	for _, l := range links {
		if weighted := l.weight > 0; l.when != nil && !l.has(neverProperty) && count[weighted] > 1 && count[!weighted] > 0 {
			return l
		}
	}
	return nil
}

// shares returns each edge's probability when all are enabled. The edges with no
// weight share what the others leave of 1.
func (j *joiner) shares(state *usage.State, links []*link) []float64 {
	var unguarded, guarded, heaviestGuarded, unweighted float64
	shares := make([]float64, len(links))
	for i, l := range links {
		switch {
		case l.has(neverProperty):
		case l.weight <= 0:
			unweighted++
		case l.when == nil:
			shares[i], unguarded = l.weight, unguarded+l.weight
		default:
			shares[i], guarded, heaviestGuarded = l.weight, guarded+l.weight, max(heaviestGuarded, l.weight)
		}
	}
	sum, rest := unguarded+guarded, 0.0
	// Guarded weights that leave nothing are meant to be enabled one at a time, or not at all.
	for _, used := range []float64{sum, unguarded + heaviestGuarded, unguarded} {
		if unweighted > 0 && rest == 0 && used < 1-slack {
			rest = 1 - used
		}
	}
	switch {
	case unweighted > 0 && rest == 0:
		j.Problems.Warnf(state.Pos, "the weights at %q add up to %.6g, so its edges with no weight are never drawn; give them one", state.Name, sum)
	case sum > 0 && math.Abs(sum+rest-1) > slack:
		j.Problems.Notef(state.Pos, "the weights at %q add up to %.6g, not 1, so they are scaled", state.Name, sum)
	}
	total := sum + rest
	if total == 0 || math.Abs(total-1) <= slack {
		total = 1 // The weights stay as they were typed.
	}
	for i, l := range links {
		if l.weight <= 0 && !l.has(neverProperty) {
			shares[i] = rest / unweighted
		}
		shares[i] /= total
	}
	return shares
}
