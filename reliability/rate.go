package reliability

import (
	"math"
	"time"
)

// Between is how much use there is from one failure to the next, on average.
type Between struct {
	Estimate *float64 `json:"estimate"` // nil if nothing failed
	Lower    float64  `json:"lower"`
	Seen     float64  `json:"seen"` // in all the conclusive cases
}

// between is the mean use in a case over the probability that it fails. Both are
// uncertain, so a twentieth of the risk goes to the mean.
func between(use moments, f *Figure) Between {
	risk, t := 1-f.Confidence, f.Cases
	b := Between{Lower: use.lower(t.Total, risk/20) / f.Method.upper(t.Total, t.Total-t.Passed, 1-risk*19/20), Seen: use.sum}
	if t.Failed > 0 {
		b.Estimate = new(use.sum / float64(t.Failed))
	}
	return b
}

// Hourly is reliability in hours of use, by the durations that the model declares.
type Hourly struct {
	HoursBetweenFailures Between `json:"hours_between_failures"`
	// Rate estimates the failures per hour, and Upper bounds them. It is nil if there are too few cases.
	Rate  float64  `json:"rate"`
	Upper *float64 `json:"upper"`
	// Band is the highest safety integrity level of IEC 61508 whose limit Upper is below, or 0.
	Band int `json:"sil"`
	// LongestCase is in seconds. The run says nothing of a fault that takes longer to show.
	LongestCase float64 `json:"longest_case_seconds"`
}

// BandLimit returns the failures per hour that a safety integrity level, 1 to 4, stays below.
func BandLimit(band int) float64 { return math.Pow10(-4 - band) }

func hourly(hours moments, longest time.Duration, f *Figure) *Hourly {
	h := &Hourly{HoursBetweenFailures: between(hours, f), Rate: float64(f.Cases.Failed) / hours.sum, LongestCase: longest.Seconds()}
	if lower := h.HoursBetweenFailures.Lower; lower > 0 {
		h.Upper = new(1 / lower)
		for h.Band < 4 && *h.Upper < BandLimit(h.Band+1) {
			h.Band++
		}
	}
	return h
}

// moments sums amounts that are never negative.
type moments struct{ sum, squares float64 }

func (m *moments) add(x float64) { m.sum, m.squares = m.sum+x, m.squares+x*x }

const bets = 8

// stakes are those of the bets that share a risk. The best of them is near the best of
// all, for any number of cases up to a billion.
func stakes() [bets]float64 { return [...]float64{0.9, 0.3, 0.1, 0.03, 0.01, 0.003, 0.001, 0.0003} }

// lower bounds the mean of n amounts, of which those that were not added are 0.
// It holds whenever a run stops, and however heavy their tail is.
func (m moments) lower(n int, risk float64) (mean float64) {
	for _, stake := range stakes() {
		mean = max(mean, m.lowerAt(stake, n, risk))
	}
	return mean
}

// lowerAt is one stake's bound. If the mean is 1/u or less, betting a share λ on each amount leaves a wealth of
// ∏(1 + λξ), with ξ = xu − 1, that seldom grows large (Waudby-Smith and Ramdas).
// Its log is at least λΣξ − ψΣξ² (Fan, Grama and Liu), a quadratic in u.
func (m moments) lowerAt(stake float64, n int, risk float64) float64 {
	psi, enough := -math.Log1p(-stake)-stake, math.Log(bets/risk)
	a, b, c := psi*m.squares, (stake+2*psi)*m.sum, (stake+psi)*float64(n)+enough
	if b*b < 4*a*c {
		return 0
	}
	return (b + math.Sqrt(b*b-4*a*c)) / (2 * c)
}
