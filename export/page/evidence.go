package page

import (
	"github.com/sojourn/sojourn/reliability"
)

// evidence is what a run shows beyond its headline.
type evidence struct {
	Facts    []fact
	Profiles table
	Plots    []plot
}

func evidenceSections(r *reliability.Report) []section {
	if r.Reliability == nil {
		return nil
	}
	e := evidence{Plots: []plot{boundPlot(r), demonstrationPlot(r), growthPlot(r)}}
	e.Profiles = table{Columns: columns([]string{"Profile"}, "Cases", "Failed", "Reliability, at least"), Note: "Each bound holds by itself, not all of them at once"}
	for _, p := range r.Profiles[:min(len(r.Profiles), mostRows/5)] {
		e.Profiles.Rows = append(e.Profiles.Rows, row{Cells: append([]cell{name(p.Name)}, partCells(p)...)})
	}
	return []section{{"evidence", "Evidence", "evidence", e}}
}
