package walk

import (
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/sojourn/sojourn/internal/sparse"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/markov"
)

// CheckLength refuses, with [ErrTooLong], a model whose random cases are longer
// than MaxSteps on average. The answer does not depend on the seed.
//
// A model that needs replies, or in which some cases get stuck, has no mean
// length to check. It passes, and the faults met on the way are the warnings.
func (g *Generator) CheckLength(ctx context.Context) (warnings usage.Problems, err error) {
	if g.Chain.Offline() != nil {
		return nil, nil
	}
	const quickToUnfold = 3000 // nodes
	if g.Chain.Guarded() && !g.Chain.UnfoldsWithin(ctx, quickToUnfold) && g.plainlyShort(ctx) {
		return nil, nil
	}
	unfolded, err := g.Unfolded(ctx)
	if problems, ok := errors.AsType[usage.Problems](err); ok {
		for _, p := range problems {
			warnings.Warnf(p.Pos, "%s", p.Message)
		}
		return warnings, nil
	} else if err != nil {
		return nil, g.checkByWalking(ctx)
	} else if markov.ShorterThan(unfolded, float64(g.MaxSteps)) {
		return nil, nil
	}
	means, err := markov.MeanVisits(ctx, unfolded)
	switch {
	case errors.Is(err, sparse.ErrOverflow):
		return nil, g.tooLong("over 1e308 steps")
	case err != nil:
		return nil, g.checkByWalking(ctx)
	case means.Length > float64(g.MaxSteps)*(1+1e-12+means.RelativeError):
		return nil, g.tooLong(fmt.Sprintf("%.7g steps", means.Length))
	}
	return nil, nil
}

func (g *Generator) tooLong(mean string) error {
	return fmt.Errorf("%w: the mean length is %s, past the limit of %d; raise --max-steps, give more weight to the arcs that lead to an end, or set --mean-length",
		ErrTooLong, mean, g.MaxSteps)
}

// plainlyShort reports whether a few cases are far within the limit. A rare way
// into a very long case can escape it; such a case is cut when it happens.
func (g *Generator) plainlyShort(ctx context.Context) bool {
	const cases, mostArcs = 32, 100_000
	left := min(cases*min(g.MaxSteps, mostArcs)/4, mostArcs)
	w := g.pilot(left)
	for number := 0; number < cases && left >= 0 && ctx.Err() == nil; number++ {
		w.Begin(number)
		if _, err := w.Finish(nil); err != nil {
			return false
		}
		left -= len(w.Path)
	}
	return left >= 0
}

// pilot returns a walker with a seed of its own, which cuts cases at a limit of its own.
func (g *Generator) pilot(maxSteps int) *Walker {
	return (&Generator{Chain: g.Chain, Options: Options{MaxSteps: maxSteps}, moveTable: g.moveTable}).Walker(true)
}

// checkByWalking refuses a model only if some cases show its mean length to be
// past the limit. They are cut a little after that, which errs on the low side.
func (g *Generator) checkByWalking(ctx context.Context) error {
	const (
		fewest, most = 3, 1000 // cases
		enough       = 200_000 // steps
		longest      = 2 * DefaultMaxSteps
	)
	if g.MaxSteps > longest {
		return ctx.Err()
	}
	w, total, cut := g.pilot(g.MaxSteps+min(9*g.MaxSteps, enough/2)), 0, false
	var lengths []float64
	for len(lengths) < fewest || total < enough && len(lengths) < most {
		w.Begin(len(lengths))
		_, err := w.Finish(nil)
		if ctx.Err() != nil || err != nil && !errors.Is(err, ErrTooLong) {
			return ctx.Err()
		}
		steps := w.cursor.Steps
		lengths, total, cut = append(lengths, float64(steps)), total+steps, cut || err != nil
	}
	mean, deviation := stat.MeanStdDev(lengths, nil)
	if mean-3*deviation/math.Sqrt(float64(len(lengths))) <= float64(g.MaxSteps) {
		return nil
	} else if cut {
		return g.tooLong(fmt.Sprintf("over %.0f steps in %d trial cases", mean, len(lengths)))
	}
	return g.tooLong(fmt.Sprintf("%.4g steps in %d trial cases", mean, len(lengths)))
}
