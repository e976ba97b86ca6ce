package usage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sojourn/sojourn/internal/value"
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
	if err := u.faults(!isUnbounded).Err(); err != nil {
		return nil, err
	}
	if isUnbounded {
		return nil, unbounded
	}
	u.Unfolding.Notes = u.neverTaken()
	return u.Chain, nil
}

// UnfoldsWithin reports whether the unfolded chain has at most so many nodes. It looks at no more.
func (c *Chain) UnfoldsWithin(ctx context.Context, nodes int) bool {
	_, err := c.unfold(ctx, nodes, true)
	return err == nil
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

// growth counts how often a variable has been larger than ever before.
type growth struct {
	largest float64
	records int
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
			err = cmp.Or(u.checkSize(limit), ctx.Err())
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

// checkSize gives up past the limits, and long before them on a variable that
// keeps growing far beyond every number written in the model. Giving up too
// soon costs exactness, never correctness.
func (u *unfolder) checkSize(limit int) error {
	const maxValueBytes = 256 << 20
	x := u.explorer
	for ; u.watched < len(x.values); u.watched++ {
		for i, v := range x.values[u.watched] {
			g, patience := &u.growth[i], 64+2*x.steering.largest
			if _, number := value.Number(v); number {
				patience = 1000 + 10*x.steering.largest
			}
			if size := magnitude(v); size > g.largest {
				g.largest, g.records = size, g.records+1
			}
			if float64(g.records) > patience {
				return u.giveUp(i, "variable %q steers a guard and seems to grow without bound")
			}
		}
	}
	if len(u.found) <= limit && len(u.To) <= min(MaxMoves/2, 100*limit) && x.bytes <= maxValueBytes {
		return nil
	}
	if len(u.growth) == 0 {
		return &Unbounded{u.States[u.Start].Pos, fmt.Sprintf("the chain passes the limit of %d states", MaxCopies)}
	}
	return u.giveUp(u.mostVaried(), fmt.Sprintf("variable %%q, with the others that steer guards, takes the chain past the limit of %d states", MaxCopies))
}

// mostVaried returns the variable with the most different values in a sample.
func (u *unfolder) mostVaried() int {
	values, counts := u.explorer.values, make([]int, len(u.growth))
	for i := range counts {
		seen := map[string]bool{}
		for v := 0; v < len(values); v += len(values)/10_000 + 1 {
			seen[value.JSON(values[v][i])] = true
		}
		counts[i] = len(seen)
	}
	return slices.Index(counts, slices.Max(counts))
}

func (u *unfolder) giveUp(variable int, format string) error {
	name := u.explorer.steering.variables[variable]
	declared := slices.IndexFunc(u.data.variables, func(v Variable) bool { return v.Name == name })
	return &Unbounded{u.data.variables[declared].Pos, fmt.Sprintf(format, name)}
}
