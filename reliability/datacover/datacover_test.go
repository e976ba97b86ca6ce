package datacover_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/executor"
	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/reliability/datacover"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
)

type echo struct{}

func (echo) Reset(context.Context, executor.Start) error { return nil }

func (echo) Step(_ context.Context, step executor.Step) (any, error) { return step.Input, nil }

func run(t *testing.T, text string, cases int) reliability.Coverage {
	model := testmodel.YAML(t, text)
	report, err := executor.Run(t.Context(), executor.Config{
		Model: model, Generator: walk.New(testmodel.Chain(t, model), walk.Options{Seed: 1}), Rule: reliability.Rule{Cases: cases}, Workers: 2,
		Launch: func(context.Context, int) (executor.System, error) { return echo{}, nil },
	})
	require.NoError(t, err)
	require.Equal(t, cases, report.Cases.Passed)
	return report.Coverage
}

func requireGoals(t *testing.T, goals datacover.Goals, total int, missing ...string) {
	t.Helper()
	var got []string
	for _, gap := range goals.Missing {
		got = append(got, gap.Arc+": "+gap.What)
	}
	require.ElementsMatch(t, missing, got)
	require.Equal(t, usage.Share{Covered: total - len(missing), Total: total}, goals.Share)
}

func TestValuesAndPairsAreThoseThatOneInputCanHold(t *testing.T) {
	c := run(t, `
start: A
end: Z
states:
  A:
    arcs:
      - do: go
        input:
          gift: {one_of: {yes: 1, no: 0}}
          size: {one_of: [{int: [1, 3]}, {w: {int: [1, 2]}, h: {int: [5, 5]}}]}
          wait: {exponential: 1}
        branch: [{if: out.size == 1, to: Z}, {to: Z}]
`, 200)
	const arc = "A -go->: "
	requireGoals(t, c.Values, 2+2+2+2+1, arc+`gift = "no"`)
	// Gift pairs with the 7 other values, and w with h.
	var missing []string
	for _, other := range []string{"size = option 1 of 2", "size = option 2 of 2", "size|0 = 1", "size|0 = 3", "size|1.w = 1", "size|1.w = 2", "size|1.h = 5"} {
		missing = append(missing, arc+`gift = "no" with `+other)
	}
	requireGoals(t, c.Pairs, 2*7+2, missing...)
}

func TestGuardsAreSeenWhereverACaseIs(t *testing.T) {
	c := run(t, `
start: A
end: Z
vars: {n: 0, none: []}
states:
  A:
    arcs:
      - {do: up, to: A, weight: 1, when: n < 2, set: {n: n + 1}}
      - {name: quit, to: Z, weight: 1, when: n < 9}
      - {do: take, to: Z, weight: 1, input: {pick: none}}
      - {do: aside, to: B, weight: 0}
  B: {arcs: [{do: back, to: Z, when: n >= 0}]}
`, 200)
	requireGoals(t, c.Guards, 4, "A -quit-> Z: never false: n < 9", "A -take-> Z: never true: there is something to pick", "B -back-> Z: never tested: n >= 0")
}

func TestUsesAreThoseThatAPathAllows(t *testing.T) {
	c := run(t, `
start: A
end: Z
vars: {n: 0}
expect: n >= 0
states:
  A:
    arcs:
      - {do: one, to: B, weight: 1, set: {n: 1}, expect: n == 1}
      - {do: two, to: B, weight: 0, set: {n: 2}, expect: old.n == 0}
  B:
    arcs:
      - {do: big, to: Z, when: n > 1}
      - {do: wipe, to: C, set: {n: 0}}
      - {do: look, to: D}
  C: {arcs: [{do: send, to: Z, input: {expr: n}}]}
  D: {expect: n > 0, arcs: [{to: Z}]}
`, 100)
	// One–look and wipe–send were taken. The guard rules out one–big.
	requireGoals(t, c.Uses, 5, "A -two-> B: n as at the start", "B -big-> Z: n as set by A -two-> B", "B -look-> D: n as set by A -two-> B")
	require.Empty(t, c.Limits)
}

// The totals come from a search, and the marks from paths: enough cases make them meet.
func TestManyCasesTakeEveryUseThatIsCounted(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 20 {
		text := "start: S0\nend: S3\nvars: {a: 0, b: 0}\nstates:\n"
		for state := range 3 {
			text += fmt.Sprintf("  S%d:\n    arcs:\n      - {do: on, to: S%d, input: {expr: a + b}}\n", state, state+1)
			for _, label := range []string{"x", "y"} {
				detail := []string{"set: {a: 1 - a}", "set: {b: a}", "when: a == 1", "when: b == 0, set: {b: 1, a: b}"}[rng.IntN(4)]
				text += fmt.Sprintf("      - {do: %s, to: S%d, %s}\n", label, rng.IntN(3), detail)
			}
		}
		uses := run(t, text, 1000).Uses
		require.Empty(t, uses.Missing, text)
		unseen := datacover.Summarise(testmodel.Chain(t, testmodel.YAML(t, text)), nil).Uses
		require.Equal(t, usage.Share{Total: uses.Covered}, unseen.Share, text)
	}
}

func TestUsesSayWhenTheyIgnoreGuards(t *testing.T) {
	c := run(t, "start: A\nend: Z\nvars: {n: 0}\nstates:\n  A: {arcs: [{do: up, to: A, set: {n: n + 1}}, {do: quit, to: Z, when: n > 0}]}", 50)
	requireGoals(t, c.Uses, 4, "A -quit-> Z: n as at the start")
	require.Contains(t, c.Limits[0], "ignores the guards")
	require.True(t, c.Uses.AtMost)
}

func TestNothingGivesASecretAway(t *testing.T) {
	c := run(t, `
start: A
end: Z
secret: [input.login]
states:
  A:
    arcs:
      - {do: in, to: Z, when: '"sesame" != ""', input: {login: [{pin: {int: [7001, 7002]}, word: {one_of: {hunter: 1, sesame: 0}}}]}}
`, 20)
	requireGoals(t, c.Values, 2, "A -in-> Z: login.0.word = option 2 of 2")
	require.Equal(t, "in:0:1.0 when:0:true", strings.Join(c.Marks, " "))
	require.NotContains(t, fmt.Sprint(c), "sesame")
}

func ExampleSummarise() {
	size := &usage.Domain{Kind: usage.IntDomain, Low: 1, High: 9}
	chain, _ := usage.Compile(&usage.Model{Start: "A", Ends: []string{"Z"}, States: []usage.State{
		{Name: "A", Arcs: []usage.Arc{{Do: "order", To: "Z", Detail: &usage.Detail{Input: size}}}},
	}}, usage.Options{})
	watcher := datacover.NewWatcher(chain)
	watcher.Drew("", 1)
	watcher.Sent(0)
	marks := map[string]bool{}
	for _, mark := range watcher.End([]int32{0}) {
		marks[mark] = true
	}
	values := datacover.Summarise(chain, marks).Values
	fmt.Println(values.Covered, "of", values.Total, values.Missing)
	// Output: 1 of 2 [{A -order-> Z input = 9}]
}
