package ci

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/sojourn/sojourn/export/page"
	"github.com/sojourn/sojourn/export/text"
	"github.com/sojourn/sojourn/reliability"
)

// Past these, the gate's output says how many are left out.
const mostGroups, mostRequirements = 200, 2000

type counts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
}

type testSuite struct {
	counts
	Skipped   int        `xml:"skipped,attr"`
	Timestamp string     `xml:"timestamp,attr"`
	Cases     []testCase `xml:"testcase"`

	names map[string]int
}

type testCase struct {
	Name    string  `xml:"name,attr"`
	Class   string  `xml:"classname,attr"`
	Time    int     `xml:"time,attr"`
	Failure *remark `xml:"failure"`
	Error   *remark `xml:"error"`
	Skipped *remark `xml:"skipped"`
	Output  string  `xml:"system-out,omitempty"`
}

type remark struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// excused is for a test that did not pass, and does not fail the gate.
const excused reliability.Verdict = 0

func (s *testSuite) add(class, name string, v reliability.Verdict, message, body string) {
	if s.names[class+name]++; s.names[class+name] > 1 { // A server would show only one of them.
		name = fmt.Sprintf("%s (%d)", name, s.names[class+name])
	}
	c := testCase{Name: name, Class: s.Name + "." + class}
	switch s.Tests++; v {
	case reliability.Pass:
		c.Output = body
	case reliability.Fail:
		c.Failure, s.Failures = &remark{message, body}, s.Failures+1
	case reliability.Inconclusive:
		c.Error, s.Errors = &remark{message, body}, s.Errors+1
	default:
		c.Skipped, c.Output, s.Skipped = &remark{Message: message}, body, s.Skipped+1
	}
	s.Cases = append(s.Cases, c)
}

// JUnit writes a report as JUnit XML: a test for the gate, for each way in which
// cases failed or were inconclusive, and for each requirement. It has a failure
// or an error only if the gate does not pass, so a server agrees with the exit status.
func JUnit(w io.Writer, r *reliability.Report) error {
	s := testSuite{counts: counts{Name: short(r.Model)}, Timestamp: r.Started.UTC().Format("2006-01-02T15:04:05"), names: map[string]int{}}
	gate := r.Outcome()
	verdict, sentence, caveats := page.Headline(r)
	lines := []string{sentence}
	for _, fact := range facts(r) {
		lines = append(lines, fact[0]+": "+fact[1])
	}
	if more := max(len(r.Failures)-mostGroups, 0) + max(len(r.Troubles)-mostGroups, 0) + max(len(r.Requirements)-mostRequirements, 0); more > 0 {
		caveats = append(caveats, "This file leaves out "+text.Counted(more, "test")+"; the report as JSON lists them.")
	}
	s.add("gate", "reliability", gate, verdict+". "+sentence, strings.Join(append(lines, caveats...), "\n"))
	s.addGroups("failures", r.Failures, reliability.Fail, gate)
	s.addGroups("inconclusive", r.Troubles, reliability.Inconclusive, gate)
	for i, q := range r.Requirements[:min(len(r.Requirements), mostRequirements)] {
		v, message := reliability.Pass, "covered"
		if len(q.Failing) > 0 {
			if v, message = excused, fmt.Sprintf("case %d reached it, and failed there or later", q.Failing[0].Case); gate == reliability.Fail {
				v = reliability.Fail
			}
		} else if r.Coverage.RequirementVisits[i] == 0 || len(q.Passing) == 0 {
			v, message = excused, "no conclusive case covered it"
		}
		if q.Reliability != nil && q.Reliability.Estimate != nil {
			message += "; reliability " + text.Bound(q.Reliability)
		}
		s.add("requirements", short(q.Name), v, message, message)
	}
	document, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		counts
		Suite testSuite `xml:"testsuite"`
	}{counts: s.counts, Suite: s}, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, document)
	}
	return err
}

func (s *testSuite) addGroups(class string, groups []reliability.Group, verdict, gate reliability.Verdict) {
	for _, g := range groups[:min(len(groups), mostGroups)] {
		v, message := verdict, text.Counted(g.Count, "case")+": "+short(g.Message)
		if g.Waived != "" {
			v, message = excused, "waived ("+short(g.Waived)+"); "+message
		} else if gate == reliability.Pass {
			v, message = excused, "within the target; "+message
		} else if g.Critical {
			message = "critical; " + message
		}
		s.add(class, title(&g), v, message, details(&g))
	}
}
