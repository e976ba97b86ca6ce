package cover

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/sojourn/sojourn/internal/digraph"
	"github.com/sojourn/sojourn/internal/mincost"
)

// improver shortens a tour in two ways, neither of which ever makes it longer.
// Its budget counts work, not time, so that the plan is always the same.
type improver struct {
	*relaxation
	search *searcher
	random *rand.Rand
	slacks []int64 // of each edge, at the search's prices
	budget int
}

const (
	improvingBudget = 20_000_000
	flowWork        = 20 // for each edge of a circulation
)

func (m *improver) spent() bool { return m.search.work > m.budget }

func (m *improver) improve(ctx context.Context, tour []int32) (_ []int32, err error) {
	const patience = 200 // rounds without a gain
	m.slacks = m.slack(m.search.prices)
	for idle, cost := 0, m.costOf(tour); idle < patience && cost > m.search.total; idle++ {
		if m.budget = m.search.effort(cost, improvingBudget+8*flowWork*len(m.edges)); m.spent() {
			break
		}
		if tour, err = m.reroute(ctx, tour); err != nil {
			return nil, err
		}
		if m.costOf(tour) > m.search.total {
			tour = m.rewrite(tour, 4+m.random.IntN(12))
		}
		if now := m.costOf(tour); now < cost {
			idle, cost = 0, now
		}
	}
	return tour, nil
}

// reroute looks for a cheapest circulation that is a tour. Where one misses a
// goal or falls apart, it is made to take an edge by which the known tour does
// not. So that tour always remains a solution, and the result is no worse. Half
// of the time it takes an edge that the prices favour instead, which may be worse.
func (m *improver) reroute(ctx context.Context, tour []int32) ([]int32, error) {
	const attempts = 12
	network, left := slices.Clone(m.network), slices.Clone(m.ignored)
	for goal := range left {
		if m.random.IntN(4) == 0 { // It may be met in passing.
			left[goal] = 0
		}
	}
	m.pin(network, m.turned(tour), left)
	cost, venture := m.costOf(tour), m.random.IntN(2) == 0
	for attempt := 0; attempt < attempts && !m.spent(); attempt++ {
		m.search.work += flowWork * len(network)
		c, err := mincost.Solve(ctx, m.nodes, network)
		if err != nil {
			return nil, err
		}
		takes := c.Flow[:len(m.edges)]
		if next := m.euler(takes, m.random); m.costOf(next) > cost {
			break
		} else if m.covers(next) {
			return next, nil
		}
		offered := m.turned(tour)
		if venture {
			offered = m.favoured()
		}
		m.join(network, offered, takes)
		copy(left, m.ignored)
		for e, n := range takes {
			for range n {
				m.serve(left, int32(e))
			}
		}
		for goal, n := range left {
			left[goal] = min(n, 1) * m.need[goal]
		}
		m.pin(network, offered, left)
	}
	return tour, nil
}

// turned returns a tour's edges from a random place on, in either direction.
func (m *improver) turned(tour []int32) []int32 {
	first := m.random.IntN(len(tour))
	edges := slices.Concat(tour[first:], tour[:first])
	if m.random.IntN(2) == 0 {
		slices.Reverse(edges)
	}
	return edges
}

// favoured returns all edges by their slack in whole steps, and otherwise at random.
func (m *improver) favoured() []int32 {
	const most = 8
	order := m.random.Perm(len(m.edges))
	edges := digraph.ListBy(most+1, len(order), func(i int) int32 { return int32(min((m.slacks[order[i]]+m.stepCost/4)/m.stepCost, most)) }).Items
	for i, place := range edges {
		edges[i] = int32(order[place])
	}
	return edges
}

// pin makes the network take the first of the offered edges that serve what is left.
func (m *improver) pin(network []mincost.Edge, offered, left []int32) {
	pinned := make([]int32, len(m.edges))
	for _, e := range offered {
		if m.serve(left, e) {
			pinned[e]++
			network[e].Least = max(network[e].Least, pinned[e])
		}
	}
}

// join makes the network take the first of the offered edges into each part that a circulation leaves apart.
func (m *improver) join(network []mincost.Edge, offered, takes []int32) {
	parts := slices.Repeat([]int32{none}, len(m.kinds))
	for first := range int32(len(parts)) {
		for stack := []int32{first}; parts[first] == none || parts[first] == first && len(stack) > 0; {
			node := stack[len(stack)-1]
			stack, parts[node] = stack[:len(stack)-1], first
			for _, e := range m.out.Of(node) {
				if to := m.edges[e].to; takes[e] > 0 && parts[to] == none {
					stack, parts[to] = append(stack, to), first
				}
			}
		}
	}
	joined := make([]bool, len(parts))
	joined[root] = true
	for _, e := range offered {
		to := m.edges[e].to
		if part := parts[to]; !joined[part] && part != parts[m.edges[e].from] && slices.ContainsFunc(m.out.Of(to), func(e int32) bool { return takes[e] > 0 }) {
			joined[part], network[e].Least = true, max(network[e].Least, 1)
		}
	}
}

// rewrite puts the cheapest path in the place of each stretch of the tour, with
// the stretches so long that they alone meet some number of goals.
func (m *improver) rewrite(tour []int32, goals int) []int32 {
	const longest, budget = 200, 4000
	spare := make([]int32, len(m.need)) // how much more often the tour meets each goal than it has to
	count := func(by int32, edges ...int32) {
		for _, e := range edges {
			for _, goal := range m.met.Of(e) {
				spare[goal] += by
			}
		}
	}
	for goal, need := range m.need {
		spare[goal] = -need
	}
	count(1, tour...)
	var done, stretch []int32
	for (len(tour) > 0 || len(stretch) > 1) && !m.spent() {
		count(-1, stretch...)
		for lacking := m.lacking(stretch, spare); len(tour) > 0 && len(stretch) < longest && lacking < goals; {
			count(-1, tour[0])
			lacking, stretch, tour = lacking+m.lacking(tour[:1], spare), append(stretch, tour[0]), tour[1:]
		}
		if wants := m.wants(stretch, spare); wants != nil {
			from, to := m.edges[stretch[0]].from, m.edges[stretch[len(stretch)-1]].to
			if path, found := m.search.pathBelow(from, to, wants, m.costOf(stretch)+1, budget); found {
				stretch = path
			}
		}
		count(1, stretch...)
		half := (len(stretch) + 1) / 2
		m.search.work += 10 * len(stretch)
		done, stretch = append(done, stretch[:half]...), stretch[half:]
	}
	return slices.Concat(done, stretch, tour)
}

// lacking counts the edges that meet a goal of which there is too little.
func (m *improver) lacking(edges, spare []int32) (n int) {
	for _, e := range edges {
		if slices.ContainsFunc(m.met.Of(e), func(goal int32) bool { return spare[goal] < 0 }) {
			n++
		}
	}
	return n
}

// wants returns what only a stretch meets, or nil if that is too much to search for.
func (m *improver) wants(stretch, spare []int32) []want {
	wants, size := []want{}, 0
	for _, e := range stretch {
		for _, goal := range m.met.Of(e) {
			if w := (want{goal, -spare[goal]}); w.times > 0 && !slices.Contains(wants, w) {
				if wants, size = append(wants, w), size+width(w.times); size > 64 {
					return nil
				}
			}
		}
	}
	return wants
}
