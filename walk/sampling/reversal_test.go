package sampling

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/internal/sparse"
)

func TestReversalGivesTheGamblersChances(t *testing.T) {
	// A gambler with 1 of 12 coins wins each with odds of 1 to 9.
	const goal = 12
	c := sparse.Chain{Start: 1, First: []int32{0, 0}}
	for coins := int32(1); coins < goal; coins++ {
		c.To, c.P = append(c.To, coins-1, coins+1), append(c.P, 0.9, 0.1)
		c.First = append(c.First, 2*coins)
	}
	c.First = append(c.First, c.First[goal])
	solver, err := sparse.New(t.Context(), c, sparse.Options{})
	require.NoError(t, err)
	chances, err := chancesByReversal(t.Context(), c, solver.Visits())
	require.NoError(t, err)
	require.Zero(t, chances[0])
	for coins, power := 1, 9.0; coins <= goal; coins, power = coins+1, power*9 {
		require.InEpsilon(t, (power-1)/(282429536481-1), chances[coins], 1e-12)
	}
}
