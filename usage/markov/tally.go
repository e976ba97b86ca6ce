package markov

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/sojourn/sojourn/usage"
)

// series sums up a value that each case has. Cases where it is 0 need not be added.
type series struct {
	powers  [4]float64 // Σx to Σx⁴
	largest float64    // |x|
	cases   int        // that were added
}

func (s *series) add(x float64) {
	s.powers = [4]float64{s.powers[0] + x, s.powers[1] + x*x, s.powers[2] + x*x*x, s.powers[3] + x*x*x*x}
	s.largest, s.cases = max(s.largest, math.Abs(x)), s.cases+1
}

// tally has a series for the visits of each element of one kind.
type tally struct {
	kind    kind
	series  []series
	all     series
	counts  []int32 // in the case at hand
	visited []int32
}

func newTally(k kind, o *usage.Outline) *tally {
	return &tally{kind: k, series: make([]series, k.size(o)), counts: make([]int32, k.size(o))}
}

func (t *tally) add(o *usage.Outline, path []int32) {
	t.visited = append(t.visited[:0], t.kind.atStart(o)...)
	for _, arc := range path {
		t.visited = t.kind.on(t.visited, o, arc)
	}
	for _, e := range t.visited {
		t.counts[e]++
	}
	for _, e := range t.visited {
		if t.counts[e] > 0 {
			t.series[e].add(float64(t.counts[e]))
			t.counts[e] = 0
		}
	}
	t.all.add(float64(len(t.visited)))
}

// survey turns series into estimates with errors.
//
// An error is the normal one, z standard errors, plus what z² more cases as
// extreme as any seen would change. That term is Wilson's for a proportion, and
// Bernstein's for a bounded mean. It keeps the error honest for what is rare or skewed.
type survey struct{ n, z float64 }

func newSurvey(cases int, confidence float64) survey {
	return survey{float64(cases), distuv.UnitNormal.Quantile((1 + confidence) / 2)}
}

// amount estimates the mean and the variance. A series that few cases added to
// says little of how large it can be, so then whole, the most that any case
// could have had, stands in.
func (v survey) amount(s series, whole float64) Amount {
	mean, squares, cubes, fourths := s.powers[0]/v.n, s.powers[1]/v.n, s.powers[2]/v.n, s.powers[3]/v.n
	variance := max(squares-mean*mean, 0)
	fourth := fourths - 4*mean*cubes + 6*mean*mean*squares - 3*mean*mean*mean*mean
	extreme := max(s.largest, whole/float64(1+s.cases))
	margin := func(variance, extreme float64) float64 {
		return v.z*math.Sqrt(max(variance, 0)/v.n) + max(v.z*v.z, 1)*extreme/v.n
	}
	return Amount{
		Mean:     Number{mean, margin(variance, extreme)},
		Variance: Number{variance * v.n / max(v.n-1, 1), margin(fourth-variance*variance, extreme*extreme)},
	}
}

// proportion returns Wilson's interval for the share of cases that were added, with its continuity correction.
func (v survey) proportion(s series) (low, high float64) {
	end := func(count, side float64) float64 {
		count = min(max(count+side/2, 0), v.n)
		return (count + v.z*v.z/2 + side*v.z*math.Sqrt(count*(v.n-count)/v.n+v.z*v.z/4)) / (v.n + v.z*v.z)
	}
	return max(end(float64(s.cases), -1), 0), min(end(float64(s.cases), 1), 1)
}

// within returns a value moved into an interval, with an error that covers all of it.
func within(value, low, high float64) Number {
	value = min(max(value, low), high)
	return Number{value, max(value-low, high-value, math.SmallestNonzeroFloat64)}
}
