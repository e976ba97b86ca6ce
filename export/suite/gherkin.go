package suite

import (
	"fmt"
	"strings"

	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
	"github.com/sojourn/sojourn/walk/stored"
)

// gherkin has a scenario for each case. Requirements are its tags, and an input is its step's doc string.
func gherkin(o *usage.Outline, stamp *stored.Stamp) Format {
	v, inTag := viewer{o}, strings.NewReplacer(" ", "_", "@", "_")
	return Format{
		Head: fmt.Sprintf("Feature: %s\n  %s\n", oneLine(o.Name), oneLine(provenance(stamp))),
		AppendCase: func(dst []byte, c walk.Case) []byte {
			view := v.view(c)
			if dst = append(dst, '\n'); len(view.Covers) > 0 {
				dst = append(dst, ' ')
				for _, requirement := range view.Covers {
					dst = append(append(dst, " @"...), inTag.Replace(oneLine(requirement))...)
				}
				dst = append(dst, '\n')
			}
			dst = fmt.Appendf(dst, "  Scenario: Case %d\n    Given the state is %s\n", c.Number, quoted(o.States[o.Start].Name))
			for _, step := range view.Steps {
				dst = appendWhenThen(dst, step)
			}
			return dst
		},
	}
}

func appendWhenThen(dst []byte, step Step) []byte {
	if dst = fmt.Appendf(dst, "    When %s\n", oneLine(step.Do)); step.Input != nil {
		// Gherkin would unescape \"\"\", and so break the JSON.
		input := strings.ReplaceAll(value.JSON(step.Input), `\"\"`, `\"\u0022`)
		dst = fmt.Appendf(dst, "      \"\"\"json\n      %s\n      \"\"\"\n", input)
	}
	dst = fmt.Appendf(dst, "    Then the state is %s\n", quoted(step.To.Name))
	for _, line := range step.Expected {
		dst = fmt.Appendf(dst, "    And %s\n", oneLine(line))
	}
	return dst
}

// quoted returns a name as Cucumber's {string} takes it.
func quoted(name string) string { return `"` + strings.ReplaceAll(oneLine(name), `"`, `\"`) + `"` }
