package reliability

// Reweighted is the reliability under another profile than the run's, from
// whole cases, each weighted by how much likelier that profile makes it.
type Reweighted struct {
	Profile  string   `json:"profile"`
	Estimate *float64 `json:"estimate"` // nil if that profile gives none of the conclusive cases
	// Lower and Upper are each one-sided, as a [Figure]'s are. They hold whenever a run
	// stops, and however large the weights of the cases that it did not meet.
	Lower      float64 `json:"lower"`
	Upper      float64 `json:"upper"`
	Confidence float64 `json:"confidence"`
	// Effective is about how many cases from that profile would estimate as well (Kish).
	Effective float64  `json:"effective_cases"`
	Decision  Decision `json:"decision,omitempty"`
}

// weights sums likelihood ratios. Each stake has its own sums, of ratios cut to
// its own limit, or one huge ratio would spoil a bound that it should only help.
type weights struct {
	whole moments
	cut   [bets]moments
}

func (w *weights) add(ratio float64) {
	w.whole.add(ratio)
	for i, stake := range stakes() {
		w.cut[i].add(min(ratio, 1+1/stake))
	}
}

func (w *weights) lower(n int, risk float64) (mean float64) {
	for i, stake := range stakes() {
		mean = max(mean, w.cut[i].lowerAt(stake, n, risk))
	}
	return mean
}

// Weigher sums cases with their likelihood ratios. The zero value is ready.
type Weigher struct {
	// Most is a limit on every ratio, if one is known beforehand. It sharpens the lower bound.
	Most           float64
	passed, failed weights
	spared         moments // Most, less the ratio if the case failed
}

// Add adds a case. An inconclusive one adds nothing, and so counts against the lower bound.
func (w *Weigher) Add(v Verdict, ratio float64) {
	switch v {
	case Pass:
		w.passed.add(ratio)
		w.spared.add(w.Most)
	case Fail:
		w.failed.add(ratio)
		w.spared.add(max(w.Most-ratio, 0))
	}
}

func (w *Weigher) lower(n int, risk float64) float64 {
	if w.Most == 0 {
		return w.passed.lower(n, risk)
	}
	return max(w.passed.lower(n, risk/2), 1-w.Most+w.spared.lower(n, risk/2))
}

// Figure returns what the cases of a report show under the other profile. The
// reliability there is the mean of the ratio times 1 for a pass, and 0 otherwise.
func (w *Weigher) Figure(profile string, r *Report) *Reweighted {
	n, confidence := r.Reliability.Cases.Total, r.Reliability.Confidence
	// Lucky weights must not show more than so many flawless cases could.
	flawless := 1 - r.Reliability.Method.upper(n, 0, confidence)
	f := &Reweighted{Profile: profile, Confidence: confidence,
		Lower: min(w.lower(n, 1-confidence), flawless), Upper: max(1-w.failed.lower(n, 1-confidence), 1-flawless)}
	if sum := w.passed.whole.sum + w.failed.whole.sum; sum*sum > 0 {
		f.Estimate, f.Effective = new(w.passed.whole.sum/sum), sum*sum/(w.passed.whole.squares+w.failed.whole.squares)
		f.Lower, f.Upper = min(f.Lower, *f.Estimate), max(f.Upper, *f.Estimate)
	}
	if r.Target > 0 {
		f.Decision = decide(f.Lower, f.Upper, r.Target)
	}
	return f
}
