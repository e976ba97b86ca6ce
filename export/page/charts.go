package page

import (
	"fmt"
	"html/template"

	"github.com/sojourn/sojourn/export/chart"
	"github.com/sojourn/sojourn/export/text"
	"github.com/sojourn/sojourn/reliability"
)

// plot is a chart with its caption.
type plot struct {
	chart.Chart
	Note string
}

// Drawing is the chart, which escapes its own words.
func (p plot) Drawing() template.HTML { return template.HTML(p.SVG()) }

func series(r *reliability.Report, y func(reliability.Point) float64) (points []chart.Point) {
	for _, p := range r.Charts.Points {
		points = append(points, chart.Point{X: float64(p.Cases.Total), Y: y(p)})
	}
	return points
}

func boundPlot(r *reliability.Report) plot {
	f := r.Reliability
	p := plot{Chart: chart.Chart{
		Title: "The bound as cases accumulate", X: chart.Axis{Name: "cases"}, Y: chart.Axis{Name: "reliability", Scale: chart.Nines},
		Lines: []chart.Line{{Name: "lower bound, at " + text.Percent(f.Confidence), Dot: true, Points: series(r, func(p reliability.Point) float64 { return p.Lower })}},
	}}
	if r.Target > 0 {
		p.Lines = append(p.Lines, chart.Line{Name: fmt.Sprint("target, ", r.Target), Class: "pass", Points: []chart.Point{{Y: r.Target}, {X: float64(f.Cases.Total), Y: r.Target}}})
	}
	if f.Method == reliability.Fixed {
		p.Note = "Only the last point is a claim, as the number of cases was fixed."
	}
	return p
}

// demonstrationPlot is Musa's chart.
func demonstrationPlot(r *reliability.Report) plot {
	f := r.Reliability
	p := plot{Chart: chart.Chart{Title: "Demonstration chart", X: chart.Axis{Name: "cases"}, Y: chart.Axis{Name: "failures"}}}
	tally := func(name, class string, count func(reliability.Tally) int) {
		points := series(r, func(p reliability.Point) float64 { return float64(count(p.Cases)) })
		p.Lines = append(p.Lines, chart.Line{Name: name, Class: class, Points: points, Steps: true, Dot: true})
	}
	if tally("failed", "", func(t reliability.Tally) int { return t.Failed }); f.Cases.Inconclusive > 0 {
		tally("failed or inconclusive", "inconclusive", func(t reliability.Tally) int { return t.Total - t.Passed })
	}
	if r.Target == 0 {
		p.Note = "With a target, it has the lines at which that is shown or refuted."
		return p
	}
	accept := chart.Line{Name: "shown, on or below", Class: "pass", Steps: true}
	reject := chart.Line{Name: "refuted, on or above", Class: "fail", Steps: true}
	for _, l := range r.Charts.Limits {
		if l.Accept >= 0 {
			accept.Points = append(accept.Points, chart.Point{X: float64(l.Cases), Y: float64(l.Accept)})
		}
		if l.Reject <= l.Cases {
			reject.Points = append(reject.Points, chart.Point{X: float64(l.Cases), Y: float64(l.Reject)})
		}
	}
	accept.Dot = len(accept.Points) == 1
	if p.Lines = append(p.Lines, accept, reject); f.Method == reliability.Fixed {
		p.Note = "The test looks only after the last case, as their number was fixed."
	}
	return p
}

func growthPlot(r *reliability.Report) plot {
	p := plot{Chart: chart.Chart{
		Title: "Coverage growth", X: chart.Axis{Name: "cases", Scale: chart.Powers}, Y: chart.Axis{Name: "arcs, of " + text.Count(r.Coverage.Arcs.Total)},
		Lines: []chart.Line{{Name: "taken", Steps: true, Dot: true, Points: series(r, func(p reliability.Point) float64 { return float64(p.Arcs) })}},
	}, Note: "There is no forecast, as this model cannot be solved quickly."}
	if r.Charts.Forecast {
		p.Lines, p.Note = append(p.Lines, chart.Line{Name: "forecast from the model", Class: "guide", Points: series(r, func(p reliability.Point) float64 { return p.ArcsExpected })}), ""
	}
	return p
}
