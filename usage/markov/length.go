package markov

import (
	"context"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sojourn/sojourn/internal/sparse"
	"github.com/sojourn/sojourn/usage"
)

const epsilon = 0x1p-52

// steps and seconds are what an arc adds to a case's length and duration.
func steps(a *usage.ArcInfo) float64 {
	if a.Silent() {
		return 0
	}
	return 1
}

func seconds(a *usage.ArcInfo) float64 { return a.Takes.Seconds() }

func timed(o *usage.Outline) bool {
	return slices.ContainsFunc(o.Arcs, func(a usage.ArcInfo) bool { return a.Takes > 0 })
}

// describeLength finds the length, its sensitivities and the duration.
func (s *solution) describeLength(ctx context.Context, c *Cases) (err error) {
	// Raising an arc's weight by a small share ε raises each of its moves'
	// probabilities by ε, at the cost of all at their node in proportion. So the
	// mean length gains ε times the surprises on those moves.
	gains := make([]float64, len(s.Arcs))
	c.Length, err = s.amount(ctx, s.byArc(steps), func(move int32, surprise float64) { gains[s.Arc[move]] += surprise })
	if err != nil {
		return err
	}
	c.setSensitivities(s.Outline, gains[:s.Written], s.branchShares())
	if timed(s.Outline) {
		c.Duration = new(Amount)
		*c.Duration, err = s.amount(ctx, s.byArc(seconds), nil)
	}
	return err
}

func (s *solution) byArc(worth func(*usage.ArcInfo) float64) func(move int32) float64 {
	return func(move int32) float64 { return worth(&s.Arcs[s.Arc[move]]) }
}

// amount describes the sum over a case of what its moves are worth.
//
// A move's surprise is how far it shifts the sum to expect. Surprises are
// uncorrelated, so the variance is the sum of their squares: unlike E[X²] − E[X]²
// it keeps its digits, and cannot be negative. If weighed is given, it gets each
// move's surprise times its flow.
func (s *solution) amount(ctx context.Context, worth func(move int32) float64, weighed func(move int32, surprise float64)) (Amount, error) {
	each := make([]float64, s.Nodes())
	for move, node := range s.from {
		each[node] += s.P[move] * worth(int32(move))
	}
	ahead, err := s.solver.Totals(ctx, each)
	if err != nil {
		return Amount{}, err
	}
	variance := 0.0
	for move, node := range s.from {
		surprise := worth(int32(move)) + ahead[s.To[move]] - ahead[node]
		if math.Abs(surprise) <= 16*epsilon*ahead[node] { // It is only rounding.
			continue
		}
		weight := s.visits[node] * s.P[move] * surprise
		if variance += weight * surprise; weighed != nil {
			weighed(int32(move), weight)
		}
	}
	if math.IsInf(variance, 0) {
		return Amount{}, sparse.ErrOverflow
	}
	return Amount{Number{Value: ahead[s.Begin]}, Number{Value: variance}}, nil
}

// branchShares returns each branch's share of its arc, or nil if no arc has branches.
func (s *solution) branchShares() []float64 {
	if !branched(s.Outline) {
		return nil
	}
	shares := make([]float64, len(s.Arcs))
	fold(s.Chain, s.visits, make([]float64, len(s.States)), shares)
	for first, last := range wholeArcs(s.Outline) {
		whole := floats.Sum(shares[first:last])
		for arc := first; arc < last && whole > 0; arc++ {
			shares[arc] /= whole
		}
	}
	return shares
}

// setSensitivities takes what the mean length gains by each arc of the outline, a branch being one.
func (c *Cases) setSensitivities(o *usage.Outline, gains, branchShares []float64) {
	for arc := range gains {
		gains[arc] = Number{Value: gains[arc]}.over(c.Length.Mean).Value
	}
	if c.sensitivity.values = gains; branchShares == nil {
		return
	}
	c.branchSensitivity = newColumn(len(gains))
	for first, last := range wholeArcs(o) {
		whole := floats.Sum(gains[first:last])
		for arc := first; arc < last; arc++ {
			if last-first > 1 {
				c.branchSensitivity.values[arc] = gains[arc] - branchShares[arc]*whole
			}
			gains[arc] = whole
		}
	}
}

func branched(o *usage.Outline) bool {
	return slices.ContainsFunc(o.Arcs, func(a usage.ArcInfo) bool { return a.Branches > 0 })
}

// wholeArcs yields the range of the outline's arcs that each written arc is.
func wholeArcs(o *usage.Outline) iter.Seq2[int, int] {
	return func(yield func(first, last int) bool) {
		for first, last := 0, 0; first < o.Written; first = last {
			if last = first + max(int(o.Arcs[first].Branches), 1); !yield(first, last) {
				return
			}
		}
	}
}
