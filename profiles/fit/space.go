package fit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sojourn/sojourn/internal/sparse"
	"github.com/sojourn/sojourn/profiles"
	"github.com/sojourn/sojourn/usage"
)

// space is all the profiles of a model. A point in it has the logarithm of each
// arc's weight, which the arc's branches and its copies in the chain share.
type space struct {
	// Chain is unfolded, under equal weights.
	*usage.Chain
	model    *usage.Model
	choices  []choice
	weightOf []int   // of each move; None for a hidden one
	firstArc []int32 // in the outline, of each weight
}

// choice is a state with arcs, whose weights are first..last.
type choice struct {
	*usage.State
	name        string // in the outline
	first, last int
}

func newSpace(ctx context.Context, m *usage.Model, o *usage.Outline) (*space, error) {
	s := &space{model: m}
	weightOf := slices.Repeat([]int{usage.None}, len(o.Arcs))
	for arc, info := range o.Arcs[:o.Written] {
		if info.Branch == 0 {
			s.firstArc = append(s.firstArc, int32(arc))
		}
		weightOf[arc] = len(s.firstArc) - 1
	}
	for i, model := range append([]*usage.Model{m}, m.Called...) {
		for j := range model.States {
			if state, index := &model.States[j], o.Sections[i].First+int32(j); len(state.Arcs) > 0 {
				arc, _ := o.ArcsFrom(index)
				s.choices = append(s.choices, choice{state, o.States[index].Name, weightOf[arc], weightOf[arc] + len(state.Arcs)})
			}
		}
	}
	var err error
	if s.Chain, err = s.compile(ctx, s.profile(slices.Repeat([]float64{1}, len(s.firstArc)))); err != nil {
		return nil, err
	}
	for _, arc := range s.Arc {
		s.weightOf = append(s.weightOf, weightOf[arc])
	}
	return s, nil
}

// profile names the weights of the states that have a choice.
func (s *space) profile(weights []float64) (states []usage.StateWeights) {
	for _, c := range s.choices {
		state := usage.StateWeights{State: c.name}
		for a, weight := range weights[c.first:c.last] {
			state.Arcs = append(state.Arcs, usage.NamedWeight{Name: cmp.Or(c.Reference(a), fmt.Sprint("#", a+1)), Weight: usage.Weigh(weight)})
		}
		if len(c.Arcs) > 1 || c.Arcs[0].Weight == usage.Weigh(0) {
			states = append(states, state)
		}
	}
	return states
}

// compile returns the unfolded chain that a user of the profile gets. The model stays as it is.
func (s *space) compile(ctx context.Context, states []usage.StateWeights) (*usage.Chain, error) {
	m := *s.model
	m.Called = nil
	for _, called := range s.model.Called {
		m.Called = append(m.Called, new(*called))
	}
	name := profiles.Unused(&m, "fitted")
	profiles.Add(&m, usage.Profile{Name: name, States: states})
	chain, err := usage.Compile(&m, usage.Options{Profile: name})
	if err != nil {
		return nil, err
	}
	return unfold(ctx, chain)
}

// unfold makes a variable with no bound a problem to mend, as a search cannot fall back on simulation.
func unfold(ctx context.Context, chain *usage.Chain) (*usage.Chain, error) {
	unfolded, err := chain.Unfold(ctx)
	if unbounded, ok := errors.AsType[*usage.Unbounded](err); ok {
		return nil, usage.Errorf(unbounded.Pos, "%s, and a fit needs exact figures; cap it with a when", unbounded.Reason)
	}
	return unfolded, err
}

// point is one profile, with what has been solved for it.
type point struct {
	*space
	ctx    context.Context
	shares []float64 // of each weight in its state
	chain  sparse.Chain
	solver *sparse.Solver
}

func (s *space) at(ctx context.Context, x []float64) *point {
	p := &point{space: s, ctx: ctx, shares: make([]float64, len(x))}
	for _, c := range s.choices {
		total := floats.LogSumExp(x[c.first:c.last])
		for w := c.first; w < c.last; w++ {
			p.shares[w] = math.Exp(x[w] - total)
		}
	}
	p.chain = sparse.Chain{Start: s.Begin, First: s.First, To: s.To, P: slices.Clone(s.P)}
	for move, w := range s.weightOf {
		if w != usage.None {
			p.chain.P[move] *= p.shares[w]
		}
	}
	for node := range s.Nodes() {
		moves := p.chain.P[s.First[node]:s.First[node+1]]
		if total := floats.Sum(moves); total > 0 {
			floats.Scale(1/total, moves)
		}
	}
	return p
}

func (p *point) solved() (solver *sparse.Solver, err error) {
	if p.solver == nil {
		const few = 500 // nodes, for which elimination beats trying iteration first
		p.solver, err = sparse.New(p.ctx, p.chain, sparse.Options{Quick: len(p.chain.First) > few})
	}
	return p.solver, err
}

// pull turns a figure's derivative by the probability of each move into its gradient at the point.
func (p *point) pull(gain func(node int, move int32) float64) []float64 {
	gradient := make([]float64, len(p.shares))
	var gains []float64
	for node := range p.Nodes() {
		first, last := p.First[node], p.First[node+1]
		gains = gains[:0]
		for move := first; move < last; move++ {
			gains = append(gains, gain(node, move))
		}
		mean := floats.Dot(gains, p.chain.P[first:last])
		for move := first; move < last; move++ {
			if w := p.weightOf[move]; w != usage.None {
				gradient[w] += p.chain.P[move] * (gains[move-first] - mean)
			}
		}
	}
	return gradient
}

// measure returns a quantity and its gradient. That takes one adjoint solve: a
// move gains by the visits before it times the total that follows it.
func (p *point) measure(m *measure) (value float64, gradient []float64, err error) {
	if m.quantity == share {
		gradient, value = make([]float64, len(p.shares)), p.shares[m.index]
		floats.AddScaled(gradient[m.in.first:m.in.last], -value, p.shares[m.in.first:m.in.last])
		gradient[m.index] += value
		return value, gradient, nil
	} else if m.quantity == reach && m.atStart > 0 {
		return 1, make([]float64, len(p.shares)), nil
	}
	solve, to := p.solved, p.To
	if m.quantity == reach { // A case ends at its first visit, and so counts it once.
		stopped := sparse.Chain{Start: p.Begin, First: append(slices.Clip(p.First), int32(len(to))), To: slices.Clone(to), P: p.chain.P}
		for move, amount := range m.amounts {
			if amount > 0 {
				stopped.To[move] = int32(p.Nodes())
			}
		}
		solve, to = (&point{ctx: p.ctx, chain: stopped}).solved, stopped.To
	}
	solver, err := solve()
	if err != nil {
		return 0, nil, err
	}
	before := solver.Visits()
	amounts := make([]float64, len(before))
	for node := range p.Nodes() {
		amounts[node] = floats.Dot(m.amounts[p.First[node]:p.First[node+1]], p.chain.P[p.First[node]:p.First[node+1]])
	}
	after, err := solver.Totals(p.ctx, amounts)
	if err != nil {
		return 0, nil, err
	}
	gradient = p.pull(func(node int, move int32) float64 { return before[node] * (m.amounts[move] + after[to[move]]) })
	return m.atStart + floats.Dot(before, amounts), gradient, nil
}

// negentropy is the goal of [MaxEntropy]: minus the sum of the states' entropies, in nats.
func negentropy(p *point, _ int) (value float64, gradient []float64, err error) {
	gradient = make([]float64, len(p.shares))
	for _, c := range p.choices {
		own := 0.0
		for w := c.first; w < c.last; w++ {
			gradient[w] = p.shares[w] * math.Log(max(p.shares[w], tiny))
			own += gradient[w]
		}
		floats.AddScaled(gradient[c.first:c.last], -own, p.shares[c.first:c.last])
		value += own
	}
	return value, gradient, nil
}
