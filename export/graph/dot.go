package graph

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/sojourn/sojourn/export/text"
	"github.com/sojourn/sojourn/usage"
)

const preamble = `digraph {
  graph [rankdir=LR newrank=true fontname=Helvetica fontsize=11 fontcolor="#56606e" pad=0.2 nodesep=0.35 ranksep=0.4]
  node [shape=box style="rounded,filled" fontname=Helvetica fontsize=13 fontcolor="#1c2430" margin="0.22,0.09" height=0.45]
  edge [fontname=Helvetica fontsize=10 fontcolor="#1c2430" arrowsize=0.7]
`

// writer writes a view as DOT. Users' text goes only into labels, through quote.
type writer struct {
	*view
	Picture
	run   *run
	out   bytes.Buffer
	shown []bool // of each state

	busiestState, busiestArc float64 // of those drawn
}

func (v *view) picture(title string, colours *run) *Picture {
	w := &writer{view: v, run: colours, shown: make([]bool, len(v.States))}
	w.Omissions, w.drawn = v.omissions, make(map[int32]bool, len(v.arcs))
	w.Readings = map[string]Reading{}
	w.markShown()
	w.findBusiest()
	w.out.WriteString(preamble)
	w.states()
	w.edges()
	w.explainLeaving()
	if title != "" {
		caption := slices.Concat([]string{" ", text.Clip(title, mostText)}, w.Omissions, w.Key)
		w.printf("  label=%s\n", quote(caption...))
	}
	w.printf("}\n")
	w.DOT = w.out.Bytes()
	return new(w.Picture)
}

func (w *writer) printf(format string, args ...any) { fmt.Fprintf(&w.out, format, args...) }

func (w *writer) explain(phrase string) {
	if !slices.Contains(w.Key, phrase) {
		w.Key = append(w.Key, phrase)
	}
}

func (w *writer) markShown() {
	for _, arc := range w.arcs {
		a := &w.Arcs[arc]
		w.drawn[arc], w.shown[a.From], w.shown[w.head(arc)], w.shown[a.To] = true, true, true, true
		if w.head(arc) != a.To {
			for _, end := range w.sectionOf(a.Enters).Ends {
				w.shown[end] = true
			}
		}
	}
	if w.centre != usage.None {
		w.shown[w.centre] = true
	} else {
		w.shown[w.Start] = true
	}
}

func (w *writer) findBusiest() {
	if w.use == nil {
		return
	}
	for _, arc := range w.arcs {
		a := &w.Arcs[arc]
		w.busiestArc = max(w.busiestArc, w.use.ofArcs(arc).Value)
		w.busiestState = max(w.busiestState, w.use.state(int(a.From)).Value, w.use.state(int(a.To)).Value)
	}
}

func (w *writer) sectionOf(state int32) usage.Section {
	return w.Sections[slices.IndexFunc(w.Sections, func(s usage.Section) bool { return state < s.Last })]
}

func (w *writer) states() {
	if w.shown[w.Start] {
		line, _ := notRun.colours()
		w.printf("  start [shape=point width=0.14 color=%q class=start]\n", line)
		w.printf("  start -> %s [color=%q weight=10 class=start]\n", StateClass(w.Start), line)
	}
	for i, section := range w.Sections {
		boxed := i > 0 && slices.Contains(w.shown[section.First:section.Last], true)
		if boxed {
			w.printf("  subgraph cluster%d {\n", i)
			w.printf("  graph [label=%s labeljust=l style=\"rounded,filled\" color=\"#c9d1dc\" fillcolor=\"#f8f9fb\" margin=14]\n", quote(wrap(section.Name)...))
		}
		for state := section.First; state < section.Last; state++ {
			if w.shown[state] {
				w.state(state, section)
			}
		}
		if boxed {
			w.printf("  }\n")
		}
	}
}

func (w *writer) state(state int32, section usage.Section) {
	label := append(wrap(w.States[state].Name), w.leftOut(state)...)
	outcome := w.run.ofState(state)
	line, fill := outcome.colours()
	names := []string{StateClass(state)}
	if w.use != nil {
		names = append(names, shade(w.use.state(int(state)).Value, w.busiestState))
	}
	if w.run != nil && w.run.passedBy[state] {
		names = append(names, "way")
	}
	w.printf("  %s [label=%s color=%q fillcolor=%q class=%q", StateClass(state), quote(label...), line, fill, classes(outcome, names...))
	if _, isEnd := slices.BinarySearch(section.Ends, state); isEnd {
		w.printf(" peripheries=2")
	}
	if extra := shortfall(label); extra > 0 {
		w.printf(` margin="%.2f,0.09"`, 0.22+extra*13/72/2) // as in the preamble, in inches
	}
	if state == w.centre {
		w.printf(" penwidth=2.5")
	}
	w.printf("]\n")
}

// leftOut returns a line that counts a state's arcs that are not drawn, if there are any.
func (w *writer) leftOut(state int32) []string {
	hidden, untaken := 0, 0
	for arc, last := w.ArcsFrom(state); arc < last; arc++ {
		if !w.drawn[arc] {
			if hidden++; w.run.ofArcs(arc) == missed {
				untaken++
			}
		}
	}
	if hidden == 0 {
		return nil
	}
	w.explain("(+n): arcs out of the state that are not drawn.")
	if untaken > 0 {
		return []string{fmt.Sprintf("(+%s; %s not taken)", text.Count(hidden), text.Count(untaken))}
	}
	return []string{"(+" + text.Count(hidden) + ")"}
}

func classes(o outcome, names ...string) string {
	return strings.TrimSpace(strings.Join(names, " ") + " " + string(o))
}

// explainLeaving says where the use ends, if a mean length ends it.
func (w *writer) explainLeaving() {
	for move := int32(1); int(move) < len(w.To); move++ {
		if w.Leaves(move) && w.P[move] > 0 { // The move before is the same step, without leaving.
			w.explain("After each step, the use ends with probability " + Probability(w.P[move]/(w.P[move-1]+w.P[move])) + ".")
			return
		}
	}
}
