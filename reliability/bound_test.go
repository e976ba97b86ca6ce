package reliability_test

import (
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/reliability"
)

func ExampleTally_Figure() {
	tally := reliability.Tally{Total: 1000, Passed: 997, Failed: 3}
	fmt.Printf("%.5f %.5f\n", tally.Figure(reliability.Fixed, 0.95).Lower, tally.Figure(reliability.Anytime, 0.95).Lower)
	// Output: 0.99226 0.98936
}

func TestBoundsMatchTheReferenceTable(t *testing.T) {
	file, err := os.Open(testmodel.Corpus(t, "reference/bounds.csv"))
	require.NoError(t, err)
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	require.NoError(t, err)
	require.Greater(t, len(rows), 10)
	for _, row := range rows[1:] {
		var x [5]float64
		for i := range x {
			x[i], err = strconv.ParseFloat(row[i], 64)
			require.NoError(t, err)
		}
		assert.InEpsilon(t, x[3], reliability.UpperFixed(int(x[0]), int(x[1]), x[2]), 1e-12, "fixed %v", row)
		assert.InEpsilon(t, x[4], reliability.UpperAnytime(int(x[0]), int(x[1]), x[2]), 1e-12, "anytime %v", row)
	}
}

func TestTheFixedBoundIsABetaQuantile(t *testing.T) {
	for _, n := range []int{1, 2, 7, 100, 2500, 100_000} {
		for _, f := range []int{0, 1, n / 3, n - 1} {
			for _, confidence := range []float64{0.2, 0.5, 0.95, 0.9999} {
				if f < n {
					want := distuv.Beta{Alpha: float64(f + 1), Beta: float64(n - f)}.Quantile(confidence)
					assert.InEpsilon(t, want, reliability.UpperFixed(n, f, confidence), 1e-9, "%d of %d at %v", f, n, confidence)
				}
			}
		}
	}
	assert.Equal(t, 1.0, reliability.UpperFixed(5, 5, 0.95))
	assert.Equal(t, 1.0, reliability.UpperAnytime(5, 5, 0.95))
}

// The probability of each count of failures is carried from case to case, so this is exact.
func TestLookingAfterEveryCaseShowsOrRefutesATrueTargetRarelyEnough(t *testing.T) {
	const target, cases = 0.9, 400
	for _, wrong := range []reliability.Decision{reliability.Shown, reliability.Refuted} {
		going, stopped := []float64{1}, 0.0
		for n := 1; n <= cases; n++ {
			next := make([]float64, n+1)
			for f, p := range going {
				next[f] += p * target
				next[f+1] += p * (1 - target)
			}
			for f, p := range next {
				figure := reliability.Figure{Method: reliability.Anytime, Confidence: 0.95, Cases: reliability.Tally{Total: n, Passed: n - f, Failed: f}}
				if p > 0 && figure.Decide(target) == wrong {
					stopped, next[f] = stopped+p, 0
				}
			}
			going = next
		}
		assert.Less(t, stopped, 0.05, wrong)
		assert.Greater(t, stopped, 0.02, "the test of %s should not be needlessly timid", wrong)
	}
}

func TestInconclusiveCasesLowerTheBoundButRefuteNothing(t *testing.T) {
	f := reliability.Tally{Total: 100, Passed: 1, Inconclusive: 99}.Figure(reliability.Anytime, 0.95)
	assert.Equal(t, 1.0, *f.Estimate)
	assert.Less(t, f.Lower, 0.001)
	assert.InDelta(t, 1-0.974358974358974, f.LowerConclusive, 1e-12)
	assert.Equal(t, reliability.Undecided, f.Decide(0.99999))
	assert.Nil(t, reliability.Tally{Total: 3, Inconclusive: 3}.Figure(reliability.Fixed, 0.95).Estimate)
}

func TestCasesToShowATarget(t *testing.T) {
	assert.Equal(t, 449, reliability.CasesToShow(0.99, 0.95))
	assert.InEpsilon(t, 4.51391253e9, float64(reliability.CasesToShow(1-math.Pow10(-9), 0.95)), 1e-6)
}
