package ci

import (
	"fmt"
	"io"
	"strings"

	"github.com/sojourn/sojourn/export/page"
	"github.com/sojourn/sojourn/export/text"
	"github.com/sojourn/sojourn/reliability"
)

// Markdown writes a report as GitHub and GitLab show it.
func Markdown(w io.Writer, r *reliability.Report) error {
	verdict, sentence, caveats := page.Headline(r)
	out := fmt.Appendf(nil, "## %s: %s\n\n%s\n\n| | |\n|---|---|\n", verdict, text.Prose(short(r.Model)), text.Prose(sentence))
	for _, fact := range facts(r) {
		out = fmt.Appendf(out, "| %s | %s |\n", fact[0], text.Prose(fact[1]))
	}
	for _, caveat := range caveats {
		out = fmt.Appendf(out, "\n> Note: %s\n", text.Prose(caveat))
	}
	_, err := w.Write(appendGroups(appendGroups(out, "Failed", r.Failures), "Inconclusive", r.Troubles))
	return err
}

func appendGroups(out []byte, verdict string, groups []reliability.Group) []byte {
	const most = 10
	for _, g := range groups[:min(len(groups), most)] {
		label, lines, fence := verdict, details(&g), "```"
		if g.Waived != "" {
			label += ", waived"
		} else if g.Critical {
			label += ", critical"
		}
		for strings.Contains(lines, fence) {
			fence += "`"
		}
		out = fmt.Appendf(out, "\n### %s (%s): %s\n\n%stext\n%s%[4]s\n", label, text.Counted(g.Count, "case"), text.Code(title(&g)), fence, lines)
	}
	if len(groups) > most {
		out = fmt.Appendf(out, "\n%s in %s; the report as JSON lists them.\n", verdict, text.Counted(len(groups)-most, "other way"))
	}
	return out
}
