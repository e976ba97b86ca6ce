package text

import (
	"fmt"
	"math"
	"strings"

	"github.com/sojourn/sojourn/profiles/compare"
	"github.com/sojourn/sojourn/profiles/fit"
	"github.com/sojourn/sojourn/usage/markov"
)

func exact(x float64) string { return Figure(markov.Number{Value: x}) }

// Fitted writes each constraint beside the values that a profile gives its two sides.
func (p *Printer) Fitted(r *fit.Result) {
	rows := [][]string{{"constraint", "reached", "against"}}
	for _, c := range r.Constraints {
		rows = append(rows, []string{c.Constraint, fmt.Sprintf("%.6g", c.Left), fmt.Sprintf("%.6g", c.Right)})
	}
	if len(r.Constraints) > 0 {
		p.Heading("The profile meets every constraint.")
		p.Table(rows)
	} else if r.After == nil {
		p.Line("With no constraints, the arcs of each state have equal weights; --given adds one.")
	}
	if r.After == nil {
		return
	}
	rows = [][]string{{"", "occurrence", "cases for " + Percent(r.After.Confidence), "mean length", "arc"}}
	for i, s := range []*fit.Summary{r.Before, r.After} {
		cases := exact(s.CasesNeeded)
		if s.Occurrence == 0 {
			cases = exact(math.Inf(1))
		}
		rows = append(rows, []string{[]string{"before", "after"}[i], exact(s.Occurrence), cases, exact(s.Length), s.Arc})
	}
	p.Heading("The rarest arc")
	if p.Table(rows); r.Untaken > 0 {
		p.Line("This leaves out %s that no case can take, whatever the weights.", Counted(r.Untaken, "arc"))
	}
}

// Comparison writes a screenful: the greatest differences, and what only one side has.
func (p *Printer) Comparison(c *compare.Comparison) {
	sides := []compare.Side{c.A, c.B}
	for i, side := range sides {
		p.Heading("%c: %s, profile %s: mean length %s", 'A'+i, side.Model, side.Profile, exact(side.Length))
	}
	const noise = 1e-12
	var rows [][]string
	list := func(heads []string, all []compare.Difference, most int, cells func(compare.Difference) []string) {
		for i, d := range all[:min(len(all), most)] {
			shown := cells(d)
			if shown == nil {
				break
			} else if i == 0 {
				rows = append(rows, nil, heads)
			}
			rows = append(rows, append([]string{Clip(d.Name, 50)}, shown...))
		}
	}
	visits := func(d compare.Difference) []string {
		if math.Abs(d.Change()) <= 1e-7*d.Visits[0] {
			return nil
		}
		return []string{exact(d.Visits[0]), exact(d.Visits[1]), fmt.Sprintf("%+.4g", d.Change())}
	}
	list([]string{"stimulus", "visits A", "visits B", "change"}, c.Stimuli, 6, visits)
	list([]string{"state", "visits A", "visits B", "change"}, c.States, 4, visits)
	list([]string{"choice", "share A", "share B", "of divergence"}, c.Arcs, 6, func(d compare.Difference) []string {
		if d.Divergence <= noise {
			return nil
		}
		return []string{exact(d.Share[0]), exact(d.Share[1]), fmt.Sprintf("%.0f%%", 100*d.Divergence/c.ChoiceDivergence)}
	})
	if p.Table(rows); len(rows) == 0 {
		p.Line("What both have is visited equally often.")
	}
	p.Line("")
	bits := func(x float64) string { return exact(math.Round(x/noise) * noise) }
	p.Line("divergence  %s bits between the stimuli's shares (0 is the same, 1 is nothing in common)", bits(c.StimulusDivergence))
	if len(c.Arcs) > 0 {
		p.Line("            %s bits a case between the choices in the %s that both have", bits(c.ChoiceDivergence), Counted(len(c.States), "state"))
	}
	for i, side := range sides {
		for kind, names := range [][]string{side.OnlyStimuli, side.OnlyStates, side.OnlyArcs} {
			if len(names) > 0 {
				p.Line("only in %c   %s (%s): %s", 'A'+i, []string{"stimuli", "states", "arcs"}[kind], Count(len(names)), Clip(strings.Join(names, ", "), 70))
			}
		}
	}
	p.Line("--json gives every stimulus, state and arc.")
}
