package cover

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
)

// The budgets of an exact search.
const glance, thorough = 20_000, 3_000_000

// shortestTour returns the best tour that it finds, and what any costs at least.
// A tour is the edges of a closed walk from the root.
func (p *problem) shortestTour(ctx context.Context) (tour []int32, least int64, err error) {
	r, random := p.relax(), rand.New(rand.NewPCG(1, 1))
	takes, dual, err := r.solve(ctx)
	if err != nil {
		return nil, 0, err
	} else if dual.total/p.stepCost > MaxArcs {
		return nil, 0, errTooManyArcs()
	}
	if tour = p.euler(takes, random); p.covers(tour) { // Nothing was lost by relaxing.
		return tour, p.costOf(tour), nil
	}
	if tour, err = p.greedy(ctx); err != nil {
		return nil, 0, err
	}
	if tour, least = newSearcher(p, dual).shorten(tour, glance); least == p.costOf(tour) { // A small problem needs no more.
		return tour, least, nil
	}
	if dual, err = p.bestPrices(ctx, dual); err != nil {
		return nil, 0, err
	}
	search := newSearcher(p, dual)
	if tour, err = (&improver{relaxation: r, search: search, random: random}).improve(ctx, tour); err != nil {
		return nil, 0, err
	}
	tour, least = search.shorten(tour, thorough)
	return tour, least, nil
}

// leastCost returns what the steps of any tour cost at least, given the cost of one.
func (p *problem) leastCost(ctx context.Context, known int64) (int64, error) {
	dual, err := p.findPrices(ctx)
	if err != nil {
		return 0, err
	}
	_, least := newSearcher(p, dual).tourBelow(known-known%p.stepCost, thorough)
	return least, nil
}

func (p *problem) findPrices(ctx context.Context) (prices, error) {
	_, dual, err := p.relax().solve(ctx)
	if err != nil {
		return dual, err
	}
	return p.bestPrices(ctx, dual)
}

func errTooManyArcs() error {
	return fmt.Errorf("%w: it passes the limit of %d steps; cover less, or a part of the model (--start, --end)", ErrTooLarge, MaxArcs)
}

// euler returns a tour that takes each edge so many times, as far as they hang
// together with the root (Hierholzer). Their random order spreads the steps over the cases.
func (p *problem) euler(takes []int32, random *rand.Rand) []int32 {
	total := 0
	for _, n := range takes {
		total += int(n)
	}
	exits, next, last := make([]int32, 0, total), make([]int32, len(p.kinds)), make([]int32, len(p.kinds))
	for node := range int32(len(p.kinds)) {
		next[node] = int32(len(exits))
		for _, e := range p.out.Of(node) {
			for range takes[e] {
				exits = append(exits, e)
			}
		}
		own := exits[next[node]:]
		random.Shuffle(len(own), func(i, j int) { own[i], own[j] = own[j], own[i] })
		last[node] = int32(len(exits))
	}
	// The walk grows from the front of the array, and the tour from its back.
	edges, walked, done := make([]int32, total), 0, total
	for node := int32(root); ; {
		if next[node] < last[node] {
			e := exits[next[node]]
			next[node]++
			edges[walked], walked, node = e, walked+1, p.edges[e].to
		} else if walked > 0 {
			walked, done = walked-1, done-1
			edges[done], node = edges[walked], p.edges[edges[walked]].from
		} else {
			return edges[done:]
		}
	}
}

func (p *problem) serveAll(left, edges []int32) (served bool) {
	for _, e := range edges {
		served = p.serve(left, e) || served
	}
	return served
}

func (p *problem) covers(tour []int32) bool {
	left := slices.Clone(p.need)
	p.serveAll(left, tour)
	return slices.Max(left) == 0
}

// greedy goes to the nearest edge that serves, until none does.
func (p *problem) greedy(ctx context.Context) (tour []int32, err error) {
	f, left, node := newFinder(p.graph), slices.Clone(p.need), int32(root)
	for ctx.Err() == nil {
		path := f.nearest(node, func(int32) bool { return true }, func(e int32) bool { return p.serves(left, e) })
		if path == nil {
			return append(tour, p.path(p.toEnd, node)...), nil
		}
		last := path[len(path)-1]
		p.serve(left, last)
		if tour, node = append(tour, path...), p.edges[last].to; len(tour) > 2*MaxArcs {
			return nil, errTooManyArcs()
		}
	}
	return nil, ctx.Err()
}

// split cuts a tour into its cases. One that would pass the limit goes to the
// nearest end instead, and another takes up the next edge that serves.
func (p *problem) split(tour []int32, maxSteps int64) (cases [][]int32) {
	left := slices.Clone(p.need)
	for left[anyCase] = 0; len(tour) > 0; {
		n := 1 + slices.IndexFunc(tour, func(e int32) bool { return p.edges[e].to == root })
		whole := tour[:n:n]
		if tour = tour[n:]; p.steps(whole) > maxSteps {
			cases = append(cases, p.cut(whole, maxSteps, left)...)
		} else if p.serveAll(left, whole) {
			cases = append(cases, whole)
		}
	}
	return cases
}

func (p *problem) cut(long []int32, maxSteps int64, left []int32) (cases [][]int32) {
	for {
		next := slices.IndexFunc(long, func(e int32) bool { return e != opening && p.serves(left, e) })
		if next < 0 {
			return cases
		}
		long = long[next:]
		c := p.path(p.fromRoot, p.edges[long[0]].from)
		slices.Reverse(c)
		for steps := p.steps(c); len(long) > 0; c, long = append(c, long[0]), long[1:] {
			e := &p.edges[long[0]]
			if steps += e.steps(); steps+p.toEnd.steps[e.to] > maxSteps {
				break
			}
		}
		c = append(c, p.path(p.toEnd, p.edges[c[len(c)-1]].to)...)
		p.serveAll(left, c)
		cases = append(cases, c)
	}
}
