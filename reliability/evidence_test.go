package reliability_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/reliability/reweigh"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
)

func ExampleAim_Plan() {
	plan, _ := reliability.Aim{Target: 0.99, Confidence: 0.95, Failures: 1}.Plan()
	fmt.Println(plan.Fixed[0].Cases, plan.Fixed[1].Cases, plan.Anytime[0].Cases)
	// Output: 299 473 449
}

func open(t *testing.T, record []byte) (*reliability.Ledger, *reliability.Report) {
	t.Helper()
	path := filepath.Join(t.TempDir(), reliability.RecordName)
	require.NoError(t, os.WriteFile(path, record, 0o600))
	ledger, err := reliability.Open(path)
	require.NoError(t, err)
	return ledger, ledger.Report(reliability.Question{})
}

func TestOnlyCasesThatCountEnterTheEvidence(t *testing.T) {
	cases := casesOf("pfip-fp")
	cases[5].Path = reliability.Path{1, 0, 2}
	ledger, r := open(t, recordOf(t, fixed(7), append(cases, cases[0])))
	first, knock := r.Requirements[1], r.Requirements[2] // States have theirs first.
	assert.Equal(t, reliability.Tally{Total: 4, Passed: 2, Failed: 1, Inconclusive: 1}, first.Reliability.Cases)
	assert.Equal(t, []reliability.CaseRef{{Case: 1, Origin: "random"}, {Case: 5, Origin: "random"}}, first.Failing)
	assert.Nil(t, knock.Reliability)
	assert.Len(t, knock.Passing, 1)
	assert.InDelta(t, 6, *r.StepsBetweenFailures.Estimate, 0)
	last := r.Charts.Points[len(r.Charts.Points)-1]
	assert.Equal(t, []any{r.Reliability.Cases, r.Reliability.Lower, 2}, []any{last.Cases, last.Lower, last.Arcs})
	assert.InDelta(t, 3-1.0/16, last.ArcsExpected, 1e-12, "half the cases knock")

	classical, err := ledger.Classical(t.Context(), r)
	require.NoError(t, err)
	assert.InDelta(t, (0.5*4/5)/(1-0.5/2)*3/5, classical.ArcModel.Reliability, 1e-12)
	assert.InDelta(t, (0.5*4/5)/(1-0.5/2)*4/5, classical.ArcModel.Ceiling, 1e-12)
	assert.Equal(t, 1, classical.Unseen)
}

func TestPairedRunsListTheCasesThatChanged(t *testing.T) {
	compare := func(rule reliability.Rule, before, after string) *reliability.Comparison {
		a, _ := open(t, recordOf(t, fixed(len(before)), casesOf(before)))
		b, _ := open(t, recordOf(t, reliability.Header{Rule: rule}, casesOf(after)))
		c, err := reliability.Compare(a, b, 0.95)
		require.NoError(t, err)
		return c
	}
	c := compare(reliability.Rule{Cases: 7}, "pfpfppppp", "fppffif")
	assert.Equal(t, &reliability.Pairs{Cases: 7, Broken: []int{0, 4, 6}, Mended: []int{1}, Inconclusive: []int{5}}, c.Pairs)
	assert.InDelta(t, 5.0/16, c.PWorse, 1e-12)
	assert.Equal(t, reliability.Worse, compare(reliability.Rule{Cases: 5}, "ppppp", "fffff").Change)
	assert.InDelta(t, 6.0/63, compare(reliability.Rule{}, "ppppp", "fffff").PWorse, 1e-12, "a run that chose when to stop shows less")
	assert.Equal(t, reliability.Unclear, compare(reliability.Rule{Cases: 5}, "ppiip", "ffffi").Change)
}

func TestACrashCountsAgainstAStepWhoseBranchIsUnknown(t *testing.T) {
	model := testmodel.YAML(t, `{start: A, end: Z, states: {A: {arcs: [{do: pay, covers: [PAY], branch: [{if: out.ok, to: Z}, {to: A}]}]}}}`)
	crash := reliability.Case{Origin: reliability.Random, Verdict: reliability.Fail, Steps: 1, Details: reliability.Details{Problem: &reliability.Problem{Step: 1, Do: "pay"}}}
	r := reportOf(t, recordOf(t, reliability.Header{Model: model}, []reliability.Case{crash}))
	assert.Equal(t, 1, r.Requirements[0].Reliability.Cases.Failed)
}

func TestTheChartsAreSmallAndTheirLinesAreTheTests(t *testing.T) {
	r := reportOf(t, recordOf(t, reliability.Header{Rule: reliability.Rule{Target: 0.99}}, casesOf(strings.Repeat(strings.Repeat("p", 99)+"f", 200))))
	assert.Less(t, len(r.Charts.Points), 400)
	for _, limit := range r.Charts.Limits {
		decide := func(f int) reliability.Decision {
			tally := reliability.Tally{Total: limit.Cases, Passed: limit.Cases - f, Failed: f}
			return reliability.Figure{Method: reliability.Anytime, Confidence: 0.95, Cases: tally}.Decide(0.99)
		}
		assert.True(t, limit.Accept < 0 || decide(limit.Accept) == reliability.Shown)
		assert.True(t, limit.Reject > limit.Cases || decide(limit.Reject) == reliability.Refuted)
		assert.Equal(t, []reliability.Decision{reliability.Undecided, reliability.Undecided}, []reliability.Decision{decide(limit.Accept + 1), decide(limit.Reject - 1)})
	}
	assert.Greater(t, len(r.Charts.Limits), 100)
}

func TestTheUnexercisedMassIsSolvedForOrElseEstimated(t *testing.T) {
	assert.Equal(t, &reliability.Unexercised{Probability: 0.5, Exact: true}, reportOf(t, recordOf(t, fixed(3), casesOf("ppp"))).Unexercised)
	assert.Equal(t, &reliability.Unexercised{Exact: true}, reportOf(t, recordOf(t, fixed(3), casesOf("ppc"))).Unexercised)

	// A guard on the case's number keeps this from unfolding. Each of its 1,000 arcs is as likely.
	model := testmodel.YAML(t, "{start: A, end: Z, states: {A: {arcs: [{do: x, to: Z, when: case >= 0}"+strings.Repeat(", {do: x, to: Z}", 999)+"]}}}")
	r := reportOf(t, recordOf(t, reliability.Header{Model: model}, simulate(t, model, "", 1, 1000, func([]int32, any) bool { return false })))
	assert.False(t, r.Unexercised.Exact)
	assert.InDelta(t, 1-float64(r.Coverage.Arcs.Covered)/1000, r.Unexercised.Probability, 0.06)
}

func TestTheClassicalFiguresMatchTheReferenceValues(t *testing.T) {
	classical := func(states string, counts ...reliability.ArcCount) *reliability.Classical {
		c, err := reliability.ClassicalOf(t.Context(), testmodel.Chain(t, testmodel.YAML(t, "{start: S, end: Z, states: {"+states+"}}")), counts, 0.95)
		require.NoError(t, err)
		return c
	}
	miller := classical("S: {arcs: [{do: a, to: A}, {do: b, to: Z}]}, A: {arcs: [{do: a, to: A}, {do: b, to: Z}]}",
		reliability.ArcCount{Passed: 2}, reliability.ArcCount{Passed: 3, Failed: 1}, reliability.ArcCount{Passed: 5, Failed: 1}, reliability.ArcCount{Passed: 6})
	assert.InDelta(t, 143.0/240, miller.ArcModel.Reliability, 1e-14)

	const prowell = `S: {arcs: [{do: a, to: A}]}, A: {arcs: [{do: b, to: B}, {do: c, to: C}]},
		B: {arcs: [{do: b, to: B, weight: 2}, {do: c, to: C, weight: 1}, {do: e, to: Z, weight: 1}]},
		C: {arcs: [{do: a, to: A, weight: 1}, {do: e, to: Z, weight: 2}, {do: f, to: Z, weight: 1}]}`
	counts := make([]reliability.ArcCount, 9)
	assert.InDelta(t, 29.0/370, classical(prowell, counts...).ArcModel.Reliability, 1e-14)
	for arc, passed := range []int{4, 3, 2, 4, 1, 2, 1, 1, 1} {
		counts[arc].Passed = passed
	}
	seen := classical(prowell, counts...)
	assert.InDelta(t, 1045.0/3086, seen.ArcModel.Reliability, 1e-14)
	assert.InDelta(t, 0.034405403914344, *seen.Discriminant, 1e-14)
}

// simulate walks cases, each until a step fails.
func simulate(t *testing.T, m *usage.Model, profile string, seed uint64, n int, fails func(path []int32, input any) bool) (cases []reliability.Case) {
	t.Helper()
	chain, err := usage.Compile(m, usage.Options{Profile: profile})
	require.NoError(t, err)
	w := walk.New(chain, walk.Options{Seed: seed}).Walker(true)
	for number := range n {
		c := reliability.Case{Number: number, Origin: reliability.Random, Verdict: reliability.Pass}
		for w.Begin(number); c.Verdict == reliability.Pass; c.Steps++ {
			arc, input, err := w.Next()
			if err != nil {
				t.Fatal(err)
			} else if arc == usage.None {
				break
			} else if err := w.Assume(); err != nil {
				t.Fatal(err)
			} else if fails(w.Path, input) {
				c.Verdict, c.Problem = reliability.Fail, &reliability.Problem{Check: "x"}
			}
		}
		c.Path = append(c.Path, w.Path...)
		cases = append(cases, c)
	}
	return cases
}

// An input decides whether there is a third arc to choose among.
const gate = `
start: A
end: Z
vars: {key: 0}
states:
  A: {arcs: [{do: take, to: B, input: {key: {int: [0, 1]}}, set: {key: input.key}}]}
  B:
    arcs:
      - {do: risk, to: Z, weight: 1, covers: [RISK]}
      - {do: rest, to: Z, weight: 1}
      - {do: unlock, to: Z, weight: 6, when: key == 1}
profiles:
  bold: {B: {risk: 3, rest: 1, unlock: 1}}
  timid: {B: {risk: 0, rest: 1, unlock: 1}}
mixes:
  both: {default: 3, bold: 1}`

func TestPartsAndOtherProfilesAreCalibrated(t *testing.T) {
	// With the key, risk fails half the time: a fault with a history, in an input that no record has.
	// It is taken in 1/8 of such cases, or 3/5 of bold ones; and without the key in 1/2, or 3/4.
	const plain, bold = 1 - 1.0/32, 1 - 3.0/20
	const risk = 1 - (0.75/32+0.25*3/20)/(0.75*5/16+0.25*27/40)
	model, random := testmodel.YAML(t, gate), rand.New(rand.NewPCG(1, 1))
	var key any
	fails := func(path []int32, input any) bool {
		if input != nil {
			key = input.(map[string]any)["key"]
		}
		return path[len(path)-1] == 1 && key == 1 && random.IntN(2) == 0
	}
	const trials, cases = 60, 500
	misses, slack, bias := map[string]int{}, map[string]float64{}, map[string]float64{}
	judge := func(name string, truth, lower, estimate, upper float64) {
		misses[name+" lower"] += reliability.Count(lower > truth)
		misses[name+" upper"] += reliability.Count(upper < truth)
		slack[name] += (upper - lower) / trials
		bias[name] += (estimate - truth) / trials
	}
	for seed := range uint64(trials) {
		for _, profile := range []string{"default", "both"} {
			header := reliability.Header{Model: model, Profile: profile, Seed: seed, Generator: walk.GeneratorVersion, Rule: reliability.Rule{Cases: cases}}
			ledger, r := open(t, recordOf(t, header, simulate(t, model, profile, seed, cases, fails)))
			w, err := reweigh.Under(t.Context(), ledger, r, "bold")
			require.NoError(t, err)
			if judge("bold from "+profile, bold, w.Lower, *w.Estimate, w.Upper); profile == "both" {
				for truth, part := range map[float64]reliability.Part{plain: r.Profiles[0], bold: r.Profiles[1], risk: r.Requirements[0].Part} {
					judge(part.Name, truth, part.Reliability.Lower, *part.Reliability.Estimate, part.Reliability.Upper)
				}
			}
		}
	}
	for name, missed := range misses {
		reliability.Calibrated(t, missed, trials, 0.05, name)
	}
	for name := range slack {
		assert.Less(t, slack[name], 0.3, name)
		assert.Less(t, math.Abs(bias[name]), 0.015, name)
	}
}

func TestAProfileIsRefusedWhereTheRunCannotSpeakOfIt(t *testing.T) {
	refusal := func(text, profile, other string) error {
		header := reliability.Header{Model: testmodel.YAML(t, text), Profile: profile}
		ledger, r := open(t, recordOf(t, header, casesOf("p")))
		_, err := reweigh.Under(t.Context(), ledger, r, other)
		return err
	}
	assert.ErrorContains(t, refusal(gate, "timid", "bold"), "B -risk-> Z")
	assert.ErrorContains(t, refusal(strings.Replace(gate, "key: input.key", "key: out.key", 1), "", "bold"), "which guards held")
	assert.ErrorContains(t, refusal(gate, "", "bold"), "another version")
}

func TestRareHugeWeightsDoNotBreakTheReweightedBound(t *testing.T) {
	// A tenth of the other profile is failing cases that the run meets once in 100,000.
	random := rand.New(rand.NewPCG(2, 2))
	const trials, cases = 400, 2000
	r := &reliability.Report{Reliability: new(reliability.Tally{Total: cases}.Figure(reliability.Fixed, 0.95))}
	misses, sum := 0, 0.0
	for range trials {
		var w reliability.Weigher
		for range cases {
			if random.IntN(100_000) == 0 {
				w.Add(reliability.Fail, 10_000)
			} else {
				w.Add(reliability.Pass, 0.9*random.ExpFloat64())
			}
		}
		lower := w.Figure("", r).Lower
		misses, sum = misses+reliability.Count(lower > 0.9), sum+lower
	}
	reliability.Calibrated(t, misses, trials, 0.05, "lower")
	assert.Greater(t, sum/trials, 0.8)
}
