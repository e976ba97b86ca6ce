package reliability

import (
	"errors"
	"math"
)

// Change is whether one build is worse than another.
type Change string

// The changes. With Unclear, inconclusive cases could hide a worse build.
const (
	Worse   Change = "worse"
	Better  Change = "better"
	NoSign  Change = "no-sign"
	Unclear Change = "unclear"
)

// Comparison holds a new run against an old one.
type Comparison struct {
	Old    Side   `json:"old"`
	New    Side   `json:"new"`
	Change Change `json:"change"`
	// PWorse and PBetter are one-sided p-values, of the conclusive cases.
	PWorse     float64 `json:"p_worse"`
	PBetter    float64 `json:"p_better"`
	Confidence float64 `json:"confidence"`
	Test       string  `json:"test"`
	// Pairs is nil unless both ran the same cases.
	Pairs   *Pairs   `json:"paired,omitempty"`
	Caveats []string `json:"caveats,omitempty"`
}

// Side is one of two runs.
type Side struct {
	Build string `json:"build"`
	Cases Tally  `json:"cases"` // those that count
}

// Pairs is the cases that count in both runs, with the numbers of those that changed.
type Pairs struct {
	Cases        int   `json:"cases"`
	Broken       []int `json:"broken"`       // passed, and now fail
	Mended       []int `json:"mended"`       // failed, and now pass
	Inconclusive []int `json:"inconclusive"` // passed, and now are
}

// Compare says whether the second of two ledgers, each read from one record, shows a worse build than the first.
func Compare(before, after *Ledger, confidence float64) (*Comparison, error) {
	c := &Comparison{Confidence: confidence, Old: before.side(), New: after.side(), Change: NoSign}
	if len(before.runs) > 1 || len(after.runs) > 1 || before.run.random().verdicts == nil || after.run.random().verdicts == nil {
		return nil, errors.New("each side of a comparison must be read from one run's record")
	} else if c.Old.Cases.Total == 0 || c.New.Cases.Total == 0 {
		return nil, errors.New("only runs with cases drawn from the profile can be compared")
	}
	a, b := before.header, after.header
	alike := a.Hash == b.Hash && a.Profile == b.Profile
	if !alike {
		c.Caveats = append(c.Caveats, "The runs differ in model or profile, so a difference need not be the build's.")
	}
	if before.bursty() || after.bursty() {
		c.Caveats = append(c.Caveats, "Failures come in bursts, so cases may not be independent and the test may not hold.")
	}
	methods := [2]Method{before.method(c.Old.Cases), after.method(c.New.Cases)}
	var atWorst float64 // PWorse, were the inconclusive cases passes in the old run and failures in the new
	if alike && a.Seed == b.Seed && a.Generator == b.Generator {
		atWorst = c.pair(before.run.random().verdicts, after.run.random().verdicts, methods)
	} else {
		atWorst = c.apart(methods, a.Seed != b.Seed)
	}
	switch risk, none := 1-confidence, func(t Tally) bool { return t.Inconclusive == t.Total }; {
	case c.PWorse <= risk:
		c.Change = Worse
	case atWorst <= risk || none(c.Old.Cases) || none(c.New.Cases):
		c.Change = Unclear
	case c.PBetter <= risk:
		c.Change = Better
	}
	return c, nil
}

func (l *Ledger) side() Side {
	l.run.random().settle(l.run.finished)
	return Side{l.header.Build, l.run.random().prefix}
}

func (l *Ledger) bursty() bool {
	b := l.sums.gaps.test(l.sums.all)
	return b != nil && b.Found
}

// pair tests the cases that changed: if the builds are as good, each is as likely to have gone either way.
func (c *Comparison) pair(before, after []Verdict, methods [2]Method) (atWorst float64) {
	p := &Pairs{Cases: min(c.Old.Cases.Total, c.New.Cases.Total)}
	hidden := 0 // fail now, and were inconclusive
	for number, was := range before[:min(len(before), p.Cases)] {
		is := Inconclusive
		if number < len(after) {
			is = after[number]
		}
		switch {
		case was == Pass && is == Fail:
			p.Broken = append(p.Broken, number)
		case was == Fail && is == Pass:
			p.Mended = append(p.Mended, number)
		case was == Pass && is == Inconclusive:
			p.Inconclusive = append(p.Inconclusive, number)
		case was == Inconclusive && is == Fail:
			hidden++
		}
	}
	method := Fixed
	if c.Pairs, c.Test = p, "McNemar's exact test"; methods != [2]Method{Fixed, Fixed} {
		method, c.Test = Anytime, "anytime sign test"
	}
	broken, mended := len(p.Broken), len(p.Mended)
	c.PWorse, c.PBetter = method.doubt(broken+mended, mended, 0.5), method.doubt(broken+mended, broken, 0.5)
	return method.doubt(broken+mended+len(p.Inconclusive)+hidden, mended, 0.5)
}

func (c *Comparison) apart(methods [2]Method, independent bool) (atWorst float64) {
	test := sample.gap
	if c.Test = "gap between the two runs' bounds"; independent && methods == [2]Method{Fixed, Fixed} {
		test, c.Test = fisher, "Fisher's exact test"
	}
	o, n := c.Old.Cases, c.New.Cases
	before, after := sample{methods[0], o.Passed + o.Failed, o.Failed}, sample{methods[1], n.Passed + n.Failed, n.Failed}
	c.PWorse, c.PBetter = test(before, after), test(after, before)
	return test(sample{methods[0], o.Total, o.Failed}, sample{methods[1], n.Total, n.Total - n.Passed})
}

// sample is f failures in n cases.
type sample struct {
	method Method
	n, f   int
}

// fisher returns the probability that b has as many of all the failures as it does, or more, by chance.
func fisher(a, b sample) (p float64) {
	all := a.f + b.f
	ways := logBinomial(a.n+b.n, all)
	for f := b.f; f <= min(all, b.n); f++ {
		p += math.Exp(logBinomial(b.n, f) + logBinomial(a.n, all-f) - ways)
	}
	return min(p, 1)
}

// gap returns twice the least risk at which a's upper bound on failing is below b's lower one.
// That is a p-value however the runs stopped, and whatever they share.
func (a sample) gap(b sample) float64 {
	high := func(q float64) float64 { return a.method.doubt(a.n, a.f, q) }
	low := func(q float64) float64 { return b.method.doubt(b.n, b.n-b.f, 1-q) }
	const edge = 1e-15 // Keeps q and 1−q above 0.
	q := least(func(q float64) bool { return q > 1-edge || q > edge && high(q) <= low(q) })
	return min(2*max(high(q), low(q)), 1)
}
