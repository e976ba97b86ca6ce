package text

import (
	"strings"

	"github.com/sojourn/sojourn/reliability/datacover"
)

// DataCoverage returns what a run covered of a model's data in a line, as in
// "7 of 8 boundary values, 2 of 3 guards both ways", or "" if it has none.
func DataCoverage(s datacover.Summary) string {
	var parts []string
	add := func(goals datacover.Goals, noun, rest string) {
		of := " of "
		if goals.AtMost {
			of = " of at most "
		}
		if goals.Total > 0 {
			parts = append(parts, Count(goals.Covered)+of+Counted(goals.Total, noun)+rest)
		}
	}
	add(s.Values, "boundary value", "")
	add(s.Pairs, "input pair", "")
	add(s.Guards, "guard", " both ways")
	add(s.Uses, "def-use pair", "")
	return strings.Join(parts, ", ")
}
