package suite_test

import (
	"io"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/export/suite"
	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/walk"
)

func BenchmarkGenerate(b *testing.B) {
	const cases = 100_000
	for _, name := range []string{"random-20", "random-1k", "random-100k"} {
		b.Run(name, func(b *testing.B) {
			g := walk.New(testmodel.Chain(b, testmodel.Bench(b, name)), walk.Options{Seed: 1})
			simulation, err := g.Simulate(b.Context(), cases)
			require.NoError(b, err)
			format := suite.JSON(g.Chain.Outline)
			for b.Loop() {
				require.NoError(b, suite.WriteRandom(b.Context(), io.Discard, g, cases, format))
			}
			b.ReportMetric(float64(b.N*simulation.Steps)/b.Elapsed().Seconds()/1e6, "Msteps/s")
		})
	}
}
