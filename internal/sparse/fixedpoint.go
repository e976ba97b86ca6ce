package sparse

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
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
	const settled, noisy = 1e-14, 1e-12
	change = math.Inf(1)
	sweeps, err = p.run(ctx, x, func(next float64) bool {
		stalled := next <= noisy && next >= change
		change = next
		return stalled || change <= settled
	})
	return change, sweeps, err
}

// run improves x until done, which is told how much the last sweep changed it.
// Plain sweeps are the cheapest while they gain quickly; where they do not,
// cycles of GMRES go between them.
func (p fixedPoint) run(ctx context.Context, x []float64, done func(change float64) bool) (sweeps int, err error) {
	const between, warmUp = 3, 12 // sweeps
	before := make([]float64, len(x))
	var accelerator gmres
	previous := math.Inf(1)
	for sweeps < p.budget {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		for range between - 1 {
			p.sweep(x)
		}
		p.normalise(x)
		copy(before, x)
		p.sweep(x)
		p.normalise(x)
		sweeps += between
		change := p.distance(x, before)
		if math.IsNaN(change) {
			break
		}
		if done(change) {
			return sweeps, nil
		}
		if sweeps >= warmUp && change > previous/4 {
			sweeps += accelerator.improve(p, before, x)
			change = 0 // so that the next round accelerates too
		}
		previous = change
	}
	return 0, ErrNotConverged
}

func (p fixedPoint) normalise(x []float64) {
	if p.distribution {
		floats.Scale(1/floats.Sum(x), x)
	}
}

// gmres is the method of Saad and Schultz, with the memory for one cycle.
type gmres struct {
	basis [restart + 1][]float64
	scale []float64
}

const restart = 24

// improve runs one cycle from x, given swept = sweep(x), and leaves the outcome
// in swept. It returns the number of sweeps that it made.
func (g *gmres) improve(p fixedPoint, x, swept []float64) int {
	g.scale = filled(g.scale, len(x), 1)
	if p.distribution {
		for i := range x {
			g.scale[i] = max(x[i], swept[i], negligible)
		}
	}
	g.basis[0] = filled(g.basis[0], len(x), 0)
	residual := floats.SubTo(g.basis[0], swept, x)
	floats.Div(residual, g.scale)
	norm := floats.Norm(residual, 2)
	floats.Scale(1/norm, residual)

	// Givens rotations keep the least-squares problem triangular as it grows.
	var columns [restart][restart + 1]float64
	var cos, sin [restart]float64
	target := [restart + 1]float64{norm}
	steps := 0
	for steps < restart && math.Abs(target[steps]) > 1e-8*norm {
		h := &columns[steps]
		g.extend(p, steps, h[:])
		for i := range steps {
			h[i], h[i+1] = cos[i]*h[i]+sin[i]*h[i+1], cos[i]*h[i+1]-sin[i]*h[i]
		}
		length := math.Hypot(h[steps], h[steps+1])
		if !(length > 1e-13) {
			break // sweeps do not move this direction by more than rounding
		}
		cos[steps], sin[steps], h[steps] = h[steps]/length, h[steps+1]/length, length
		target[steps], target[steps+1] = cos[steps]*target[steps], -sin[steps]*target[steps]
		steps++
	}

	correction := filled(g.basis[restart], len(x), 0)
	for j := steps - 1; j >= 0; j-- {
		weight := target[j] / columns[j][j]
		addScaled(target[:j], -weight, columns[j][:j])
		floats.AddScaled(correction, weight, g.basis[j])
	}
	for i, step := range correction {
		if p.distribution {
			swept[i] = max(x[i]+step*g.scale[i], x[i]/1000) // a share stays positive
		} else {
			swept[i] = x[i] + step
		}
	}
	return steps
}

// extend adds the next vector to the orthonormal basis, and sets h to the
// coordinates of (I − linear) applied to vector j.
func (g *gmres) extend(p fixedPoint, j int, h []float64) {
	next := append(g.basis[j+1][:0], g.basis[j]...)
	g.basis[j+1] = next
	floats.Mul(next, g.scale)
	p.linear(next)
	for i, v := range g.basis[j] {
		next[i] = v - next[i]/g.scale[i]
	}
	for i, earlier := range g.basis[:j+1] {
		h[i] = floats.Dot(next, earlier)
		floats.AddScaled(next, -h[i], earlier)
	}
	if h[j+1] = math.Sqrt(floats.Dot(next, next)); h[j+1] > 0 {
		floats.Scale(1/h[j+1], next)
	}
}
