package sparse

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// gmres is the method of Saad and Schultz, with the memory for one cycle.
type gmres struct {
	basis [restart + 1][]float64
	scale []float64
	// amplification is the greatest ratio of error to change in any direction
	// that a cycle has explored.
	amplification float64
}

const restart = 24

// improve runs one cycle from x, given swept = sweep(x), and leaves the outcome
// in swept. It returns the number of sweeps that it made.
func (g *gmres) improve(p fixedPoint, x, swept []float64) int {
	g.rescale(p, x, swept)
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
		g.extend(p, x, steps, h[:])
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

	for j := range steps {
		var unit [restart]float64
		unit[j] = 1
		g.amplification = max(g.amplification, floats.Norm(solveTriangle(columns[:j+1], unit[:]), 2))
	}
	correction := filled(g.basis[restart], len(x), 0)
	for j, weight := range solveTriangle(columns[:steps], target[:]) {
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

// solveTriangle solves an upper triangular system in the memory of target.
func solveTriangle(columns [][restart + 1]float64, target []float64) []float64 {
	for j := len(columns) - 1; j >= 0; j-- {
		target[j] /= columns[j][j]
		addScaled(target[:j], -target[j], columns[j][:j])
	}
	return target[:len(columns)]
}

// rescale sets the unit of each entry. Shares of a distribution are measured
// against themselves only once all larger ones have settled: any sooner, and
// GMRES stalls on the tiny, fast-changing ones that the mass has yet to reach.
func (g *gmres) rescale(p fixedPoint, x, swept []float64) {
	g.scale = filled(g.scale, len(x), 1)
	if !p.distribution {
		return
	}
	floor := negligible
	for i, v := range swept {
		if math.Abs(v-x[i]) > 1e-6*v {
			floor = max(floor, v)
		}
	}
	for i, v := range swept {
		g.scale[i] = max(v, floor)
	}
}

// extend adds the next vector to the orthonormal basis, and sets h to the
// coordinates of (I − linear) applied to vector j.
func (g *gmres) extend(p fixedPoint, x []float64, j int, h []float64) {
	g.basis[j+1] = filled(g.basis[j+1], len(x), 0)
	next := floats.MulTo(g.basis[j+1], g.basis[j], g.scale)
	p.linear(next)
	if p.distribution {
		// Sweeps keep any multiple of the solution; taking it out makes the problem regular.
		floats.AddScaled(next, -floats.Sum(next), x)
	}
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
