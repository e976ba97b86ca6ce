package markov

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sojourn/sojourn/internal/sparse"
)

// moments is what the methods find out about X, the number of an element's
// visits in a case, besides its mean. Like the mean, both add up over the
// profiles of a mix, since a case is in just one.
type moments struct {
	pairs      float64 // E[X(X−1)]
	occurrence float64 // P(X > 0)
}

// task is the work on the elements of one kind.
type task struct {
	*solution
	index
	result *Elements
}

// describe fills in the elements of a kind. Each method takes those that the
// cheaper ones before it have left; what none can afford stays NaN.
func (s *solution) describe(ctx context.Context, k kind, result *Elements) error {
	t := task{s, s.index(k), result}
	var open []int
	for e := range result.Len() {
		moves, visits := t.of(e), 0.0
		for _, move := range moves {
			visits += s.flow(move)
		}
		result.visits.values[e] = visits
		m, ok := s.renewals(moves)
		if !ok {
			m, open = moments{math.NaN(), math.NaN()}, append(open, e)
		}
		t.setPairs(e, m.pairs)
		t.setOccurrence(e, m.occurrence)
	}
	open, err := t.solveFew(ctx, open)
	if err != nil {
		return err
	}
	if err := t.solveEach(ctx, open, s.solveCost, t.solvePairs); err != nil {
		return err
	}
	if err := t.steady(ctx); err != nil {
		return err
	}
	certain := k.atStart(s.Outline)
	open = slices.DeleteFunc(open, func(e int) bool { return slices.Contains(certain, int32(e)) })
	if err := t.solveEach(ctx, open, func() float64 { return s.absorbCost }, t.absorb); err != nil {
		return err
	}
	for _, e := range certain {
		result.visits.values[e]++
		result.occurrence.values[e] = 1
	}
	result.total.Value = floats.SumCompensated(result.visits.values)
	return ctx.Err()
}

func (t task) setPairs(e int, pairs float64) {
	mean := t.result.visits.values[e]
	t.result.variance.values[e] = pairs + mean*(1-mean)
}

func (t task) setOccurrence(e int, occurrence float64) {
	t.result.occurrence.values[e] = min(occurrence, t.result.visits.values[e], 1)
}

// solveEach applies a method to elements while the budget would do for all that
// are left. Solving a few of very many would take long and spare no simulation.
func (t task) solveEach(ctx context.Context, elements []int, cost func() float64, method func(context.Context, int) error) error {
	for i, e := range elements {
		if cost()*float64(len(elements)-i) > t.budget {
			break
		}
		t.budget -= cost()
		if err := method(ctx, e); unconverged(err) {
			break
		} else if err != nil {
			return err
		}
	}
	return nil
}

// solvePairs pairs each visit with those still ahead, which takes one solve.
func (t task) solvePairs(ctx context.Context, e int) error {
	moves, pairs := t.of(e), 0.0
	ahead, err := t.ahead(ctx, moves)
	if err != nil {
		return err
	}
	earlier := 0.0 // visits by the same move
	for i, move := range moves {
		if earlier++; i == 0 || move != moves[i-1] {
			earlier = 0
		}
		pairs += 2 * t.flow(move) * (earlier + ahead[t.To[move]])
	}
	t.setPairs(e, pairs)
	return nil
}

// absorb solves the chain anew, with the element's moves leading to an end of
// their own. The probability of ending there is the occurrence.
func (t task) absorb(ctx context.Context, e int) error {
	c, seen := arrays(t.Chain), int32(t.Nodes())
	c.First, c.To = append(slices.Clip(c.First), c.First[seen]), slices.Clone(c.To)
	for _, move := range t.of(e) {
		c.To[move] = seen
	}
	solver, err := sparse.New(ctx, c, sparse.Options{Quick: t.solver.SolveCost() > t.setupCost()/4})
	if err != nil {
		return err
	}
	const solvesPerFactoring = 30
	if t.absorbCost = t.setupCost() + solver.SolveCost(); solver.Direct() {
		t.absorbCost += solvesPerFactoring * solver.SolveCost()
	}
	t.relativeError = max(t.relativeError, solver.RelativeError())
	t.setOccurrence(e, solver.Visits()[seen])
	return nil
}
