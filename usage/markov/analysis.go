package markov

import (
	"math"

	"github.com/sojourn/sojourn/usage"
)

// Analysis is what follows from a model and a profile. It speaks of what was
// written, in the indexes of its Outline, however many copies the chain has.
type Analysis struct {
	Outline *usage.Outline
	// Cases is nil for a model whose uses never end.
	*Cases
	// LongRun is nil for a model whose uses end by themselves.
	LongRun *LongRun
	// NoLongRun says why a model that should have a long run has none here.
	NoLongRun string
}

// Exact reports whether every figure was solved for: none is estimated or unknown.
func (a *Analysis) Exact() bool { return a.Cases == nil || a.exact() }

// RelativeError bounds the error of the figures that were solved for by
// iteration. It is 0 if elimination gave them all.
func (a *Analysis) RelativeError() (bound float64) {
	if a.Cases != nil {
		bound = a.relativeError
	}
	if a.LongRun != nil {
		bound = max(bound, a.LongRun.RelativeError)
	}
	return bound
}

// Cases describes one random case.
type Cases struct {
	Length   Amount  // in steps
	Duration *Amount // in seconds; nil if no arc says how long it takes
	// Entropy counts the bits in a case's choices: of a profile in a mix, of each
	// arc and branch, and of leaving under a mean length. Inputs do not count.
	Entropy, EntropyPerStep Number

	States, Arcs, Stimuli, Requirements Elements

	// Confidence is that of the cases needed, and of every error.
	Confidence float64
	// Simulated is how many cases the estimates come from.
	Simulated int
	// Caveat says why some figures are estimated or unknown, if any are.
	Caveat string

	sensitivity, branchSensitivity column
	relativeError                  float64
}

func (c *Cases) kinds() [kinds]*Elements {
	return [kinds]*Elements{stimuli: &c.Stimuli, requirements: &c.Requirements, states: &c.States, arcs: &c.Arcs}
}

func (c *Cases) exact() bool { return c.Caveat == "" }

// Sensitivity returns the elasticity of the mean length to an arc's weight: by
// how many percent it grows for each percent that the weight does, wherever the
// arc is enabled. The branches of an arc share its weight, and so this figure.
func (c *Cases) Sensitivity(arc int) Number { return c.sensitivity.at(arc) }

// BranchSensitivity is Sensitivity to the weight of one branch among its arc's.
// It is 0 for an arc with no branches.
func (c *Cases) BranchSensitivity(arc int) Number {
	if c.branchSensitivity.values == nil {
		return Number{}
	}
	return c.branchSensitivity.at(arc)
}

// Number is a figure that says how far it can be trusted.
type Number struct {
	// Value is NaN if the figure could be neither solved for nor estimated.
	Value float64
	// Error is 0 for an exact figure. The truth is within it of an estimate, at the analysis's confidence.
	Error float64
}

// Estimated reports whether the number is an estimate.
func (n Number) Estimated() bool { return n.Error > 0 }

// Known reports whether there is a number at all.
func (n Number) Known() bool { return !math.IsNaN(n.Value) }

// over divides by a number that is not negative. The errors add, which holds however the two are correlated.
func (n Number) over(d Number) Number {
	if d.Value == 0 {
		return Number{0, n.Error}
	}
	ratio := n.Value / d.Value
	return Number{ratio, (n.Error + math.Abs(ratio)*d.Error) / d.Value}
}

// Amount describes something that adds up over a case.
type Amount struct{ Mean, Variance Number }

// Element describes a state, an arc, a stimulus or a requirement.
type Element struct {
	Visits     Number // the mean number in a case
	Variance   Number // of that number
	Occupancy  Number // the share in the visits of all its kind
	Occurrence Number // the probability of at least one visit in a case
	// CasesNeeded is how many cases visit it with the analysis's confidence. It is +Inf if none ever does.
	CasesNeeded Number
}

// Elements holds all the elements of one kind.
type Elements struct {
	visits, variance, occurrence column
	total                        Number  // of the visits
	logRisk                      float64 // of 1 − confidence
}

func newElements(n int, confidence float64) Elements {
	return Elements{visits: newColumn(n), variance: newColumn(n), occurrence: newColumn(n), logRisk: math.Log1p(-confidence)}
}

// Len returns the number of elements.
func (e *Elements) Len() int { return len(e.visits.values) }

// Visits is At(i).Visits, but quicker.
func (e *Elements) Visits(i int) Number { return e.visits.at(i) }

// Occurrence is At(i).Occurrence, but quicker.
func (e *Elements) Occurrence(i int) Number { return e.occurrence.at(i) }

// At returns the element with an index of the outline.
func (e *Elements) At(i int) Element {
	visits, occurrence := e.visits.at(i), e.occurrence.at(i)
	needed := Number{Value: e.casesNeeded(occurrence.Value)}
	if occurrence.Estimated() {
		needed.Error = math.Inf(1)
		if least := occurrence.Value - occurrence.Error; least > 0 {
			needed.Error = max(e.casesNeeded(least)-needed.Value, 1)
		}
	}
	return Element{visits, e.variance.at(i), visits.over(e.total), occurrence, needed}
}

func (e *Elements) casesNeeded(occurrence float64) float64 {
	if occurrence == 0 {
		return math.Inf(1)
	}
	const slack = 1 - 1e-13 // A whole quotient must not be rounded up past itself.
	return max(math.Ceil(e.logRisk/math.Log1p(-occurrence)*slack), 1)
}

// column is a Number for each element, with no room for errors until there is one.
type column struct{ values, errors []float64 }

func newColumn(n int) column { return column{values: make([]float64, n)} }

func (c *column) at(i int) Number {
	if c.errors == nil {
		return Number{Value: c.values[i]}
	}
	return Number{c.values[i], c.errors[i]}
}

func (c *column) set(i int, n Number) {
	if c.values[i] = n.Value; c.errors == nil && n.Error > 0 {
		c.errors = make([]float64, len(c.values))
	}
	if c.errors != nil {
		c.errors[i] = n.Error
	}
}
