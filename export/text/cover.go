package text

import (
	"fmt"

	"github.com/sojourn/sojourn/walk/cover"
)

// CoverPlan says how long a covering suite is, and what it leaves out.
func CoverPlan(p *cover.Plan) []string {
	size := Counted(p.Cases, "case") + ", " + Counted(p.Steps, "step")
	lines := []string{size + ": the shortest possible"}
	switch {
	case !p.Blind:
		lines[0] = "The guards cannot be foreseen, so the cases are chosen as they go, and may be longer than needed."
	case p.Cases == 0:
		lines[0] = size + ": no case that reaches an end covers anything"
	case p.Steps > p.LeastSteps:
		lines[0] = fmt.Sprintf("%s; at least %s are needed", size, Count(p.LeastSteps))
	}
	if p.Trouble != nil {
		lines = append(lines, fmt.Sprintf("The cases keep away from an error in the model, %v", p.Trouble))
	}
	return append(lines, CoverGaps(p.Gaps)...)
}

// CoverGaps lists what is not covered, by reason.
func CoverGaps(gaps []cover.Gap) (lines []string) {
	var reasons []cover.Reason
	things := map[cover.Reason][]string{}
	for _, gap := range gaps {
		if things[gap.Why] == nil {
			reasons = append(reasons, gap.Why)
		}
		things[gap.Why] = append(things[gap.Why], gap.What)
	}
	for _, why := range reasons {
		lines = append(lines, fmt.Sprintf("Not covered, because %s:", why))
		for _, what := range things[why] {
			lines = append(lines, "  "+what)
		}
	}
	return lines
}
