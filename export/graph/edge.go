package graph

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/sojourn/sojourn/usage"
)

// edge is a line in the picture: an arc, a branch, or the stem that branches share.
type edge struct {
	from, to string
	arcs     []int32
	name     string
	details  []string // more lines for the label
	p        float64
	silent   bool
	outcome  outcome
}

func (w *writer) edges() {
	stem := int32(usage.None) // the first branch of the arc whose stem was last drawn
	for _, arc := range w.arcs {
		a := &w.Arcs[arc]
		if a.Branches == 0 {
			w.edge(w.plain(arc))
			continue
		}
		whole := w.stem(arc - a.Branch)
		if stem != whole.arcs[0] {
			stem = whole.arcs[0]
			line, fill := whole.outcome.colours()
			w.printf("  %s [shape=diamond style=filled label=\" \" fixedsize=true width=0.22 height=0.22 color=%q fillcolor=%q class=%q]\n", whole.to, line, fill, w.classesOf(whole))
			w.edge(whole)
			w.explain("Diamond: the reply picks the way on, with the probability that the model assumes.")
		}
		w.edge(w.branch(arc, whole))
	}
	w.returns()
}

func (w *writer) plain(arc int32) edge {
	a := &w.Arcs[arc]
	e := edge{
		from: StateClass(a.From), to: StateClass(w.head(arc)), arcs: []int32{arc},
		name: cmp.Or(a.Name, w.Do(arc)), p: w.shares[arc], silent: a.Silent(), outcome: w.run.ofArcs(arc),
	}
	if a.Name != "" && !a.Silent() && a.Name != w.Do(arc) {
		e.name += ": " + w.Do(arc)
	} else if e.name == w.States[a.To].Name && a.Branches == 0 {
		e.name = "" // A table without stimuli names each arc after its target.
	}
	if a.Guarded() {
		e.details = wrap("[" + cmp.Or(a.When, "if any to pick") + "]")
		w.explain("[Guard]: probabilities are for when every arc of the state is enabled.")
	}
	if w.folded && a.Enters != a.To {
		e.details = append(e.details, wrap("calls "+w.sectionOf(a.Enters).Name)...)
	}
	return e
}

func (w *writer) stem(first int32) edge {
	e := w.plain(first)
	e.to = fmt.Sprint("reply", first)
	for arc := first + 1; arc < first+w.Arcs[first].Branches; arc++ {
		e.arcs, e.p = append(e.arcs, arc), e.p+w.shares[arc]
	}
	e.outcome = w.run.ofArcs(e.arcs...)
	return e
}

func (w *writer) branch(arc int32, stem edge) edge {
	a := &w.Arcs[arc]
	e := edge{from: stem.to, to: StateClass(a.To), arcs: []int32{arc}, name: Branch(a), outcome: w.run.ofArcs(arc)}
	if stem.p != 0 {
		e.p = w.shares[arc] / stem.p
	}
	return e
}

// Branch says which branch an arc is: its name, else its condition. It is "" for any other arc.
func Branch(a *usage.ArcInfo) string {
	switch {
	case a.Branches == 0 || a.BranchName != "":
		return a.BranchName
	case a.If == "":
		return "otherwise"
	}
	return "if " + a.If
}

func (w *writer) classesOf(e edge) string {
	names := make([]string, len(e.arcs))
	for i, arc := range e.arcs {
		names[i] = ArcClass(arc)
	}
	if w.use != nil {
		names = append(names, shade(w.use.ofArcs(e.arcs...).Value, w.busiestArc))
	}
	if w.run != nil && slices.ContainsFunc(e.arcs, func(arc int32) bool { return w.run.onWay[arc] }) {
		names = append(names, "way")
	}
	return classes(e.outcome, names...)
}

// reading returns an edge's figures, and the one that its label starts out with.
func (w *writer) reading(e edge) (r Reading, first string) {
	if w.use != nil {
		r.Use = w.use.reading(e.arcs...)
	}
	if w.run != nil {
		r.Coverage, r.Failures = w.run.readings(e.arcs)
	}
	return r, cmp.Or(r.Coverage, r.Use)
}

func (w *writer) edge(e edge) {
	label := []string{Probability(e.p)}
	if e.name != "" {
		label = wrap(e.name)
		label[len(label)-1] += " · " + Probability(e.p)
	}
	label = append(label, e.details...)
	style, width := "solid", 0.7+2.8*e.p
	if e.silent {
		style = "dashed"
		w.explain("Dashed: a silent arc, which is no step.")
	}
	if math.IsNaN(e.p) {
		width = 1.2
		w.explain("Varies: the profiles of the mix differ.")
	} else if e.p == 0 {
		style, width = "dotted", 1
		w.explain("Dotted, 0: never drawn at random.")
	}
	line, _ := e.outcome.colours()
	if e.outcome == failed { // for those who cannot tell the colours apart
		label[0] = "✕ " + label[0]
	}
	id := ""
	if reading, first := w.reading(e); first != "" {
		name := fmt.Sprint("e", len(w.Readings))
		w.Readings[name], label, id = reading, append(label, first), " id="+name
	}
	w.printf("  %s -> %s [label=%s penwidth=%.2f style=%s color=%q%s class=%q]\n", e.from, e.to, quote(label...), width, style, line, id, w.classesOf(e))
}

// returns draws the way back from each call that is drawn with its model.
func (w *writer) returns() {
	back := int32(w.Written) // The returns follow the written arcs, in the order of their calls.
	for arc := range int32(w.Written) {
		a := &w.Arcs[arc]
		if a.Enters == a.To {
			continue
		}
		if w.drawn[arc] && !w.folded {
			w.drawn[back] = true
			line, _ := notRun.colours()
			label := wrap("return: " + w.Label(arc))
			for _, end := range w.sectionOf(a.Enters).Ends {
				w.printf("  %s -> %s [label=%s style=dashed arrowhead=empty color=%q class=%q]\n", StateClass(end), StateClass(a.To), quote(label...), line, ArcClass(back))
			}
		}
		back++
	}
}
