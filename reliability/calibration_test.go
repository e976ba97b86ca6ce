package reliability

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat/combin"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/sojourn/sojourn/internal/testmodel"
)

// Calibrated fails if so many misses in so many trials are significantly more than the risk allows.
func Calibrated(t *testing.T, misses, trials int, risk float64, what string) {
	t.Helper()
	t.Logf("%s: %d of %d", what, misses, trials)
	assert.Greater(t, distuv.Binomial{N: float64(trials), P: risk}.Survival(float64(misses-1)), 0.001, "%s: %d of %d", what, misses, trials)
}

// Count is 1 if something is so.
func Count(so bool) int { return map[bool]int{true: 1}[so] }

func verdictOf(failed bool) Verdict { return map[bool]Verdict{false: Pass, true: Fail}[failed] }

func TestTheBoundOnUseBetweenFailuresHoldsAndIsClose(t *testing.T) {
	// Each step fails with a hazard, so 1/hazard steps lie between failures. With a
	// high one, most cases fail and nearly all the doubt is in their length.
	random := rand.New(rand.NewPCG(1, 2))
	for _, hazard := range []float64{0.003, 0.5} {
		for _, method := range []Method{Fixed, Anytime} {
			const trials = 300
			misses, sum := 0, 0.0
			for range trials {
				var tally Tally
				var steps moments
				for tally.Total < 1000 && (method == Fixed || tally.Total < 500 || tally.Passed%7 != 0) {
					n, failed := 1, random.Float64() < hazard
					for ; !failed && random.IntN(10) > 0; n++ {
						failed = random.Float64() < hazard
					}
					tally.count(verdictOf(failed), 1)
					steps.add(float64(n))
				}
				lower := between(steps, &Figure{Method: method, Confidence: 0.95, Cases: tally}).Lower * hazard
				misses, sum = misses+Count(lower > 1), sum+lower
			}
			Calibrated(t, misses, trials, 0.05, string(method))
			assert.Greater(t, sum/trials, 0.4)
		}
	}
}

func TestSIL1TakesAbout300000FlawlessHours(t *testing.T) {
	band := func(hours int) int {
		return hourly(moments{float64(hours), float64(hours)}, 0, new(Tally{Total: hours, Passed: hours}.Figure(Fixed, 0.95))).Band
	}
	assert.Equal(t, []int{0, 1, 1, 2, 4}, []int{band(299_000), band(306_000), band(2_990_000), band(3_060_000), band(1e12)})
}

func TestBurstsAreFoundAndSeldomImagined(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	// Of a system with several workers, each of which stays bad with a probability.
	alarms := func(trials, workers int, q, stay float64, stop func(Tally) bool) (alarms int) {
		for range trials {
			var g gaps
			var tally Tally
			for bad := make([]bool, workers); !stop(tally); {
				w := random.IntN(workers)
				bad[w] = bad[w] && random.Float64() < stay || random.Float64() < q
				if tally.count(verdictOf(bad[w]), 1); bad[w] {
					g.add(tally.Total)
				}
			}
			b := g.test(tally)
			alarms += Count(b != nil && b.Found)
		}
		return alarms
	}
	fixed := func(t Tally) bool { return t.Total == 1000 }
	for _, q := range []float64{0.003, 0.05, 0.5, 0.97} {
		Calibrated(t, alarms(1000, 1, q, 0, fixed), 1000, FalseAlarm, "false alarms")
	}
	Calibrated(t, alarms(1000, 1, 0.02, 0, func(t Tally) bool {
		return fixed(t) || t.Failed > 1 && test{Anytime, 0.99, 0.95}.refutes(t.Total, t.Failed)
	}), 1000, FalseAlarm, "false alarms in runs that stop when refuted")
	assert.Greater(t, alarms(100, 1, 0.01, 0.7, fixed), 90)
	assert.Greater(t, alarms(100, 8, 0.002, 0.8, func(t Tally) bool { return t.Total == 5000 }), 90)
}

func TestThePosteriorIntervalHoldsArcsDrawnFromThePrior(t *testing.T) {
	chain := testmodel.Chain(t, testmodel.YAML(t, "{start: A, end: Z, states: {A: {arcs: [{do: again, to: A}, {do: go, to: Z}]}}}"))
	random := rand.New(rand.NewPCG(5, 6))
	const trials = 60
	misses, width := 0, 0.0
	for range trials {
		truth, counts := []float64{random.Float64(), random.Float64()}, make([]ArcCount, 2)
		for i := range 200 {
			failed := Count(random.Float64() > truth[i%2])
			counts[i%2] = ArcCount{counts[i%2].Passed + 1 - failed, counts[i%2].Failed + failed}
		}
		m, err := arcModel(t.Context(), chain, counts, 0.8)
		require.NoError(t, err)
		want := truth[1] / (2 - truth[0])
		misses, width = misses+Count(want < m.Interval[0] || want > m.Interval[1]), width+m.Interval[1]-m.Interval[0]
	}
	Calibrated(t, misses, trials, 0.2, "posterior")
	assert.Less(t, width/trials, 0.1)
}

func TestAPlansChancesAreThoseOfDecidingCaseByCase(t *testing.T) {
	for _, aim := range []Aim{{Target: 0.95, Assumed: 0.97}, {Target: 0.9, Assumed: 0.9}, {Target: 0.5, Assumed: 0.4}, {Target: 0.1, Assumed: 0.2}} {
		aim.Confidence, aim.Failures, aim.Cap = 0.95, 3, 400
		plan, err := aim.Plan()
		require.NoError(t, err)
		going, shown := map[int]float64{0: 1}, []float64{0}
		for n := 1; n <= aim.Cap; n++ {
			next := map[int]float64{}
			for f, p := range going {
				next[f] += p * aim.Assumed
				next[f+1] += p * (1 - aim.Assumed)
			}
			going, shown = map[int]float64{}, append(shown, shown[n-1])
			for f, p := range next {
				switch (Figure{Method: Anytime, Confidence: 0.95, Cases: Tally{Total: n, Passed: n - f, Failed: f}}).Decide(aim.Target) {
				case Shown:
					shown[n] += p
				case Undecided:
					going[f] = p
				}
			}
		}
		for _, e := range append(plan.Anytime, plan.AtCap) {
			assert.InDelta(t, shown[e.Cases], *e.Chance, 1e-10, "%+v, %d cases", aim, e.Cases)
		}
	}
}

func TestAPlanHasThePublishedSampleSizes(t *testing.T) {
	plan, err := Aim{Target: 0.99, Confidence: 0.95, Assumed: 0.999, Failures: 3, Cap: 4490, PerCase: 36, Workers: 2}.Plan()
	require.NoError(t, err)
	for f, n := range []int{299, 473, 628, 773} {
		assert.Equal(t, n, plan.Fixed[f].Cases)
		assert.InDelta(t, distuv.Binomial{N: float64(n), P: 0.001}.CDF(float64(f)), *plan.Fixed[f].Chance, 1e-9)
	}
	assert.Equal(t, 449, plan.Anytime[0].Cases)
	assert.InDelta(t, 1.5, plan.Fixed[0].Hours, 1e-12)
}

func TestFishersTeaTasting(t *testing.T) {
	assert.InDelta(t, 17/float64(combin.Binomial(8, 4)), fisher(sample{n: 4, f: 1}, sample{n: 4, f: 3}), 1e-12)
}

func TestEqualBuildsAreSeldomCalledWorseEvenByRunsThatStopWhenItLooksSo(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	chain := testmodel.Chain(t, testmodel.YAML(t, "{start: A, end: Z, states: {A: {arcs: [{do: go, to: Z}]}}}"))
	const cases, trials = 400, 300
	for _, seed := range []uint64{0, 1} { // Paired, and not.
		for _, rule := range []Rule{{Cases: cases}, {}} {
			worse := func(q float64) (worse int) {
				for range trials {
					ledgers := []*Ledger{NewLedger(&Header{Rule: rule}, chain), NewLedger(&Header{Rule: rule, Seed: seed}, chain)}
					ledgers[0].run.random().verdicts, ledgers[1].run.random().verdicts = []Verdict{}, []Verdict{}
					for n := range cases {
						for i, q := range []float64{0.1, q} {
							ledgers[i].Add(&Case{Number: n, Origin: Random, Verdict: verdictOf(random.Float64() < q), Details: Details{Problem: &Problem{Check: "x"}}})
						}
						a, b := float64(ledgers[0].sums.all.Failed), float64(ledgers[1].sums.all.Failed)
						if rule.Cases == 0 && q == 0.1 && b-a > 2*math.Sqrt(a+b) {
							break
						}
					}
					c, err := Compare(ledgers[0], ledgers[1], 0.95)
					require.NoError(t, err)
					worse += Count(c.Change == Worse)
				}
				return worse
			}
			Calibrated(t, worse(0.1), trials, 0.05, "called worse")
			assert.Greater(t, worse(0.35), trials*9/10)
		}
	}
}
