package sampling

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sojourn/sojourn/internal/pqueue"
	"github.com/sojourn/sojourn/internal/sparse"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
)

// Likely returns the paths of written arcs in falling probability, until there
// are so many cases or they hold so much of the probability. A limit of 0 is none.
//
// A path is listed once, with the sum of its probabilities over the profiles of
// a mix and over its inputs.
func Likely(ctx context.Context, g *walk.Generator, cases int, mass float64) (*walk.Suite, error) {
	s, err := newSpace(ctx, g)
	if err != nil {
		return nil, err
	}
	if cases == 0 && (mass == 0 || mass == 1) && loops(s.whole()) {
		return nil, errors.New("the model has a loop, so no number of cases holds all the probability; give --cases, or less --mass")
	}
	r := newRanking(s)
	var lasts []int32
	var probabilities []float64
	total := 0.0
	const rounding = 1e-12
	for (cases == 0 || len(lasts) < cases) && (mass == 0 || mass == 1 || total < mass*(1-rounding)) {
		if done := len(lasts); done > 0 && mass > 0 && mass < 1 {
			// No later case is likelier than the last, and each needs a prefix of its own.
			if more := (mass*(1-rounding) - total) / probabilities[done-1]; cases == 0 || float64(cases-done) >= more {
				r.foresee(more * prefixBytes)
			}
		}
		last, found := r.next(ctx)
		if errors.Is(s.err, ErrTooLarge) {
			return nil, fmt.Errorf("%w %s; ask for fewer --cases or less --mass", s.err,
				sentence("after %d cases, which hold %s of the probability", len(lasts), probability(total)))
		} else if err := cmp.Or(s.err, ctx.Err()); err != nil {
			return nil, err
		} else if !found {
			break
		}
		p := r.prefixes[last].p
		if len(lasts) > 0 {
			p = min(p, probabilities[len(lasts)-1]) // Equal ones can round apart.
		}
		lasts, probabilities, total = append(lasts, last), append(probabilities, p), total+p
	}
	if len(lasts) == 0 {
		return nil, errors.New("no case reaches an end by arcs that have a weight")
	}
	note := sentence("Cases: the %d most likely, which hold %s of the probability.", len(lasts), probability(total))
	if r.waiting.Len() == 0 {
		note = sentence("Cases: all %d that the profile can give.", len(lasts))
	}
	prefixes := r.prefixes
	suite := s.suite("likely", g.Seed, len(lasts), func(dst []int32, number int, _ *rand.Rand) []int32 {
		for at := lasts[number]; at > 0; at = prefixes[at].parent {
			dst = append(dst, prefixes[at].arc)
		}
		slices.Reverse(dst)
		return dst
	}, note)
	suite.Probabilities = probabilities
	return suite, nil
}

// loops reports whether arcs that have a weight lead round to a node again.
func loops(c *usage.Chain) bool {
	for nodes := range sparse.Components(sparse.Chain{Start: c.Begin, First: c.First, To: c.To, P: c.P}) {
		for move := c.First[nodes[0]]; move < c.First[nodes[0]+1]; move++ {
			if len(nodes) > 1 || c.To[move] == nodes[0] && c.P[move] > 0 {
				return true
			}
		}
	}
	return false
}

// ranking is a best-first search of the prefixes of paths, where a cost is
// −log of a probability. Knowing the cost of the best way to an end, it goes
// straight there, and leaves only the next best turning at each step waiting.
// So time and memory grow with the output, as in Eppstein's k shortest paths.
type ranking struct {
	*space
	toEnd    []float64 // by node of whole: no path from there costs less
	prefixes []prefix
	waiting  pqueue.Queue[float64, turn] // by cost
	single   map[int32]*place
	scratch  []arrival
}

// turn is a prefix, and the rank of a turning after it.
type turn struct{ prefix, rank int32 }

type prefix struct {
	parent, arc int32
	cost        float64 // no path that begins so costs less, counted from the best of all
	p           float64
	place       *place // nil at an end
}

// place is where a prefix leads: some nodes, each with its share.
type place struct {
	nodes    []arrival
	turnings []turning // the best first
}

type turning struct {
	arc    int32
	ends   bool
	p      float64
	regret float64 // what it adds to a prefix's cost
	next   *place  // nil until it is taken
}

// Rough costs, with the room that growing slices leave.
const prefixBytes, turningBytes, arrivalBytes, placeBytes = 120, 48, 32, 100

func newRanking(s *space) *ranking {
	costs := leastCosts(s.whole())
	r := &ranking{space: s, single: map[int32]*place{}}
	r.toEnd = distancesToEnd(s.whole(), func(move int32) float64 { return costs[move] })
	r.prefixes = []prefix{{p: 1, place: r.placeOf(outset())}}
	r.offer(0, 0)
	return r
}

// next returns the last prefix of the next path.
func (r *ranking) next(ctx context.Context) (last int32, found bool) {
	for r.waiting.Len() > 0 {
		for cost, best := r.waiting.Pop(); ; best = (turn{prefix: last}) {
			if !r.spend(prefixBytes) || len(r.prefixes)%1024 == 0 && ctx.Err() != nil {
				return 0, false
			}
			last = r.take(best, cost)
			if p := r.prefixes[last].place; p == nil {
				return last, true
			} else if len(p.turnings) == 0 || p.turnings[0].regret > 0 {
				r.offer(last, 0)
				break
			} // Nothing that waits costs less, and going straight on keeps the search from spreading over ties.
		}
	}
	return 0, false
}

// take makes a turn, and returns the new prefix.
func (r *ranking) take(at turn, cost float64) int32 {
	r.offer(at.prefix, at.rank+1)
	parent := r.prefixes[at.prefix]
	t := &parent.place.turnings[at.rank]
	if t.next == nil && !t.ends {
		r.scratch = r.wayBy(r.scratch[:0], parent.place.nodes, t.arc, false)
		nodes, _ := merge(r.scratch, nil)
		t.next = r.placeOf(nodes)
	}
	r.prefixes = append(r.prefixes, prefix{at.prefix, t.arc, cost, parent.p * t.p, t.next})
	return int32(len(r.prefixes) - 1)
}

func (r *ranking) offer(prefix, rank int32) {
	if p := r.prefixes[prefix]; int(rank) < len(p.place.turnings) {
		r.waiting.Push(p.cost+p.place.turnings[rank].regret, turn{prefix, rank})
	}
}

func (r *ranking) placeOf(nodes []arrival) *place {
	if len(nodes) == 1 && r.single[nodes[0].node] != nil {
		return r.single[nodes[0].node]
	}
	p := &place{nodes: slices.Clone(nodes)}
	if len(nodes) == 1 {
		r.single[nodes[0].node] = p
	}
	promised := r.bound(p.nodes)
	r.scratch = r.everyWay(r.scratch, p.nodes)
	for way := range ways(r.scratch) {
		next, total := merge(way, nil)
		if cost := r.bound(next) - math.Log(total); !math.IsInf(cost, 1) {
			p.turnings = append(p.turnings, turning{arc: next[0].arc, ends: next[0].node == ended, p: total, regret: max(cost-promised, 0)})
		}
	}
	slices.SortStableFunc(p.turnings, func(a, b turning) int { return cmp.Compare(a.regret, b.regret) })
	// Were rounding to count against the best turning, the search would wander among paths that tie.
	if len(p.turnings) > 0 && p.turnings[0].regret < 1e-13*(1+promised) {
		p.turnings[0].regret = 0
	}
	r.spend(placeBytes + arrivalBytes*len(p.nodes) + turningBytes*len(p.turnings))
	return p
}

// bound returns a cost that no path from these nodes goes below.
func (r *ranking) bound(nodes []arrival) float64 {
	if nodes[0].node == ended || nodes[0].node == before {
		return 0
	}
	least, sum := math.Inf(1), 0.0
	for _, a := range nodes {
		least = min(least, r.toEnd[r.inWhole(a.node)])
	}
	if len(nodes) == 1 || math.IsInf(least, 1) {
		return least
	}
	for _, a := range nodes {
		sum += a.weight * math.Exp(least-r.toEnd[r.inWhole(a.node)])
	}
	return least - math.Log(sum)
}

// leastCosts gives each move the cost of all the moves that a path cannot tell
// from it. Under guards, that is the cost when all others that can be off are.
func leastCosts(c *usage.Chain) []float64 {
	costs := make([]float64, len(c.To))
	guarded := func(move int32) bool { return c.Guarded() && c.Arcs[c.Arc[move]].Guarded() }
	for node := range c.Nodes() {
		first, end, certain := c.First[node], c.First[node+1], 0.0
		for move := first; move < end; move++ {
			if !guarded(move) {
				certain += c.P[move]
			}
		}
		for last := first; first < end; first = last {
			var shares [2]float64
			for ; last < end && c.Arc[last] == c.Arc[first]; last++ {
				shares[endsAfter(c, last)] += c.P[last]
			}
			total := certain
			if guarded(first) {
				total += shares[0] + shares[1]
			}
			for move := first; move < last; move++ {
				if costs[move] = math.Inf(1); c.P[move] > 0 {
					costs[move] = max(-math.Log(shares[endsAfter(c, move)]/total), 0)
				}
			}
		}
	}
	return costs
}

// endsAfter is 1 if no written arc follows a move, and else 0.
func endsAfter(c *usage.Chain, move int32) int {
	if (&space{Chain: c}).settle(c.To[move]) == ended {
		return 1
	}
	return 0
}
