package sampling

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/sojourn/sojourn/internal/digraph"
	"github.com/sojourn/sojourn/internal/sparse"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
)

// Through returns so many cases, or no end of them for 0, distributed as the
// profile's random cases are given that they pass a target. It also returns the
// probability that one does, which has no bearing on the time a case takes.
//
// A model that cannot be unfolded has its cases drawn until one passes. Then
// the probability is an estimate, and a rare target is refused.
func Through(ctx context.Context, g *walk.Generator, cases int, target Target) (suite *walk.Suite, p float64, err error) {
	unfolded, err := g.Unfolded(ctx)
	w := &watch{chain: g.Chain, target: target, size: cases}
	if why, ok := errors.AsType[*usage.Unbounded](err); ok {
		return rejection(ctx, g, w, why)
	} else if err != nil {
		return nil, 0, err
	}
	c := &conditioned{Chain: unfolded}
	if p = 1; !target.atStart(g.Chain.Outline) {
		if p, err = c.condition(ctx, target); err != nil {
			return nil, 0, err
		}
	}
	note := fmt.Sprintf("A random case passes %s with probability %s. These cases are drawn given that they do.", target.Description, probability(p))
	return w.suite(note, func() walk.Guide { return &aimer{conditioned: c, passage: passage{watch: w}, dice: dice{seed: g.Seed}} }), p, nil
}

// conditioned is a chain in which each move weighs its probability times that
// of passing the target after it (Doob's h-transform).
type conditioned struct {
	*usage.Chain
	sums []float64 // of the weights of a node's moves, up to each
}

func (c *conditioned) condition(ctx context.Context, target Target) (float64, error) {
	passed := int32(c.Nodes()) // One more node, in which a walk stops at the target.
	stopped := sparse.Chain{Start: c.Begin, First: append(slices.Clone(c.First), c.First[passed]), To: slices.Clone(c.To), P: c.P}
	for move := range int32(len(c.To)) {
		if target.passedBy(c.Chain, move) {
			stopped.To[move] = passed
		}
	}
	solver, err := sparse.New(ctx, stopped, sparse.Options{Quick: true})
	if err != nil {
		return 0, err
	}
	p := solver.Visits()[passed]
	if p < 1e-250 {
		return 0, fmt.Errorf("no random case passes %s: guards or weights of 0 shut it off, or its probability is below 1e-250; "+
			"--strategy cover takes arcs whatever their weight", target.Description)
	}
	chances, err := chancesToReach(ctx, stopped, solver)
	if err != nil {
		return 0, err
	}
	c.sums = make([]float64, len(c.To))
	for node := range passed {
		sum := 0.0
		for move := c.First[node]; move < c.First[node+1]; move++ {
			sum += c.P[move] * chances[stopped.To[move]]
			c.sums[move] = sum
		}
	}
	return min(p, 1), nil
}

// chancesToReach returns the probability, from each node, of ending at the last.
func chancesToReach(ctx context.Context, c sparse.Chain, solver *sparse.Solver) ([]float64, error) {
	if !solver.Direct() {
		return chancesByReversal(ctx, c, solver.Visits())
	}
	amount := make([]float64, len(c.First)-1)
	amount[len(amount)-1] = 1
	return solver.Totals(ctx, amount)
}

// chancesByReversal serves where the solver iterates: its totals then lose the
// digits of small entries, but its visits do not. The walks that end at the last
// node, run backward, are a chain too, and visit each node visits × chance / p times.
func chancesByReversal(ctx context.Context, c sparse.Chain, visits []float64) ([]float64, error) {
	last := int32(len(visits) - 1)
	g, moves := backward(digraph.Graph{First: c.First, To: c.To})
	back := sparse.Chain{Start: last, First: []int32{0}}
	for node := range last + 1 {
		first, total := len(back.To), 0.0
		add := func(to int32, flow float64) {
			if flow > 0 {
				back.To, back.P, total = append(back.To, to), append(back.P, flow), total+flow
			}
		}
		for edge := g.First[node]; edge < g.First[node+1]; edge++ {
			add(g.To[edge], visits[g.To[edge]]*c.P[moves[edge]])
		}
		if node == c.Start {
			add(last+1, 1)
		}
		for i := first; i < len(back.P); i++ {
			back.P[i] /= total
		}
		back.First = append(back.First, int32(len(back.To)))
	}
	back.First = append(back.First, int32(len(back.To)))
	solver, err := sparse.New(ctx, back, sparse.Options{Quick: true})
	if err != nil {
		return nil, err
	}
	chances := make([]float64, len(visits))
	for node, v := range visits {
		if v > 0 {
			chances[node] = solver.Visits()[node] * (visits[last] / v)
		}
	}
	return chances, nil
}

// watch counts the cases of a suite that miss its target.
type watch struct {
	chain  *usage.Chain // as compiled
	target Target
	size   int
	missed atomic.Int64
}

func (w *watch) suite(note string, guide func() walk.Guide) *walk.Suite {
	return &walk.Suite{Strategy: "through", Size: w.size, Guide: guide, Notes: []string{note}, Remarks: func() []string {
		if missed := w.missed.Load(); missed > 0 {
			return []string{sentence("Cases that the system's replies led past %s: %d.", w.target.Description, missed)}
		}
		return nil
	}}
}

// passage is the part of a guide that knows whether its case has passed the target.
type passage struct {
	*watch
	passed bool
}

var _ walk.Learner = (*passage)(nil)

func (p *passage) Begin(number int) bool {
	p.passed = p.target.atStart(p.chain.Outline)
	return p.size == 0 || number < p.size
}

func (p *passage) Took(move int32) { p.passed = p.passed || p.target.passedBy(p.chain, move) }

func (p *passage) End(_ []int32, succeeded bool) {
	if succeeded && !p.passed {
		p.missed.Add(1)
	}
}

// aimer draws from the conditioned chain up to the target, and then leaves the
// case to chance. Where a reply picks another branch, it aims again from there.
type aimer struct {
	*conditioned
	passage
	dice
	node     int32 // usage.None once it has given up
	drawn    int32
	diverted int
}

// A system may never pick the branch that is aimed for.
const mostDiversions = 100

func (a *aimer) Begin(number int) bool {
	a.start(number)
	a.node, a.diverted = a.conditioned.Begin, 0
	return a.passage.Begin(number)
}

func (a *aimer) Choose(at *usage.Cursor) (move int32, preset usage.Preset, err error) {
	if move = walk.Chance; !a.passed && a.node != usage.None {
		if sums := a.sums[a.First[a.node]:a.First[a.node+1]]; sums[len(sums)-1] > 0 {
			// The first sum that reaches a point above 0 is that of a move with a weight.
			i, _ := slices.BinarySearch(sums, (1-a.rng.Float64())*sums[len(sums)-1])
			a.drawn = a.First[a.node] + int32(i)
			move, preset, err = ifEnabled(at, walk.ChoiceOf(a.Chain, a.drawn))
		}
	}
	if move == walk.Chance {
		a.node = usage.None
	}
	return move, preset, err
}

func (a *aimer) Took(move int32) {
	if a.passage.Took(move); a.node == usage.None {
		return
	}
	node, drawn := a.node, walk.ChoiceOf(a.Chain, a.drawn)
	if a.node = a.To[a.drawn]; move == drawn.Move {
		return
	}
	a.node, a.diverted = usage.None, a.diverted+1
	for other := a.First[node]; other < a.First[node+1] && a.diverted < mostDiversions; other++ {
		if c := walk.ChoiceOf(a.Chain, other); c.Move == move && (c.Preset == nil || maps.Equal(c.Preset, drawn.Preset)) {
			a.node = a.To[other]
		}
	}
}

func (a *aimer) Rehearse() walk.Guide {
	return &aimer{conditioned: a.conditioned, passage: a.passage, dice: dice{seed: a.seed}}
}
