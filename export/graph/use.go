package graph

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/sojourn/sojourn/export/text"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/markov"
)

const (
	// patience is how long a drawing waits to learn which arcs are used most.
	patience = 2 * time.Second
	// hopelessMoves are more than can be solved in that time.
	hopelessMoves = 3_000_000
)

// ExpectedUse returns how often a case visits what was written, or nil if that is not to be had, or not soon.
func ExpectedUse(ctx context.Context, chain *usage.Chain) *markov.Means {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	c, err := chain.Unfold(ctx)
	if err != nil || len(c.To) > hopelessMoves {
		return nil
	}
	means, _ := markov.MeanVisits(ctx, c) // nil with an error
	return means
}

// use is how much each state and arc is used. A nil use shades nothing.
type use struct {
	state, arc func(i int) markov.Number
	unit       string
}

func exactUse(states, arcs []float64, unit string) *use {
	of := func(values []float64) func(int) markov.Number {
		return func(i int) markov.Number { return markov.Number{Value: values[i]} }
	}
	return &use{of(states), of(arcs), unit}
}

// OfAnalysis draws a model, shaded by its use in a case, or else in the long run. It has no caption.
func OfAnalysis(chain *usage.Chain, a *markov.Analysis) *Picture {
	v := newView(chain, Options{})
	if a.Cases != nil {
		v.use = &use{a.States.Visits, a.Arcs.Visits, "a case"}
	} else {
		v.use = exactUse(a.LongRun.States, a.LongRun.Arcs, "of all")
	}
	if limit := v.fit(0); len(v.arcs) > limit {
		amounts := make([]float64, v.Written)
		for arc := range amounts {
			amounts[arc] = v.use.arc(arc).Value
		}
		v.trim(limit, amounts, nil)
	}
	return v.picture("", nil)
}

// shade returns the class of an amount: u0 for none, and up to u5 for the most.
func shade(amount, most float64) string {
	if !(amount > 0) {
		return "u0"
	}
	return fmt.Sprint("u", min(math.Ceil(5*math.Sqrt(amount/most)), 5))
}

// ofArcs returns the use of an edge that stands for some arcs.
func (u *use) ofArcs(arcs ...int32) (sum markov.Number) {
	for _, arc := range arcs {
		n := u.arc(int(arc))
		sum.Value, sum.Error = sum.Value+n.Value, sum.Error+n.Error
	}
	return sum
}

func (u *use) reading(arcs ...int32) string { return text.Figure(u.ofArcs(arcs...)) + " " + u.unit }
