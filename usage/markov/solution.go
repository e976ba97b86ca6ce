package markov

import (
	"context"
	"errors"

	"github.com/sojourn/sojourn/internal/digraph"
	"github.com/sojourn/sojourn/internal/sparse"
	"github.com/sojourn/sojourn/usage"
)

// solution is a chain with no guards, solved for its visits and ready for
// further questions. Below, N_ab is the mean number of visits to node b in a
// walk from node a.
type solution struct {
	*usage.Chain
	solver *sparse.Solver
	visits []float64 // of each node
	from   []int32   // the node of each move
	back   []float64 // N_ba for each move a→b; nil if the chain was solved by iteration

	profiles int     // in the mix, if the chain is one
	profile  []int32 // of each node in a mix

	budget        float64
	absorbCost    float64
	columns       map[int32][]float64 // of N, for the nodes last asked about
	cuts          *cuts
	relativeError float64
	blurred       bool // some variance has lost its digits
}

func newSolution(ctx context.Context, c *usage.Chain, budget float64) (*solution, error) {
	solver, err := sparse.New(ctx, arrays(c), sparse.Options{})
	if err != nil {
		return nil, err
	}
	returns, _, err := solver.Returns(ctx)
	if err != nil {
		return nil, err
	}
	s := &solution{Chain: c, solver: solver, visits: solver.Visits(), from: make([]int32, len(c.To)), back: returns.Back,
		budget: budget, columns: map[int32][]float64{}}
	if s.absorbCost = s.setupCost(); !solver.Direct() {
		s.relativeError = sparse.Tolerance
	}
	for node := range int32(c.Nodes()) {
		for move := c.First[node]; move < c.First[node+1]; move++ {
			s.from[move] = node
		}
	}
	if c.State[c.Begin] == usage.None {
		s.findProfiles()
	}
	return s, nil
}

// findProfiles numbers the parts of a mix, which share only nodes where cases end.
func (s *solution) findProfiles() {
	s.profile = make([]int32, s.Nodes())
	for _, start := range s.To[s.First[s.Begin]:s.First[s.Begin+1]] {
		for node, reached := range (digraph.Graph{First: s.First, To: s.To}).Reach(start) {
			if reached {
				s.profile[node] = int32(s.profiles)
			}
		}
		s.profiles++
	}
}

// flow returns the mean number of times that a case makes a move.
func (s *solution) flow(move int32) float64 { return s.visits[s.from[move]] * s.P[move] }

// afford takes a cost from the budget, if it is there.
func (s *solution) afford(cost float64) bool {
	if cost > s.budget {
		return false
	}
	s.budget -= cost
	return true
}

// solveCost is that of the solver's Totals, with a pass over the nodes around it.
func (s *solution) solveCost() float64 { return s.solver.SolveCost() + float64(4*s.Nodes()) }

// setupCost is the least that solving a chain of this size anew costs.
func (s *solution) setupCost() float64 { return float64(200 * len(s.To)) }

// ahead returns, for each node, the mean number of the given moves that a walk from it makes.
func (s *solution) ahead(ctx context.Context, moves []int32) ([]float64, error) {
	amount := make([]float64, s.Nodes())
	for _, move := range moves {
		amount[s.from[move]] += s.P[move]
	}
	return s.solver.Totals(ctx, amount)
}

func unconverged(err error) bool { return errors.Is(err, sparse.ErrNotConverged) }
