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
		p.Heading("%c: %s, profile %s: mean length %s", 'A'+i, side.Model, side.Profile, Figure(markov.Number{Value: side.Length, Error: side.LengthError}))
		if side.Caveat != "" {
			p.styled(yellow, "   estimated from %s: %s", Counted(side.Simulated, "case"), side.Caveat)
		}
	}
	const noise = 1e-12
	// both is nil for figures that are within their errors of each other.
	both := func(values, errors [2]float64) []string {
		if math.Abs(values[1]-values[0]) <= 1e-7*values[0]+errors[0]+errors[1] {
			return nil
		}
		return []string{Figure(markov.Number{Value: values[0], Error: errors[0]}), Figure(markov.Number{Value: values[1], Error: errors[1]})}
	}
	var rows [][]string
	list := func(heads []string, all []compare.Difference, most int, cells func(compare.Difference) []string) {
		listed := 0
		for i := 0; i < len(all) && listed < most; i++ {
			if shown := cells(all[i]); shown != nil {
				if listed++; listed == 1 {
					rows = append(rows, nil, heads)
				}
				rows = append(rows, append([]string{Clip(all[i].Name, 50)}, shown...))
			}
		}
	}
	visits := func(d compare.Difference) []string {
		if shown := both(d.Visits, d.Error); shown != nil {
			return append(shown, fmt.Sprintf("%+.4g", d.Change()))
		}
		return nil
	}
	list([]string{"stimulus", "visits A", "visits B", "change"}, c.Stimuli, 6, visits)
	list([]string{"state", "visits A", "visits B", "change"}, c.States, 4, visits)
	list([]string{"choice", "share A", "share B", "of divergence"}, c.Arcs, 6, func(d compare.Difference) []string {
		if shown := both(d.Share, d.ShareError); shown != nil && d.Divergence > noise {
			return append(shown, fmt.Sprintf("%.0f%%", 100*d.Divergence/c.ChoiceDivergence))
		}
		return nil
	})
	if p.Table(rows); len(rows) == 0 {
		p.Line("What both have is visited equally often, as far as these figures show.")
	}
	p.Line("")
	bits := func(x float64) string {
		if c.A.Caveat != "" || c.B.Caveat != "" {
			return fmt.Sprintf("~%.3f", x)
		}
		return exact(math.Round(x/noise) * noise)
	}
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
