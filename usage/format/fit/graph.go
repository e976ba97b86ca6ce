package fit

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sojourn/sojourn/usage"
)

// Graph is a model with nothing left in it but states, weighted arcs and remarks.
type Graph struct {
	Name       string
	Pos        usage.Pos
	Meta       any
	MeanLength float64
	States     []State // the start is first

	requirements []string
}

// State is a state of a [Graph]. Its name is unique.
type State struct {
	usage.StateInfo
	Arcs     []Arc
	Weighted bool             // else each weight is 1
	Profiles []ProfileWeights // those that name the state
}

// ProfileWeights is the weight of each of a state's arcs in a profile.
type ProfileWeights struct {
	Profile string
	Weights []float64
}

// Arc is an arc of a [Graph].
type Arc struct {
	Do     string
	To     int32
	Weight float64 // relative
	Pos    usage.Pos
	Rule   *usage.Rule // for its remarks
}

// Model returns the graph to write for a model, and all that the format loses.
// If the format lacks something that decides which cases there are, the graph
// is the model's flat chain, which gives the same cases.
func Model(ctx context.Context, m *usage.Model, to Target) (*Graph, usage.Problems, error) {
	chain, err := usage.Compile(m, usage.Options{})
	if err != nil {
		return nil, nil, err
	}
	census := Count(m)
	lacks := census.Used &^ to.Holds
	if to.OpenEnded && m.MeanLength == usage.DefaultMeanLength && len(m.Ends) == 0 && lacks&shape == MeanLength && !slices.ContainsFunc(m.States, onlyLoops) {
		lacks &^= MeanLength
	}
	var g *Graph
	var lost usage.Problems
	if lacks&shape == 0 {
		g = asWritten(m, chain)
	} else {
		var what []string
		for _, f := range census.among(lacks & shape) {
			what = append(what, f.String())
		}
		if g, lost, err = flatten(ctx, m, chain, fmt.Sprintf("%s cannot hold %s", to.Name, strings.Join(what, " or "))); err != nil {
			return nil, nil, err
		}
		lost = append(lost, census.LeftOut(to.Holds&Profiles, "a flat chain")...)
	}
	lost = append(lost, census.LeftOut(lacks&^shape, to.Name)...)
	g.Respell(to, &lost)
	return g, lost, nil
}

// onlyLoops reports whether a reader would take a state for an end.
func onlyLoops(s usage.State) bool {
	return !slices.ContainsFunc(s.Arcs, func(a usage.Arc) bool {
		return a.To != s.Name && (a.Weight.Value > 0 || a.Weight.Form != usage.Relative)
	})
}

func newGraph(m *usage.Model, chain *usage.Chain) *Graph {
	return &Graph{Name: chain.Name, Pos: m.Pos, Meta: chain.Meta, requirements: chain.Requirements}
}

// asWritten returns a model that has no branches and no calls, with its own weights.
func asWritten(m *usage.Model, chain *usage.Chain) *Graph {
	g := newGraph(m, chain)
	g.MeanLength, g.States = m.MeanLength, make([]State, len(chain.States))
	place := func(state int32) int32 { // The start moves to the front.
		if state == chain.Start {
			return 0
		} else if state < chain.Start {
			return state + 1
		}
		return state
	}
	arcs := make([]Arc, len(chain.Arcs))
	for s, info := range chain.States {
		first, last := chain.ArcsFrom(int32(s))
		state := &g.States[place(int32(s))]
		*state = State{StateInfo: info, Arcs: arcs[first:last:last]}
		if first == last {
			continue
		}
		written := m.States[s].Arcs
		state.Weighted = written[0].Weight.Form != usage.NoWeight
		for a, weight := range relative(written) {
			arc := &chain.Arcs[int(first)+a]
			state.Arcs[a] = Arc{written[a].Do, place(arc.To), weight, written[a].Pos, arc.Rule}
		}
	}
	for _, profile := range m.Profiles {
		for s, arcs := range reweighed(m, profile) {
			state := &g.States[place(int32(s))]
			state.Profiles = append(state.Profiles, ProfileWeights{profile.Name, relative(arcs)})
		}
	}
	return g
}

// relative returns the weights of a state's arcs as plain numbers.
func relative(arcs []usage.Arc) []float64 {
	numbers, weights := make([]float64, len(arcs)), make([]usage.Weight, len(arcs))
	for a := range arcs {
		if weights[a], numbers[a] = arcs[a].Weight, arcs[a].Weight.Value; weights[a].Form == usage.NoWeight {
			numbers[a] = 1
		}
	}
	if slices.ContainsFunc(weights, func(w usage.Weight) bool { return w.Form > usage.Relative }) {
		numbers, _ = usage.Shares(numbers[:0], weights)
		for i := range numbers {
			numbers[i] = Tidy(numbers[i])
		}
	}
	return numbers
}

// Tidy drops the last digits of a computed probability, which are only rounding.
func Tidy(p float64) float64 {
	p, _ = strconv.ParseFloat(strconv.FormatFloat(p, 'e', 14, 64), 64)
	return p
}

// Covers returns the names of the requirements in some remarks.
func (g *Graph) Covers(remarks *usage.Remarks) (names []string) {
	for _, i := range remarks.Covers {
		names = append(names, g.requirements[i])
	}
	return names
}
