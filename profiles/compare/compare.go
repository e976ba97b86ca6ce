// Package compare says where two models, or two profiles of one, differ most.
// It matches states by name, arcs by state and label, and stimuli by name.
package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/markov"
)

// Comparison holds what both sides have, with the greatest difference first.
type Comparison struct {
	A Side `json:"a"`
	B Side `json:"b"`
	// Stimuli has those of either side, and States those of both, by the change in visits.
	Stimuli []Difference `json:"stimuli"`
	States  []Difference `json:"states"`
	// Arcs has those of either side that leave the States, by divergence.
	Arcs []Difference `json:"arcs"`
	// StimulusDivergence is the Jensen–Shannon divergence between the stimuli's shares of all steps: 0 to 1 bit.
	StimulusDivergence float64 `json:"stimulus_divergence"`
	// ChoiceDivergence is the same between the choices in each of the States, weighted by its visits: bits a case.
	ChoiceDivergence float64 `json:"choice_divergence"`
}

// Side is one of the two, with what only it has.
type Side struct {
	Model   string  `json:"model"`
	Profile string  `json:"profile"`
	Length  float64 `json:"mean_length"`
	// Caveat says why the side's figures are estimated, if they are, from so many Simulated cases.
	Caveat      string   `json:"caveat,omitempty"`
	Simulated   int      `json:"simulated,omitzero"`
	LengthError float64  `json:"mean_length_error,omitzero"`
	OnlyStimuli []string `json:"only_stimuli"`
	OnlyStates  []string `json:"only_states"`
	OnlyArcs    []string `json:"only_arcs"` // from states that both have
}

// Difference is one element on each side.
type Difference struct {
	Name   string     `json:"name"`
	Visits [2]float64 `json:"visits"`
	// Share is a stimulus's of all steps, a state's of all visits, and an arc's of those taken from its state.
	Share [2]float64 `json:"share"`
	// The errors of estimated visits, at 95%, and what they are as shares.
	Error      [2]float64 `json:"visits_error,omitzero"`
	ShareError [2]float64 `json:"share_error,omitzero"`
	// Divergence is its part in that of the stimuli, or of the choices.
	Divergence float64 `json:"divergence"`

	has [2]bool
}

// Change is how many more visits a case makes on the second side.
func (d Difference) Change() float64 { return d.Visits[1] - d.Visits[0] }

// means is the mean visits of a chain's states and written arcs, and the mean uses of its stimuli.
type means struct{ states, arcs, stimuli []markov.Number }

// measure solves a chain if it can be unfolded, and otherwise simulates it.
func (s *Side) measure(ctx context.Context, chain *usage.Chain, sampler markov.Sampler) (m means, err error) {
	s.Model, s.Profile = chain.Name, chain.Profile
	unfolded, err := sampler.Unfolded(ctx)
	if _, unbounded := errors.AsType[*usage.Unbounded](err); unbounded {
		a, err := markov.Analyze(ctx, chain, markov.Options{Sampler: sampler})
		if err != nil {
			return m, err
		}
		s.Length, s.LengthError, s.Caveat, s.Simulated = a.Length.Mean.Value, a.Length.Mean.Error, a.Caveat, a.Simulated
		return means{listed(len(chain.States), a.States.Visits), listed(chain.Written, a.Arcs.Visits), listed(len(chain.Stimuli), a.Stimuli.Visits)}, nil
	} else if err != nil {
		return m, err
	}
	solved, err := markov.MeanVisits(ctx, unfolded)
	if err != nil {
		return m, err
	}
	exact := func(values []float64) []markov.Number {
		return listed(len(values), func(i int) markov.Number { return markov.Number{Value: values[i]} })
	}
	s.Length, m = solved.Length, means{exact(solved.States), exact(solved.Arcs), make([]markov.Number, len(chain.Stimuli))}
	for arc, visits := range solved.Arcs {
		if a := &chain.Arcs[arc]; !a.Silent() {
			m.stimuli[a.Stimulus].Value += visits
		}
	}
	return m, nil
}

func listed(n int, at func(int) markov.Number) []markov.Number {
	numbers := make([]markov.Number, n)
	for i := range numbers {
		numbers[i] = at(i)
	}
	return numbers
}

// Chains compares two chains: exactly, unless one cannot be unfolded, and its sampler's cases must do.
func Chains(ctx context.Context, a, b *usage.Chain, samplerOf func(*usage.Chain) markov.Sampler) (_ *Comparison, err error) {
	c := &Comparison{}
	sides, outlines := [2]*Side{&c.A, &c.B}, [2]*usage.Outline{a.Outline, b.Outline}
	var stimuli, states group
	var means [2]means
	for side, chain := range []*usage.Chain{a, b} {
		if means[side], err = sides[side].measure(ctx, chain, samplerOf(chain)); err != nil {
			return nil, err
		}
		for state, visits := range means[side].states {
			states.add(side, chain.States[state].Name, visits)
		}
		for stimulus, visits := range means[side].stimuli {
			stimuli.add(side, chain.Stimuli[stimulus], visits)
		}
	}
	stimuli.share()
	states.share()
	for i := range stimuli.all {
		d := &stimuli.all[i]
		d.Divergence = divergence(d.Share, [2]float64{1, 1})
		c.StimulusDivergence += d.Divergence
	}
	inB := map[string]int32{}
	for state, info := range b.States {
		inB[info.Name] = int32(state)
	}
	for state, d := range states.all[:len(a.States)] {
		if !d.has[1] {
			continue
		}
		arcs := arcsOf(outlines, means, [2]int32{int32(state), inB[d.Name]})
		totals := arcs.share()
		for _, arc := range arcs.all {
			arc.Divergence = divergence(arc.Visits, totals)
			d.Divergence, c.Arcs = d.Divergence+arc.Divergence, append(c.Arcs, arc)
		}
		c.ChoiceDivergence, c.States = c.ChoiceDivergence+d.Divergence, append(c.States, d)
	}
	c.Stimuli = stimuli.all
	for _, list := range [][]Difference{c.Stimuli, c.States, states.all, c.Arcs} {
		slices.SortStableFunc(list, func(x, y Difference) int { return cmp.Compare(math.Abs(y.Change()), math.Abs(x.Change())) })
	}
	for i, side := range sides {
		side.OnlyStimuli, side.OnlyStates, side.OnlyArcs = only(c.Stimuli, i), only(states.all, i), only(c.Arcs, i)
	}
	slices.SortStableFunc(c.Arcs, func(x, y Difference) int { return cmp.Compare(y.Divergence, x.Divergence) })
	return c, nil
}

// group is the elements that share a whole.
type group struct {
	all   []Difference
	index map[string]int
}

func (g *group) add(side int, name string, visits markov.Number) {
	if g.index == nil {
		g.index = map[string]int{}
	}
	i, known := g.index[name]
	if !known {
		i, g.index[name], g.all = len(g.all), len(g.all), append(g.all, Difference{Name: name})
	}
	g.all[i].Visits[side] += visits.Value
	g.all[i].Error[side] += visits.Error
	g.all[i].has[side] = true
}

func (g *group) share() (totals [2]float64) {
	for side := range totals {
		for _, d := range g.all {
			totals[side] += d.Visits[side]
		}
		for i := range g.all {
			g.all[i].Share[side] = g.all[i].Visits[side] / cmp.Or(totals[side], 1)
			g.all[i].ShareError[side] = g.all[i].Error[side] / cmp.Or(totals[side], 1)
		}
	}
	return totals
}

// arcsOf matches a state's arcs by label. Where each side has a label several
// times, their targets tell them apart, and then their order.
func arcsOf(outlines [2]*usage.Outline, means [2]means, state [2]int32) (arcs group) {
	counts := [2]map[string]int{{}, {}}
	var names [2][][3]string
	for side, o := range outlines {
		for arc, last := o.ArcsFrom(state[side]); arc < last; arc++ {
			label := o.States[state[side]].Name + ": " + o.Label(arc)
			targeted := label + " -> " + o.States[o.Arcs[arc].To].Name
			counts[side][label]++
			counts[side][targeted]++
			names[side] = append(names[side], [3]string{label, targeted, fmt.Sprintf("%s (%d)", targeted, counts[side][targeted])})
		}
	}
	for side, o := range outlines {
		first, _ := o.ArcsFrom(state[side])
		for i, longer := range names[side] {
			enough := slices.IndexFunc(longer[:], func(name string) bool { return min(counts[0][name], counts[1][name]) <= 1 })
			arcs.add(side, longer[enough], means[side].arcs[int(first)+i])
		}
	}
	return arcs
}

// divergence is an element's part, in bits, in the mean of each side's
// Kullback–Leibler divergence from the two pooled. The terms that cancel over
// a whole group are kept, so that no part is negative.
func divergence(amounts, totals [2]float64) (bits float64) {
	for side, amount := range amounts {
		expected := totals[side] * (amounts[0] + amounts[1]) / (totals[0] + totals[1])
		if amount > 0 && expected > 0 {
			bits += amount*math.Log(amount/expected) + (expected - amount)
		} else if expected > 0 {
			bits += expected
		}
	}
	return max(bits, 0) / 2 / math.Ln2
}

func only(list []Difference, side int) (names []string) {
	for _, d := range list {
		if !d.has[1-side] {
			names = append(names, d.Name)
		}
	}
	return names
}
