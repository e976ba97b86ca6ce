package values

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/combin"
)

// symmetry turns one starter row into many, by rotating its factors and its
// values in every way (Meagher and Stevens). A starter that holds a tuple then
// covers the tuple's whole orbit, which leaves a far smaller space to search.
type symmetry struct {
	factors, size int
	cycle         int // the factors below this rotate
	still         int // the values below this do not
}

func (s symmetry) order() int { return s.cycle * (s.size - s.still) }

// image returns the setting after the ith of the symmetry's rotations.
func (s symmetry) image(c Setting, i int) Setting {
	if c.Factor < s.cycle {
		c.Factor = (c.Factor + i) % s.cycle
	}
	if c.Value >= s.still {
		c.Value = s.still + (c.Value-s.still+i/s.cycle)%(s.size-s.still)
	}
	return c
}

// spare reports whether the tuple's orbit is so short that a few plain rows
// hold it more cheaply than a starter would.
func (s symmetry) spare(tuple Tuple) bool {
	return !slices.ContainsFunc(tuple, func(c Setting) bool {
		if s.still == 0 {
			return c.Value != tuple[0].Value
		}
		return c.Value >= s.still
	})
}

// spareRows is about how many rows the spare tuples take.
func (s symmetry) spareRows(strength int) int {
	return [...]int{s.size, 1, 2 << strength}[s.still]
}

// symmetric looks for a symmetric array of fewer than limit rows. It returns
// that without the rows for its spare tuples, or nil. Which symmetry suits a
// problem is hard to foresee, so several race, and half drop out each round.
func (b *builder) symmetric(limit, work int) [][]int {
	const rounds = 4
	var best [][]int
	racers := b.racers(limit, work)
	for range rounds {
		for _, r := range racers {
			for left := work / rounds / len(racers); left > 0 && r.resize(limit); {
				if left -= r.anneal(left); r.missing == 0 {
					best = r.expand(b.sizes)
					limit = len(best) + r.spareRows(b.strength)
				}
			}
		}
		racers = slices.DeleteFunc(racers, func(r *starters) bool { return !r.resize(limit) })
		slices.SortStableFunc(racers, func(p, q *starters) int { return p.fewest - q.fewest })
		racers = racers[:(len(racers)+1)/2]
	}
	return best
}

// racers returns a search for each symmetry that might get below limit. They
// treat all factors as the largest, and may add one for the sake of its cycle.
func (b *builder) racers(limit, work int) []*starters {
	const setUpSteps = 1000 // for each tuple, over all symmetries
	k, size, t := len(b.sizes), slices.Max(b.sizes), b.strength
	fewestRows := math.Pow(float64(size), float64(t))
	if t < 2 || fewestRows >= float64(limit) || fewestRows*combin.GeneralizedBinomial(float64(k+1), float64(t))*setUpSteps > float64(work) {
		return nil
	}
	var racers []*starters
	for factors := k; factors <= k+1; factors++ {
		index := newTupleIndex(slices.Repeat([]int{size}, factors), t)
		for cycle := factors - 1; cycle <= factors; cycle++ {
			for still := range min(3, size-1) {
				r := &starters{symmetry: symmetry{factors, size, cycle, still}, tupleIndex: index, rng: b.rng}
				if r.room(limit)*r.order() >= int(fewestRows) {
					r.findOrbits()
					racers = append(racers, r)
				}
			}
		}
	}
	return racers
}
