// Package ci writes a run's report for continuous integration: JUnit XML for the
// server, and Markdown for its summary. Neither grows with the number of cases.
package ci

import (
	"fmt"
	"strings"

	"github.com/sojourn/sojourn/export/text"
	"github.com/sojourn/sojourn/reliability"
)

// short returns a name or a message in one line that acts on no terminal.
func short(s string) string { return text.Safe(text.Clip(strings.Join(strings.Fields(s), " "), 200)) }

// title names a group by what its cases share.
func title(g *reliability.Group) string {
	what := g.Check
	if what == "" {
		what = g.Message
	}
	return short(strings.TrimPrefix(g.Do+": "+what, ": "))
}

// details returns a group as plain lines, with its first case step by step.
func details(g *reliability.Group) string {
	var out strings.Builder
	p := text.NewPrinter(&out, false)
	line := func(label, s string) {
		if s != "" {
			p.Line("%s%s", label, text.Clip(s, 500))
		}
	}
	steps := func(heading string, trace []reliability.Exchange) {
		const most = 20
		first := max(len(trace)-most, 0)
		if p.Line("%s", heading); first > 0 {
			p.Line("  (%s before these)", text.Counted(first, "step"))
		}
		for i, exchange := range trace[first:] {
			p.Line("  %d. %s", first+i+1, text.Clip(text.Exchange(exchange, 100), 300))
		}
	}
	p.Lines("", text.Clip(g.Message, 1000))
	line("hint: ", g.Hint)
	line("waived: ", g.Waived)
	if g.Critical {
		p.Line("critical: it fails the gate whatever the rate")
	}
	if g.Shrunk != nil {
		steps("shrunk to "+text.Counted(len(g.Shrunk), "step")+":", g.Shrunk)
	}
	steps(fmt.Sprintf("%s; the first is case %d, after %s", text.Counted(g.Count, "case"), g.Case, text.Counted(g.Step, "step")), g.Trace)
	if g.Repeats != nil {
		line("fails ", text.Recurrence(g.Repeats))
	}
	if len(g.Suspects) > 0 {
		line("suspect: ", text.Suspect(g.Suspects[0]))
	}
	line("replay: ", g.Replay)
	p.Lines("| ", text.Clip(g.Output, 1000))
	return out.String()
}

// facts returns the figure and what goes with it, each with its label.
func facts(r *reliability.Report) [][2]string {
	all := [][2]string{{"Run", short(text.Subject(r))}, {"Cases", fmt.Sprintf("%s (%s)", text.Verdicts(r.Cases), text.Counted(r.Steps, "step"))}}
	if f := r.Reliability; f != nil {
		all = append(all, [2]string{"Reliability", text.Bound(f)}, [2]string{"Method", text.Method(f)})
	}
	if r.Decision != "" {
		all = append(all, [2]string{"Target", text.Decision(r)})
	}
	if w := r.Reweighted; w != nil {
		line := text.Reweighted(w)
		if w.Decision != "" {
			line += fmt.Sprintf("; %v is %s, and that sets the gate", r.Target, w.Decision)
		}
		all = append(all, [2]string{"Other profile", short(w.Profile) + ": " + line})
	}
	return append(all, [2]string{"Coverage", text.Coverage(r.Coverage.Coverage)})
}
