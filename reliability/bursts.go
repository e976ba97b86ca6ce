package reliability

import (
	"math"
	"math/bits"
)

// FalseAlarm is how often, at most, independent cases are said to fail in bursts.
const FalseAlarm = 0.01

// Bursts says whether failures lie closer together than chance would put them.
type Bursts struct {
	Found bool    `json:"found"`
	P     float64 `json:"p_value"`
	// Close failures came within so many cases of the one before, where Expected would by chance.
	Within   int     `json:"within"`
	Close    int     `json:"close"`
	Expected float64 `json:"expected"`
}

// gaps counts the distances from each failure to the next, by powers of two.
type gaps struct {
	last   int // from 1
	counts [bits.UintSize]int
}

func (g *gaps) add(position int) {
	if g.last > 0 {
		g.counts[bits.Len(uint(position-g.last-1))]++
	}
	g.last = position
}

// test looks at every scale, since several workers interleave their cases, and a
// system that has gone bad may have only every tenth. Given their number, the
// failures of independent cases are equally likely anywhere. Their gaps are then
// negatively associated, so that a binomial tail errs on the quiet side.
func (g *gaps) test(t Tally) *Bursts {
	n, f := t.Passed+t.Failed, t.Failed
	if f < 2 {
		return nil
	}
	best, scales := &Bursts{P: 1, Within: 1, Close: g.counts[0], Expected: float64(f-1) * float64(f) / float64(n)}, 0
	for near := 0; 1<<scales <= n-f; scales++ {
		within := 1 << scales
		far := math.Exp(logBinomial(n-within, f) - logBinomial(n, f))
		if scales > 0 && far < 0.25 {
			break
		}
		near += g.counts[scales]
		if p := atMost(f-1, f-1-near, far); p < best.P {
			best = &Bursts{P: p, Within: within, Close: near, Expected: float64(f-1) * (1 - far)}
		}
	}
	best.P = min(best.P*float64(max(scales, 1)), 1)
	best.Found = best.P <= FalseAlarm
	return best
}
