// Package reliability keeps the record of a run, and says what it shows: the
// probability that one case, drawn from the profile, passes.
package reliability

import "math"

// DefaultConfidence is the confidence of a bound unless told otherwise.
const DefaultConfidence = 0.95

// Tally counts cases by verdict.
type Tally struct {
	Total        int `json:"total"`
	Passed       int `json:"passed"`
	Failed       int `json:"failed"`
	Inconclusive int `json:"inconclusive"`
}

func (t *Tally) count(v Verdict, n int) {
	switch t.Total += n; v {
	case Pass:
		t.Passed += n
	case Fail:
		t.Failed += n
	default:
		t.Inconclusive += n
	}
}

func (t Tally) plus(u Tally) Tally {
	return Tally{t.Total + u.Total, t.Passed + u.Passed, t.Failed + u.Failed, t.Inconclusive + u.Inconclusive}
}

// Method is how a bound was found.
type Method string

// The methods.
const (
	// Fixed is Clopper and Pearson's, for a number of cases fixed beforehand.
	Fixed Method = "clopper-pearson"
	// Anytime is valid whenever and why ever a run stopped, and is wider for it.
	Anytime Method = "anytime"
)

func (m Method) upper(n, f int, confidence float64) float64 {
	if m == Fixed {
		return UpperFixed(n, f, confidence)
	}
	return UpperAnytime(n, f, confidence)
}

// doubt is the p-value of f failures in n cases, against a probability of failure of q or more.
func (m Method) doubt(n, f int, q float64) float64 {
	if m == Fixed {
		return atMost(n, f, q)
	}
	const overwhelming = 1e30
	return min(1/evidence(n, f, q/(1-q), overwhelming), 1)
}

// Figure is the reliability that some cases show.
type Figure struct {
	// Estimate leaves inconclusive cases out, and is nil if there are no others.
	Estimate *float64 `json:"estimate"`
	// Lower counts inconclusive cases as failures, and Upper counts them as
	// passes. Each is one-sided, at the confidence.
	Lower      float64 `json:"lower"`
	Upper      float64 `json:"upper"`
	Confidence float64 `json:"confidence"`
	Method     Method  `json:"method"`
	// LowerConclusive is Lower as if the inconclusive cases had never been run.
	LowerConclusive float64 `json:"lower_without_inconclusive"`
	Cases           Tally   `json:"cases"` // those that count
}

// Figure returns what the tally shows, if all its cases were drawn from the profile.
func (t Tally) Figure(method Method, confidence float64) Figure {
	f := Figure{
		Lower:           1 - method.upper(t.Total, t.Total-t.Passed, confidence),
		Upper:           method.upper(t.Total, t.Total-t.Failed, confidence),
		LowerConclusive: 1 - method.upper(t.Passed+t.Failed, t.Failed, confidence),
		Confidence:      confidence, Method: method, Cases: t,
	}
	if conclusive := t.Passed + t.Failed; conclusive > 0 {
		f.Estimate = new(float64(t.Passed) / float64(conclusive))
	}
	return f
}

// Decision is the answer to whether a system meets a target.
type Decision string

// The decisions.
const (
	Shown     Decision = "shown"
	Refuted   Decision = "refuted"
	Undecided Decision = "undecided"
)

// Decide says whether the reliability is at least target.
func (f Figure) Decide(target float64) Decision {
	if f.Method == Anytime { // By the very test that stops a run, so that rounding cannot part them.
		return (&stoppingTest{target: target, confidence: f.Confidence}).decide(f.Cases)
	}
	return decide(f.Lower, f.Upper, target)
}

func decide(lower, upper, target float64) Decision {
	switch {
	case lower >= target:
		return Shown
	case upper < target:
		return Refuted
	}
	return Undecided
}

// CasesToShow returns how many cases, all passing, show a target by the anytime bound.
func CasesToShow(target, confidence float64) int {
	return test{Anytime, target, confidence}.casesToShow(0)
}

// stoppingTest decides a target after every case, at almost no cost.
type stoppingTest struct {
	target, confidence float64
	// Before these counts, neither decision can be reached.
	passesToShow, failuresToRefute int
}

func (s *stoppingTest) decide(t Tally) Decision {
	enough, odds := 1/(1-s.confidence), (1-s.target)/s.target
	// A pass multiplies the evidence for the target by 1/target at most, and a
	// failure that against it by 1/(1−target), so most cases need no sum.
	if t.Passed >= s.passesToShow {
		e := evidence(t.Total, t.Total-t.Passed, odds, enough)
		if e >= enough {
			return Shown
		}
		s.passesToShow = t.Passed + max(int(math.Log(e/enough)/math.Log(s.target))-1, 1)
	}
	if t.Failed >= max(s.failuresToRefute, 1) {
		e := evidence(t.Total, t.Total-t.Failed, 1/odds, enough)
		if e >= enough {
			return Refuted
		}
		s.failuresToRefute = t.Failed + max(int(math.Log(e/enough)/math.Log1p(-s.target))-1, 1)
	}
	return Undecided
}
