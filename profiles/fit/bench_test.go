package fit

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/usage/format"
)

func BenchmarkSite(b *testing.B) {
	m, err := format.Load(testmodel.Corpus(b, "chains/site-navigation.csv"), format.Options{})
	require.NoError(b, err)
	constraints, err := Parse("mean length 12\n5% of cases reach /blog/tags\nvisits of / = 2", "")
	require.NoError(b, err)
	b.Run("entropy", func(b *testing.B) {
		for b.Loop() {
			_, err := MaxEntropy(b.Context(), m, constraints)
			require.NoError(b, err)
		}
	})
	b.Run("rarest", func(b *testing.B) {
		for b.Loop() {
			_, err := Rarest(b.Context(), m, "", nil, 0)
			require.NoError(b, err)
		}
	})
}
