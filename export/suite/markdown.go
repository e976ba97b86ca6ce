package suite

import (
	"fmt"
	"strings"

	"github.com/sojourn/sojourn/export/text"
	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
	"github.com/sojourn/sojourn/walk/stored"
)

// checklist has a section for each case, with a box to tick for each step.
func checklist(o *usage.Outline, stamp *stored.Stamp) Format {
	v := viewer{o}
	return Format{
		Head: fmt.Sprintf("# Test cases for %s\n\n%s\nStop a case at its first failure.\n", prose(o.Name), prose(provenance(stamp))),
		AppendCase: func(dst []byte, c walk.Case) []byte {
			view := v.view(c)
			dst = fmt.Appendf(dst, "\n## Case %d\n\n- [ ] Start in %s\n", c.Number, prose(o.States[o.Start].Name))
			for _, step := range view.Steps {
				dst = appendItem(dst, step)
			}
			return append(dst, "\nVerdict (pass, fail or inconclusive):\n\nNote:\n"...)
		},
	}
}

func appendItem(dst []byte, step Step) []byte {
	dst = fmt.Appendf(dst, "- [ ] Step %d: **%s**", step.Number, prose(step.Do))
	if step.Input != nil {
		dst = fmt.Appendf(dst, " with %s", text.Code(value.JSON(step.Input)))
	}
	if dst = fmt.Appendf(dst, " → %s\n", prose(step.To.Name)); step.Branch != "" {
		dst = fmt.Appendf(dst, "  - Branch: %s\n", text.Code(oneLine(step.Branch)))
	}
	for _, line := range step.Expected {
		dst = fmt.Appendf(dst, "  - Expected: %s\n", prose(line))
	}
	if len(step.Covers) > 0 {
		dst = fmt.Appendf(dst, "  - Covers: %s\n", prose(strings.Join(step.Covers, ", ")))
	}
	return dst
}

func prose(s string) string { return text.Prose(oneLine(s)) }
