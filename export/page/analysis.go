package page

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/sojourn/sojourn/export/graph"
	"github.com/sojourn/sojourn/export/text"
	"github.com/sojourn/sojourn/usage/markov"
)

// Analysis writes the page of a model alone, given the analysis of a subject.
func Analysis(ctx context.Context, w io.Writer, subject markov.Subject, a *markov.Analysis, layout Layout) error {
	chain, o := cmp.Or(subject.Chain, subject.Endless), a.Outline
	sections := []section{
		{ID: "summary", template: "summary", data: analysisSummary(a)},
		{"graph", "Expected use", "graph", figureOf(ctx, graph.OfAnalysis(chain, a), layout, useView)},
	}
	cases, run := cmp.Or(a.Cases, &markov.Cases{}), cmp.Or(a.LongRun, &markov.LongRun{})
	add := func(id, heading string, e *markov.Elements, longRun []float64, heads []column, cells func(int32) []cell) {
		if t := elementTable(cases.Confidence, e, longRun, heads, cells); len(t.Rows) > 0 {
			sections = append(sections, section{id, heading, "table", t})
		}
	}
	named := func(names []string) func(int32) []cell {
		return func(i int32) []cell { return []cell{name(names[i])} }
	}
	add("states", "States", &cases.States, run.States, columns([]string{"State"}), func(i int32) []cell { return []cell{name(o.States[i].Name)} })
	heads, shares := columns([]string{"From", "Arc", "To"}, "Probability"), chain.Shares()
	if a.Cases != nil {
		heads = append(heads, column{"Effect on length", true})
	}
	add("arcs", "Arcs", &cases.Arcs, run.Arcs, heads, func(i int32) []cell {
		cells := append(arcCells(o, i), probability(shares[i]))
		if a.Cases != nil {
			cells = append(cells, amount(a.Sensitivity(int(i))))
		}
		return cells
	})
	add("stimuli", "Stimuli", &cases.Stimuli, run.Stimuli, columns([]string{"Stimulus"}), named(o.Stimuli))
	add("requirements", "Requirements", &cases.Requirements, nil, columns([]string{"Requirement"}), named(o.Requirements))
	sections = append(sections, section{"method", "Method", "terms", a})
	return write(w, line(o.Name, mostName)+": analysis", sections)
}

func analysisSummary(a *markov.Analysis) summary {
	o := a.Outline
	s := summary{
		Model: line(o.Name, mostName), Outcome: "pass", Verdict: "Exact",
		Subject: fmt.Sprintf("Under the profile “%s”, a use of %s", line(o.Profile, mostName), line(o.Name, mostName)),
		Claim:   "never ends", Gaps: "The figures are of the long run.",
		Tiles: []tile{{Label: "States", Value: text.Count(len(o.States))}, {Label: "Arcs", Value: text.Count(o.Written)}},
	}
	if a.Cases != nil {
		s.Claim, s.Gaps = "takes "+text.Figure(a.Length.Mean)+" steps on average", ""
		s.Tiles = append(s.Tiles,
			tile{"Mean length, in steps", text.Figure(a.Length.Mean), "variance " + text.Figure(a.Length.Variance), ""},
			tile{"Entropy, in bits a case", text.Figure(a.Entropy), text.Figure(a.EntropyPerStep) + " a step", ""})
		if d := a.Duration; d != nil {
			s.Tiles = append(s.Tiles, tile{"Mean duration, in seconds", text.Figure(d.Mean), "variance " + text.Figure(d.Variance), ""})
		}
	}
	if !a.Exact() {
		s.Outcome, s.Verdict = "inconclusive", "Partly estimated"
		s.Caveats = append(s.Caveats, "Not all is exact: "+line(a.Caveat, mostSentence)+".")
	}
	s.Caveats = append(s.Caveats, text.Precision(a)...)
	for _, note := range o.Notes[:min(len(o.Notes), 5)] { // such as a mean length that was assumed
		s.Caveats = append(s.Caveats, "Note: "+line(note.Message, mostSentence)+".")
	}
	if a.NoLongRun != "" {
		s.Caveats = append(s.Caveats, "There is no long run to show: "+line(a.NoLongRun, mostSentence))
	}
	return s
}

// elementTable lists the figures of one kind of element. Either those of a case or those of the long run may be missing.
func elementTable(confidence float64, e *markov.Elements, longRun []float64, heads []column, cells func(int32) []cell) table {
	t, visits := table{Columns: heads, Note: "The most visited come first"}, longRun
	if e.Len() > 0 {
		t.Columns, visits = append(t.Columns, columns(nil, "Visits", "Variance", "Occupancy", "Occurrence", "Cases for\u00a0"+text.Percent(confidence))...), make([]float64, e.Len())
		for i := range visits {
			visits[i] = e.Visits(i).Value
		}
	}
	if longRun != nil {
		t.Columns = append(t.Columns, column{"Long run", true})
	}
	order := ranked(len(visits), func(a, b int32) int { return cmp.Compare(visits[b], visits[a]) })
	if len(order) > mostRows {
		t.Note += fmt.Sprintf(". Of %s, only the %d most and the %[2]d least visited are listed; JSON and CSV have all", text.Count(len(order)), mostRows/2)
		order = slices.Delete(order, mostRows/2, len(order)-mostRows/2)
	}
	for _, i := range order {
		r := row{Cells: cells(i)}
		if e.Len() > 0 {
			x := e.At(int(i))
			r.Cells = append(r.Cells, amount(x.Visits), amount(x.Variance), amount(x.Occupancy), amount(x.Occurrence), amount(x.CasesNeeded))
		}
		if longRun != nil {
			r.Cells = append(r.Cells, amount(markov.Number{Value: longRun[i]}))
		}
		t.Rows = append(t.Rows, r)
	}
	return t
}
