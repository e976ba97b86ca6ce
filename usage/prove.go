package usage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sojourn/sojourn/internal/digraph"
	"github.com/sojourn/sojourn/internal/value"
)

// Findings is what [Check] says of a model.
type Findings struct {
	// As written, called models included. Each branch is an arc.
	States int `json:"states"`
	Arcs   int `json:"arcs"`
	// Unfolded is the number of nodes once the variables are unfolded, or 0.
	Unfolded int      `json:"unfolded,omitzero"`
	Problems Problems `json:"problems"`
}

// Check finds every problem of a model, under each of its profiles. That
// includes what only unfolding shows: arcs that can never be taken, and dead
// ends that only some values of the variables reach.
func Check(ctx context.Context, m *Model, options Options) (Findings, error) {
	var f Findings
	proven := map[string]bool{}
	for i, profile := range append([]string{options.Profile}, m.ProfileNames()...) {
		if i > 0 && profile == cmp.Or(options.Profile, DefaultProfile) {
			continue
		}
		c := newCompiler(m, Options{Profile: profile})
		chain := c.chain()
		f.States, f.Arcs, f.Problems = len(c.States), c.Written, append(f.Problems, c.problems...)
		if f.Problems.Err() != nil || !chain.Guarded() {
			continue
		}
		if drawn := chain.drawnMoves(); !proven[drawn] {
			proven[drawn] = true
			if err := f.prove(ctx, chain); err != nil {
				return f, err
			}
		}
	}
	f.Problems = f.Problems.Sorted()
	return f, nil
}

// drawnMoves is the same for profiles that give weight to the same arcs. Unfolding finds the same problems in them.
func (c *Chain) drawnMoves() string {
	drawn := make([]byte, len(c.P))
	for move, p := range c.P {
		if p > 0 {
			drawn[move] = 1
		}
	}
	return string(drawn)
}

func (f *Findings) prove(ctx context.Context, chain *Chain) error {
	if needsSystem := chain.data.needsSystem; len(needsSystem) > 0 {
		for _, p := range needsSystem {
			f.Problems.Notef(p.Pos, "%s", p.Message)
		}
		return nil
	}
	unfolded, err := chain.Unfold(ctx)
	if unbounded, ok := errors.AsType[*Unbounded](err); ok {
		f.Problems.Notef(unbounded.Pos, "%s, so the model is not unfolded: guards are evaluated during walks, and analysis is estimated; "+
			"a when that caps it makes analysis exact", unbounded.Reason)
	} else if problems, ok := errors.AsType[Problems](err); ok {
		f.Problems = append(f.Problems, problems...)
	} else if err != nil {
		return err
	} else {
		f.Unfolded, f.Problems = cmp.Or(f.Unfolded, unfolded.Nodes()), append(f.Problems, unfolded.Unfolding.Notes...)
	}
	return nil
}

// faults finds where a use gets stuck and, if the unfolding is whole, where it
// never ends. Each state is reported once, with a shortest way there.
func (u *unfolder) faults(whole bool) (problems Problems) {
	base, reported := u.Unfolding.Base, map[int32]bool{}
	report := func(tree digraph.Tree, node int32, what, remedy string) {
		if state := u.State[node]; state != None && !reported[state] {
			reported[state] = true
			problems.Errorf(u.States[state].Pos, "%s in %s, %s; %s", what, u.explorer.Describe(u.situations[node]), u.way(tree.Path(node)), remedy)
		}
	}
	anyWay := u.graph().Search(u.Begin, func(int32) bool { return true })
	for _, node := range anyWay.Order {
		if trouble := u.troubles[node]; trouble != nil {
			report(anyWay, node, "an expression has no value", trouble.Error())
		} else if node < u.expanded && u.Ends(node) && !base.Ends(u.situations[node].Node) {
			report(anyWay, node, "dead end: no arc is enabled", "add an arc for that case, or loosen a when")
		}
	}
	if !whole || u.endless {
		return problems
	}
	drawn, escapes := u.graph().Search(u.Begin, func(move int32) bool { return u.P[move] > 0 }), u.escapes()
	for _, node := range drawn.Order {
		if !escapes[node] {
			report(drawn, node, "a case reaches no end once it is", "the guards shut off every way out that has a weight")
		}
	}
	return problems
}

// escapes marks the nodes from which random cases can come to a stop.
func (u *unfolder) escapes() []bool {
	drawn, stops := digraph.Graph{First: []int32{0}}, []int32{}
	for node := range int32(u.Nodes()) {
		if u.Ends(node) {
			stops = append(stops, node)
		}
		for move := u.First[node]; move < u.First[node+1]; move++ {
			if u.P[move] > 0 {
				drawn.To = append(drawn.To, u.To[move])
			}
		}
		drawn.First = append(drawn.First, int32(len(drawn.To)))
	}
	return drawn.Reversed().Reach(stops...)
}

// way describes a path from the start, with runs of one arc counted.
func (u *unfolder) way(moves []int32) string {
	var labels, runs []string
	for _, move := range moves {
		if label := u.Label(u.Arc[move]); int(u.Arc[move]) < u.Written {
			if u.Unfolding.Presets != nil && u.Unfolding.Presets[move] != nil {
				label += " " + u.showPreset(move)
			}
			labels = append(labels, label)
		}
	}
	const longestSpelt, mostRuns = 6, 40
	for i, n := 0, 0; i < len(labels); i += n {
		for n = 1; i+n < len(labels) && labels[i+n] == labels[i]; {
			n++
		}
		if n > longestSpelt {
			runs = append(runs, fmt.Sprintf("%s ×%d", labels[i], n))
		} else {
			runs = append(runs, labels[i:i+n]...)
		}
	}
	if len(runs) == 0 {
		return "at the very start"
	} else if len(runs) > mostRuns {
		runs = slices.Concat(runs[:mostRuns/2], []string{fmt.Sprintf("… (%d arcs in all)", len(labels))}, runs[len(runs)-mostRuns/2:])
	}
	return "reached by " + strings.Join(runs, " → ")
}

func (u *unfolder) showPreset(move int32) string {
	shown := map[string]any{}
	for path, d := range u.Arcs[u.Arc[move]].Input.Parts() {
		v, preset := u.Unfolding.Presets[move][path]
		if option, ok := v.(Option); ok && d.Kind == OneOfDomain && d.Items[option].Kind == ConstantDomain {
			shown[path] = d.Items[option].Value.Data
		} else if preset && !ok {
			shown[path] = v
		}
	}
	mask := u.Mask()
	mask.Learn(shown, nil)
	return value.JSON(mask.Value(shown))
}

// neverTaken lists the arcs whose guards are never true, and the states that are lost with them.
func (u *unfolder) neverTaken() (notes Problems) {
	base := u.Unfolding.Base
	taken, entered, enterable := make([]bool, len(u.Arcs)), make([]bool, len(u.States)), make([]bool, len(u.States))
	for _, arc := range u.Arc {
		taken[arc] = true
	}
	for _, state := range u.State {
		if state != None {
			entered[state] = true
		}
	}
	for node, reached := range base.graph().Reach(base.Begin) {
		if reached && base.State[node] != None {
			enterable[base.State[node]] = true
		}
	}
	for state, info := range u.States {
		if enterable[state] && !entered[state] {
			notes.Warnf(info.Pos, "the guards make state %q unreachable%s; loosen a when on the way, or remove it", info.Name, u.andItsArcs(int32(state)))
		}
	}
	for arc, info := range u.Arcs[:u.Written] {
		if info.Guarded() && info.Branch == 0 && entered[info.From] && !u.States[info.From].End && !taken[arc] {
			why := "its list to pick from is always empty"
			if info.When != "" {
				why = fmt.Sprintf("when: %s never enables it", info.When)
			}
			notes.Warnf(info.Pos, "arc %q of %q can never be taken: %s there; mend that, or remove the arc", u.Label(int32(arc)), u.States[info.From].Name, why)
		}
	}
	return notes
}
