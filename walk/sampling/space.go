// Package sampling chooses cases by their probability or against it: the most
// likely ones, paths that are all equally likely, and random cases given that
// they pass a state or an arc. None is a sample of the profile.
package sampling

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
)

// MaxBytes limits the memory that [Likely] and [Uniform] plan in, beside the chain's own.
const MaxBytes = 1 << 30

// maxShared limits the moves tried from several nodes at once, which take time but little memory.
const maxShared = 20_000_000

// ErrTooLarge is the cause of an error about those limits.
var ErrTooLarge = errors.New("the plan is too large")

// space is an unfolded chain, seen as paths of written arcs. Such a path can be
// at several nodes at once: one for each profile of a mix, and for each value of
// an input that steers a guard.
type space struct {
	*usage.Chain
	lazy *lazy // nil if the chain is whole
	even bool  // every move weighs 1

	spent  int   // bytes
	shared int   // moves
	err    error // the first
}

// Nodes that are not the chain's.
const (
	ended  = usage.None // any at which a case is over
	before = ended - 1  // the one before the start, whose only arc is usage.None
)

// arrival is one way to be at a node.
type arrival struct {
	node, arc, move int32
	from            int32 // the place, among the arrivals before, of the one that it follows
	weight          float64
}

func outset() []arrival { return []arrival{{node: before, weight: 1}} }

func newSpace(ctx context.Context, g *walk.Generator) (*space, error) {
	unfolded, err := g.Unfolded(ctx)
	if why, ok := errors.AsType[*usage.Unbounded](err); ok {
		return lazySpace(g.Chain, why)
	}
	return &space{Chain: unfolded}, err
}

// spend counts memory, and reports whether all is still well.
func (s *space) spend(bytes int) bool {
	s.spent += bytes
	return s.foresee(0)
}

// foresee is spend for memory that will be needed later, so that a refusal comes early.
func (s *space) foresee(bytes float64) bool {
	if float64(s.spent)+bytes > MaxBytes && s.err == nil {
		s.err = fmt.Errorf("%w: it passes the limit of 1 GiB of memory", ErrTooLarge)
	}
	return s.err == nil
}

// whole returns a chain that is known in full: the unfolded one, or else the guarded one.
func (s *space) whole() *usage.Chain {
	if s.lazy != nil {
		return s.Unfolding.Base
	}
	return s.Chain
}

// inWhole returns the node of whole that a node stands for.
func (s *space) inWhole(node int32) int32 {
	if s.lazy != nil {
		return s.lazy.situations[node].Node
	}
	return node
}

func (s *space) moves(node int32) (first, last int32) {
	if s.lazy != nil {
		return s.explore(node)
	}
	return s.First[node], s.First[node+1]
}

// hidden reports whether a node is left by no written arc, but by the return
// from a call or the choice of a profile.
func hidden(c *usage.Chain, node int32) bool {
	return !c.Ends(node) && int(c.Arc[c.First[node]]) >= c.Written
}

// settle returns where a use is once it has returned from any calls that end at a node.
func (s *space) settle(node int32) int32 {
	for hidden(s.whole(), s.inWhole(node)) {
		first, last := s.moves(node)
		if first == last {
			return ended // With s.err.
		}
		node = s.To[first]
	}
	if s.whole().Ends(s.inWhole(node)) {
		return ended
	}
	return node
}

// anyArc asks advance for every arc.
const anyArc = usage.None - 1

// advance appends the arrivals that follow those given by an arc, in the order
// of their arcs and then of their nodes.
func (s *space) advance(dst, from []arrival, arc int32) []arrival {
	size := len(dst)
	for i, at := range from {
		node := at.node
		if node == before {
			if node = s.Begin; !hidden(s.whole(), s.inWhole(node)) {
				return append(dst, arrival{node: s.settle(node), arc: usage.None, move: usage.None, weight: 1})
			}
		}
		first, last := s.moves(node)
		if arc >= 0 {
			skip, _ := slices.BinarySearch(s.Arc[first:last], arc)
			first += int32(skip)
		}
		for move := first; move < last && (arc < 0 || s.Arc[move] == arc); move++ {
			next := arrival{arc: s.Arc[move], move: move, from: int32(i), weight: at.weight}
			if at.node == before {
				next.arc = usage.None
			}
			if !s.even {
				next.weight *= s.P[move]
			}
			if next.weight > 0 {
				next.node = s.settle(s.To[move])
				dst = append(dst, next)
			}
		}
	}
	slices.SortFunc(dst[size:], func(a, b arrival) int {
		if a.arc != b.arc {
			return int(a.arc - b.arc)
		} else if a.node != b.node {
			return int(a.node - b.node)
		}
		return int(a.move - b.move)
	})
	return dst
}

// everyWay is advance by every arc, counted against the limit.
func (s *space) everyWay(dst, from []arrival) []arrival {
	if dst = s.advance(dst[:0], from, anyArc); len(from) > 1 {
		if s.shared += len(dst); s.shared > maxShared && s.err == nil {
			s.err = fmt.Errorf("%w: it passes the limit of 20 million moves for the values of inputs and the profiles of a mix", ErrTooLarge)
		}
	}
	return dst
}

// ways splits what advance gives into the ways for a path to go on: by each
// arc to an end, and by each arc to anywhere else.
func ways(arrivals []arrival) iter.Seq[[]arrival] {
	return func(yield func([]arrival) bool) {
		for first, i := 0, 1; i <= len(arrivals); i++ {
			if a := arrivals[first]; i == len(arrivals) || arrivals[i].arc != a.arc || (arrivals[i].node == ended) != (a.node == ended) {
				if !yield(arrivals[first:i]) {
					return
				}
				first = i
			}
		}
	}
}

// merge leaves one arrival at each node of a way, in place, with its share of
// the total weight. Given an rng, which one stays is drawn by weight.
func merge(way []arrival, rng *rand.Rand) (merged []arrival, total float64) {
	const least = 1e-200 // A share that rounded to 0 would lose its node.
	merged = way[:0]
	for _, a := range way {
		total += a.weight
		if last := len(merged) - 1; last < 0 || merged[last].node != a.node {
			merged = append(merged, a)
		} else {
			sum := merged[last].weight + a.weight
			if rng != nil && rng.Float64()*sum < a.weight {
				merged[last] = a
			}
			merged[last].weight = sum
		}
	}
	for i := range merged {
		merged[i].weight = max(merged[i].weight/total, least)
	}
	return merged, total
}

// wayBy appends the unmerged way by one arc, to an end or not.
func (s *space) wayBy(dst, from []arrival, arc int32, ends bool) []arrival {
	size := len(dst)
	dst = s.advance(dst, from, arc)
	kept := slices.DeleteFunc(dst[size:], func(a arrival) bool { return (a.node == ended) != ends })
	return dst[:size+len(kept)]
}

// sentence is fmt.Sprintf with commas in whole numbers.
func sentence(format string, args ...any) string {
	return message.NewPrinter(language.English).Sprintf(format, args...)
}

func probability(p float64) string { return fmt.Sprintf("%.6g", p) }
