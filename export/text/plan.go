package text

import (
	"math"
	"slices"
	"strconv"

	"github.com/sojourn/sojourn/reliability"
)

// Plan writes what it takes to show a target.
func (p *Printer) Plan(plan *reliability.Plan) {
	p.Heading("To show %v with %s confidence", plan.Target, Percent(plan.Confidence))
	if plan.PerCase > 0 {
		p.Line("Hours are for %s s a case and %s.", digits(plan.PerCase, 4), Counted(plan.Workers, "worker"))
	}
	if plan.Assumed > 0 {
		p.Line("Chances are of showing it if the reliability is in truth %v.", plan.Assumed)
	}
	table := func(title, failures, chance string, efforts []reliability.Effort) {
		row := func(failures, cases, hours, chance string) []string {
			cells := []string{failures, cases}
			if plan.PerCase > 0 {
				cells = append(cells, hours)
			}
			if plan.Assumed > 0 {
				cells = append(cells, chance)
			}
			return cells
		}
		rows := [][]string{row(failures, "cases", "hours", chance)}
		for _, e := range efforts {
			percent := ""
			if e.Chance != nil {
				percent = strconv.FormatFloat(math.Floor(*e.Chance*1000)/10, 'f', 1, 64) + "%"
			}
			rows = append(rows, row(Count(e.Failures), Count(e.Cases), Amount(e.Hours, math.Ceil), percent))
		}
		p.Line("")
		p.Line("%s", title)
		p.Table(rows)
	}
	table("With the cases fixed beforehand (run --cases N, then report --target). Choose one row before the run.", "failures allowed", "chance", plan.Fixed)
	within := slices.DeleteFunc(slices.Clone(plan.Anytime), func(e reliability.Effort) bool { return e.Cases >= plan.AtCap.Cases })
	table("Stopping as soon as it is decided (run --target). The last row is the run's default cap.", "failures", "chance by then", append(within, plan.AtCap))
}
