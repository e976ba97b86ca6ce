package usage

import (
	"cmp"
	"context"
	"errors"
)

// Unfolding ties an unfolded chain to the guarded one that it was made of.
type Unfolding struct {
	Base    *Chain
	Move    []int32  // of Base, for each move
	Presets []Preset // for each move; nil if no input steers
	// Notes lists the arcs and states that the guards shut off for ever.
	Notes Problems
}

// Unbounded says why a model's variables cannot be unfolded. The model is sound
// as far as is known: it can be walked, and analysed by simulation.
type Unbounded struct {
	Pos    Pos
	Reason string
}

func (e *Unbounded) Error() string { return e.Reason }

// Unfold returns a chain with no guards that gives the same cases, by making
// the values of the variables that steer guards part of its nodes. A chain with
// no guards is its own unfolding.
//
// The error is [*Unbounded], or [Problems] if some use gets stuck or never
// ends, or if a guard needs a reply.
func (c *Chain) Unfold(ctx context.Context) (*Chain, error) {
	if !c.Guarded() {
		return c, nil
	}
	// Depth first soon meets a variable that grows for ever, if there is one.
	u, err := c.unfold(ctx, MaxCopies, true)
	unbounded, isUnbounded := errors.AsType[*Unbounded](err)
	if isUnbounded {
		// Breadth first can still find a dead end near the start.
		const glance = 5000
		u, _ = c.unfold(ctx, glance, false)
	} else if err != nil {
		return nil, err
	}
	problems := u.faults(!isUnbounded)
	if !isUnbounded && len(u.troubles) == 0 { // Otherwise some ways were not followed.
		problems = append(problems, u.neverTaken()...)
	}
	if problems.Err() != nil {
		return nil, problems
	} else if isUnbounded {
		return nil, unbounded
	}
	u.Unfolding.Notes = problems
	return u.Chain, nil
}

// UnfoldsWithin reports whether the unfolded chain has at most so many nodes. It looks at no more.
func (c *Chain) UnfoldsWithin(ctx context.Context, nodes int) bool {
	_, err := c.unfold(ctx, nodes, true)
	return err == nil
}

// UnfoldQuickly returns the unfolded chain if it has at most so many nodes, and
// if a run record's copy of the model would give the same. Otherwise it returns c.
func (c *Chain) UnfoldQuickly(nodes int) *Chain {
	if c.Guarded() {
		if u, err := c.unfold(context.Background(), nodes, true); err == nil && len(u.troubles) == 0 && !u.explorer.MeetsSecret() {
			return u.Chain
		}
	}
	return c
}

// unfolder builds an unfolded chain. Its nodes are numbered as they are expanded.
type unfolder struct {
	*Chain
	explorer   *Explorer
	situations []Situation     // of each node
	troubles   map[int32]error // of the nodes where an expression has no value
	found      map[Situation]int32
	waiting    []Situation
	expanded   int32 // the nodes from here on were only found
	successors []Successor
	growth     []growth // of each steering variable
	watched    int      // the values whose growth was looked at
}

// unfold returns as much as it unfolded, even with an [*Unbounded] error.
func (c *Chain) unfold(ctx context.Context, limit int, depthFirst bool) (*unfolder, error) {
	x, err := c.Explore()
	if err != nil {
		return nil, err
	}
	u := &unfolder{
		Chain:    &Chain{Outline: c.Outline, endless: c.endless, Unfolding: &Unfolding{Base: c}},
		explorer: x, troubles: map[int32]error{}, found: map[Situation]int32{x.Begin(): 0},
		waiting: []Situation{x.Begin()}, growth: make([]growth, len(x.steering.variables)),
	}
	if x.steering.perCase {
		err = &Unbounded{c.States[c.Start].Pos, "a guard depends on case or seed"}
	}
	for len(u.waiting) > 0 && err == nil {
		var next Situation
		if last := len(u.waiting) - 1; depthFirst {
			next, u.waiting = u.waiting[last], u.waiting[:last]
		} else {
			next, u.waiting = u.waiting[0], u.waiting[1:]
		}
		if err = u.expand(next); err == nil {
			err = cmp.Or(u.checkGrowth(next), u.checkSize(limit), ctx.Err())
		}
	}
	u.finish()
	return u, err
}

func (u *unfolder) addNode(s Situation) {
	u.situations, u.First = append(u.situations, s), append(u.First, int32(len(u.To)))
	u.State = append(u.State, u.Unfolding.Base.State[s.Node])
}

func (u *unfolder) expand(s Situation) (err error) {
	unfolding := u.Unfolding
	if u.successors, err = u.explorer.Successors(u.successors[:0], s); err != nil {
		if _, ok := errors.AsType[*Unbounded](err); ok {
			u.waiting = append(u.waiting, s)
			return err
		}
		u.troubles[int32(len(u.situations))], u.successors = err, nil
	}
	u.addNode(s)
	for _, next := range u.successors {
		number, known := u.found[next.To]
		if !known {
			number = int32(len(u.found))
			u.found[next.To], u.waiting = number, append(u.waiting, next.To)
		}
		if next.Preset != nil {
			unfolding.Presets = append(grown(unfolding.Presets, len(u.To)), next.Preset)
		}
		u.Arc, u.To, u.P = append(u.Arc, unfolding.Base.Arc[next.Move]), append(u.To, number), append(u.P, next.P)
		unfolding.Move = append(unfolding.Move, next.Move)
	}
	return nil
}

func grown[T any](s []T, length int) []T { return append(s, make([]T, length-len(s))...) }

// finish adds the nodes that were never expanded, and points the moves, which
// knew nodes by the order of finding, at the nodes.
func (u *unfolder) finish() {
	u.expanded = int32(len(u.situations))
	for _, s := range u.waiting {
		u.addNode(s)
	}
	u.First = append(u.First, int32(len(u.To)))
	nodeOf := make([]int32, len(u.situations))
	for node, s := range u.situations {
		nodeOf[u.found[s]] = int32(node)
	}
	for move, number := range u.To {
		u.To[move] = nodeOf[number]
	}
	if u.Unfolding.Presets != nil {
		u.Unfolding.Presets = grown(u.Unfolding.Presets, len(u.To))
	}
}
