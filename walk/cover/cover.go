// Package cover plans the shortest suite that covers a model's states, arcs,
// pairs of arcs, stimuli or requirements, and plans again as a system replies.
//
// A suite is one closed walk through a graph of the situations that a use can
// be in, with a root between one case and the next. A cheapest circulation
// (Edmonds and Johnson; Thimbleby) is the answer if it is connected and leaves
// nothing out, and otherwise a bound for a local search and then an exact one.
package cover

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sojourn/sojourn/walk"
	"github.com/sojourn/sojourn/walk/values"
)

// Criterion is what a suite covers.
type Criterion string

// The criteria. Pairs is every arc, and every arc after every other that it can follow.
const (
	States       Criterion = "states"
	Arcs         Criterion = "arcs"
	Pairs        Criterion = "pairs"
	Stimuli      Criterion = "stimuli"
	Requirements Criterion = "requirements"
)

// Options says what to cover.
type Options struct {
	Criterion Criterion // Arcs if ""
	// Inputs, if not nil, asks for each arc to send every one of its [values.Rows] too.
	Inputs *values.Options
}

// ErrTooLarge is a suite, or a number of pairs, past its limit.
var ErrTooLarge = errors.New("the covering suite is too large")

// The limits.
const (
	MaxPairs = 20_000_000
	MaxArcs  = 100_000_000 // in all the cases together
)

// Plan is a covering suite, as it goes if every reply picks the branch hoped for.
type Plan struct {
	// Blind is false if the guards need replies, or depend on the case. Nothing
	// is then known before the cases are walked, and the figures are all 0.
	Blind        bool
	Cases, Steps int
	// LeastSteps is proven: no suite covers as much in fewer.
	LeastSteps int
	// Gaps is what the suite leaves out.
	Gaps []Gap
	// Trouble is the first expression that had no value. Cases keep away from such places.
	Trouble error

	goals    *goals
	loose    *problem  // ignores the guards
	real     *problem  // respects them, if the plan is Blind
	cases    [][]int32 // edges of real
	maxSteps int
}

// Gap is something that is not covered.
type Gap struct {
	What string
	Why  Reason
}

// Reason is why something is not covered.
type Reason string

// What keeps a plan from covering something.
const (
	Unreachable Reason = "it cannot be reached from the start"
	NeverTrue   Reason = "a guard on it, or on every way to it, is never true"
	NoEnd       Reason = "there is no way to an end from there"
	TooFar      Reason = "no case through it is within the limit on steps"
	BudgetSpent Reason = "the search spent its budget without finding a way through it"
)

// What keeps a run from covering something.
const (
	NotTaken   Reason = "the system did not take that branch, or one on the way to it"
	Blocked    Reason = "a step on the way to it failed"
	StayedShut Reason = "a guard on it, or on the way to it, stayed false"
	Stopped    Reason = "the suite was stopped before it"
)

// New plans a suite for a generator's chain, with no case past its MaxSteps.
// The plan depends neither on the seed nor on the machine.
func New(ctx context.Context, g *walk.Generator, options Options) (*Plan, error) {
	options.Criterion = cmp.Or(options.Criterion, Arcs)
	if !slices.Contains([]Criterion{States, Arcs, Pairs, Stimuli, Requirements}, options.Criterion) {
		return nil, fmt.Errorf("%q is not a criterion; use states, arcs, pairs, stimuli or requirements", options.Criterion)
	} else if options.Criterion == Requirements && len(g.Chain.Requirements) == 0 {
		return nil, errors.New("the model names no requirements; list them under covers, or choose another criterion")
	}
	x, err := g.Chain.Explore()
	if err != nil || x.PerCase() {
		x = nil
	}
	p := &Plan{Blind: x != nil, maxSteps: g.MaxSteps}
	if p.goals, err = newGoals(g.Chain, x, options); err != nil {
		return nil, err
	}
	if p.loose, err = p.goals.pose(withoutGuards(p.goals), true, p.maxSteps); err != nil {
		return nil, err
	}
	if p.real = p.loose; p.Blind && g.Chain.Guarded() {
		return p, p.solveGuarded(ctx, newExplorer(p.goals, x))
	}
	return p, p.solve(ctx, p.loose)
}
