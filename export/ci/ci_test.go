package ci_test

import (
	"encoding/xml"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/export/ci"
	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/usage"
)

const odd = "<script>|```\n# =1+1 ]]>\x1b[31m\x00\uffff"

// reportOf has 1,000 cases, of which one failed and one was inconclusive.
func reportOf(t *testing.T, target float64) *reliability.Report {
	chain := testmodel.Chain(t, testmodel.YAML(t, `{start: A, end: B, states: {A: {arcs: [{do: a, to: B, covers: ["<script>"]}, {do: b, to: B, covers: [R2]}]}}}`))
	ledger := reliability.NewLedger(&reliability.Header{Name: odd, Build: odd, Profile: odd, Rule: reliability.Rule{Cases: 1000, Confidence: 0.95}}, chain)
	for number := range 1000 {
		c := reliability.Case{Number: number, Origin: reliability.Random, Verdict: reliability.Pass, Steps: 1, Path: reliability.Path{0}}
		if number < 2 {
			c.Verdict, c.Problem = reliability.Inconclusive+reliability.Verdict(number), &reliability.Problem{Step: 1, Do: odd, Message: odd, Output: odd}
			c.Trace = []reliability.Exchange{{Do: odd, Out: usage.Value{Data: odd}}}
		}
		ledger.Add(&c)
	}
	r := ledger.Report(reliability.Question{Target: target})
	r.Failures[0].Shrunk, r.Failures[0].Replay = r.Failures[0].Trace, "sojourn replay x --case 1"
	return r
}

func TestJUnitAgreesWithTheExitStatus(t *testing.T) {
	for target, want := range map[float64]string{0: "FFEFS", 0.99: "PSSSS", 0.998: "EFESS"} {
		var out strings.Builder
		require.NoError(t, ci.JUnit(&out, reportOf(t, target)))
		var read struct {
			Failures int                                         `xml:"failures,attr"`
			Cases    []struct{ Failure, Error, Skipped *string } `xml:"Testsuite>Testcase"`
		}
		// With capitals, the elements have the names of the fields.
		capitals := regexp.MustCompile(`</?[a-z]`).ReplaceAllStringFunc(out.String(), strings.ToUpper)
		require.NoError(t, xml.Unmarshal([]byte(capitals), &read))
		got := ""
		for _, c := range read.Cases {
			got += map[[3]bool]string{{}: "P", {0: true}: "F", {1: true}: "E", {2: true}: "S"}[[3]bool{c.Failure != nil, c.Error != nil, c.Skipped != nil}]
		}
		require.Equal(t, want, got, "the gate, the failure, the inconclusive case and two requirements, at target %v", target)
		require.Equal(t, strings.Count(want, "F"), read.Failures)
		require.NotRegexp(t, "<script|[\x00\x1b\uffff]", out.String())
		require.Contains(t, out.String(), "replay: sojourn replay x --case 1")
	}
}

func TestMarkdownKeepsNamesAsText(t *testing.T) {
	var out strings.Builder
	require.NoError(t, ci.Markdown(&out, reportOf(t, 0)))
	require.NotRegexp(t, "[\x00\x1b]", out.String())
	require.Contains(t, out.String(), "shrunk to 1 step:")
	outsideCode := regexp.MustCompile("(?s)````.*?````|\\\\.").ReplaceAllString(out.String(), "")
	require.NotRegexp(t, "[<`]|(?m)^# ", outsideCode)
	require.Regexp(t, `(?m)^\| Run \|[^|]+\|$`, outsideCode)
}

func TestTheFilesAreBounded(t *testing.T) {
	r := reportOf(t, 0)
	for i := range 5000 {
		r.Failures = append(r.Failures, reliability.Group{Problem: reliability.Problem{Message: strings.Repeat("long ", 500) + fmt.Sprint(i)}})
	}
	r.Failures[0].Critical = true
	var junit, markdown strings.Builder
	require.NoError(t, ci.JUnit(&junit, r))
	require.NoError(t, ci.Markdown(&markdown, r))
	require.Less(t, junit.Len(), 1<<20)
	require.Less(t, markdown.Len(), 64<<10)
	require.Contains(t, markdown.String(), "Failed, critical")
	require.Contains(t, junit.String(), "leaves out 4,801 tests")
}

func ExampleMarkdown() {
	if ledger, err := reliability.Open("nightly"); err == nil {
		_ = ci.Markdown(os.Stdout, ledger.Report(reliability.Question{Target: 0.99}))
	}
}
