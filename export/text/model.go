package text

import (
	"fmt"

	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
)

// Problems writes a problem to a line.
func (p *Printer) Problems(problems usage.Problems) {
	for _, problem := range problems {
		p.styled(map[usage.Severity]style{usage.Error: red, usage.Warning: yellow}[problem.Severity], "%s", problem)
	}
}

// Findings writes what check found in a model.
func (p *Printer) Findings(name string, f usage.Findings) {
	p.Problems(f.Problems)
	count := map[usage.Severity]int{}
	for _, problem := range f.Problems {
		count[problem.Severity]++
	}
	size := Counted(f.States, "state") + ", " + Counted(f.Arcs, "arc")
	if f.Unfolded > 0 {
		size += fmt.Sprintf(" (%s with its variables unfolded)", Counted(f.Unfolded, "state"))
	}
	switch {
	case f.States == 0:
		p.Line("%s: %s", name, Counted(count[usage.Error], "error"))
	case count[usage.Error]+count[usage.Warning] == 0:
		p.styled(green, "%s: %s; no problems", name, size)
	default:
		p.Line("%s: %s; %s, %s", name, size, Counted(count[usage.Error], "error"), Counted(count[usage.Warning], "warning"))
	}
}

// Simulation writes the lengths and the coverage that simulated cases had.
func (p *Printer) Simulation(o *usage.Outline, s *walk.Simulation) {
	l := s.Length
	p.Heading("%s, profile %s, seed %d", o.Name, o.Profile, s.Seed)
	p.Line("cases     %s (%s)", Count(s.Cases), Counted(s.Steps, "step"))
	p.Line("length    mean %.5g ± %.2g (standard error); shortest %d, median %d, 95%% within %d, longest %d",
		l.Mean, l.StandardError, l.Min, l.Median, l.P95, l.Max)
	p.Line("coverage  %s", Coverage(s.Coverage))
	p.Line("")
	p.Heading("coverage to expect")
	rows := [][]string{{"cases", "states", "arcs", "requirements"}}
	share := func(expected float64, of usage.Share) string {
		return fmt.Sprintf("%.1f (%.1f%%)", expected, float64(int(1000*expected/float64(of.Total)+1e-9))/10)
	}
	for _, f := range s.Forecast {
		row := []string{Count(f.Cases), share(f.States, s.Coverage.States), share(f.Arcs, s.Coverage.Arcs)}
		if s.Coverage.Requirements.Total > 0 {
			row = append(row, share(f.Requirements, s.Coverage.Requirements))
		}
		rows = append(rows, row)
		rows[0] = rows[0][:len(row)]
	}
	p.Table(rows)
}
