package markov

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sojourn/sojourn/usage"
)

// solveFew solves for the elements that have few copies, with a solve for each
// copy, and returns the others.
func (t task) solveFew(ctx context.Context, elements []int) (rest []int, err error) {
	// The arcs of a state share their solves, so there can be fewer than elements.
	const mostShared = 8
	if !t.solver.Direct() || t.solveCost()*float64(len(elements)) > mostShared*t.budget {
		return elements, nil
	}
	for _, e := range elements {
		m, ok, err := t.few(ctx, t.of(e))
		if err != nil {
			return nil, err
		} else if !ok {
			rest = append(rest, e)
			continue
		}
		t.setPairs(e, m.pairs)
		t.setOccurrence(e, m.occurrence)
	}
	clear(t.columns)
	return rest, nil
}

// few splits an element's moves into groups that each renew the walk. With u
// the groups' visits, and G_ij the visits of j that follow one of i, the
// probabilities h that each is the first to be visited solve h(I+G) = u.
func (s *solution) few(ctx context.Context, moves []int32) (m moments, ok bool, err error) {
	groups, bySource := s.groups(moves)
	k, solves := len(groups), len(groups)
	for _, group := range groups {
		if bySource && s.columns[s.from[group[0]]] != nil {
			solves--
		}
	}
	cost := float64(solves)*s.solveCost() + float64(k*(k*k/3+len(moves)))
	if k == 0 || repeats(moves) || cost > s.absorbCost+s.solveCost() || !s.afford(cost) {
		return m, false, nil
	}
	u, a := make([]float64, k), make([]float64, k*k)
	for j, group := range groups {
		ahead, scale, err := s.aheadOfGroup(ctx, group, bySource)
		if err != nil {
			return m, false, err
		}
		for i, earlier := range groups {
			var visits, following float64
			for _, move := range earlier {
				visits, following = visits+s.flow(move), following+s.flow(move)*scale*ahead[s.To[move]]
			}
			u[i], a[i*k+j], m.pairs = visits, following/visits, m.pairs+2*following
		}
		a[j*k+j]++
	}
	const singular = 1e10 // Far past it, I is lost in the rounding of G.
	if slices.Max(a) > singular {
		return m, false, nil
	}
	m.occurrence = sumOfSolution(a, u)
	return m, true, nil
}

// groups splits moves by the node that they leave or, if that makes fewer
// groups, by the one that they enter. It gives none if both make too many.
func (s *solution) groups(moves []int32) (groups [][]int32, bySource bool) {
	const most = 128
	split := func(key func(move int32) int32) (groups [][]int32) {
		place := map[int32]int{}
		for _, move := range moves {
			i, known := place[key(move)]
			if !known {
				if i = len(groups); i == most {
					return nil
				}
				place[key(move)], groups = i, append(groups, nil)
			}
			groups[i] = append(groups[i], move)
		}
		return groups
	}
	sources := split(func(move int32) int32 { return s.from[move] })
	targets := split(func(move int32) int32 {
		if s.Ends(s.To[move]) {
			return usage.None // Nothing follows any end.
		}
		return s.To[move]
	})
	if oneArc := s.Arc[moves[0]] == s.Arc[moves[len(moves)-1]]; targets == nil || sources != nil && (oneArc || len(sources) <= len(targets)) {
		return sources, true
	}
	return targets, false
}

// aheadOfGroup is ahead, times a scale. For moves that leave one node it is a
// column of N, which is kept for the node's other arcs.
func (s *solution) aheadOfGroup(ctx context.Context, group []int32, bySource bool) (ahead []float64, scale float64, err error) {
	if !bySource {
		ahead, err = s.ahead(ctx, group)
		return ahead, 1, err
	}
	for _, move := range group {
		scale += s.P[move]
	}
	node := s.from[group[0]]
	if s.columns[node] == nil {
		const mostKept = 8 << 20 // numbers
		if len(s.columns)*s.Nodes() > mostKept {
			clear(s.columns)
		}
		unit := make([]float64, s.Nodes())
		unit[node] = 1
		s.columns[node], err = s.solver.Totals(ctx, unit)
	}
	return s.columns[node], scale, err
}

// sumOfSolution returns u·a⁻¹·1 for a square matrix, and spoils both. It does
// not pivot: a is the inverse of an M-matrix, so its factors have no negative
// entry, and the sum keeps its digits even where the terms of u·a⁻¹ do not.
func sumOfSolution(a, u []float64) (sum float64) {
	k := len(u)
	ones := slices.Repeat([]float64{1}, k)
	for p := range k {
		pivot, row := a[p*k+p], a[p*k+p+1:(p+1)*k]
		sum += u[p] * ones[p] / pivot
		floats.AddScaled(u[p+1:], -u[p]/pivot, row)
		for i := p + 1; i < k; i++ {
			factor := a[i*k+p] / pivot
			floats.AddScaled(a[i*k+p+1:(i+1)*k], -factor, row)
			ones[i] -= factor * ones[p]
		}
	}
	return sum
}
