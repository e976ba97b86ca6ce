package page

import (
	"fmt"
	"strings"

	"github.com/sojourn/sojourn/reliability"
)

// Headline returns the top of a run's page as plain text, for reports in other formats.
func Headline(r *reliability.Report) (verdict, sentence string, caveats []string) {
	s := summaryOf(r)
	return s.Verdict, strings.TrimSpace(fmt.Sprintf("%s %s. %s %s", s.Subject, s.Claim, s.Gaps, s.Other)), s.Caveats
}
