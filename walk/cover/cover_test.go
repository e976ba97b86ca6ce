package cover_test

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format"
	"github.com/sojourn/sojourn/walk"
	"github.com/sojourn/sojourn/walk/cover"
	"github.com/sojourn/sojourn/walk/values"
)

// planned plans a suite, and checks with a cursor of its own that each case
// takes only enabled arcs to an end. It returns the inputs that were sent.
func planned(t *testing.T, chain *usage.Chain, options cover.Options) (plan *cover.Plan, sent []any) {
	t.Helper()
	g := walk.New(chain, walk.Options{Seed: 1})
	plan, err := cover.New(t.Context(), g, options)
	require.NoError(t, err)
	steps, taken, cursor := 0, map[int32]bool{}, chain.Cursor(true)
	for c, err := range plan.Start().Suite().Cases(t.Context(), g, 0) {
		require.NoError(t, err)
		cursor.Reset(c.Number, g.Seed)
		move := int32(0)
		for i, arc := range c.Path {
			first := chain.First[cursor.Node]
			offset := slices.Index(chain.Arc[first:chain.First[cursor.Node+1]], arc)
			require.GreaterOrEqual(t, offset, 0)
			move, taken[arc] = first+int32(offset), true
			enabled, _ := cursor.Enabled(move)
			require.True(t, enabled)
			if c.Inputs != nil && c.Inputs[i] != nil {
				sent = append(sent, c.Inputs[i])
				_, err = cursor.Input(move, nil, usage.Preset{"": c.Inputs[i]})
				require.NoError(t, err)
			}
			require.NoError(t, cursor.Take(move))
		}
		require.True(t, chain.Ends(cursor.Node) || int(move+1) < len(chain.Arc) && chain.Arc[move+1] == chain.Arc[move], "it ends, or may leave")
		steps += cursor.Steps
	}
	if plan.Blind {
		require.Equal(t, plan.Steps, steps)
	}
	for arc := int32(0); options.Criterion == "" && int(arc) < chain.Written; arc++ {
		require.True(t, taken[arc] || slices.ContainsFunc(plan.Gaps, func(gap cover.Gap) bool { return gap.What == chain.Describe(arc) }), chain.Describe(arc))
	}
	return plan, sent
}

func chainOf(t *testing.T, text string) *usage.Chain {
	return testmodel.Chain(t, testmodel.YAML(t, text))
}

func size(p *cover.Plan) string {
	return fmt.Sprintf("%d cases, %d steps, least %d", p.Cases, p.Steps, p.LeastSteps)
}

func TestACounterWithNoBoundIsSearchedAsFarAsNeeded(t *testing.T) {
	// Three rounds of count and back, then idle, go and home.
	plan, _ := planned(t, chainOf(t, `
start: A
mean_length: 100
vars: {n: 0}
states:
  A: {arcs: [{do: count, to: C, set: {n: n + 1}}, {do: idle, to: A}, {do: go, to: B, when: n > 2}]}
  B: {arcs: [{do: home, to: A}]}
  C: {arcs: [{do: back, to: A}]}
`), cover.Options{})
	assert.Equal(t, "1 cases, 9 steps, least 9", size(plan))
}

func TestADeepGuardIsReachedAmongOtherCounters(t *testing.T) {
	plan, _ := planned(t, chainOf(t, `
start: A
end: Z
vars: {a: 0, b: 0, c: 0}
states:
  A:
    arcs:
      - {do: a, to: A, set: {a: a + 1}}
      - {do: b, to: A, set: {b: b + 1}}
      - {do: c, to: A, set: {c: c + 1}}
      - {do: out, to: Z, when: a >= 200 && b + c >= 0}
`), cover.Options{})
	assert.Empty(t, plan.Gaps)
	assert.Equal(t, 203, plan.Steps)
}

func TestWhatCannotBeCoveredHasItsReason(t *testing.T) {
	plan, _ := planned(t, chainOf(t, `
start: A
end: Z
vars: {key: false}
states:
  A: {arcs: [{do: out, to: Z}, {do: locked, to: Z, when: key}, {do: fall, to: Pit}]}
  Pit: {arcs: [{do: climb, to: A, when: key}]}
  Island: {arcs: [{do: swim, to: A, set: {key: true}}]}
`), cover.Options{})
	assert.Equal(t, "1 cases, 1 steps, least 1", size(plan))
	assert.Equal(t, []cover.Gap{
		{What: "A -locked-> Z", Why: cover.NeverTrue},
		{What: "A -fall-> Pit", Why: cover.NoEnd},
		{What: "Pit -climb-> A", Why: cover.NeverTrue},
		{What: "Island -swim-> A", Why: cover.Unreachable},
	}, plan.Gaps)
}

func TestAnEndlessSearchSaysThatItProvedNothing(t *testing.T) {
	plan, _ := planned(t, chainOf(t, `{start: A, end: Z, vars: {n: 0}, states: {A: {arcs: [
  {do: up, to: A, set: {n: n + 1}}, {do: never, to: A, when: n < 0}, {do: out, to: Z}]}}}`), cover.Options{})
	assert.Equal(t, []cover.Gap{{What: "A -never-> A", Why: cover.BudgetSpent}}, plan.Gaps)
	assert.Equal(t, "1 cases, 2 steps, least 2", size(plan))
}

func TestEveryPairOfBoundaryValuesIsSent(t *testing.T) {
	chain := chainOf(t, `{start: A, end: Z, states: {A: {arcs: [
  {do: order, to: A, input: {n: {int: [1, 9]}, size: {one_of: [S, M, L]}, gift: {one_of: [true, false]}}}, {do: out, to: Z}]}}}`)
	plan, sent := planned(t, chain, cover.Options{Inputs: &values.Options{}})
	assert.Equal(t, "1 cases, 7 steps, least 7", size(plan))
	pairs := map[[2]any]bool{}
	for _, input := range sent {
		in := input.(map[string]any)
		require.Contains(t, []any{1, 9}, in["n"])
		pairs[[2]any{in["n"], in["size"]}], pairs[[2]any{in["n"], in["gift"]}], pairs[[2]any{in["size"], in["gift"]}] = true, true, true
	}
	assert.Len(t, pairs, 2*3+2*2+3*2)
}

func TestRowsThatSteerGuardsArePlannedFor(t *testing.T) {
	chain := chainOf(t, `
start: A
end: Z
vars: {total: 0}
states:
  A: {arcs: [{do: bid, to: B, input: {amount: {float: [1, 50]}}, set: {total: input.amount}}]}
  B: {arcs: [{do: buy, to: Z, when: total >= 1 && total <= 50}, {do: haggle, to: Z, when: total > 20 && total < 30}]}
`)
	plan, sent := planned(t, chain, cover.Options{Inputs: &values.Options{}})
	assert.Equal(t, "3 cases, 6 steps", size(plan)[:16])
	assert.Subset(t, sent, []any{map[string]any{"amount": 1.0}, map[string]any{"amount": 50.0}})
	plan, _ = planned(t, chain, cover.Options{Inputs: &values.Options{Invalid: true}})
	assert.Equal(t, 6, plan.Steps, "no case can end after an invalid amount")
	assert.Len(t, plan.Gaps, 2)
}

func TestAGuardOnTheCaseIsTriedAsTheCasesGo(t *testing.T) {
	plan, _ := planned(t, chainOf(t, `{start: A, end: Z, states: {A: {arcs: [{do: odd, to: Z, when: case % 2 == 1}, {do: out, to: Z}]}}}`), cover.Options{})
	assert.False(t, plan.Blind)
}

func TestAMixIsCoveredOnce(t *testing.T) {
	m := testmodel.YAML(t, house+`
profiles:
  guest: {Garden: {door: 1, ladder: 0}}
  thief: {Garden: {door: 0, ladder: 1}}
mixes:
  both: {guest: 9, thief: 1}
`)
	chain, err := usage.Compile(m, usage.Options{Profile: "both"})
	require.NoError(t, err)
	plan, _ := planned(t, chain, cover.Options{})
	assert.Equal(t, "3 cases, 8 steps, least 8", size(plan))
}

func corpusChain(path string) (*usage.Chain, error) {
	m, err := format.Load(path, format.Options{})
	if err != nil {
		return nil, err
	}
	return usage.Compile(m, usage.Options{})
}

func TestKnownOptima(t *testing.T) {
	for name, steps := range map[string]int{
		"chains/five-states.csv":                     13,
		"chains/site-navigation.csv":                 1014,
		"graphwalker/models/studio/Selftest.json":    33, // These have no end, so a case stops after any step.
		"graphwalker/models/studio/Graph178.graphml": 214,
		"graphwalker/models/io/SuperLarge.json":      1820,
		"graphwalker-faults/two-ends.json":           2,
		"graphwalker-faults/no-way-back.json":        4,
		"graphwalker-faults/counter-guard.json":      9,
	} {
		chain, err := corpusChain(testmodel.Corpus(t, name))
		require.NoError(t, err)
		plan, _ := planned(t, chain, cover.Options{})
		assert.Equal(t, [2]int{steps, steps}, [2]int{plan.Steps, plan.LeastSteps}, name)
		assert.Empty(t, plan.Gaps, name)
	}
}

func TestEveryGraphWalkerModelThatCompilesHasASuite(t *testing.T) {
	suites := 0
	for _, folder := range []string{"graphwalker/models", "graphwalker-faults"} {
		require.NoError(t, filepath.WalkDir(testmodel.Corpus(t, folder), func(path string, _ fs.DirEntry, err error) error {
			if chain, invalid := corpusChain(path); invalid == nil {
				plan, _ := planned(t, chain, cover.Options{})
				assert.Equal(t, plan.LeastSteps, plan.Steps, path)
				suites += min(plan.Cases, 1)
			}
			return err
		}))
	}
	assert.Greater(t, suites, 50)
}
