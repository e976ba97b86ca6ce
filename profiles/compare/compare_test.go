package compare_test

import (
	"context"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/profiles/compare"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/yamlfile"
	"github.com/sojourn/sojourn/usage/markov"
	"github.com/sojourn/sojourn/walk"
)

func sampler(chain *usage.Chain) markov.Sampler { return walk.New(chain, walk.Options{Seed: 1}) }

func compared(t *testing.T, a, b string) *compare.Comparison {
	chain := func(states string) *usage.Chain {
		return testmodel.Chain(t, testmodel.YAML(t, "{start: S, end: E, states: {"+states+"}}"))
	}
	c, err := compare.Chains(t.Context(), chain(a), chain(b), sampler)
	require.NoError(t, err)
	return c
}

func TestDivergenceIsJensenShannons(t *testing.T) {
	c := compared(t, "S: {arcs: [{do: x, to: E}, {do: y, to: E}]}", "S: {arcs: [{do: x, to: E}]}")
	want := -0.75*math.Log2(0.75) - 0.25*math.Log2(0.25) - 0.5 // H(¾, ¼) − (1 + 0)/2
	assert.InDelta(t, want, c.StimulusDivergence, 1e-12)
	assert.InDelta(t, want, c.ChoiceDivergence, 1e-12)
	assert.Equal(t, "S: y", c.Arcs[0].Name)
	assert.Equal(t, []string{"S: y"}, c.A.OnlyArcs)
	assert.InDelta(t, 1, compared(t, "S: {arcs: [{do: x, to: E}]}", "S: {arcs: [{do: y, to: E}]}").StimulusDivergence, 1e-12)
}

func TestStimuliMatchWhateverTheStatesAreNamed(t *testing.T) {
	c := compared(t, "S: {arcs: [{do: x, to: P}]}, P: {arcs: [{do: y, to: P}, {to: E}]}",
		"S: {arcs: [{do: x, to: Q}]}, Q: {arcs: [{do: y, to: Q, weight: 3}, {to: E, weight: 1}]}")
	assert.Equal(t, "y", c.Stimuli[0].Name)
	assert.InDelta(t, 2, c.Stimuli[0].Change(), 1e-12)
	assert.InDeltaSlice(t, []float64{2, 4}, []float64{c.A.Length, c.B.Length}, 1e-12)
	assert.Equal(t, [][]string{{"P"}, {"Q"}}, [][]string{c.A.OnlyStates, c.B.OnlyStates})
	assert.Zero(t, c.ChoiceDivergence)
}

func TestArcsOfOneLabelAreKeptApartOnlyIfBothSidesHaveSeveral(t *testing.T) {
	const twins = "S: {arcs: [{do: x, to: E, weight: %d}, {do: x, to: E, weight: 1}]}"
	c := compared(t, fmt.Sprintf(twins, 1), fmt.Sprintf(twins, 3))
	assert.Equal(t, "S: x -> E (2)", c.Arcs[0].Name)
	assert.Equal(t, [2]float64{0.5, 0.25}, c.Arcs[0].Share)
	c = compared(t, fmt.Sprintf(twins, 1), "S: {arcs: [{do: x, to: E}]}")
	assert.Len(t, c.Arcs, 1)
	assert.Zero(t, c.ChoiceDivergence)
}

// With n unbounded, a case adds until it pays: once, and then 1/(1 − ½) steps more.
func TestWhatCannotBeUnfoldedIsEstimatedWithItsError(t *testing.T) {
	endless := testmodel.Chain(t, testmodel.YAML(t, `{start: S, end: E, vars: {n: 0}, states: {S: {arcs: [
		{do: add, to: S, set: {n: n + 1}}, {do: pay, to: E, when: n > 0}]}}}`))
	plain := testmodel.Chain(t, testmodel.YAML(t, `{start: S, end: E, states: {S: {arcs: [{do: add, to: S}, {do: pay, to: E}]}}}`))
	c, err := compare.Chains(t.Context(), endless, plain, sampler)
	require.NoError(t, err)
	assert.Contains(t, c.A.Caveat, `"n"`)
	assert.Empty(t, c.B.Caveat)
	assert.InDelta(t, 3, c.A.Length, c.A.LengthError)
	add := c.Stimuli[0]
	assert.InDelta(t, -1, add.Change(), add.Error[0])
	assert.InDelta(t, 0.01, add.Error[0], 0.005) // 1.96 √(2/100,000)
	assert.Zero(t, add.Error[1])
}

func ExampleChains() {
	m, _ := yamlfile.Read(strings.NewReader(`{start: S, end: E, states: {S: {arcs: [{do: add, to: S}, {do: pay, to: E}]}},
		profiles: {keen: {S: {add: 4, pay: 1}}}}`), "cart.yaml")
	a, _ := usage.Compile(m, usage.Options{})
	b, _ := usage.Compile(m, usage.Options{Profile: "keen"})
	c, _ := compare.Chains(context.Background(), a, b, sampler)
	fmt.Printf("%s: %+.1f visits a case\n", c.Stimuli[0].Name, c.Stimuli[0].Change())
	// Output: add: +3.0 visits a case
}
