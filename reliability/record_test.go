package reliability_test

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/usage"
)

const door = `
start: Closed
end: Inside
states:
  Closed: {arcs: [{do: open, to: Open, covers: [R1]}, {do: knock, to: Closed, covers: [R2]}]}
  Open: {covers: [R3], arcs: [{do: enter, to: Inside}]}`

// casesOf makes a case of each letter: p passes, f fails, i is inconclusive, c is a
// passing case of a covering suite, and - is not recorded.
func casesOf(verdicts string) (cases []reliability.Case) {
	for number, letter := range verdicts {
		c := reliability.Case{Number: number, Origin: reliability.Random, Verdict: reliability.Pass, Steps: 2, Path: reliability.Path{0, 2}}
		switch letter {
		case '-':
			continue
		case 'c':
			c.Origin, c.Path = "cover", reliability.Path{1, 0, 2}
		case 'f', 'i':
			c.Verdict = map[rune]reliability.Verdict{'f': reliability.Fail, 'i': reliability.Inconclusive}[letter]
			c.Problem = &reliability.Problem{Step: 2, Do: "enter", Message: "stuck"}
			c.Trace = []reliability.Exchange{{Do: "open", Out: usage.Value{Data: map[string]any{"id": 1 << 60}}}, {Do: "enter"}}
		}
		cases = append(cases, c)
	}
	return cases
}

func recordOf(t testing.TB, header reliability.Header, cases []reliability.Case) []byte {
	t.Helper()
	var record bytes.Buffer
	if header.Rule.Confidence, header.Started = 0.95, time.Now(); header.Model == nil {
		header.Model = testmodel.YAML(t, door)
	}
	w, err := reliability.NewWriter(&record, &header)
	require.NoError(t, err)
	chain, err := usage.Compile(header.Model, usage.Options{Profile: header.Profile})
	if err != nil { // Some tests only name a profile.
		chain = testmodel.Chain(t, header.Model)
	}
	ledger := reliability.NewLedger(&header, chain)
	for _, c := range cases {
		line, err := c.AppendLine(nil)
		require.NoError(t, err)
		require.NoError(t, w.Write(&c, line))
		ledger.Add(&c)
	}
	ledger.Stopped(reliability.StopCases)
	require.NoError(t, w.Finish(ledger))
	return record.Bytes()
}

func reportOf(t testing.TB, record []byte) *reliability.Report {
	t.Helper()
	ledger, err := reliability.Read(bytes.NewReader(record), "run.jsonl")
	require.NoError(t, err)
	return ledger.Report(reliability.Question{})
}

func fixed(cases int) reliability.Header {
	return reliability.Header{Rule: reliability.Rule{Cases: cases}}
}

func TestARecordGivesItsFigureFailuresAndCoverage(t *testing.T) {
	r := reportOf(t, recordOf(t, fixed(10), casesOf("ppfpppifpp")))
	assert.Equal(t, reliability.Tally{Total: 10, Passed: 7, Failed: 2, Inconclusive: 1}, r.Cases)
	assert.Equal(t, reliability.Fixed, r.Reliability.Method)
	assert.InDelta(t, 7.0/9, *r.Reliability.Estimate, 1e-15)
	assert.InDelta(t, 0.39338, r.Reliability.Lower, 1e-5, "the published limit for 7 of 10")
	assert.Equal(t, usage.Coverage{States: usage.Share{Covered: 3, Total: 3}, Arcs: usage.Share{Covered: 2, Total: 3},
		Requirements: usage.Share{Covered: 2, Total: 3}}, r.Coverage.Coverage)
	require.Len(t, r.Failures, 1)
	assert.Equal(t, []any{2, 2, map[string]any{"id": 1 << 60}}, []any{r.Failures[0].Case, r.Failures[0].Count, r.Failures[0].Trace[0].Out.Data})
}

func TestOnlyTheLongestFinishedPrefixCounts(t *testing.T) {
	cases := casesOf("ppp-pfp")
	slices.Reverse(cases)
	r := reportOf(t, recordOf(t, fixed(7), cases))
	assert.Equal(t, reliability.Tally{Total: 3, Passed: 3}, r.Reliability.Cases)
	assert.Equal(t, reliability.Anytime, r.Reliability.Method)
	assert.Len(t, r.Failures, 1, "a later failure is still listed")
	assert.Equal(t, reliability.Fail, r.Outcome())
}

func TestCasesNotDrawnFromTheProfileGiveCoverageButNoFigure(t *testing.T) {
	r := reportOf(t, recordOf(t, fixed(3), casesOf("ccc")))
	assert.Nil(t, r.Reliability)
	assert.Equal(t, 3, r.Coverage.Arcs.Covered)
}

func TestDeletingFailuresFromARecordDoesNotLiftItsBound(t *testing.T) {
	record := recordOf(t, fixed(8), casesOf("ppfppppf"))
	lines := slices.DeleteFunc(bytes.SplitAfter(record, []byte("\n")), func(line []byte) bool { return bytes.Contains(line, []byte(`"fail"`)) })
	doctored := reportOf(t, bytes.Join(lines, nil))
	assert.Equal(t, 2, doctored.Cases.Inconclusive)
	assert.Equal(t, reportOf(t, record).Reliability.Lower, doctored.Reliability.Lower)
}

func TestARecordCutAtAnyByteGivesEveryWholeCase(t *testing.T) {
	record := recordOf(t, fixed(5), casesOf("pfpip"))
	header := bytes.IndexByte(record, '\n')
	for size := range record {
		ledger, err := reliability.Read(bytes.NewReader(record[:size]), "run.jsonl")
		if size < header {
			require.Error(t, err)
			continue
		}
		require.NoError(t, err)
		whole := min(bytes.Count(record[:size+1], []byte("\n"))-1, 5)
		require.Equal(t, whole, ledger.Report(reliability.Question{}).Cases.Total, "cut at %d", size)
	}
}

func TestTheTargetIsDecidedWhereTheBoundFirstCrossesIt(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	decisions := map[reliability.Decision]int{}
	for range 60 {
		verdicts, failing := make([]byte, 300), random.Float64()*0.25
		var tally, want reliability.Tally
		for i := range verdicts {
			switch tally.Total++; {
			case random.Float64() > failing:
				verdicts[i], tally.Passed = 'p', tally.Passed+1
			case random.IntN(8) > 0:
				verdicts[i], tally.Failed = 'f', tally.Failed+1
			default:
				verdicts[i], tally.Inconclusive = 'i', tally.Inconclusive+1
			}
			if want.Total == 0 {
				if f := tally.Figure(reliability.Anytime, 0.95); f.Lower >= 0.9 || f.Upper <= 0.9 || i == len(verdicts)-1 {
					want = tally
				}
			}
		}
		cases := casesOf(string(verdicts))
		random.Shuffle(len(cases), func(i, j int) { cases[i], cases[j] = cases[j], cases[i] })
		r := reportOf(t, recordOf(t, reliability.Header{Rule: reliability.Rule{Target: 0.9}}, cases))
		require.Equal(t, want, r.Reliability.Cases)
		decisions[r.Decision]++
	}
	assert.Len(t, decisions, 3)
}

func save(t *testing.T, header reliability.Header, verdicts string) string {
	path := filepath.Join(t.TempDir(), reliability.RecordName)
	require.NoError(t, os.WriteFile(path, recordOf(t, header, casesOf(verdicts)), 0o600))
	return path
}

func TestRepeatedCasesGiveOneReportInEitherOrder(t *testing.T) {
	header := reliability.Header{Build: "v1"}
	a, b := save(t, header, "ppifpi"), save(t, header, "fiffpp")
	for _, paths := range [][]string{{a, b}, {b, a}} {
		ledger, err := reliability.Open(paths...)
		require.NoError(t, err)
		r := ledger.Report(reliability.Question{})
		assert.Equal(t, reliability.Tally{Total: 6, Passed: 1, Failed: 3, Inconclusive: 2}, r.Cases)
		assert.Equal(t, []any{3, b, 2}, []any{r.Failures[0].Count, r.Failures[0].Record, r.Troubles[0].Count})
		assert.Regexp(t, `^6 cases came twice[^.]*\.Some of those had different verdicts[^.]*\.$`, strings.Join(r.Caveats, ""))
	}
}

func TestAPooledRecordWithNoFooterIsNotedInEitherOrder(t *testing.T) {
	whole, cut := save(t, reliability.Header{Build: "v1"}, "pp"), save(t, reliability.Header{Build: "v1", Seed: 2}, "pp")
	record, err := os.ReadFile(cut)
	require.NoError(t, err)
	require.NoError(t, os.Truncate(cut, int64(bytes.Index(record, []byte(`{"stopped"`)))))
	for _, paths := range [][]string{{whole, cut}, {cut, whole}} {
		ledger, err := reliability.Open(paths...)
		require.NoError(t, err)
		assert.Contains(t, strings.Join(ledger.Report(reliability.Question{}).Caveats, ""), "orderly stop")
	}
}

func TestATargetAskedOfResultsFromElsewhereStopsNothing(t *testing.T) {
	header := reliability.Header{Results: []string{"suite.csv"}, Rule: reliability.Rule{Cases: 29, Target: 0.9}}
	whole := reportOf(t, recordOf(t, header, casesOf(strings.Repeat("p", 29))))
	assert.Equal(t, []any{reliability.Fixed, reliability.Shown}, []any{whole.Reliability.Method, whole.Decision}, "0.9^29 is 0.047")
	header.Rule.Cases = 100
	part := reportOf(t, recordOf(t, header, casesOf(strings.Repeat("p", 60)+strings.Repeat("f", 9))))
	assert.Equal(t, []any{reliability.Anytime, 69, reliability.Undecided}, []any{part.Reliability.Method, part.Reliability.Cases.Total, part.Decision})
}

func TestAttachmentsAreFoundFromAnotherFolder(t *testing.T) {
	trace := []reliability.Exchange{{Attachments: []reliability.Attachment{{File: "attachments/a.png"}, {Note: "too large"}}}}
	r := reliability.Report{Failures: []reliability.Group{{Record: filepath.Join("runs", reliability.RecordName), Trace: trace}}}
	assert.Equal(t, []reliability.Attachment{{File: "../runs/attachments/a.png"}, {Note: "too large"}}, r.SeenFrom("site").Failures[0].Trace[0].Attachments)
	assert.Equal(t, "attachments/a.png", r.Failures[0].Trace[0].Attachments[0].File)
}

func TestAComparisonWarnsOfBursts(t *testing.T) {
	before, _ := open(t, recordOf(t, fixed(200), casesOf(strings.Repeat("p", 200))))
	after, _ := open(t, recordOf(t, fixed(200), casesOf(strings.Repeat("p", 190)+strings.Repeat("f", 10))))
	c, err := reliability.Compare(before, after, 0.95)
	require.NoError(t, err)
	assert.Contains(t, strings.Join(c.Caveats, ""), "bursts")
}

func TestRecordsPoolOnlyAsEvidenceOfTheSameThing(t *testing.T) {
	first := save(t, reliability.Header{Build: "v1", Seed: 1}, "pppp")
	ledger, err := reliability.Open(first, save(t, reliability.Header{Build: "v1", Seed: 1}, "pfpppp"), save(t, reliability.Header{Build: "v1", Seed: 2}, "ppp"))
	require.NoError(t, err)
	assert.Equal(t, reliability.Tally{Total: 9, Passed: 8, Failed: 1}, ledger.Report(reliability.Question{}).Reliability.Cases)

	for message, header := range map[string]reliability.Header{
		"another model": {Build: "v1", Model: testmodel.YAML(t, strings.Replace(door, "knock", "ring", 1))},
		"of profile":    {Build: "v1", Profile: "other"},
		"of build":      {Build: "v2"},
	} {
		_, err := reliability.Open(first, save(t, header, "p"))
		assert.ErrorContains(t, err, message)
	}
	_, err = reliability.Open(save(t, reliability.Header{Seed: 1}, "p"), save(t, reliability.Header{Seed: 2}, "p"))
	assert.ErrorContains(t, err, "--build")
}

func TestFailuresThatDifferOnlyInNumbersAndIDsAreOne(t *testing.T) {
	messages := []string{"order 17 lost -3.5 EUR", "order 9 lost 12 EUR", "no user 1b4e28ba-2fa1-11d2-883f-beefcafeface", "no user a3f9", "the door is stuck"}
	cases := casesOf("fffff")
	for i, message := range messages {
		cases[i].Problem.Message = message
	}
	var counts []int
	for _, group := range reportOf(t, recordOf(t, fixed(5), cases)).Failures {
		counts = append(counts, group.Count)
	}
	assert.Equal(t, []int{2, 2, 1}, counts)
}

func FuzzRead(f *testing.F) {
	f.Add(recordOf(f, fixed(4), casesOf("pfic")))
	f.Fuzz(func(t *testing.T, record []byte) {
		if ledger, err := reliability.Read(bytes.NewReader(record), "run.jsonl"); err == nil {
			cases := ledger.Report(reliability.Question{}).Cases
			require.Equal(t, cases.Total, cases.Passed+cases.Failed+cases.Inconclusive)
		}
	})
}
