package markov

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/sojourn/sojourn/internal/sparse"
)

// steady finds again, without subtracting, the variances that are small beside
// their squared means: those of elements that nearly every case visits equally often.
func (t task) steady(ctx context.Context) error {
	const shaky, lost = 1e-2, 1e-6
	visits, variance := t.result.visits.values, &t.result.variance
	var open []int
	for e, mean := range visits {
		if !(variance.values[e] < shaky*mean*mean) {
			continue
		} else if miss, ok := t.miss(t.of(e)); ok {
			variance.values[e], t.result.occurrence.values[e] = miss*(1-miss), 1-miss
			continue
		}
		if open = append(open, e); variance.values[e] < lost*mean*mean {
			variance.set(e, Number{max(variance.values[e], 0), max(1e-12, 4*t.relativeError) * mean * mean})
		}
	}
	cost := func() float64 { return t.solveCost() + float64(10*len(t.To)) }
	err := t.solveEach(ctx, open, cost, func(ctx context.Context, e int) error {
		times := make([]uint8, len(t.To))
		for _, move := range t.of(e) {
			times[move]++
		}
		amount, err := t.amount(ctx, func(move int32) float64 { return float64(times[move]) }, nil)
		if err == nil {
			variance.set(e, amount.Variance)
		}
		return err
	})
	if slices.ContainsFunc(open, func(e int) bool { return variance.at(e).Estimated() }) {
		t.blurred = true
	} else {
		variance.errors = nil
	}
	return err
}

// cuts puts a chain's components in a row, so that moves between them lead
// forward, with all ends last. Each case crosses each gap in the row just once.
type cuts struct {
	place  []int32 // of each node
	across []fixed // the flow over the gap after each place
}

// miss returns the probability that a case makes none of some moves, if they
// all cross one gap: it is the flow of the others that do.
func (s *solution) miss(moves []int32) (probability float64, ok bool) {
	if s.cuts == nil {
		s.cuts = s.findCuts()
	}
	place, gap := s.cuts.place, int32(0)
	for _, move := range moves {
		gap = max(gap, place[s.from[move]])
	}
	others := s.cuts.across[gap]
	for _, move := range moves {
		if place[s.To[move]] <= gap {
			return 0, false
		}
		others = others.minus(toFixed(s.flow(move)))
	}
	return others.float(), !repeats(moves)
}

func (s *solution) findCuts() *cuts {
	c, last := &cuts{place: make([]int32, s.Nodes())}, int32(0)
	for component := range sparse.Components(arrays(s.Chain)) {
		for _, node := range component {
			c.place[node] = last
		}
		last++
	}
	c.across = make([]fixed, last+1)
	for node := range c.place {
		if s.Ends(int32(node)) {
			c.place[node] = last
		}
	}
	for move, node := range s.from {
		if from, to := c.place[node], c.place[s.To[move]]; from < to {
			flow := toFixed(s.flow(int32(move)))
			c.across[from] = c.across[from].plus(flow)
			c.across[to] = c.across[to].minus(flow)
		}
	}
	for gap := range last {
		c.across[gap+1] = c.across[gap+1].plus(c.across[gap])
	}
	return c
}

// fixed is a probability in units of 2⁻¹²⁶, so that taking away what was added leaves no trace.
type fixed struct{ high, low uint64 }

func toFixed(p float64) fixed {
	whole, fraction := math.Modf(p * 0x1p62)
	return fixed{uint64(whole), uint64(fraction * 0x1p64)}
}

func (a fixed) float() float64 { return float64(a.high)*0x1p-62 + float64(a.low)*0x1p-126 }

func (a fixed) plus(b fixed) fixed {
	low, carry := bits.Add64(a.low, b.low, 0)
	return fixed{a.high + b.high + carry, low}
}

func (a fixed) minus(b fixed) fixed {
	low, borrow := bits.Sub64(a.low, b.low, 0)
	return fixed{a.high - b.high - borrow, low}
}
