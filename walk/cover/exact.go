package cover

import (
	"math/bits"
	"slices"

	"github.com/sojourn/sojourn/internal/pqueue"
)

// want is a goal, and how many times a path has to meet it.
type want struct{ goal, times int32 }

// searcher finds cheapest paths that meet some goals, by A* (Hart, Nilsson and
// Raphael) over a node and the needs that are left, which it packs in one word.
type searcher struct {
	*problem
	prices
	fields []field // of each goal; the zero field if it is not wanted
	// detours holds, for each wanted goal and node, the steps to an end by way of the goal.
	detours []detour
	work    int // edges tried, in all searches

	visits []visit
	best   map[position]int64
	queue  pqueue.Queue[int64, int32]
}

type field struct{ mask, one uint64 }

type detour struct {
	mask  uint64
	steps []int64
}

type position struct {
	left uint64
	node int64
}

type visit struct {
	position
	before, edge int32
	cost, owed   int64 // so far, and the prices of what is left
}

func newSearcher(p *problem, dual prices) *searcher {
	return &searcher{problem: p, prices: dual, fields: make([]field, len(p.need)), best: map[position]int64{}}
}

// effort cuts a budget where a tour has the least steps already, and could only have fewer cases.
func (s *searcher) effort(cost int64, budget int) int {
	if cost/s.stepCost == s.total/s.stepCost {
		return budget / 20
	}
	return budget
}

func width(times int32) int { return bits.Len32(uint32(times)) }

// shorten returns the cheapest tour if it finds it, or else the given one; and what any costs at least.
func (s *searcher) shorten(tour []int32, budget int) ([]int32, int64) {
	better, least := s.tourBelow(s.costOf(tour), budget)
	if better == nil {
		return tour, least
	}
	return better, least
}

// tourBelow returns the cheapest tour if it finds one under a cost, and what any tour costs at least.
func (s *searcher) tourBelow(cost int64, budget int) (tour []int32, least int64) {
	var wants []want
	size := 0
	for goal, need := range s.need {
		if need > 0 && !s.implied(int32(goal)) {
			if wants, size = append(wants, want{int32(goal), need}), size+width(need); size > 64 {
				return nil, s.total
			}
		}
	}
	if s.total >= cost {
		return nil, cost
	}
	start := s.begin(root, wants)
	for _, w := range wants[:min(len(wants), budget/len(s.edges))] {
		seeds := map[int32]int64{}
		for _, i := range s.meeting.Of(w.goal) {
			e := &s.edges[i]
			if steps, seeded := seeds[e.from]; !seeded || e.steps()+s.toEnd.steps[e.to] < steps {
				seeds[e.from] = e.steps() + s.toEnd.steps[e.to]
			}
		}
		steps := s.grow(seeds, true).steps
		steps[root] = steps[s.edges[opening].to]
		for node, direct := range steps {
			steps[node] = min(direct, s.toEnd.steps[node]+steps[root]) // Or leave it to a later case.
		}
		s.detours = append(s.detours, detour{s.fields[w.goal].mask, steps})
	}
	tour, least = s.cheapest(start, root, cost, s.effort(cost, budget))
	return tour, max(least, s.total)
}

// implied reports whether a goal is an arc that its pairs or rows bring with them.
func (s *searcher) implied(goal int32) bool {
	if goal == anyCase || goal >= s.goals.firstGroup || s.price[goal] > 0 {
		return false
	}
	lacks := func(e int32) bool { return !slices.Contains(s.met.Of(e), goal) }
	return slices.ContainsFunc(s.meeting.Of(goal), func(e int32) bool {
		return slices.ContainsFunc(s.met.Of(e), func(other int32) bool {
			return other >= s.goals.firstGroup && s.need[other] > 0 && !slices.ContainsFunc(s.meeting.Of(other), lacks)
		})
	})
}

// pathBelow returns the cheapest path that meets the wants, if it finds one under a cost.
func (s *searcher) pathBelow(from, to int32, wants []want, cost int64, budget int) (path []int32, found bool) {
	path, _ = s.cheapest(s.begin(from, wants), to, cost, budget)
	for _, w := range wants {
		s.fields[w.goal] = field{}
	}
	return path, path != nil
}

func (s *searcher) begin(node int32, wants []want) visit {
	start, shift := visit{position: position{node: int64(node)}, before: none}, 0
	for _, w := range wants {
		s.fields[w.goal] = field{mask: (1<<width(w.times) - 1) << shift, one: 1 << shift}
		start.left, start.owed = start.left|uint64(w.times)<<shift, start.owed+s.price[w.goal]*int64(w.times)
		shift += width(w.times)
	}
	return start
}

// estimate returns what a path through a visit costs at least.
func (s *searcher) estimate(v *visit, to int32) int64 {
	steps := s.toEnd.steps[v.node] - s.toEnd.steps[to]
	for _, d := range s.detours {
		if v.left&d.mask != 0 {
			steps = max(steps, d.steps[v.node])
		}
	}
	return s.roundUp(v.cost + max(0, steps*s.stepCost, v.owed+s.potential[to]-s.potential[v.node]))
}

// cheapest returns a nil path if it finds none below the cost, and always what any path costs at least.
func (s *searcher) cheapest(start visit, to int32, below int64, budget int) (path []int32, least int64) {
	const tieBits = 7 // Of equal estimates, the one with least left goes first.
	clear(s.best)
	s.queue.Clear()
	s.visits, s.best[start.position] = append(s.visits[:0], start), 0
	s.queue.Push(0, 0)
	for budget += s.work; s.queue.Len() > 0; {
		key, number := s.queue.Pop()
		v := s.visits[number]
		if least = max(least, key>>tieBits); v.cost > s.best[v.position] {
			continue
		} else if v.left == 0 && v.node == int64(to) {
			return s.pathTo(number), v.cost
		} else if s.work > budget {
			return nil, least
		}
		out, turn := s.out.Of(int32(v.node)), s.work // Turning them varies which of the equal paths is found.
		for i := range out {
			e := out[(i+turn)%len(out)]
			next := visit{position{v.left, int64(s.edges[e].to)}, number, e, v.cost + s.cost(e), v.owed}
			for _, goal := range s.met.Of(e) {
				if f := s.fields[goal]; next.left&f.mask != 0 {
					next.left, next.owed = next.left-f.one, next.owed-s.price[goal]
				}
			}
			s.work++
			estimate := s.estimate(&next, to)
			if estimate >= below {
				continue
			}
			if cost, seen := s.best[next.position]; !seen || next.cost < cost {
				s.best[next.position], s.visits, s.work = next.cost, append(s.visits, next), s.work+3
				s.queue.Push(estimate<<tieBits|int64(bits.OnesCount64(next.left)), int32(len(s.visits)-1))
			}
		}
	}
	return nil, below
}

func (s *searcher) pathTo(number int32) []int32 {
	path := []int32{}
	for v := s.visits[number]; v.before != none; v = s.visits[v.before] {
		path = append(path, v.edge)
	}
	slices.Reverse(path)
	return path
}
