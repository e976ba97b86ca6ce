package fit

import (
	"context"
	"errors"
	"slices"

	"github.com/sojourn/sojourn/usage"
)

// flatten returns a chain as a graph, unfolded if it can be, and says so, giving the cause.
func flatten(ctx context.Context, m *usage.Model, chain *usage.Chain, cause string) (*Graph, usage.Problems, error) {
	unfolded, err := chain.Unfold(ctx)
	if ctx.Err() != nil {
		return nil, nil, ctx.Err()
	} else if err == nil {
		chain = unfolded
	}
	g, copies := graphOf(m, chain)
	var lost usage.Problems
	if err == nil {
		lost.Notef(m.Pos, "%s, so the file has the flat chain that gives the same cases with the same probabilities: %d states for the model's %d",
			cause, len(g.States), len(chain.States))
		if u := chain.Unfolding; u != nil && slices.ContainsFunc(u.Presets, func(p usage.Preset) bool { return len(p) > 0 }) {
			lost.Notef(m.Pos, "the values of inputs that steer guards become arcs, so the file's entropy counts them, and the model's does not")
		}
	} else {
		if problems, ok := errors.AsType[usage.Problems](err); ok {
			err = errors.New(problems[0].Message)
		}
		lost.Warnf(m.Pos, "%s, and the guards cannot be unfolded (%v); they are left out, so the file allows cases that the model does not, "+
			"and its analysis differs", cause, err)
	}
	var unreached Tally
	for s, state := range chain.States {
		if copies[s] == 0 {
			unreached.Add(state.Pos, "left out, since no case reaches it: the state %q", state.Name)
		}
	}
	unreached.Report(&lost)
	return g, lost, nil
}

// graphOf makes a state of each node in reach, and counts the copies of each written state.
// The nodes where a case is over in one state become one.
func graphOf(m *usage.Model, chain *usage.Chain) (g *Graph, copies []int) {
	g, copies = newGraph(m, chain), make([]int, len(chain.States))
	var names Names
	for _, state := range chain.States {
		names.Unique(state.Name, "%s %d")
	}
	place, ending, named := map[int32]int32{}, map[int32]int32{}, make([]bool, len(chain.States))
	var nodes []int32
	placeOf := func(node int32) int32 {
		state, known, key := chain.State[node], place, node
		if chain.Ends(node) {
			known, key = ending, state
		}
		if i, ok := known[key]; ok {
			return i
		}
		info := usage.StateInfo{Pos: m.Pos, Remarks: &usage.Remarks{}}
		if state != usage.None {
			info = chain.States[state]
			copies[state]++
		}
		switch {
		case state == usage.None:
			info.Name = names.Unique("Choice of profile", "%s #%d")
		case chain.Ends(node) && (!info.End || state == chain.Start):
			info.Name = names.Unique(info.Name+" (last)", "%s #%d")
		case named[state]:
			info.Name = names.Unique(info.Name, "%s #%d")
		default:
			named[state] = true
		}
		info.End, known[key] = chain.Ends(node), int32(len(nodes))
		nodes, g.States = append(nodes, node), append(g.States, State{StateInfo: info, Weighted: true})
		return known[key]
	}
	placeOf(chain.Begin)
	for i := 0; i < len(nodes); i++ {
		var arcs []Arc
		for move := chain.First[nodes[i]]; move < chain.First[nodes[i]+1]; move++ {
			if arc := chain.Arc[move]; !isIdleTwin(chain, move) {
				arcs = append(arcs, Arc{chain.Do(arc), placeOf(chain.To[move]), Tidy(chain.P[move]), g.States[i].Pos, chain.Arcs[arc].Rule})
			}
		}
		g.States[i].Arcs = arcs
	}
	return g, copies
}

// isIdleTwin reports whether a move is one that a mean length adds, and is never drawn.
func isIdleTwin(chain *usage.Chain, move int32) bool { return chain.P[move] == 0 && chain.Leaves(move) }

// model returns the graph as a model again.
func (g *Graph) model() *usage.Model {
	m := &usage.Model{Start: g.States[0].Name, Meta: usage.Value{Data: g.Meta}, Pos: g.Pos}
	checks := func(r *usage.Remarks) usage.Checks {
		return usage.Checks{Expected: r.Expected, Covers: g.Covers(r), Meta: usage.Value{Data: r.Meta}}
	}
	for _, state := range g.States {
		if state.End {
			m.Ends = append(m.Ends, state.Name)
		}
		written := usage.State{Name: state.Name, Detail: new(checks(state.Remarks)), Pos: state.Pos}
		for _, a := range state.Arcs {
			detail := &usage.Detail{Effect: usage.Effect{Checks: checks(&a.Rule.Remarks), Takes: a.Rule.Takes}}
			written.Arcs = append(written.Arcs, usage.Arc{Do: a.Do, To: g.States[a.To].Name, Weight: usage.Weigh(a.Weight), Detail: detail, Pos: a.Pos})
		}
		m.States = append(m.States, written)
	}
	return m
}

// Profile returns a model whose own weights are those of one of its profiles,
// and which has no others. For a mix, or a profile that reaches into called
// models, it is the flat chain.
func Profile(ctx context.Context, m *usage.Model, name string) (*usage.Model, usage.Problems, error) {
	if name == "" || name == usage.DefaultProfile {
		return m, nil, nil
	}
	chain, err := usage.Compile(m, usage.Options{Profile: name})
	if err != nil {
		return nil, nil, err
	}
	var lost usage.Problems
	lost.Notef(m.Pos, "the weights in the file are those of %q; the model's own weights and its other profiles are left out", name)
	isChosen := func(p usage.Profile) bool { return p.Name == name }
	if slices.ContainsFunc(m.Called, func(c *usage.Model) bool { return slices.ContainsFunc(c.Profiles, isChosen) }) ||
		len(m.Profiles[slices.IndexFunc(m.Profiles, isChosen)].Mix) > 0 {
		g, flattened, err := flatten(ctx, m, chain, "one weight for each arc cannot hold that profile")
		if err != nil {
			return nil, nil, err
		}
		flat := g.model()
		flat.Name = m.Name
		return flat, slices.Concat(lost, flattened, Count(m).LeftOut(Variables|Inputs|Expect|Critical|Secrets|ArcNames, "a flat chain")), nil
	}
	chosen := *m
	chosen.States, chosen.Profiles = slices.Clone(m.States), nil
	for s, arcs := range reweighed(m, m.Profiles[slices.IndexFunc(m.Profiles, isChosen)]) {
		chosen.States[s].Arcs = arcs
	}
	return &chosen, lost, nil
}

// reweighed returns, by the index of each state that a checked profile names, its arcs with that profile's weights.
func reweighed(m *usage.Model, profile usage.Profile) map[int][]usage.Arc {
	given, states := map[string][]usage.NamedWeight{}, map[int][]usage.Arc{}
	for _, state := range profile.States {
		given[state.State] = state.Arcs
	}
	for s := range m.States {
		if weights, ok := given[m.States[s].Name]; ok {
			states[s] = slices.Clone(m.States[s].Arcs)
			for _, w := range weights {
				a, _ := m.States[s].FindArc(w.Name)
				states[s][a].Weight = w.Weight
			}
		}
	}
	return states
}
