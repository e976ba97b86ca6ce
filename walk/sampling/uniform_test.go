package sampling_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/walk"
	"github.com/sojourn/sojourn/walk/sampling"
)

func requireUniform(t *testing.T, g *walk.Generator, length int, want map[string]float64) {
	suite, err := sampling.Uniform(t.Context(), g, 40*len(want), length)
	require.NoError(t, err)
	require.Contains(t, suite.Notes[len(suite.Notes)-1], fmt.Sprintf(": %d, each", len(want)))
	for path := range want {
		want[path] = 1 / float64(len(want))
	}
	requireDistribution(t, want, walked(t, g, suite))
}

func TestUniformDrawsEveryPathAsOften(t *testing.T) {
	for _, g := range generators(t) {
		requireUniform(t, g, 4, enumerate(t, g, 4))
	}
}

func TestUniformCountsWhatCannotBeUnfolded(t *testing.T) {
	endless, twin := growing(t)
	requireUniform(t, endless, 6, enumerate(t, twin, 6))
}

func TestUniformTakesTheShortestWayThroughASilentLoop(t *testing.T) {
	g := generator(t, `
start: A
end: Z
states:
  A: {arcs: [{name: ab, to: B}, {name: stay, to: A}, {do: x, to: Z}]}
  B: {arcs: [{name: bc, to: C}]}
  C: {arcs: [{name: ca, to: A}, {do: y, to: B}, {name: out, to: Z}]}
`, "")
	const toC = "<A -ab-> B><B -bc-> C>"
	requireUniform(t, g, 1, map[string]float64{"<A -x-> Z>": 1, toC + "<C -out-> Z>": 1, toC + "<C -y-> B><B -bc-> C><C -out-> Z>": 1})
}

func TestUniformCountsPastTheLargestFloat(t *testing.T) {
	// Each of three ways in has 10^400 × 10/9 paths. The dull one has few, and must not upset the others.
	loops := ""
	for i := range 10 {
		loops += fmt.Sprintf("{do: s%d, to: X}, ", i)
	}
	g := generator(t, `
start: A
end: Z
states:
  A: {arcs: [{do: left, to: L}, {do: right, to: R}, {do: also, to: R}, {do: dull, to: Z}]}
  L: {arcs: [`+strings.ReplaceAll(loops, "X", "L")+`{do: end, to: Z}]}
  R: {arcs: [`+strings.ReplaceAll(loops, "X", "R")+`{do: end, to: Z}]}
`, "")
	suite, err := sampling.Uniform(t.Context(), g, 600, 402)
	require.NoError(t, err)
	require.Contains(t, suite.Notes[0], "about 3.33e400")
	var kinds []string
	for c, err := range suite.Cases(t.Context(), g, 0) {
		require.NoError(t, err)
		kinds = append(kinds, fmt.Sprint(g.Chain.Do(c.Path[0]) == "left", len(c.Path) == 402))
	}
	requireDistribution(t, map[string]float64{"true true": 0.3, "true false": 0.1 / 3, "false true": 0.6, "false false": 0.2 / 3}, kinds)
}

func TestUniformIsLongEnoughForEveryArcUnlessTold(t *testing.T) {
	g := generator(t, `
start: A
end: Z
vars: {n: 0}
states:
  A: {arcs: [{do: up, to: A, when: n < 30, set: {n: n + 1}}, {do: win, to: Z, when: n == 30}, {do: quit, to: Z, when: n > 1}]}
`, "")
	suite, err := sampling.Uniform(t.Context(), g, 1, 0)
	require.NoError(t, err)
	require.Equal(t, []string{"Paths of up to 31 steps (--length): 30, each as likely."}, suite.Notes)
	_, err = sampling.Uniform(t.Context(), g, 1, 2)
	require.ErrorContains(t, err, "give a larger --length")
	g.MaxSteps = 1e9
	_, err = sampling.Uniform(t.Context(), g, 1, 1e8)
	require.ErrorIs(t, err, sampling.ErrTooLarge)
}

func TestUniformRefusesStatesThatKeepMultiplyingBeforeSpendingItsMemory(t *testing.T) {
	g := generator(t, `{start: A, end: Z, vars: {n: 0}, states: {A: {arcs: [
		{do: a, to: A, set: {n: 3 * n + 1}}, {do: b, to: A, set: {n: 3 * n + 2}}, {do: c, to: A, set: {n: 3 * n + 3}},
		{do: tick, to: A, set: {n: n + 1}}, {do: z, to: Z, when: n != 5}]}}}`, "")
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := sampling.Uniform(t.Context(), g, 1, 35)
	runtime.ReadMemStats(&after)
	require.ErrorIs(t, err, sampling.ErrTooLarge)
	require.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(sampling.MaxBytes/2))
}
