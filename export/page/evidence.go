package page

import (
	"strings"

	"github.com/sojourn/sojourn/export/text"
	"github.com/sojourn/sojourn/reliability"
)

// evidence is what a run shows beyond its headline.
type evidence struct {
	Confidence       string
	Plots            []plot
	Facts, Classical facts
	Profiles         table
}

type fact struct {
	Label, Value string
	Code         bool
}

type facts []fact

// add leaves out a fact with no value.
func (f *facts) add(label, value string) {
	if value != "" {
		*f = append(*f, fact{Label: label, Value: line(value, mostSentence)})
	}
}

func evidenceSections(r *reliability.Report) []section {
	if r.Reliability == nil {
		return nil
	}
	e := evidence{Confidence: text.Percent(r.Reliability.Confidence), Plots: []plot{boundPlot(r), demonstrationPlot(r), growthPlot(r)}}
	e.Facts.add("Between failures", text.Between(*r.StepsBetweenFailures, "steps"))
	if h := r.PerHour; h != nil {
		e.Facts.add("", text.Between(h.HoursBetweenFailures, "hours"))
		e.Facts.add("Per hour", text.PerHour(h))
		e.Facts.add("", text.Exposure(h))
	}
	e.Facts.add("Independence", text.Bursts(r.Bursts))
	e.Facts.add("Not exercised", text.Unexercised(r.Unexercised))
	if r.Classical != nil {
		for _, figure := range text.Classical(r.Classical) {
			e.Classical.add(sentenceCase(figure[0]), figure[1])
		}
	}
	e.Profiles = table{Columns: columns([]string{"Profile"}, partHeads()...), Note: "The cases that drew each profile"}
	for _, p := range r.Profiles[:min(len(r.Profiles), mostRows/5)] {
		e.Profiles.Rows = append(e.Profiles.Rows, row{Cells: append([]cell{name(p.Name)}, partCells(p)...)})
	}
	return []section{{"evidence", "Evidence", "evidence", e}}
}

// sentenceCase is for our own words, which begin with an ASCII character.
func sentenceCase(words string) string { return strings.ToUpper(words[:1]) + words[1:] }
