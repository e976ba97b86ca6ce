package mincost_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/internal/mincost"
)

// A flow that balances and whose potentials leave no cheaper way is optimal, by duality.
func TestEveryCirculationProvesItself(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		nodes := 1 + r.Int32N(1<<r.IntN(9))
		var edges []mincost.Edge
		for i := range nodes * (1 + r.Int32N(4)) {
			e := mincost.Edge{From: r.Int32N(nodes), To: r.Int32N(nodes), Least: r.Int32N(4), Cost: r.Int64N(1 << r.IntN(8))}
			if i < nodes {
				e.From, e.To = i, (i+1)%nodes
			}
			edges = append(edges, e)
		}
		c, err := mincost.Solve(t.Context(), int(nodes), edges)
		require.NoError(t, err)
		balance := make([]int32, nodes)
		for i, e := range edges {
			balance[e.From] -= c.Flow[i]
			balance[e.To] += c.Flow[i]
			slack := e.Cost + c.Potential[e.From] - c.Potential[e.To]
			require.True(t, c.Flow[i] >= e.Least && slack >= 0 && (slack == 0 || c.Flow[i] == e.Least), "edge %d", i)
		}
		require.Equal(t, make([]int32, nodes), balance)
	}
}

func TestFlowThatCannotComeBackIsAnError(t *testing.T) {
	_, err := mincost.Solve(t.Context(), 3, []mincost.Edge{{From: 0, To: 1, Least: 1}, {From: 1, To: 2}})
	require.ErrorIs(t, err, mincost.ErrInfeasible)
}
