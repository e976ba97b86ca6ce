package learn

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Each case is in one of so many folds, and each fold is held out in turn.
const folds = 10

// A higher order has to save this many bits an event, and this many standard errors.
const leastGain, leastErrors = 0.01, 2

// Trial is how well one order predicts cases that it was not learned from.
type Trial struct {
	Order  int `json:"order"`
	States int `json:"states"`
	// Bits is the mean of -log₂ P over the events and the ends of held-out cases.
	Bits float64 `json:"bits_per_event"`
	// TooLarge marks an order that predicts better, but gives a site more than twice as many states as it may have pages.
	TooLarge bool `json:"too_large,omitzero"`
}

// choose returns the index of the lowest order that no higher one with at most so many states clearly beats.
func choose(orders []*counts, kinds, mostStates int) (tried []Trial, best int) {
	// How often each event comes, leaving first, is what the smoothing falls back on.
	events, sizes := make([][folds]float64, kinds+1), make([]float64, folds)
	for _, a := range orders[0].arcs {
		for fold, n := range a.taken {
			events[a.event+1][fold] += float64(n)
			sizes[fold] += float64(n)
		}
	}
	used := floats.Count(func(size float64) bool { return size > 0 }, sizes)
	if used < 3 {
		return nil, 0
	}
	total := floats.Sum(sizes)
	base := func(event int32, fold int) float64 {
		n := &events[event+1]
		return (floats.Sum(n[:]) - n[fold] + 0.5) / (total - sizes[fold] + 0.5*float64(len(events)))
	}
	var bestBits []float64
	for i, n := range orders {
		bits := n.heldOut(base)
		tried = append(tried, Trial{Order: n.order, States: len(n.states) + 1, Bits: floats.Sum(bits) / total})
		var gains []float64
		for fold := range bestBits {
			if sizes[fold] > 0 {
				gains = append(gains, (bestBits[fold]-bits[fold])/sizes[fold])
			}
		}
		better := i > 0 && tried[best].Bits-tried[i].Bits > max(leastGain, leastErrors*stat.StdErr(stat.StdDev(gains, nil), float64(used)))
		if tried[i].TooLarge = better && tried[i].States > mostStates; i == 0 || better && !tried[i].TooLarge {
			best, bestBits = i, bits
		}
	}
	return tried, best
}

// heldOut returns the bits that each fold costs under the counts of the others,
// smoothed after Witten and Bell (1991): a state expects something new as often
// as it has met something new. Every order falls back on the same base, so that
// none gains by counting an event twice.
func (n *counts) heldOut(base func(event int32, fold int) float64) []float64 {
	arcs, bits := n.arcs, make([]float64, folds)
	visits, different := make([]float64, len(n.states)), make([]float64, len(n.states))
	for fold := range bits {
		clear(visits)
		clear(different)
		for _, a := range arcs {
			if seen := a.total() - int(a.taken[fold]); seen > 0 {
				visits[a.from] += float64(seen)
				different[a.from]++
			}
		}
		for _, a := range arcs {
			if a.taken[fold] == 0 {
				continue
			}
			novelty := max(different[a.from], 1)
			p := (float64(a.total()-int(a.taken[fold])) + novelty*base(a.event, fold)) / (visits[a.from] + novelty)
			bits[fold] -= float64(a.taken[fold]) * math.Log2(p)
		}
	}
	return bits
}
