package sampling

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sojourn/sojourn/internal/digraph"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
)

// Uniform returns so many cases, or no end of them for 0, drawn so that every
// complete path of written arcs with up to length steps is equally likely
// (Denise, Gaudel and Gouraud). Weights play no part, so weight 0 is taken too.
// A length of 0 means the least that lets every arc be taken, and at least 10.
//
// Silent arcs are no steps. Where they form a loop, a path takes the shortest
// way through it, and going round makes no new path.
func Uniform(ctx context.Context, g *walk.Generator, cases, length int) (*walk.Suite, error) {
	s, err := newSpace(ctx, g)
	if err != nil {
		return nil, err
	}
	s.even = true
	if length == 0 {
		length = min(usualLength(s.whole()), g.MaxSteps)
	} else if length > g.MaxSteps {
		return nil, errors.New(sentence("--length %d passes the limit of %d steps in a case; lower it, or raise --max-steps", length, g.MaxSteps))
	}
	paths, err := s.countPaths(ctx, length)
	if errors.Is(err, ErrTooLarge) {
		return nil, fmt.Errorf("%s, %w; give a smaller --length", sentence("with paths of up to %d steps", length), err)
	} else if err != nil {
		return nil, err
	} else if paths.total() == 0 {
		return nil, errors.New(sentence("no case reaches an end within a length of %d; give a larger --length", length))
	}
	note := sentence("Paths of up to %d steps (--length): %s, each as likely.", length, paths.total())
	return s.suite("uniform", g.Seed, cases, paths.draw, note), nil
}

func usualLength(c *usage.Chain) int {
	steps := func(move int32) float64 {
		if c.Arcs[c.Arc[move]].Silent() {
			return 0
		}
		return 1
	}
	there, back := distances(digraph.Graph{First: c.First, To: c.To}, []int32{c.Begin}, steps), distancesToEnd(c, steps)
	shortest := slices.Repeat([]float64{math.Inf(1)}, len(c.Arcs))
	for node := range c.Nodes() {
		for move := c.First[node]; move < c.First[node+1]; move++ {
			shortest[c.Arc[move]] = min(shortest[c.Arc[move]], there[node]+steps(move)+back[c.To[move]])
		}
	}
	length := 10
	for _, steps := range shortest {
		if !math.IsInf(steps, 1) {
			length = max(length, int(steps))
		}
	}
	return length
}

// counts holds, for each cluster of an automaton and each number of steps, how
// many paths reach the end from there within them.
type counts struct {
	*automaton
	cluster  []int32 // of each state
	clusters int
	length   int

	first, exits []int32 // the edges that leave cluster c are exits[first[c]:first[c+1]]
	offsets      []int32 // of each exit's target in table, from the row of its source
	inner        map[int32][]int32
	table        []tally // row 0 is for -1 steps, and empty
}

func (s *space) countPaths(ctx context.Context, length int) (*counts, error) {
	a, err := s.determinise(ctx, length)
	if err != nil {
		return nil, err
	}
	c := newCounts(a, length)
	const mostSums = 2e10 // About a minute.
	if !s.foresee(tableBytes(c.clusters, length)) {
		return nil, s.err
	} else if float64(len(c.exits))*float64(length) > mostSums {
		return nil, errors.New(sentence("%d arcs × a length of %d passes the limit of %d; give a smaller --length", len(c.exits), length, int(mostSums)))
	}
	c.table = make([]tally, c.clusters*(length+2))
	for steps := 0; steps <= length && ctx.Err() == nil; steps++ {
		if c.fill(c.row(steps)) >= mostTally {
			return nil, errors.New("there are too many paths to count; give a smaller --length")
		}
	}
	return c, ctx.Err()
}

func tableBytes(clusters, length int) float64 { return 8 * float64(clusters) * float64(length+2) }

func newCounts(a *automaton, length int) *counts {
	c := &counts{automaton: a, length: length, inner: map[int32][]int32{}}
	c.cluster, c.clusters = a.clusters()
	sources := make([]int32, len(a.from))
	for edge, from := range a.from {
		if sources[edge] = c.cluster[from]; a.silent(int32(edge)) && c.cluster[a.to[edge]] == c.cluster[from] {
			sources[edge], c.inner[from] = int32(c.clusters), append(c.inner[from], int32(edge))
		}
	}
	exits := digraph.ListBy(c.clusters+1, len(sources), func(edge int) int32 { return sources[edge] })
	c.first, c.exits = exits.First, exits.Items
	c.offsets = make([]int32, len(c.exits))
	for i, edge := range c.exits {
		if c.offsets[i] = c.cluster[a.to[edge]]; !a.silent(edge) {
			c.offsets[i] -= int32(c.clusters)
		}
	}
	return c
}

func (c *counts) row(steps int) int { return (steps + 1) * c.clusters }

func (c *counts) total() tally { return c.table[c.row(c.length)+int(c.cluster[initialState])] }

func (c *counts) fill(row int) (largest tally) {
	table := c.table
	table[row] = 1 // The final state is cluster 0.
	for cluster := 1; cluster < c.clusters; cluster++ {
		var sum tally
		for _, offset := range c.offsets[c.first[cluster]:c.first[cluster+1]] {
			sum = sum.plus(table[row+int(offset)])
		}
		table[row+cluster], largest = sum, max(largest, sum)
	}
	return largest
}

// draw takes each edge in proportion to the paths that go on from it.
func (c *counts) draw(dst []int32, _ int, rng *rand.Rand) []int32 {
	for state, row := int32(initialState), c.row(c.length); state != finalState; {
		edge := c.exit(c.cluster[state], row, rng)
		if c.from[edge] != state {
			dst = c.cross(dst, state, c.from[edge])
		}
		if dst, state = append(dst, c.arc[edge]), c.to[edge]; !c.silent(edge) {
			row -= c.clusters
		}
	}
	return dst
}

func (c *counts) exit(cluster int32, row int, rng *rand.Rand) int32 {
	for all := c.table[row+int(cluster)]; ; { // Again only if rounding left a gap.
		left := rng.Uint64N(all.mantissa())
		for i := c.first[cluster]; i < c.first[cluster+1]; i++ {
			paths := c.table[row+int(c.offsets[i])].scaled(all)
			if left < paths {
				return c.exits[i]
			}
			left -= paths
		}
	}
}

// cross appends the shortest way between two states of one cluster.
func (c *counts) cross(dst []int32, from, to int32) []int32 {
	via, found := map[int32]int32{from: usage.None}, []int32{from}
	for i := 0; found[i] != to; i++ {
		for _, edge := range c.inner[found[i]] {
			if _, seen := via[c.to[edge]]; !seen {
				via[c.to[edge]], found = edge, append(found, c.to[edge])
			}
		}
	}
	size := len(dst)
	for ; to != from; to = c.from[via[to]] {
		dst = append(dst, c.arc[via[to]])
	}
	slices.Reverse(dst[size:])
	return dst
}
