package usage_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/internal/testmodel"
)

func TestOnlyAVariableThatGoesOnGrowingStopsTheUnfolding(t *testing.T) {
	for _, c := range []struct {
		arcs, refusal string
		nodes         int // one for each value, and the end
	}{
		{arcs: `{do: a, to: A, when: n < 60 * 60, set: {n: n + 1}}`, nodes: 3602},
		{arcs: `{do: a, to: A, when: n < 2, set: {n: n + 1 / 32 / 32}}`, nodes: 2050},
		{arcs: `{do: a, to: A, when: n != 30000, set: {n: n + 1}}`, nodes: 30002},
		{arcs: `{do: a, to: A, when: n >= 0, set: {n: n + 1}}`, refusal: `"n" steers a guard and seems to grow without bound`},
		{arcs: `{do: a, to: A, when: n - m < 2, set: {n: n + 1}}, {do: b, to: A, when: m < n, set: {m: m + 1}}`, refusal: "without bound"},
		{arcs: `{do: a, to: A, when: n < 5000000, set: {n: n + 1}}`, refusal: `"n", with any others that steer guards, takes the chain past the limit`},
	} {
		m := testmodel.YAML(t, `{start: A, end: Z, vars: {n: 0, m: 0}, states: {A: {arcs: [`+c.arcs+`, {do: z, to: Z}]}}}`)
		unfolded, err := testmodel.Chain(t, m).Unfold(t.Context())
		if c.refusal != "" {
			require.ErrorContains(t, err, c.refusal)
			continue
		}
		require.NoError(t, err, c.arcs)
		require.Equal(t, c.nodes, unfolded.Nodes(), c.arcs)
	}
}
