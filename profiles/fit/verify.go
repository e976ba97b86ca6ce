package fit

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/sojourn/sojourn/usage/markov"
)

// traces is the size of the weights that a search leaves where it heads for 0.
const traces = 1e-6

// finish rounds the weights at a point as far as the constraints allow, the
// negligible ones to 0, and checks the profile as its user will get it.
func (s *space) finish(ctx context.Context, rows []row, x []float64, negligible float64, options markov.Options) (*Result, *markov.Analysis, error) {
	unseen := negligible * traces // A weight so small would pass for 0 in a check of "always".
	for _, try := range []struct {
		digits          int
		zero, tolerance float64
	}{{6, negligible, aim}, {10, negligible, Tolerance}, {10, 1000 * negligible, Tolerance}, {10, unseen, Tolerance}, {17, unseen, Tolerance}} {
		weights := s.at(ctx, x).shares
		for i, w := range weights {
			if weights[i], _ = strconv.ParseFloat(strconv.FormatFloat(w, 'g', try.digits, 64), 64); w < try.zero {
				weights[i] = 0
			}
		}
		result := &Result{Profile: s.profile(weights)}
		if a, ok := s.verify(ctx, result, rows, try.tolerance, options); ok {
			return result, a, nil
		}
	}
	return nil, nil, cmp.Or(ctx.Err(), errors.New("the weights that were found could not be shown to meet every constraint; loosen those that are only just possible"))
}

// verify has package markov work out each side of each row, and reports whether all hold.
func (s *space) verify(ctx context.Context, result *Result, rows []row, tolerance float64, options markov.Options) (*markov.Analysis, bool) {
	chain, err := s.compile(ctx, result.Profile)
	if err != nil {
		return nil, false
	}
	// An analysis has branches, not whole arcs, so each arc gets a requirement of its own.
	standsFor := map[int]int{}
	for _, r := range rows {
		for _, m := range r.of {
			if _, done := standsFor[m.index]; m.kind == "arc" && m.quantity != share && !done {
				standsFor[m.index], chain.Requirements = len(chain.Requirements), append(chain.Requirements, "")
				first, last := s.branches(m.index)
				for arc := first; arc < last; arc++ {
					rule := *chain.Arcs[arc].Rule
					rule.Covers = append(slices.Clip(rule.Covers), int32(standsFor[m.index]))
					chain.Arcs[arc].Rule = &rule
				}
			}
		}
	}
	a, err := markov.Analyze(ctx, chain, options)
	if err != nil {
		return nil, false
	}
	shares := chain.Shares()
	value := func(m *measure) (value float64) {
		elements, index := map[string]*markov.Elements{"state": &a.States, "stimulus": &a.Stimuli, "requirement": &a.Requirements}[m.kind], m.index
		if m.kind == "arc" {
			elements, index = &a.Requirements, standsFor[m.index]
		}
		switch m.quantity {
		case share:
			first, last := s.branches(m.index)
			return floats.Sum(shares[first:last])
		case reach:
			return elements.Occurrence(index).Value
		case visits:
			return elements.Visits(index).Value
		}
		return a.Length.Mean.Value
	}
	for _, r := range rows {
		left, right := r.left.times*value(r.of[0]), r.right.times
		if len(r.of) > 1 {
			right *= value(r.of[1])
		}
		slack := tolerance * right
		if r.forbids() {
			slack = 1e-13 * right
		}
		if !(math.Abs(left-right) <= slack || float64(r.relation)*(left-right) > 0) {
			return nil, false
		}
		result.Constraints = append(result.Constraints, Reached{r.Text, left, right})
	}
	return a, true
}

// branches returns the range of the outline's arcs that share a weight.
func (s *space) branches(weight int) (first, last int32) {
	first = s.firstArc[weight]
	return first, first + max(s.Arcs[first].Branches, 1)
}
