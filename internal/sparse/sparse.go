// Package sparse solves absorbing Markov chains of any size. With Q the moves
// between nodes, it gives rows, products and chosen entries of N = (I−Q)⁻¹.
//
// It eliminates nodes without subtracting (Grassmann, Taksar and Heyman), so
// results keep their digits however rare the way out is. Where elimination
// would fill too much memory it iterates instead, and checks the outcome.
package sparse

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
)

// Chain is a Markov chain as flat arrays, which a Solver reads but neither
// copies nor changes. A node with no moves is absorbing. The probabilities of
// any other node sum to 1; what rounding leaves over counts as a self-loop.
type Chain struct {
	Start int32
	First []int32   // the moves of node n are First[n] to First[n+1]
	To    []int32   // each move's target
	P     []float64 // each move's probability
}

func (c Chain) size() int { return len(c.First) - 1 }

func (c Chain) absorbing(node int32) bool { return c.First[node] == c.First[node+1] }

func (c Chain) check() error {
	n := c.size()
	if c.Start < 0 || int(c.Start) >= n {
		return fmt.Errorf("the chain's start %d is not one of its nodes", c.Start)
	}
	if c.First[0] != 0 || !slices.IsSorted(c.First) || int(c.First[n]) != len(c.To) || len(c.P) != len(c.To) {
		return errors.New("the chain's arrays do not fit together")
	}
	for move, to := range c.To {
		if p := c.P[move]; to < 0 || int(to) >= n || !(p >= 0 && p <= math.MaxFloat64) {
			return fmt.Errorf("the chain's move %d, to node %d with probability %v, is not valid", move, to, p)
		}
	}
	return nil
}

// TrapError names a node that the start can reach, in a set of nodes that can
// never be left.
type TrapError struct{ Node int32 }

func (e *TrapError) Error() string {
	return fmt.Sprintf("node %d can be reached, but can reach no end", e.Node)
}

var (
	// ErrNotConverged means that a chain could be neither factored nor solved
	// by iteration to within Tolerance.
	ErrNotConverged = errors.New("the chain is too tangled to solve exactly, and iteration did not converge")
	// ErrOverflow means that a result is not a finite float64.
	ErrOverflow = errors.New("a mean is too large to compute (above 1e308)")

	errTooDense = errors.New("the factors would be too large")
)

// Tolerance is the greatest estimated relative error that an iterative result
// may have.
const Tolerance = 1e-8

// Options says what the caller needs.
type Options struct {
	// Quick gives up Returns for whichever method finds Visits soonest.
	Quick bool
}

// A method solves the reached part of a chain. Its vectors are indexed by node.
type method interface {
	totals(ctx context.Context, amount []float64) ([]float64, error)
	cost() float64
}

// Solver answers questions about one chain. It is safe for concurrent use.
// Every result is 0 at nodes that the start cannot reach.
type Solver struct {
	method   method
	visits   []float64
	estimate float64
}

// New solves the chain for its visits, and keeps what makes further questions
// cheap. Its errors include *TrapError, ErrNotConverged and ErrOverflow.
func New(ctx context.Context, c Chain, options Options) (*Solver, error) {
	r, err := explore(c)
	if err != nil {
		return nil, err
	}
	if r.tangled() {
		return iterate(ctx, r, r.patientSweeps())
	}
	const small = 128 // nodes; so few are eliminated in the time of a few dozen sweeps
	quick := options.Quick && len(r.nodes) > small
	if quick {
		if s, err := iterate(ctx, r, briefSweeps); !errors.Is(err, ErrNotConverged) {
			return s, err
		}
	}
	p, err := newPlan(ctx, r, defaultLimits())
	if errors.Is(err, errTooDense) {
		return iterate(ctx, r, r.patientSweeps())
	}
	if err != nil {
		return nil, err
	}
	// Iteration gets a second try, for about half the time that factoring would take.
	const workPerNanosecond, runsAndOverhead = 18, 8
	if sweeps := int(p.work / workPerNanosecond / runsAndOverhead / r.sweepCost()); quick && sweeps > briefSweeps {
		if s, err := iterate(ctx, r, sweeps); !errors.Is(err, ErrNotConverged) {
			return s, err
		}
	}
	return eliminate(ctx, r, p)
}

// Visits returns the start's row of N: the mean number of times that a walk is
// at each node. At an absorbing node that is the probability of ending there.
// The slice is shared, and must not be changed.
func (s *Solver) Visits() []float64 { return s.visits }

// Totals returns x = amount + Qx: for a walk from each node, the mean sum of
// the amounts of the nodes that it is at, the first and the last included. So
// x equals amount at an absorbing node.
//
// A direct solver is accurate in every entry when no amount is negative. An
// iterative one is accurate to Tolerance times the largest entry, or fails with
// ErrNotConverged.
func (s *Solver) Totals(ctx context.Context, amount []float64) ([]float64, error) {
	if len(amount) != len(s.visits) {
		return nil, fmt.Errorf("%d amounts for a chain of %d nodes", len(amount), len(s.visits))
	}
	x, err := s.method.totals(ctx, amount)
	if err != nil {
		return nil, err
	}
	if !finite(x) {
		return nil, ErrOverflow
	}
	return x, nil
}

// Returns holds the entries of N that say how often a walk comes back.
type Returns struct {
	// Again is N_jj − 1 for each node j, found without subtracting: the mean
	// number of further visits that follow a visit.
	Again []float64
	// Back is N_ba for each move a→b: the mean number of visits to a that
	// follow the move. It is 0 for a move that is never made.
	Back []float64
}

// Returns computes them, in about the time that New took. It reports false if
// the solver is not Direct.
func (s *Solver) Returns(ctx context.Context) (returns Returns, ok bool, err error) {
	f, ok := s.method.(*factors)
	if !ok {
		return Returns{}, false, nil
	}
	returns, err = f.returns(ctx)
	return returns, err == nil, err
}

// Direct reports whether the chain was solved by elimination, and so exactly
// but for rounding, rather than by iteration.
func (s *Solver) Direct() bool {
	_, ok := s.method.(*factors)
	return ok
}

// RelativeError estimates, on the high side, the relative error of each of
// Visits. It is 0 for a Direct solver, and never above Tolerance.
func (s *Solver) RelativeError() float64 { return s.estimate }

// SolveCost is the rough cost of one call of Totals, in operations of about a
// nanosecond. It does not depend on the machine.
func (s *Solver) SolveCost() float64 { return s.method.cost() }

func finite(x []float64) bool {
	return !slices.ContainsFunc(x, func(v float64) bool { return !(math.Abs(v) <= math.MaxFloat64) })
}
