package chart

import (
	"math"
	"strconv"

	"github.com/sojourn/sojourn/export/text"
)

// Axis is a named scale, which reaches as far as the points do.
type Axis struct {
	Name  string
	Scale Scale
}

// Scale is how values are spaced.
type Scale int

// The scales.
const (
	Counts Scale = iota // evenly from 0, with whole ticks
	Powers              // 1, 10 and 100 are evenly spaced
	Nines               // 0, 0.9 and 0.99 are evenly spaced
)

func (s Scale) distance(v float64) float64 {
	switch s {
	case Powers:
		return math.Log10(v)
	case Nines:
		return -math.Log10(1 - v)
	}
	return v
}

// ruler places values between two edges, of which the far one is at the last tick.
type ruler struct {
	scale     Scale
	near, far float64
	ticks     []float64
}

func (r ruler) place(v float64) float64 {
	return r.near + (r.far-r.near)*r.scale.distance(v)/r.scale.distance(r.ticks[len(r.ticks)-1])
}

func (a Axis) fit(values []float64, near, far float64) ruler {
	reach := 1.0
	for _, v := range values {
		if d := a.Scale.distance(v); finite(d) {
			reach = max(reach, d)
		}
	}
	const mostSteps, roundingError = 5, 1e-6
	step := 1.0
	for i := 0; reach/step > mostSteps; i++ {
		step *= [...]float64{2, 2.5, 2}[i%3]
	}
	r := ruler{scale: a.Scale, near: near, far: far}
	for d := 0.0; d < reach+step-roundingError; d += step {
		r.ticks = append(r.ticks, [...]float64{Counts: d, Powers: math.Pow(10, d), Nines: 1 - math.Pow(10, -d)}[a.Scale])
	}
	if a.Scale == Nines && len(r.ticks) == 2 { // Two alone would read as an even scale.
		r.ticks = []float64{0, 0.5, 0.7, 0.8, 0.9}
	}
	return r
}

func (a Axis) label(tick float64) string {
	switch {
	case a.Scale == Nines:
		return strconv.FormatFloat(tick, 'g', 15, 64)
	case tick >= 1e9:
		return strconv.FormatFloat(tick, 'g', 3, 64)
	case tick >= 1e6:
		return strconv.FormatFloat(tick/1e6, 'g', 3, 64) + "M"
	case tick >= 1e4:
		return strconv.FormatFloat(tick/1e3, 'g', 3, 64) + "k"
	}
	return text.Count(int(math.Round(tick)))
}
