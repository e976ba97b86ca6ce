package sparse

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"github.com/sojourn/sojourn/internal/hugepage"
)

const (
	epsilon = 0x1p-52
	// negligible is the size below which a number counts as zero, being near
	// the range where float64 loses digits.
	negligible = 1e-280
	// briefSweeps are enough for a chain that mixes well.
	briefSweeps = 100
)

// sweepCost is the rough time of a sweep, in nanoseconds.
func (r *reach) sweepCost() float64 { return float64(2*len(r.To) + 8*len(r.nodes)) }

// patientSweeps is the most sweeps for one run: about a minute's worth.
func (r *reach) patientSweeps() int { return min(20_000, max(500, int(3e10/r.sweepCost()))) }

// closedChain is a chain whose ends lead back to its start. Gauss–Seidel sweeps
// over it converge as fast as it mixes, however seldom it reaches an end.
// It is indexed by position in reach.nodes, so its start is 0. Self-loops
// have probability 0, and the other moves are scaled up to match.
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
	c := &closedChain{Chain: Chain{First: make([]int32, n+1)}, open: r, stay: make([]float64, n)}
	for i, node := range r.nodes {
		position[node] = int32(i)
		c.First[i+1] = c.First[i] + max(1, r.First[node+1]-r.First[node])
	}
	c.To, c.P = make([]int32, c.First[n]), hugepage.Make[float64](int(c.First[n]))
	// Reading in the chain's own order lets the cache misses overlap.
	for node := range int32(r.size()) {
		if r.component[node] == 0 {
			continue
		}
		i := position[node]
		to, p := c.To[c.First[i]:c.First[i+1]], c.P[c.First[i]:c.First[i+1]]
		leave := 0.0
		for j, weight := range r.P[r.First[node]:r.First[node+1]] {
			if target := r.To[int(r.First[node])+j]; target != node {
				to[j], p[j], leave = position[target], weight, leave+weight
			}
		}
		if r.absorbing(node) {
			p[0], leave, c.ends = 1, 1, append(c.ends, i)
		}
		stay := 1 / leave
		for j := range p {
			p[j] *= stay
		}
		c.stay[i] = stay
	}
	return c
}

// push passes the mass waiting at each node on along its moves, and records it
// in passed unless that is nil. What moves backward waits for the next sweep.
func (c *closedChain) push(waiting, passed []float64) {
	first, to, p := c.First, c.To, c.P[:len(c.To)]
	move := 0
	for i, mass := range waiting {
		waiting[i] = 0
		if passed != nil {
			passed[i] = mass
		}
		for end := int(first[i+1]); move < end; move++ {
			waiting[to[move]] += mass * p[move]
		}
	}
}

// pull sets each x to its amount plus the mean over its moves, and then shifts
// them all so that the start's is 0.
func (c *closedChain) pull(x, amount []float64) {
	first, to, p := c.First, c.To, c.P[:len(c.To)]
	move := len(to) - 1
	for i := len(x) - 1; i >= 0; i-- {
		total := 0.0
		if amount != nil {
			total = amount[i]
		}
		for end := int(first[i]); move >= end; move-- {
			total += p[move] * x[to[move]]
		}
		x[i] = total
	}
	floats.AddConst(-x[0], x)
}

// iterate solves a chain by sweeps, at most the given number for each run.
func iterate(ctx context.Context, r *reach, sweeps int) (*Solver, error) {
	c := closeChain(r)
	n := len(r.nodes)
	waiting := hugepage.Make[float64](n)
	push := func(x []float64) { c.push(x, nil) }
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

	passed := make([]float64, n)
	c.push(waiting, passed)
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

func (c *closedChain) cost() float64 { return float64(c.sweeps) * c.open.sweepCost() }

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
	x := hugepage.Make[float64](len(each))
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
