package walk_test

import (
	"context"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/walk"
)

func benchmarkChains(b *testing.B, walkCases func(g *walk.Generator, cases int) (steps int)) {
	for _, name := range []string{"random-20", "random-1k", "random-100k", "modular-100k", "random-1m"} {
		b.Run(name, func(b *testing.B) {
			g := walk.New(testmodel.Chain(b, testmodel.Bench(b, name)), walk.Options{Seed: 1})
			walkCases(g, 1) // Builds the tables, as the peer's loading does.
			steps := 0
			for b.Loop() {
				steps += walkCases(g, 200_000)
			}
			b.ReportMetric(float64(steps)/b.Elapsed().Seconds()/1e6, "Msteps/s")
		})
	}
}

func BenchmarkWalk(b *testing.B) {
	benchmarkChains(b, func(g *walk.Generator, cases int) int {
		var steps atomic.Int64
		require.NoError(b, g.Each(b.Context(), cases, func(_ context.Context, batch *walk.Batch) error {
			sum := 0
			for c := range batch.Cases() {
				sum += len(c.Path)
			}
			steps.Add(int64(sum))
			return nil
		}))
		return int(steps.Load())
	})
}

func BenchmarkSimulate(b *testing.B) {
	benchmarkChains(b, func(g *walk.Generator, cases int) int {
		s, err := g.Simulate(b.Context(), cases)
		require.NoError(b, err)
		return s.Steps
	})
}
