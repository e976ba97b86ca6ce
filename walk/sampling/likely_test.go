package sampling_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/walk"
	"github.com/sojourn/sojourn/walk/sampling"
)

func requireMostLikely(t *testing.T, g *walk.Generator, want map[string]float64) {
	const cases = 25
	suite, err := sampling.Likely(t.Context(), g, cases, 0)
	require.NoError(t, err)
	falling := slices.Sorted(maps.Values(want))
	slices.Reverse(falling)
	paths := walked(t, g, suite)
	require.GreaterOrEqual(t, len(paths), min(cases, len(want)))
	for i, path := range paths {
		require.InEpsilon(t, falling[i], suite.Probabilities[i], 1e-12, "case %d", i)
		require.InEpsilon(t, want[path], suite.Probabilities[i], 1e-12, path)
		require.Equal(t, i, slices.Index(paths, path), "listed twice")
	}
}

func TestLikelyAgreesWithEnumeration(t *testing.T) {
	for _, g := range generators(t) {
		requireMostLikely(t, g, enumerate(t, g, 8))
	}
}

func TestLikelySearchesWhatCannotBeUnfolded(t *testing.T) {
	endless, twin := growing(t)
	requireMostLikely(t, endless, enumerate(t, twin, 8))
}

func TestLikelyStopsAtTheMass(t *testing.T) {
	// 4/5, 4/25 and 4/125 add up to 0.8, 0.96 and 0.992.
	for mass, cases := range map[float64]int{0.5: 1, 0.8: 1, 0.96: 2, 0.961: 3} {
		suite, err := sampling.Likely(t.Context(), generator(t, login, ""), 0, mass)
		require.NoError(t, err)
		require.Equal(t, cases, suite.Size, mass)
	}
}

func TestLikelyGoesStraightThroughTiesAndBelowTheSmallestFloat(t *testing.T) {
	const length = 1000
	text := fmt.Sprintf("start: S0\nend: S%d\nstates:\n", length)
	for i := range length {
		text += fmt.Sprintf("  S%d: {arcs: [{do: a, to: S%d}, {do: b, to: S%[2]d}, {do: c, to: S%[2]d}]}\n", i, i+1)
	}
	g := generator(t, text, "")
	suite, err := sampling.Likely(t.Context(), g, 3, 0)
	require.NoError(t, err)
	paths := walked(t, g, suite)
	require.Len(t, slices.Compact(slices.Sorted(slices.Values(paths))), 3)
	require.NotContains(t, paths[0], "-b->")
}

func TestLikelyDrawsInputsThatKeepToThePath(t *testing.T) {
	g := generator(t, `
start: A
end: Z
vars: {n: 0}
states:
  A: {arcs: [{do: set, to: B, input: {k: {int: [1, 10]}}, set: {n: input.k}}]}
  B: {arcs: [{do: low, to: Z, when: n < 10}, {do: top, to: Z, when: n == 10}]}
`, "")
	suite, err := sampling.Likely(t.Context(), g, 5, 0)
	require.NoError(t, err)
	require.InDeltaSlice(t, []float64{0.9, 0.1}, suite.Probabilities, 1e-15)
	for c, err := range suite.Cases(t.Context(), g, 0) {
		require.NoError(t, err)
		require.Equal(t, c.Number == 1, c.Inputs[0].(map[string]any)["k"] == 10)
	}
}

func TestLikelyRefusesGuardsOnTheCaseNumber(t *testing.T) {
	g := generator(t, "start: A\nend: Z\nstates:\n  A: {arcs: [{do: a, to: Z, when: case > 3}, {do: b, to: Z}]}", "")
	_, err := sampling.Likely(t.Context(), g, 5, 0)
	require.ErrorContains(t, err, "differ from case to case")
}

func TestLikelyRefusesAMassThatIsOutOfReachBeforeSpendingItsMemory(t *testing.T) {
	g := walk.New(testmodel.Chain(t, testmodel.Bench(t, "random-20")), walk.Options{})
	_, err := sampling.Likely(t.Context(), g, 0, 0.9)
	require.ErrorIs(t, err, sampling.ErrTooLarge)
	require.Regexp(t, `after \d{0,2},?\d{1,3} cases`, err.Error())

	_, err = sampling.Likely(t.Context(), generator(t, login, ""), 0, 1)
	require.ErrorContains(t, err, "has a loop")
	suite, err := sampling.Likely(t.Context(), generator(t, "{start: A, end: Z, states: {A: {arcs: [{do: a, to: Z}, {do: b, to: Z}]}}}", ""), 0, 1)
	require.NoError(t, err)
	require.Equal(t, 2, suite.Size)
}
