package markov_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/table"
	"github.com/sojourn/sojourn/usage/markov"
	"github.com/sojourn/sojourn/walk"
)

func analyze(t testing.TB, chain *usage.Chain, options markov.Options) *markov.Analysis {
	t.Helper()
	a, err := markov.Analyze(t.Context(), chain, options)
	require.NoError(t, err)
	return a
}

func tableModel(t testing.TB, rows string) *usage.Model {
	t.Helper()
	m, err := table.Read(strings.NewReader("from,to,weight\n"+rows), "m.csv")
	require.NoError(t, err)
	return m
}

// elements names every element as the twin does.
func elements(a *markov.Analysis) map[string]markov.Element {
	o, all := a.Outline, map[string]markov.Element{}
	for i, state := range o.States {
		all[state.Name] = a.States.At(i)
	}
	for i, arc := range o.Arcs[:o.Written] {
		all[fmt.Sprint(arc.Name, "/", arc.Branch)] = a.Arcs.At(i)
	}
	for i, name := range o.Stimuli {
		all[name] = a.Stimuli.At(i)
	}
	for i, name := range o.Requirements {
		all[name] = a.Requirements.At(i)
	}
	return all
}

func (m *twin) compile(t *testing.T) *usage.Chain {
	chain, err := usage.Compile(testmodel.YAML(t, m.yaml(0, 4), "sub.yaml", m.yaml(5, 7)), usage.Options{Profile: only(m.mixed, "both")})
	require.NoError(t, err, m.yaml(0, 4))
	return chain
}

func TestRandomModelsAgreeWithTheTwin(t *testing.T) {
	for seed := range uint64(60) {
		m := randomTwin(rand.New(rand.NewPCG(seed, 1)))
		chain, twin := m.compile(t), m.chain()
		a := analyze(t, chain, markov.Options{})
		near := func(want float64, got markov.Number, tolerance float64, what string) {
			t.Helper()
			if !(math.Abs(want-got.Value) <= tolerance*(1+math.Abs(want))) || got.Estimated() {
				t.Fatalf("seed %d, %s: got %v, want %v\n%s", seed, what, got, want, m.yaml(0, 4))
			}
		}
		require.True(t, a.Exact())
		for name, e := range elements(a) {
			mean, variance, occurrence := twin.describe(name)
			near(mean, e.Visits, 1e-11, "visits of "+name)
			near(variance, e.Variance, 1e-10, "variance of "+name)
			near(occurrence, e.Occurrence, 1e-11, "occurrence of "+name)
			require.GreaterOrEqual(t, e.Variance.Value, 0.0)
		}
		for name, amount := range map[string]markov.Amount{"length": a.Length, "duration": *a.Duration} {
			mean, variance, _ := twin.describe(name)
			near(mean, amount.Mean, 1e-11, name)
			near(variance, amount.Variance, 1e-10, "variance of "+name)
		}
		near(twin.means("entropy")[0], a.Entropy, 1e-11, "entropy")
		means, err := markov.MeanVisits(t.Context(), chain)
		require.NoError(t, err)
		near(means.Length, a.Length.Mean, 1e-8, "the quick length")
		near(means.States[2], a.States.Visits(2), 1e-8, "the quick visits")
		for i, arc := 0, 0; i < len(m.arcs) && seed%3 == 0; i, arc = i+1, arc+len(m.arcs[i].to) {
			near(m.elasticity(m.arcs[i].weight[:]), a.Sensitivity(arc), 1e-7, "sensitivity")
			near(m.elasticity(m.arcs[i].branch[:1]), a.BranchSensitivity(arc), 1e-7, "a branch's sensitivity")
		}
	}
}

func TestVariancesNearZeroKeepTheirDigits(t *testing.T) {
	const rare = 1e-13
	a := analyze(t, testmodel.Chain(t, tableModel(t, "A,B,1\nA,C,1e-13\nB,C,1\nC,D,1\nD,C,1e-13\nD,E,1\n")), markov.Options{})
	require.True(t, a.Exact())
	all := elements(a)
	require.InEpsilon(t, rare/(1+rare)/(1+rare), all["B"].Variance.Value, 1e-12) // seldom skipped
	require.InEpsilon(t, rare*(1+rare), all["C"].Variance.Value, 1e-12)          // seldom repeated
	require.InEpsilon(t, 5*rare, a.Length.Variance.Value, 1e-11)
	require.Zero(t, all["E"].Variance.Value)
}

func TestStiffChainsKeepTwelveDigits(t *testing.T) {
	for name, length := range map[string]float64{"stiff-1k": 1e9, "stiffmodular-100k": 1.1e10 - 10} {
		a := analyze(t, testmodel.Chain(t, testmodel.Bench(t, name)), markov.Options{Budget: 1})
		require.InEpsilon(t, length, a.Length.Mean.Value, 1e-12, name)
		require.InEpsilon(t, 1, a.States.Visits(a.States.Len()-1).Value, 1e-12, name)
	}
}

func TestTablesNamedByTargetNeedNoBudgetEvenWithAMeanLength(t *testing.T) {
	var rows strings.Builder
	r := rand.New(rand.NewPCG(1, 2))
	for s := range 300 {
		fmt.Fprintf(&rows, "s%d,s%d,1\ns%[1]d,s%[3]d,2\n", s, (s+1)%300, (s+2+r.IntN(290))%300)
	}
	m := tableModel(t, rows.String())
	m.MeanLength = 100
	require.True(t, analyze(t, testmodel.Chain(t, m), markov.Options{Budget: 1}).Exact())
}

func TestCasesNeededIsTheLeastNumberThatIsEnough(t *testing.T) {
	chain := testmodel.Chain(t, tableModel(t, "A,B,1\nA,C,1\nA,D,0\n"))
	for confidence, want := range map[float64]float64{0.5: 1, 0.75: 2, 0.76: 3, 0.99: 7} {
		all := elements(analyze(t, chain, markov.Options{Confidence: confidence}))
		require.Equal(t, want, all["B"].CasesNeeded.Value)
		require.True(t, math.IsInf(all["D"].CasesNeeded.Value, 1))
	}
}

func TestTheLongRunWeighsEachClosedClassByItsProbability(t *testing.T) {
	// A is left for good: for the cycle B C with 1/4, for D E with 1/2, and for the end Z with 1/4.
	m := tableModel(t, "A,A,4\nA,B,1\nA,D,2\nA,Z,1\nB,C,1\nC,B,1\nD,D,2\nD,E,1\nE,D,1\n")
	m.MeanLength = 10
	subject, err := markov.Prepare(m, "")
	require.NoError(t, err)
	a, err := subject.Analyze(t.Context(), markov.Options{})
	require.NoError(t, err)
	require.NotNil(t, a.Cases)
	require.Equal(t, 2, a.LongRun.Classes)
	want := map[string]float64{"B": 0.125, "C": 0.125, "D": 0.375, "E": 0.125, "Z": 0.25}
	for i, state := range a.Outline.States {
		require.InDelta(t, want[state.Name], a.LongRun.States[i], 1e-14, state.Name)
	}
	require.InDeltaSlice(t, []float64{0, 0, 0, 0, 0.125, 0.125, 0.25, 0.125, 0.125}, a.LongRun.Arcs, 1e-14)
}

// blind hides that a chain can be unfolded.
type blind struct{ *walk.Generator }

func (blind) Unfolded(context.Context) (*usage.Chain, error) {
	return nil, &usage.Unbounded{Reason: "it is hidden"}
}

func TestErrorsOfEstimatesHoldAsOftenAsTheyClaim(t *testing.T) {
	held, tried, excess := map[string]float64{}, map[string]float64{}, 0.0
	judge := func(what string, truth, estimate markov.Number) {
		if estimate.Estimated() {
			tried[what]++
			if math.Abs(truth.Value-estimate.Value) <= estimate.Error+1e-12 {
				held[what]++
			}
		} else if !math.IsInf(truth.Value, 0) {
			require.InDelta(t, truth.Value, estimate.Value, 1e-9, "%s is not marked", what)
		}
	}
	for seed := range uint64(160) {
		chain := randomTwin(rand.New(rand.NewPCG(seed, 2))).compile(t)
		g := walk.New(chain, walk.Options{Seed: seed})
		truth := analyze(t, chain, markov.Options{})
		for how, sampler := range map[string]markov.Sampler{"all ": blind{g}, "rest ": g} {
			a := analyze(t, chain, markov.Options{Sampler: sampler, Budget: 1, Cases: []int{30, 1000}[seed%2]})
			require.Equal(t, a.Simulated > 0 || a.Caveat != "", !a.Exact())
			exact := elements(truth)
			for name, e := range elements(a) {
				judge(how+"visits", exact[name].Visits, e.Visits)
				judge(how+"variance", exact[name].Variance, e.Variance)
				judge(how+"occupancy", exact[name].Occupancy, e.Occupancy)
				judge(how+"occurrence", exact[name].Occurrence, e.Occurrence)
			}
			for arc := range chain.Written {
				judge("sensitivity", truth.Sensitivity(arc), a.Sensitivity(arc))
				judge("branch sensitivity", truth.BranchSensitivity(arc), a.BranchSensitivity(arc))
			}
			judge("length", truth.Length.Mean, a.Length.Mean)
			judge("variance of length", truth.Length.Variance, a.Length.Variance)
			judge("duration", truth.Duration.Mean, a.Duration.Mean)
			if judge("entropy", truth.Entropy, a.Entropy); a.Simulated == 1000 {
				excess = max(excess, a.Length.Mean.Error/truth.Length.Mean.Value)
			}
		}
	}
	require.Len(t, tried, 12)
	for what, n := range tried {
		t.Logf("%s: %.3f of %v", what, held[what]/n, n)
		require.Greater(t, held[what]/n, 0.95-3*math.Sqrt(0.95*0.05/n), what)
	}
	require.Less(t, excess, 0.3, "errors are too wide to be of use")
}

func TestWhatIsPastTheBudgetIsUnknownWithoutASampler(t *testing.T) {
	a := analyze(t, testmodel.Chain(t, testmodel.Bench(t, "random-20")), markov.Options{Budget: 1})
	require.False(t, a.Exact())
	require.False(t, a.Stimuli.At(0).Occurrence.Known())
	require.True(t, a.Stimuli.At(0).Visits.Known())
}

func BenchmarkAnalyze(b *testing.B) {
	for _, name := range []string{"modular-100k", "grid-300", "random-5k", "random-100k"} {
		b.Run(name, func(b *testing.B) {
			chain := testmodel.Chain(b, testmodel.Bench(b, name))
			for what, budget := range map[string]float64{"states and arcs": 1, "all": 0} {
				b.Run(what, func(b *testing.B) {
					for b.Loop() {
						analyze(b, chain, markov.Options{Budget: budget})
					}
				})
			}
			b.Run("means", func(b *testing.B) {
				for b.Loop() {
					_, err := markov.MeanVisits(b.Context(), chain)
					require.NoError(b, err)
				}
			})
		})
	}
}
