package walk_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format"
	"github.com/sojourn/sojourn/walk"
)

func ExampleGenerator_Cases() {
	model, _ := format.Load("../examples/shop/shop.yaml", format.Options{})
	chain, _ := usage.Compile(model, usage.Options{})
	for c, err := range walk.New(chain, walk.Options{Seed: 3}).Cases(context.Background(), 3) {
		if err != nil {
			panic(err)
		}
		var labels []string
		for _, arc := range c.Path {
			labels = append(labels, chain.Label(arc))
		}
		fmt.Println(c.Number, labels)
	}
	// Output:
	// 0 [search add checkout back give-up]
	// 1 [search add empty search add browse back leave]
	// 2 [leave]
}

func generator(t *testing.T, model string) *walk.Generator {
	t.Helper()
	return walk.New(testmodel.Chain(t, testmodel.YAML(t, model)), walk.Options{Seed: 1})
}

// countPaths counts n cases by a key, walked without their inputs.
func countPaths(t *testing.T, g *walk.Generator, n, keys int, key func(path []int32) int) []int {
	t.Helper()
	counts := make([]int, keys)
	var mutex sync.Mutex
	require.NoError(t, g.EachPath(t.Context(), n, func(_ context.Context, b *walk.Batch) error {
		mutex.Lock()
		defer mutex.Unlock()
		for c := range b.Cases() {
			counts[key(c.Path)]++
		}
		return nil
	}))
	return counts
}

// assertFits is Pearson's chi-square test, at the level 0.001.
func assertFits(t *testing.T, counts []int, weights []float64) {
	t.Helper()
	n, total, statistic, freedom := 0.0, 0.0, 0.0, -1.0
	for i := range counts {
		n, total = n+float64(counts[i]), total+weights[i]
	}
	for i, count := range counts {
		if expected := n * weights[i] / total; expected == 0 {
			assert.Zero(t, count, "outcome %d has no weight", i)
		} else {
			statistic, freedom = statistic+math.Pow(float64(count)-expected, 2)/expected, freedom+1
		}
	}
	assert.Greater(t, distuv.ChiSquared{K: freedom}.Survival(statistic), 0.001, "counts %v", counts[:min(len(counts), 20)])
}

func fan(weights []float64) string {
	model := "start: A\nend: Z\nstates:\n  A:\n    arcs:\n"
	for i, w := range weights {
		model += fmt.Sprintf("      - {do: a%d, to: Z, weight: %v}\n", i, w)
	}
	return model
}

func TestArcsAreDrawnByTheirWeights(t *testing.T) {
	wide, random := make([]float64, 1000), rand.New(rand.NewPCG(1, 1))
	for i := range wide {
		wide[i] = 0.05 + random.ExpFloat64()
	}
	for name, weights := range map[string][]float64{"one in ten thousand": {0.9999, 1e-4}, "zero": {1, 0, 2, 0}, "a thousand arcs": wide} {
		t.Run(name, func(t *testing.T) {
			assertFits(t, countPaths(t, generator(t, fan(weights)), 3_000_000, len(weights), func(path []int32) int { return int(path[0]) }), weights)
		})
	}
}

func TestDrawsAreIndependentWithinAndBetweenCases(t *testing.T) {
	g := generator(t, `
start: A
end: Z
states:
  A: {arcs: [{do: a, to: B}, {do: b, to: B}, {do: c, to: B}]}
  B: {arcs: [{do: a, to: Z}, {do: b, to: Z}, {do: c, to: Z}]}`)
	counts, key := make([]int, 81), 0
	for c, err := range g.Cases(t.Context(), 200_000) {
		require.NoError(t, err)
		if key = key*9 + int(c.Path[0]*3+c.Path[1]-3); c.Number%2 == 1 {
			counts[key]++
			key = 0
		}
	}
	assertFits(t, counts, slices.Repeat([]float64{1}, 81))
}

func TestWeightsAreRelativeToTheEnabledArcs(t *testing.T) {
	const model = `
start: A
end: Z
vars: {n: 0}
states:
  A:
    arcs:
      - {do: up, to: A, weight: 3, when: %s, set: {n: n + 1}}
      - {do: never, to: A, weight: 100, when: n < 0}
      - {do: leave, to: Z, weight: 1}`
	steps := func(path []int32) int { return min(len(path)-1, 2) }
	for _, guard := range []string{"n < 2", "n >= 0"} { // The second cannot be unfolded.
		assertFits(t, countPaths(t, generator(t, fmt.Sprintf(model, guard)), 50_000, 3, steps), []float64{4, 3, 9})
	}
}

func TestAnInputThatSteersKeepsItsDistributionWhenUnfolded(t *testing.T) {
	g := generator(t, `
start: A
end: Z
vars: {n: 0}
states:
  A: {arcs: [{do: roll, to: B, input: {a: {int: [1, 2]}, b: {one_of: {0: 3, 10: 1}}}, set: {n: input.a + input.b}}]}
  B: {arcs: [{do: one, to: Z, when: n == 1}, {do: two, to: Z, when: n == 2}, {do: more, to: Z, when: n > 2}]}`)
	assertFits(t, countPaths(t, g, 50_000, 3, func(path []int32) int { return int(path[1] - 1) }), []float64{3, 3, 2})
}

func TestAMeanLengthGivesGeometricLengths(t *testing.T) {
	g := generator(t, "{start: A, mean_length: 4, states: {A: {arcs: [{to: B}]}, B: {arcs: [{do: x, to: A}]}}}")
	counts := countPaths(t, g, 100_000, 5, func(path []int32) int { return min(g.Chain.Steps(path), 4) })
	assertFits(t, counts, []float64{0, 16, 12, 9, 27})
}

func TestEachCaseOfAMixKeepsToOneProfile(t *testing.T) {
	chain, err := usage.Compile(testmodel.YAML(t, `
start: A
end: Z
states:
  A: {arcs: [{do: a, to: B, weight: 1}, {do: b, to: B, weight: 0}]}
  B: {arcs: [{do: a, to: Z, weight: 1}, {do: b, to: Z, weight: 0}]}
profiles: {contrary: {A: {a: 0, b: 1}, B: {a: 0, b: 1}}}
mixes: {both: {default: 70%, contrary: 30%}}`), usage.Options{Profile: "both"})
	require.NoError(t, err)
	counts := countPaths(t, walk.New(chain, walk.Options{}), 50_000, 4, func(path []int32) int { return int(path[1]*2 + path[2] - 2) })
	assertFits(t, counts, []float64{7, 0, 0, 3})
}

func TestInputsFollowTheirDomains(t *testing.T) {
	for domain, cdf := range map[string]func(float64) float64{
		"{int: [0, 3]}":                func(x float64) float64 { return min(math.Floor(x)+1, 4) / 4 },
		"{one_of: {0: 1, 1: 2, 3: 5}}": func(x float64) float64 { return []float64{1, 3, 3, 8}[min(int(x), 3)] / 8 },
		"{float: [0, 4]}":              func(x float64) float64 { return x / 4 },
		"{normal: {sd: 2, mean: 1}}":   func(x float64) float64 { return (1 + math.Erf((x-1)/2/math.Sqrt2)) / 2 },
		"{lognormal: [0, 1]}":          func(x float64) float64 { return (1 + math.Erf(math.Log(x)/math.Sqrt2)) / 2 },
		"{exponential: 2}":             func(x float64) float64 { return 1 - math.Exp(-x/2) },
		"{weibull: [2, 3]}":            func(x float64) float64 { return 1 - math.Exp(-x*x/9) },
		"{gamma: [2, 3]}":              func(x float64) float64 { return 1 - math.Exp(-x/3)*(1+x/3) },
		"{beta: [2, 1]}":               func(x float64) float64 { return min(x*x, 1) },
		"{pareto: [1, 2]}":             func(x float64) float64 { return max(1-1/(x*x), 0) },
		"{poisson: 1}":                 func(x float64) float64 { return []float64{1, 2, 2.5}[int(x)] / math.E },
		"{binomial: [3, 0.5]}":         func(x float64) float64 { return []float64{1, 4, 7}[int(x)] / 8 },
	} {
		t.Run(domain, func(t *testing.T) {
			counts := make([]int, 4)
			for c, err := range generator(t, "{start: A, end: Z, states: {A: {arcs: [{do: a, to: Z, input: {x: "+domain+"}}]}}}").Cases(t.Context(), 20_000) {
				require.NoError(t, err)
				x, _ := value.Number(c.Inputs[0].(map[string]any)["x"])
				counts[int(min(max(x+0.5, 0), 3))]++
			}
			assertFits(t, counts, []float64{cdf(0.5), cdf(1.5) - cdf(0.5), cdf(2.5) - cdf(1.5), 1 - cdf(2.5)})
		})
	}
}

// randomModel has guards, branches, silent arcs and at times a mean length, and always reaches its end.
func randomModel(random *rand.Rand) string {
	states := 1 + random.IntN(5)
	model := "start: S0\nend: Z\nvars: {n: 0}\n" + []string{"", "mean_length: 7\n"}[random.IntN(2)] + "states:\n"
	for s := range states {
		model += fmt.Sprintf("  S%d:\n    arcs:\n      - {do: leave, to: Z, weight: 0.3}\n", s)
		for a := range random.IntN(6) {
			rest := []string{
				"do: x, to: S%d", "to: S%d", "do: x, to: S%d, when: n < 3, set: {n: n + 1}", "do: x, to: S%d, when: n == 1",
				"do: x, when: n != 2, branch: [{if: out, to: S%d, weight: 1, set: {n: 0}}, {to: S0, weight: 2}]",
			}[random.IntN(5)]
			model += fmt.Sprintf("      - {name: a%d, weight: %d, "+rest+"}\n", a, random.IntN(4), random.IntN(states))
		}
	}
	return model
}

func TestTheBulkWalkMakesTheDrawsOfTheWalker(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 150 {
		model := randomModel(random)
		g := generator(t, model)
		w := g.Walker(true)
		for c, err := range g.Cases(t.Context(), 100) {
			require.NoError(t, err)
			w.Begin(c.Number)
			_, err = w.Finish(nil)
			require.NoError(t, err)
			require.Equal(t, w.Path, c.Path, model)
		}
	}
}

func TestCasesDoNotDependOnTheNumberOfCores(t *testing.T) {
	shop, err := format.Load("../examples/shop/shop.yaml", format.Options{})
	require.NoError(t, err)
	for _, model := range []*usage.Model{shop, testmodel.Bench(t, "random-20")} {
		suite := func(cores, n int) (cases []string) {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
			for c, err := range walk.New(testmodel.Chain(t, model), walk.Options{Seed: 9}).Cases(t.Context(), n) {
				require.NoError(t, err)
				cases = append(cases, fmt.Sprint(c))
			}
			return cases
		}
		assert.Equal(t, suite(1, 1500), suite(7, 2000)[:1500])
	}
}

func TestChangingAnInputLeavesThePathsAsTheyWere(t *testing.T) {
	paths := func(input string) (paths [][]int32) {
		for c, err := range generator(t, "{start: A, end: Z, states: {A: {arcs: [{do: a, to: A, input: "+input+"}, {do: z, to: Z}]}}}").Cases(t.Context(), 50) {
			require.NoError(t, err)
			paths = append(paths, slices.Clone(c.Path))
		}
		return paths
	}
	assert.Equal(t, paths("null"), paths("{x: {normal: [0, 1]}, y: {int: [1, 6]}}"))
}

func TestAnEditedTapeStillObeysTheModel(t *testing.T) {
	w := generator(t, `
start: A
end: Z
vars: {n: 0}
states:
  A:
    arcs:
      - {do: add, to: A, input: {k: {int: [1, 9]}}, set: {n: n + input.k}}
      - {do: tell, to: Z, when: n > 0, input: {n: {expr: n}}}`).Walker(true)
	replay := func(script ...walk.Frame) (string, error) {
		w.Play(0, script)
		sent, err := w.Finish(nil)
		return value.JSON(sent), err
	}
	sent, err := replay(walk.Frame{}, walk.Frame{Draws: []uint64{100}}, walk.Frame{Arc: 1})
	require.NoError(t, err)
	assert.Equal(t, `[{"k":1},{"k":9},{"n":10}]`, sent)
	_, err = replay(walk.Frame{Arc: 1})
	assert.ErrorIs(t, err, walk.ErrDiverged)
}

func TestACaseOfExactlyTheMostStepsIsAllowed(t *testing.T) {
	var model strings.Builder
	model.WriteString("start: S0\nend: S600\nstates:\n")
	for s := range 600 {
		fmt.Fprintf(&model, "  S%d: {arcs: [{to: S%d%s}]}\n", s, s+1, []string{", do: x", ""}[s%2])
	}
	chain := testmodel.Chain(t, testmodel.YAML(t, model.String()))
	for limit, want := range map[int]error{300: nil, 299: walk.ErrTooLong} {
		g := walk.New(chain, walk.Options{MaxSteps: limit})
		assert.ErrorIs(t, g.Each(t.Context(), 3, func(context.Context, *walk.Batch) error { return nil }), want)
		w := g.Walker(true)
		w.Begin(0)
		_, err := w.Finish(nil)
		assert.ErrorIs(t, err, want)
	}
}

func TestWalkingAllocatesNothingForEachStepOrCase(t *testing.T) {
	g := walk.New(testmodel.Chain(t, testmodel.Bench(t, "random-1k")), walk.Options{})
	allocated := func(cases int) uint64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := g.Simulate(t.Context(), cases)
		require.NoError(t, err)
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	assert.Less(t, allocated(200_000), uint64(walk.Workers())*6<<20, "20 million steps would take 80 MB to store")
}

func TestTheSimulatedMeanLengthOfARealSiteIsItsExactOne(t *testing.T) {
	model, err := format.Load(testmodel.Corpus(t, "chains/site-navigation.csv"), format.Options{})
	require.NoError(t, err)
	s, err := walk.New(testmodel.Chain(t, model), walk.Options{Seed: 1}).Simulate(t.Context(), 1_000_000)
	require.NoError(t, err)
	assert.InDelta(t, 7055.0/2464, s.Length.Mean, 3*s.Length.StandardError)
	assert.Less(t, s.Length.StandardError, 0.002)
}

func TestTheForecastIsTheCoverageThatTheoryGives(t *testing.T) {
	weights := []float64{0.9, 0.09, 0.009, 0.001}
	s, err := generator(t, fan(weights)).Simulate(t.Context(), 5_000_000)
	require.NoError(t, err)
	require.Len(t, s.Forecast, 8)
	for _, f := range s.Forecast {
		want := 0.0
		for _, p := range weights {
			want += 1 - math.Pow(1-p, float64(f.Cases))
		}
		assert.InDelta(t, want, f.Arcs, 0.04, "%d cases", f.Cases)
	}
}
