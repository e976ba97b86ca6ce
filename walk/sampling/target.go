package sampling

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sojourn/sojourn/internal/suggest"
	"github.com/sojourn/sojourn/usage"
)

// Target is a state or an arc of an outline. Any copy of it in a chain counts.
type Target struct {
	Description string
	state       int32 // usage.None for an arc
	arcs        []int32
}

// FindTarget returns the state with a name, or else the arc: by LABEL or
// STATE:LABEL, with :TO added for one branch or one of several such arcs.
func FindTarget(o *usage.Outline, name string) (Target, error) {
	if state := slices.IndexFunc(o.States, func(s usage.StateInfo) bool { return s.Name == name }); state >= 0 {
		return Target{Description: fmt.Sprintf("state %q", name), state: int32(state)}, nil
	}
	arcs := arcsNamed(o, name, o.Label)
	if len(arcs) == 0 {
		arcs = arcsNamed(o, name, o.Do)
	}
	for arc := int32(0); len(arcs) == 0 && int(arc) < o.Written && strings.Contains(name, "-> "); arc++ {
		if o.Describe(arc) == name { // As reports show it.
			arcs = []int32{arc}
		}
	}
	if len(arcs) == 0 {
		return Target{}, fmt.Errorf("there is no state or arc %q%s", name,
			suggest.Hint(name, targetNames(o, strings.Contains(name, ":")), "name a state, an arc's label, or STATE:LABEL"))
	}
	first, last := arcs[0], arcs[len(arcs)-1]
	if first-o.Arcs[first].Branch == last-o.Arcs[last].Branch {
		oneBranch := len(arcs) < int(o.Arcs[first].Branches)
		return Target{Description: fmt.Sprintf("arc %q", arcName(o, first, oneBranch)), state: usage.None, arcs: arcs}, nil
	}
	const most = 6
	var names []string
	for i := 0; i < len(arcs) && len(names) <= most; i++ {
		if n := fmt.Sprintf("%q", arcName(o, arcs[i], o.Arcs[first].From == o.Arcs[last].From)); !slices.Contains(names, n) {
			names = append(names, n)
		}
	}
	if len(names) > most {
		names[most] = "…"
	}
	if len(names) > 1 {
		return Target{}, fmt.Errorf("%q fits several arcs; name one of %s", name, strings.Join(names, ", "))
	}
	return Target{Description: "arc " + names[0], state: usage.None, arcs: arcs}, nil
}

func arcsNamed(o *usage.Outline, name string, labelOf func(arc int32) string) (arcs []int32) {
	after := func(text, part string) (string, bool) {
		if rest, ok := strings.CutPrefix(text, part); ok {
			return strings.CutPrefix(rest, ":")
		}
		return "", false
	}
	for arc := range int32(o.Written) {
		a, label := &o.Arcs[arc], labelOf(arc)
		fits := func(text string) bool {
			to, ok := after(text, label)
			return text == label || ok && (to == o.States[a.To].Name || to == cmp.Or(a.BranchName, o.States[a.To].Name))
		}
		if rest, ok := after(name, o.States[a.From].Name); label != "" && (fits(name) || ok && fits(rest)) {
			arcs = append(arcs, arc)
		}
	}
	return arcs
}

func arcName(o *usage.Outline, arc int32, withTarget bool) string {
	a := &o.Arcs[arc]
	name := o.States[a.From].Name + ":" + o.Label(arc)
	if withTarget {
		name += ":" + cmp.Or(a.BranchName, o.States[a.To].Name)
	}
	return name
}

func targetNames(o *usage.Outline, qualified bool) func(yield func(string) bool) {
	return func(yield func(string) bool) {
		const most = 100_000 // Comparing millions would take longer than planning.
		more := true
		for i := 0; more && i < min(len(o.States), most); i++ {
			more = yield(o.States[i].Name)
		}
		for arc := int32(0); more && int(arc) < min(o.Written, most); arc++ {
			more = yield(o.Label(arc)) && (!qualified || yield(arcName(o, arc, false)) && yield(arcName(o, arc, true)))
		}
	}
}

// atStart reports whether every case begins at the target.
func (t Target) atStart(o *usage.Outline) bool { return t.state == o.Start }

// passedBy reports whether a move of a chain takes or enters the target.
func (t Target) passedBy(c *usage.Chain, move int32) bool {
	if t.state != usage.None {
		return c.State[c.To[move]] == t.state
	}
	return slices.Contains(t.arcs, c.Arc[move])
}
