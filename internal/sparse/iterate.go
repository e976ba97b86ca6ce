package sparse

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	epsilon = 0x1p-52
	// negligible is the size below which a number counts as zero, being near
	// the range where float64 loses digits.
	negligible = 1e-280
	// briefSweeps are enough for a chain that mixes well.
	briefSweeps = 100
)

// patientSweeps is the most sweeps for one solve: about a minute's worth.
func (r *reach) patientSweeps() int {
	return min(20_000, max(500, int(2e10/float64(len(r.To)+10*len(r.nodes)))))
}

// closedChain is a chain whose ends lead back to its start. Gauss–Seidel sweeps
// over it converge as fast as it mixes, however seldom it reaches an end.
// It is indexed by position in reach.nodes, so its start is 0. Self-loops are
// left out, and the other moves scaled up to match.
type closedChain struct {
	Chain
	open *reach
	stay []float64 // the mean number of visits in a row
	ends []int32

	visits        []float64 // by node
	amplification float64   // the ratio of the error to one sweep's change
	sweeps        int       // those that finding the visits took
}

func closeChain(r *reach) *closedChain {
	n := len(r.nodes)
	position := make([]int32, r.size())
	c := &closedChain{open: r, stay: make([]float64, n)}
	for i, node := range r.nodes {
		position[node] = int32(i)
	}
	c.First, c.To, c.P = make([]int32, 1, n+1), make([]int32, 0, len(r.To)+n), make([]float64, 0, len(r.To)+n)
	for i, node := range r.nodes {
		if r.absorbing(node) {
			c.To, c.P, c.ends = append(c.To, 0), append(c.P, 1), append(c.ends, int32(i))
		}
		for move := r.First[node]; move < r.First[node+1]; move++ {
			if r.P[move] > 0 && r.To[move] != node {
				c.To, c.P = append(c.To, position[r.To[move]]), append(c.P, r.P[move])
			}
		}
		moves := c.P[c.First[i]:]
		c.stay[i] = 1 / sum(moves)
		for j := range moves {
			moves[j] *= c.stay[i]
		}
		c.First = append(c.First, int32(len(c.To)))
	}
	return c
}

// push passes the mass waiting at each node on along its moves, and records it
// in passed. What moves backward waits for the next sweep.
func (c *closedChain) push(waiting, passed []float64) {
	for i, mass := range waiting {
		waiting[i], passed[i] = 0, mass
		to := c.To[c.First[i]:c.First[i+1]]
		p := c.P[c.First[i]:][:len(to)]
		for j, target := range to {
			waiting[target] += mass * p[j]
		}
	}
}

// pull sets each x to its amount plus the mean over its moves, and then shifts
// them all so that the start's is 0.
func (c *closedChain) pull(x, amount []float64) {
	for i := len(x) - 1; i >= 0; i-- {
		to := c.To[c.First[i]:c.First[i+1]]
		p := c.P[c.First[i]:][:len(to)]
		total := 0.0
		if amount != nil {
			total = amount[i]
		}
		for j, target := range to {
			total += p[j] * x[target]
		}
		x[i] = total
	}
	floats.AddConst(-x[0], x)
}

// iterate solves a chain by sweeps, at most the given number for each run.
func iterate(ctx context.Context, r *reach, sweeps int) (*Solver, error) {
	c := closeChain(r)
	n := len(r.nodes)
	waiting, passed := make([]float64, n), make([]float64, n)
	push := func(x []float64) { c.push(x, passed) }
	problem := fixedPoint{sweep: push, linear: push, distribution: true, budget: sweeps}
	waiting[0] = 1
	change, used, err := problem.solve(ctx, waiting)
	if err != nil {
		return nil, err
	}
	if c.amplification, err = problem.probe(ctx, waiting); err != nil {
		return nil, err
	}
	// The second term allows for the rounding of a sum over all nodes.
	estimate := c.amplification*(change+epsilon) + float64(n)*epsilon
	if estimate > Tolerance {
		return nil, ErrNotConverged
	}

	push(waiting)
	ended := 0.0
	for _, end := range c.ends {
		ended += passed[end]
	}
	for i := range passed {
		passed[i] = passed[i] / ended * c.stay[i]
	}
	if ended < negligible/epsilon || !finite(passed) {
		return nil, ErrOverflow
	}
	c.visits, c.sweeps = byNode(passed, r.nodes, r.size()), used
	return &Solver{method: c, visits: c.visits, estimate: estimate}, nil
}

// probe checks a solution, since a small change from sweep to sweep proves
// little: parts of a chain that are barely linked can hold the wrong shares and
// hardly move. It disturbs the solution at random and demands that iteration
// bring it back. On the way the error is known, so it can return a generous
// figure for the ratio of error to change.
func (p fixedPoint) probe(ctx context.Context, solution []float64) (amplification float64, err error) {
	const margin, recovered = 10, Tolerance / 10
	rng := rand.New(rand.NewPCG(3, 4))
	x := slices.Clone(solution)
	for i := range x {
		x[i] *= 0.5 + rng.Float64()
	}
	ratio, distance := 1.0, math.Inf(1)
	_, err = p.run(ctx, x, func(change float64) bool {
		distance = p.distance(x, solution)
		ratio = max(ratio, distance/(change+epsilon))
		return distance <= recovered || margin*ratio*epsilon > Tolerance
	})
	if err == nil && distance > recovered {
		err = ErrNotConverged
	}
	return margin * ratio, err
}

func (c *closedChain) cost() float64 { return float64(c.sweeps) * float64(2*len(c.To)+4*len(c.stay)) }

// totals takes the start's total from the visits, and iterates for the others'
// differences from it, which stay small when the totals are huge.
func (c *closedChain) totals(ctx context.Context, amount []float64) ([]float64, error) {
	r := c.open
	each, fromStart := make([]float64, len(r.nodes)), 0.0
	for i, node := range r.nodes {
		each[i] = amount[node] * c.stay[i]
		fromStart += amount[node] * c.visits[node]
	}
	for _, end := range c.ends {
		each[end] -= fromStart
	}
	if !finite(each) {
		return nil, ErrOverflow
	}
	problem := fixedPoint{
		sweep:  func(x []float64) { c.pull(x, each) },
		linear: func(x []float64) { c.pull(x, nil) },
		budget: r.patientSweeps(),
	}
	x := make([]float64, len(each))
	change, _, err := problem.solve(ctx, x)
	if err != nil {
		return nil, err
	}
	if c.amplification*change > Tolerance {
		return nil, ErrNotConverged
	}
	floats.AddConst(fromStart, x)
	for _, end := range c.ends {
		x[end] = amount[r.nodes[end]]
	}
	return byNode(x, r.nodes, r.size()), nil
}
