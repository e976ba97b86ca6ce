package learn

import (
	"context"
	"math"

	"github.com/sojourn/sojourn/usage"
)

const maxRounds = 2000

// estimator finds the weights by expectation-maximisation.
type estimator struct {
	*tracker
	paths
	// A family is the arcs of a state, or the branches of an arc. Its weights add up to 1.
	families [][]int32
	// For each parameter:
	family          []int
	prior, weights  []float64
	counts, offered []float64
	taken           []float64 // for each option
}

func newEstimator(t *tracker, written []writtenArc) *estimator {
	n := 2 * t.chain.Written
	e := &estimator{
		tracker: t, family: make([]int, n), prior: make([]float64, n), weights: make([]float64, n), counts: make([]float64, n),
		offered: make([]float64, n), taken: make([]float64, len(t.options)),
	}
	e.chance = make([]float64, len(t.options))
	var arcs []int32
	var weights []usage.Weight
	for _, a := range written {
		var branches []int32
		var branchWeights []usage.Weight
		for b, branch := range a.Details().Branches {
			branches, branchWeights = append(branches, e.branchParameter(a.index+int32(b))), append(branchWeights, branch.Weight)
		}
		e.addFamily(branches, branchWeights)
		if arcs, weights = append(arcs, a.index), append(weights, a.Weight); len(arcs) == len(a.state.Arcs) {
			e.addFamily(arcs, weights)
			arcs, weights = nil, nil
		}
	}
	return e
}

func (e *estimator) addFamily(parameters []int32, written []usage.Weight) {
	if len(parameters) == 0 {
		return
	}
	shares, _ := usage.Shares(nil, written) // The model has been compiled.
	for i, p := range parameters {
		if e.family[p], e.prior[p], e.weights[p] = len(e.families), shares[i], shares[i]; shares[i] == 0 {
			e.weights[p] = 0.01 / float64(len(parameters)) // Users may take it all the same.
		}
	}
	e.families = append(e.families, parameters)
}

// visits returns how often any of a parameter's family was taken.
func (e *estimator) visits(parameter int32) (n float64) {
	for _, p := range e.families[e.family[parameter]] {
		n += e.counts[p]
	}
	return n
}

// run leaves the counts as the last weights expect them.
func (e *estimator) run(ctx context.Context) (converged bool, err error) {
	const settled = 1e-5 // in the log-likelihood, where a standard error is 0.5
	for round, before := 0, math.Inf(-1); ; round++ {
		likelihood := e.expectation()
		if converged = math.Abs(likelihood-before) < settled-1e-13*likelihood; converged || round == maxRounds || ctx.Err() != nil {
			return converged, ctx.Err()
		}
		before = likelihood
		e.maximisation()
	}
}

func (e *estimator) expectation() (likelihood float64) {
	e.chance[0] = 1
	for _, m := range e.menus {
		total, _ := e.sums(m, e.taken)
		for o := m.first; o < m.last; o++ {
			e.chance[o] = e.weights[e.options[o]] / total
		}
	}
	clear(e.taken)
	clear(e.counts)
	for _, s := range e.segments {
		likelihood += s.count * e.expect(s, s.count, e.taken)
	}
	for o, p := range e.options[1:] {
		e.counts[p] += e.taken[o+1]
	}
	return likelihood
}

// sums returns a menu's weight, and how often it was chosen from.
func (e *estimator) sums(m menu, taken []float64) (weight, choices float64) {
	for o := m.first; o < m.last; o++ {
		weight, choices = weight+e.weights[e.options[o]], choices+taken[o]
	}
	return weight, choices
}

// maximisation is Hunter's (2004) iteration for choices from different menus.
// Where all arcs are always enabled, its first turn gives (count + prior) / (visits + 1).
func (e *estimator) maximisation() {
	const mostTurns, settled, least = 1000, 1e-10, 1e-30
	for change, turn := 1.0, 0; change > settled && turn < mostTurns; turn++ {
		clear(e.offered)
		for _, m := range e.menus {
			weight, choices := e.sums(m, e.taken)
			for _, p := range e.options[m.first:m.last] {
				e.offered[p] += choices / weight
			}
		}
		change = 0
		for _, family := range e.families {
			next, total := func(p int32) float64 { return max((e.counts[p]+e.prior[p])/(e.offered[p]+1), least) }, 0.0
			for _, p := range family {
				total += next(p)
			}
			for _, p := range family {
				w := next(p) / total
				change, e.weights[p] = max(change, math.Abs(w-e.weights[p])/w), w
			}
		}
	}
}
