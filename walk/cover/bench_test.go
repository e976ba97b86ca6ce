package cover_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/table"
	"github.com/sojourn/sojourn/walk"
	"github.com/sojourn/sojourn/walk/cover"
)

// shaped returns a model of package benchchain, or one whose states are in a
// ring, with more arcs in a shape that unbalances them.
func shaped(t testing.TB, name string) *usage.Model {
	var arcs int
	shape, size, _ := strings.Cut(name, "/")
	if _, err := fmt.Sscan(size, &arcs); err != nil {
		return testmodel.Bench(t, name)
	}
	r, states := rand.New(rand.NewPCG(1, 2)), arcs/4
	side := int(math.Sqrt(float64(states)))
	skewed := func() int { return int(math.Pow(float64(states), r.Float64())) - 1 }
	var text strings.Builder
	text.WriteString("from,to,stimulus\ns0,end,leave\n")
	for i := range arcs {
		from, to := r.IntN(states), 0
		switch {
		case i < states:
			from, to = i, i+1
		case shape == "line":
			to = max(0, from+r.IntN(5)-2)
		case shape == "streets":
			to = from + []int{1, -1, side, -side}[r.IntN(4)] + states
		case shape == "skewed":
			from, to = skewed()*7919, skewed()
		}
		fmt.Fprintf(&text, "s%d,s%d,a%d\n", from%states, to%states, i)
	}
	m, err := table.Read(strings.NewReader(text.String()), "m.csv")
	require.NoError(t, err)
	return m
}

func BenchmarkPlan(b *testing.B) {
	small := []string{"random-12500", "modular-12500", "grid-159", "line/100000", "streets/100000", "skewed/100000"}
	large := []string{"random-100k", "modular-100k", "grid-448", "line/800000", "streets/800000", "skewed/800000"}
	for _, c := range []struct {
		name      string
		criterion cover.Criterion
		models    []string
	}{
		{"arcs", cover.Arcs, small},
		{"800k-arcs", cover.Arcs, large},
		{"pairs", cover.Pairs, small[:5]},
		{"states", cover.States, append([]string{"random-100", "random-1k", "modular-1k", "grid-10", "grid-30", "streets/400", "skewed/400"}, small...)},
	} {
		for _, name := range c.models {
			b.Run(c.name+"/"+name, func(b *testing.B) {
				g := walk.New(testmodel.Chain(b, shaped(b, name)), walk.Options{MaxSteps: cover.MaxArcs})
				for b.Loop() {
					plan, err := cover.New(b.Context(), g, cover.Options{Criterion: c.criterion})
					require.NoError(b, err)
					b.ReportMetric(float64(plan.Steps), "steps")
					b.ReportMetric(float64(plan.LeastSteps), "least")
				}
			})
		}
	}
}
