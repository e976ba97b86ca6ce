package sampling

import (
	"fmt"
	"math"
)

// tally is a number of paths, as a float with 38 bits of mantissa and 26 of
// exponent: float64 would overflow within a few hundred steps. It is exact up
// to 2³⁸, and a sum is then short by at most 2⁻³⁶ of itself.
type tally uint64

const (
	mantissaBits = 38
	// mostTally leaves room for every arc of a chain to double a tally once more.
	mostTally tally = 1 << 63
)

func (t tally) exponent() uint64 { return uint64(t) >> mantissaBits }
func (t tally) mantissa() uint64 { return uint64(t) & (1<<mantissaBits - 1) }

// scaled returns the mantissa that t would have beside a tally that is no smaller.
func (t tally) scaled(larger tally) uint64 { return t.mantissa() >> (larger.exponent() - t.exponent()) }

func (t tally) plus(u tally) tally {
	t, u = max(t, u), min(t, u)
	sum := t.mantissa() + u.scaled(t)
	carry := sum >> mantissaBits
	return tally((t.exponent()+carry)<<mantissaBits | sum>>carry)
}

func (t tally) String() string {
	if t.exponent() == 0 {
		return sentence("%d", t.mantissa())
	}
	digits := math.Log10(float64(t.mantissa())) + float64(t.exponent())*math.Log10(2)
	power := math.Floor(digits - math.Log10(0.9995)) // So that nothing rounds to 10.00.
	return fmt.Sprintf("about %.2fe%.0f", math.Pow(10, digits-power), power)
}
