package sparse

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/sojourn/sojourn/internal/hugepage"
)

// fixedPoint is the problem x = sweep(x), for an affine sweep.
type fixedPoint struct {
	sweep  func(x []float64)
	linear func(x []float64) // sweep without its constant term
	// distribution says that x is scaled to sum to 1, and that every entry must
	// be accurate relative to itself rather than to the largest.
	distribution bool
	budget       int // sweeps
}

// distance is the largest relative difference between x and y.
func (p fixedPoint) distance(x, y []float64) float64 {
	floor := negligible
	if !p.distribution {
		floor += floats.Norm(x, math.Inf(1))
	}
	worst := 0.0
	for i, v := range x {
		if gap, size := math.Abs(v-y[i]), math.Abs(v)+floor; !(gap <= worst*size) {
			worst = max(worst, gap/size)
		}
	}
	return worst
}

// solve improves x until only rounding changes it, and returns the last change.
func (p fixedPoint) solve(ctx context.Context, x []float64) (change float64, sweeps int, err error) {
	settled := max(1e-14, float64(len(x))*epsilon/100) // long sums round more
	noisy := 100 * settled
	change = math.Inf(1)
	sweeps, err = p.run(ctx, x, new(gmres), func(next float64) bool {
		stalled := next <= noisy && next >= change
		change = next
		return stalled || change <= settled
	})
	return change, sweeps, err
}

// run improves x until done, which is told how much the last sweep changed it.
// Plain sweeps are the cheapest while they gain quickly; where they do not,
// cycles of GMRES go between them, unless the budget is too brief for those.
func (p fixedPoint) run(ctx context.Context, x []float64, accelerator *gmres, done func(change float64) bool) (sweeps int, err error) {
	const between, warmUp = 3, 12 // sweeps
	before := make([]float64, len(x))
	previous := math.Inf(1)
	for sweeps < p.budget {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		for range between - 1 {
			p.sweep(x)
		}
		if p.distribution {
			floats.Scale(1/floats.Sum(x), x) // sweeps keep the sum
		}
		copy(before, x)
		p.sweep(x)
		sweeps += between
		change := p.distance(x, before)
		if math.IsNaN(change) {
			break
		}
		if done(change) {
			return sweeps, nil
		}
		if sweeps >= warmUp && change > previous/4 {
			if p.budget <= briefSweeps {
				break
			}
			sweeps += accelerator.improve(p, before, x)
			change = 0 // so that the next round accelerates too
		}
		previous = change
	}
	return 0, ErrNotConverged
}

// probe checks a solution, since a small change from sweep to sweep proves
// little: parts of a chain that are barely linked can hold the wrong shares and
// hardly move. It disturbs the solution at random and demands that iteration
// bring it back. On the way the error is known, so it can return a generous
// figure for the ratio of error to change.
func (p fixedPoint) probe(ctx context.Context, solution []float64) (amplification float64, err error) {
	const margin, recovered = 10, Tolerance
	rng := rand.New(rand.NewPCG(3, 4))
	x := hugepage.Make[float64](len(solution))
	for i, v := range solution {
		x[i] = v * (0.5 + rng.Float64())
	}
	ratio, distance := 1.0, math.Inf(1)
	var accelerator gmres
	_, err = p.run(ctx, x, &accelerator, func(change float64) bool {
		distance = p.distance(x, solution)
		ratio = max(ratio, accelerator.amplification, distance/(change+epsilon))
		return distance <= recovered || margin*ratio*epsilon > Tolerance
	})
	if err == nil && distance > recovered {
		err = ErrNotConverged
	}
	return margin * ratio, err
}
