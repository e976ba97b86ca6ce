package graph_test

import (
	"context"
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/export/graph"
	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/usage"
)

func ExampleOfChain() {
	chain, _ := usage.Compile(&usage.Model{Start: "Home", Ends: []string{"Left"}, States: []usage.State{{Name: "Home", Arcs: []usage.Arc{
		{Do: "look", To: "Home", Weight: usage.Weigh(1)},
		{Do: "leave", To: "Left", Weight: usage.Weigh(3)},
	}}}}, usage.Options{})
	picture, _ := graph.OfChain(context.Background(), chain, graph.Options{Arcs: 1})
	fmt.Println(picture.Omissions[0])
	fmt.Println(strings.Contains(string(picture.DOT), `s0 -> s1 [label="leave · 0.75"`))
	// Output:
	// Only 1 of 2 arcs are drawn: the most used, going out from the start.
	// true
}

func draw(t *testing.T, chain *usage.Chain, options graph.Options) *graph.Picture {
	picture, err := graph.OfChain(t.Context(), chain, options)
	require.NoError(t, err)
	return picture
}

// edges returns each labelled edge as "from>to label", with its outcome if it has one.
func edges(p *graph.Picture) (found []string) {
	for _, m := range regexp.MustCompile(`(\w+) -> (\w+) \[label="(.*?[^\\])" .*class="a[a\d ]*?( [b-z][a-z\d ]+)?"`).FindAllStringSubmatch(string(p.DOT), -1) {
		found = append(found, m[1]+">"+m[2]+" "+m[3]+m[4])
	}
	return found
}

const till = `
start: Till
end: Left
vars: {n: 0}
states:
  Till:
    arcs:
      - do: pay
        weight: 3
        when: n < 2
        set: {n: n + 1}
        branch: [{if: out.ok, to: Left, weight: 9}, {to: Till, weight: 1}]
      - {name: quit, to: Left, weight: 1}
      - {do: kick, to: Till, weight: 0}
profiles:
  shy: {Till: {pay: 1, quit: 4, kick: 0}}
mixes:
  both: {default: 1, shy: 1}
`

func TestGuardsBranchesSilentArcsAndWeightZero(t *testing.T) {
	p := draw(t, testmodel.Chain(t, testmodel.YAML(t, till)), graph.Options{})
	assert.Equal(t, []string{
		`s0>reply0 pay · 0.75\n[n < 2]`, "reply0>s1 if out.ok · 0.9", "reply0>s0 otherwise · 0.1", "s0>s1 quit · 0.25", "s0>s0 kick · 0",
	}, edges(p))
	for _, want := range []string{`start -> s0`, `"Left".*peripheries=2`, `pay.*penwidth=2.80`, `quit.*penwidth=1.40 style=dashed`, `kick.*style=dotted`} {
		assert.Regexp(t, want, string(p.DOT))
	}
	assert.Empty(t, p.Omissions)
}

func TestLabelsFollowTheProfile(t *testing.T) {
	for profile, want := range map[string]string{"shy": "s0>s1 quit · 0.8", "both": "s0>s1 quit · varies"} {
		chain, err := usage.Compile(testmodel.YAML(t, till), usage.Options{Profile: profile})
		require.NoError(t, err)
		assert.Contains(t, edges(draw(t, chain, graph.Options{})), want)
	}
}

func TestAMeanLengthIsStatedAndLeavesTheLabelsAlone(t *testing.T) {
	p := draw(t, testmodel.Chain(t, testmodel.YAML(t, "{start: A, mean_length: 8, states: {A: {arcs: [{do: spin, to: A}]}}}")), graph.Options{})
	assert.Equal(t, []string{"s0>s0 spin · 1"}, edges(p))
	assert.Equal(t, []string{"After each step, the use ends with probability 0.125."}, p.Key)
}

func calling(t *testing.T, calledArcs int) *usage.Chain {
	called := "{start: Form, end: In, states: {Form: {arcs: ["
	for i := range calledArcs {
		called += fmt.Sprintf("{do: key%d, to: In},", i)
	}
	return testmodel.Chain(t, testmodel.YAML(t, "{start: Out, end: Done, states: {Out: {arcs: [{do: open, call: login.yaml, to: Done}]}}}", "login.yaml", called+"]}}}"))
}

func TestACalledModelIsAClusterOrIsFolded(t *testing.T) {
	p := draw(t, calling(t, 1), graph.Options{})
	assert.Equal(t, []string{"s0>s2 open · 1", "s2>s3 key0 · 1", "s3>s1 return: open"}, edges(p))
	assert.Regexp(t, `subgraph cluster1 \{\n.*"login".*\n.*"Form".*\n.*"In".*\n  \}`, string(p.DOT))

	for _, p := range []*graph.Picture{draw(t, calling(t, 1), graph.Options{Fold: true}), draw(t, calling(t, graph.WholeArcs), graph.Options{})} {
		assert.Equal(t, []string{`s0>s1 open · 1\ncalls login`}, edges(p))
		assert.Equal(t, []string{"Calls are folded: 1 called model not drawn."}, p.Omissions)
	}
}

// A case takes spin 0.4·9 = 3.6 times, often and on 0.6 times, seldom and off 0.4 times.
const loop = `
start: A
end: Z
vars: {n: 0}
states:
  A: {arcs: [{do: often, to: B, weight: 6}, {do: seldom, to: C, weight: 4}]}
  B: {arcs: [{do: on, to: Z}]}
  C: {arcs: [{do: spin, to: C, weight: 9}, {do: off, to: Z, weight: 1}]}
`

func TestTheMostUsedArcsAreKept(t *testing.T) {
	p := draw(t, testmodel.Chain(t, testmodel.YAML(t, loop)), graph.Options{Arcs: 4})
	assert.Equal(t, []string{"s0>s1 often · 0.6", "s0>s2 seldom · 0.4", "s1>s3 on · 1", "s2>s2 spin · 0.9"}, edges(p))
	assert.Contains(t, string(p.DOT), `"C\n(+1)"`)
	assert.Contains(t, p.Omissions[0], "4 of 5 arcs are drawn: the most used")
}

func TestWithoutVisitsTheMostProbableAreKept(t *testing.T) {
	opaque := strings.Replace(loop, "do: on,", "do: on, when: out.ok,", 1) // Only a reply can tell.
	p := draw(t, testmodel.Chain(t, testmodel.YAML(t, opaque)), graph.Options{Arcs: 2})
	assert.Equal(t, []string{"s0>s1 often · 0.6", `s1>s3 on · 1\n[out.ok]`}, edges(p))
	assert.Contains(t, p.Omissions[0], "the most probable")
}

func TestANeighbourhood(t *testing.T) {
	chain := testmodel.Chain(t, testmodel.YAML(t, loop))
	assert.Equal(t, []string{"s0>s1 often · 0.6", "s1>s3 on · 1"}, edges(draw(t, chain, graph.Options{Around: "B"})))
	assert.Len(t, edges(draw(t, chain, graph.Options{Around: "B", Depth: 2})), 4)
	assert.Equal(t, []string{"s2>s2 spin · 0.9"}, edges(draw(t, chain, graph.Options{Around: "C", Depth: 2, Arcs: 1})))
}

func TestALargeModelShowsItsStartAndAnEnd(t *testing.T) {
	chain := testmodel.Chain(t, testmodel.Bench(t, "random-1k"))
	p := draw(t, chain, graph.Options{})
	assert.Len(t, edges(p), graph.KeptArcs)
	assert.Regexp(t, `(?s)start ->.*peripheries=2`, string(p.DOT))
	_, err := graph.OfChain(t.Context(), chain, graph.Options{Arcs: math.MaxInt, Refuse: 7999})
	assert.ErrorIs(t, err, graph.ErrTooLarge)
}

func TestAProbabilityNeverReadsAsCertainOrImpossible(t *testing.T) {
	for p, want := range map[float64]string{1: "1", 0: "0", 1.0 / 3: "0.333", 0.99999: "0.99999", 1e-9: "1e-09", 1 - 1e-16: "1"} {
		assert.Equal(t, want, graph.Probability(p))
	}
}

func failedRun(chain *usage.Chain, problem reliability.Problem, path ...int32) *reliability.Report {
	ledger := reliability.NewLedger(&reliability.Header{Rule: reliability.Rule{Confidence: 0.95}}, chain)
	ledger.Add(&reliability.Case{Origin: reliability.Random, Verdict: reliability.Fail, Path: path, Details: reliability.Details{Problem: &problem}})
	return ledger.Report(reliability.Question{})
}

func TestARunIsColouredByCoverageAndFailure(t *testing.T) {
	chain := testmodel.Chain(t, testmodel.YAML(t, loop))
	p := graph.OfReport(failedRun(chain, reliability.Problem{Step: 2, Do: "spin"}, 1, 3), graph.ExpectedUse(t.Context(), chain))
	assert.Equal(t, []string{
		`s0>s1 often · 0.6\nnot taken u3 missed`, `s0>s2 seldom · 0.4\n1 time u2 way covered`, `s1>s3 on · 1\nnot taken u3 missed`,
		`s2>s2 ✕ spin · 0.9\n1 time u5 way failed`, `s2>s3 off · 0.1\nnot taken u2 missed`,
	}, edges(p))
	assert.Regexp(t, `"B".*"s1 u2 missed"`, string(p.DOT))
	// 0.4 of the cases get there, and spin 0.9/0.1 times.
	assert.Equal(t, graph.Reading{Use: "3.6 a case", Coverage: "1 time", Failures: "failure 1"}, p.Readings["e3"])
}

func TestAStepWithNoReplyFailsOnAllItsBranches(t *testing.T) {
	o := testmodel.Chain(t, testmodel.YAML(t, till)).Outline
	at := func(step int, do string, path ...int32) []int32 {
		return graph.FailingArcs(o, reliability.Group{Problem: reliability.Problem{Step: step, Do: do}, Path: path})
	}
	assert.Equal(t, []int32{0, 1}, at(2, "pay", 1))
	assert.Equal(t, []int32{0}, at(2, "pay", 1, 0))
	assert.Empty(t, at(1, "", 0))
}

func TestAFailureInALargeCalledModelIsNotLeftOut(t *testing.T) {
	p := graph.OfReport(failedRun(calling(t, 200), reliability.Problem{Step: 2, Do: "key199"}, 0, 200), nil)
	assert.Contains(t, edges(p), `s2>s3 ✕ key199 · 0.005\n1 time way failed`)
	assert.Contains(t, p.Omissions[0], "50 of 201 arcs")
	assert.Contains(t, string(p.DOT), `"Form\n(+151; 151 not taken)"`)
}

func BenchmarkOfChain(b *testing.B) {
	chain := testmodel.Chain(b, testmodel.Bench(b, "random-100k"))
	for b.Loop() {
		_, _ = graph.OfChain(b.Context(), chain, graph.Options{})
	}
}
