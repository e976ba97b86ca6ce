package page_test

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/export/page"
	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/markov"
)

func blank(context.Context, []byte) ([]byte, string, error) { return []byte("<svg></svg>"), "", nil }

// door has the arcs 0 knock, 1 enter and 2 kick, with what is given after each name.
func door(suffix string) *usage.Model {
	return &usage.Model{Name: "door" + suffix, Start: "Out" + suffix, Ends: []string{"In"}, States: []usage.State{{Name: "Out" + suffix, Arcs: []usage.Arc{
		{Do: "knock" + suffix, To: "Out" + suffix},
		{Do: "enter", To: "In"},
		{Do: "kick", To: "In", Detail: &usage.Detail{Effect: usage.Effect{Checks: usage.Checks{Covers: []string{"R-1" + suffix}}}}},
	}}}}
}

func reportOf(m *usage.Model, cases ...reliability.Case) *reliability.Report {
	chain, err := usage.Compile(m, usage.Options{})
	if err != nil {
		panic(err)
	}
	header := &reliability.Header{Name: m.Name, Profile: "default", Build: "1.4", Rule: reliability.Rule{Cases: len(cases), Confidence: 0.95}}
	ledger := reliability.NewLedger(header, chain)
	for i, c := range cases {
		c.Number, c.Origin = i, reliability.Random
		ledger.Add(&c)
	}
	ledger.Stopped(reliability.StopCases)
	return ledger.Report(reliability.Question{})
}

func passes(n int) []reliability.Case {
	return slices.Repeat([]reliability.Case{{Verdict: reliability.Pass, Steps: 1, Path: reliability.Path{1}}}, n)
}

// knocks is a case that goes wrong at its last knock, with the same text wherever one fits.
func knocks(v reliability.Verdict, steps int, do, text string) reliability.Case {
	return reliability.Case{Verdict: v, Steps: steps, Path: make([]int32, steps), Details: reliability.Details{
		Problem: &reliability.Problem{Step: steps, Do: do, Message: "message " + text, Hint: "hint " + text, Output: text + " output"},
		Trace:   slices.Repeat([]reliability.Exchange{{Do: do, Input: usage.Value{Data: "input " + text}, Out: usage.Value{Data: "reply " + text}}}, steps),
	}}
}

func render(t *testing.T, r *reliability.Report, layout page.Layout) string {
	var out strings.Builder
	require.NoError(t, page.Report(t.Context(), &out, r, layout))
	return out.String()
}

// words returns what a reader sees, with single spaces.
func words(source string) string {
	source = regexp.MustCompile(`</?(strong|b|code)>`).ReplaceAllString(source, "")
	return strings.Join(strings.Fields(html.UnescapeString(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(source, " "))), " ")
}

func ExampleReport() {
	var out strings.Builder
	// A program passes the SVG method of a layout.Program in place of blank.
	err := page.Report(context.Background(), &out, reportOf(door(""), passes(59)...), blank)
	fmt.Println(regexp.MustCompile(`at least [^<]*confidence`).FindString(out.String()), err)
	// Output: at least 0.9504 with 95% confidence <nil>
}

func TestTheFirstSentenceSaysWhatWasShownAndWhatWasNot(t *testing.T) {
	// 0.05^(1/59) is 0.950492, which must not be rounded up.
	seen := words(render(t, reportOf(door(""), passes(59)...), blank))
	assert.Contains(t, seen, "Under the profile “default”, door (build 1.4) has a reliability of at least 0.9504 with 95% confidence. "+
		"Not covered: 2 of 3 arcs, 1 of 1 requirement. 66.7% of uses take an arc that no case took.")
	assert.Contains(t, seen, "Out knock Out 0.333 30 0 Out kick In 0.333 30 0 Out enter In 0.333 30 59", "uncovered arcs come first, with 29.5 expected")
	assert.Contains(t, seen, "Clopper and Pearson")
	assert.NotContains(t, seen, "Ville")
}

func TestARunWithNoCasesClaimsNothing(t *testing.T) {
	seen := words(render(t, reportOf(door("")), blank))
	assert.Contains(t, seen, "door Inconclusive")
	assert.Contains(t, seen, "has no reliability figure")
}

func TestCasesThatDidNotPassAreShownStepByStep(t *testing.T) {
	r := reportOf(door(""), append(passes(8), knocks(reliability.Fail, 2, "knock", "A"), knocks(reliability.Inconclusive, 1, "knock", "B"))...)
	r.Caveats = []string{"Mind the gap."}
	source := render(t, r, blank)
	for _, want := range []string{
		"1 case failed at knock The first is case 8 of seed 0, step 2.",
		`1 Out knock "input A" "reply A" 2 Out knock "input A" "reply A" message A Hint: hint A The adapter's last output A output`,
		"1 case inconclusive at knock", "Mind the gap.", "Inconclusive cases count against the bound",
	} {
		assert.Contains(t, words(source), want)
	}
	assert.Contains(t, source, `data-lights="a0 s0 start"`)
}

func TestAShrunkCaseComesFirstAndIsTheOneThatIsLit(t *testing.T) {
	r := reportOf(door(""), append(passes(8), knocks(reliability.Fail, 2, "knock", "A"))...)
	g := &r.Failures[0]
	g.ShrunkPath, g.ShrunkProblem = reliability.Path{2}, &reliability.Problem{Step: 1, Do: "kick", Message: "ouch"}
	g.Shrunk = []reliability.Exchange{{Do: "kick", Attachments: []reliability.Attachment{{Name: "shot", File: "//host/a#1.png"}}}}
	g.Replay, g.Repeats = "sojourn replay run", &reliability.Repeats{Fails: reliability.Always, Runs: 3, Failed: 3}
	source := render(t, r, blank)
	assert.Contains(t, words(source), "Shrunk to 1 step Step In state Stimulus Input Reply 1 Out kick shot ouch "+
		"Replay sojourn replay run Fails always: it failed in 3 of 3 repeats Suspect Out -knock-> Out")
	assert.Regexp(t, "ouch .* Case 8 as it ran, in 2 steps .* message A", words(source))
	assert.Contains(t, source, `data-lights="a2 s0 s1 start"`)
	assert.Contains(t, source, `href=".///host/a%231.png"`, "a link stays beside the page")
}

func TestTheTopNeverHidesAFailure(t *testing.T) {
	r := reportOf(door(""), append(passes(8), knocks(reliability.Fail, 2, "knock", "A"))...)
	r.Failures[0].Waived = "known"
	assert.Contains(t, words(render(t, r, blank)), "Waived: known")
	assert.NotContains(t, words(render(t, r, blank)), "Every case passed")
	r.Target, r.Decision, r.Failures[0].Critical = 0.5, reliability.Shown, true
	assert.Contains(t, words(render(t, r, blank)), "door Critical failure")
}

func TestAModelAloneHasAPageWithItsEstimatesMarked(t *testing.T) {
	subject, err := markov.Prepare(door(""), "")
	require.NoError(t, err)
	a, err := subject.Analyze(t.Context(), markov.Options{})
	require.NoError(t, err)
	seen := func() string {
		var out strings.Builder
		require.NoError(t, page.Analysis(t.Context(), &out, subject, a, blank))
		return words(out.String())
	}
	// Visits of Out are geometric with p = 2/3: their mean is 1/p, and their variance (1−p)/p².
	assert.Contains(t, seen(), "door Exact Under the profile “default”, a use of door takes 1.5 steps on average.")
	assert.Contains(t, seen(), "Out 1.5 0.75 0.6 1 1 In 1 0 0.4 1 1")
	a.Length.Mean.Error, a.Caveat, a.Simulated = 0.25, "it is too large", 40
	assert.Regexp(t, "door Partly estimated .* takes ~1.5 ±0.25 steps .* too large.* 40 simulated cases", seen())
}

func TestASentenceStandsInForAGraphThatFails(t *testing.T) {
	seen := words(render(t, reportOf(door(""), passes(59)...), func(context.Context, []byte) ([]byte, string, error) {
		return nil, "", errors.New("no time")
	}))
	assert.Contains(t, seen, "The graph could not be drawn: no time.")
	assert.Contains(t, seen, "at least 0.9504")
}

func TestUsersTextStaysText(t *testing.T) {
	const hostile = "<script>x</script></pre></title><img src=x>'&amp;買🛒"
	pageWith := func(text string) string {
		r := reportOf(door(text), knocks(reliability.Fail, 1, "knock"+text, text))
		r.Build, r.Profile, r.Caveats = text, text, []string{text}
		return render(t, r, blank)
	}
	source, tags := pageWith(hostile+"\"\x1b[2J\x00\u202e\xff"), regexp.MustCompile(`<[^>]*>`)
	assert.Equal(t, tags.FindAllString(pageWith("plain"), -1), tags.FindAllString(source, -1))
	for _, before := range []string{"door", "Out", "knock", "R-1", "build ", "message ", "hint ", "input ", "reply "} {
		assert.Contains(t, words(source), before+hostile)
	}
	assert.NotRegexp(t, "[\x00\x1b\u202e]", source)
	assert.Contains(t, words(source), `"\x1b[2J\x00\u202e`)
}

func TestThePageMayRunItsOwnScriptAndFetchNothing(t *testing.T) {
	source := render(t, reportOf(door(""), passes(1)...), blank)
	hash := sha256.Sum256([]byte(regexp.MustCompile(`(?s)<script>(.*)</script>`).FindStringSubmatch(source)[1]))
	assert.Contains(t, html.UnescapeString(source), "script-src 'sha256-"+base64.StdEncoding.EncodeToString(hash[:])+"'")
	assert.Contains(t, source, "default-src 'none'")
	assert.NotRegexp(t, `https?:|url\(|@import| src=`, source)
}

func TestThePageOfAnyRunIsUnder5MB(t *testing.T) {
	long := strings.Repeat("&", 3000) // No character is longer once escaped.
	m := &usage.Model{Start: long + "0", Ends: []string{long + "600"}}
	for i := range 600 {
		name := fmt.Sprint(long, i)
		covers := &usage.Checks{Covers: []string{name}}
		m.States = append(m.States, usage.State{Name: name, Detail: covers, Arcs: []usage.Arc{{Do: long, To: fmt.Sprint(long, i+1)}}})
	}
	for _, kinds := range []int{3, 600} {
		var cases []reliability.Case
		for i := range kinds {
			c := knocks([]reliability.Verdict{reliability.Fail, reliability.Inconclusive}[i%2], 600, fmt.Sprint(long, i), long)
			for step := range c.Path {
				c.Path[step] = int32(step)
			}
			cases = append(cases, c)
		}
		r := reportOf(m, cases...)
		for i := range r.Failures {
			g := &r.Failures[i]
			g.Shrunk, g.ShrunkPath, g.ShrunkProblem, g.Replay, g.Waived = g.Trace, g.Path, &g.Problem, long, long
			g.Suspects = slices.Repeat([]reliability.Suspect{{Names: []string{long}}}, 9)
		}
		source := render(t, r, blank)
		const room = 1_300_000 // for a whole graph, the paths in it, and the tables of branches, profiles and data
		assert.Less(t, len(source), 5_000_000-room)
		assert.True(t, strings.Contains(source, `<tr class="wrong"><td class="number">600<`), "the step that went wrong is kept")
		assert.True(t, strings.Contains(source, "only 500 are listed"))
	}
}
