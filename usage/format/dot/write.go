package dot

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/fit"
	"github.com/sojourn/sojourn/usage/format/table"
)

// Write writes a model as a graph that [Read] reads back, and returns what DOT cannot hold.
func Write(ctx context.Context, w io.Writer, m *usage.Model) (lost usage.Problems, err error) {
	g, lost, err := fit.Model(ctx, m, fit.Target{Name: "DOT", Holds: fit.Name | fit.MeanLength | fit.EndsWithArcs, State: spell, Stimulus: func(name string) string {
		if name = spell(name); isSilent(name) {
			return "'" + name + "'"
		}
		return name
	}})
	if err != nil {
		return nil, err
	}
	escapes := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")
	quote := func(text string) string { return `"` + escapes.Replace(text) + `"` }
	labels := asStimuli
	if slices.ContainsFunc(g.States, func(s fit.State) bool { return s.Weighted }) {
		labels = asWeights
	}
	var text bytes.Buffer
	fmt.Fprintf(&text, "digraph %s {\n  labels=%s\n", quote(spell(g.Name)), labels)
	if g.MeanLength != 0 {
		fmt.Fprintf(&text, "  mean_length=%q\n", fit.Number(g.MeanLength))
	}
	fmt.Fprintf(&text, "  rankdir=LR\n  \"\" [shape=point]\n  \"\" -> %s\n", quote(g.States[0].Name))
	for _, state := range g.States {
		if state.End {
			fmt.Fprintf(&text, "  %s [peripheries=2]\n", quote(state.Name))
		}
		for _, arc := range state.Arcs {
			label := cmp.Or(arc.Do, table.Silent)
			if labels == asWeights {
				label += " (" + fit.Number(arc.Weight) + ")"
			}
			fmt.Fprintf(&text, "  %s -> %s [label=%s]\n", quote(state.Name), quote(g.States[arc.To].Name), quote(label))
		}
	}
	text.WriteString("}\n")
	_, err = w.Write(text.Bytes())
	return lost, err
}

// spell puts a name on one line, as the reader does.
func spell(name string) string {
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) || r == unicode.ReplacementChar }), " ")
}
