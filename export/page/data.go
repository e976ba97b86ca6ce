package page

import (
	"strings"

	"github.com/sojourn/sojourn/export/text"
	"github.com/sojourn/sojourn/reliability/datacover"
)

// dataSections lists what was not covered of the inputs, guards and variables, if the model has any.
func dataSections(s datacover.Summary) []section {
	sentences := s.Limits
	if covered := text.DataCoverage(s); covered != "" {
		sentences = append([]string{"Covered: " + covered + "."}, sentences...)
	} else if len(sentences) == 0 {
		return nil
	}
	t := table{Columns: columns([]string{"Not covered", "Arc", "What"})}
	add := func(kind string, goals datacover.Goals) {
		listed := goals.Missing[:min(len(goals.Missing), mostRows/10)]
		for _, gap := range listed {
			t.Rows = append(t.Rows, row{Class: "missed", Cells: []cell{{Text: kind}, name(gap.Arc), {Text: line(gap.What, 2*mostName)}}})
		}
		if rest := goals.Total - goals.Covered - len(listed); rest > 0 {
			sentences = append(sentences, "Not listed: "+text.Counted(rest, "more missing "+kind)+".")
		}
	}
	add("boundary value", s.Values)
	add("input pair", s.Pairs)
	add("guard", s.Guards)
	add("def-use pair", s.Uses)
	t.Note = strings.TrimSuffix(line(strings.Join(sentences, " "), 4*mostSentence), ".")
	return []section{{"data", "Data", "data", t}}
}
