package learn

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// paths weighs the paths of a segment by the forward and backward passes of
// Baum and Welch, scaled at each step.
type paths struct {
	chance []float64 // of each option

	forward     []float64 // of the places of each step's frontier, one frontier after another
	scales      []float64
	back, ahead []float64
	direct, sum []float64
}

func (p *paths) of(l *link) float64 { return l.fixed * p.chance[l.arc] * p.chance[l.branch] }

func zeros(buffer []float64, n int) []float64 { return append(buffer[:0], make([]float64, n)...) }

// goForward returns a segment's log-likelihood.
func (p *paths) goForward(s *segment) (likelihood float64) {
	p.forward, p.scales, p.ahead = p.forward[:0], p.scales[:0], append(p.ahead[:0], 1)
	for _, step := range s.steps {
		first := len(p.forward)
		p.forward = append(p.forward, make([]float64, len(step.from.places))...)
		mass := p.forward[first:]
		copy(mass, p.ahead)
		p.spread(step.from, mass, false)
		if len(step.links) == 0 {
			break // What came before leaving the model counts, and no more.
		}
		p.ahead = zeros(p.ahead, step.targets())
		for i := range step.links {
			l := &step.links[i]
			p.ahead[l.to] += mass[l.from] * p.of(l)
		}
		scale := max(floats.Sum(p.ahead), 1e-300)
		floats.Scale(1/scale, p.ahead)
		likelihood, p.scales = likelihood+math.Log(scale), append(p.scales, scale)
	}
	return likelihood
}

func (s *step) targets() int {
	if s.to == nil {
		return 1
	}
	return s.to.members
}

// spread carries masses along the silent arcs, or back against them.
func (p *paths) spread(f *frontier, mass []float64, backwards bool) {
	carry := func(to, from []float64) {
		for i := range f.silent {
			if l := &f.silent[i]; !backwards {
				to[l.to] += from[l.from] * p.of(l)
			} else {
				l = &f.silent[len(f.silent)-1-i]
				to[l.from] += from[l.to] * p.of(l)
			}
		}
	}
	if !f.loops {
		carry(mass, mass)
		return
	}
	const mostTurns, settled = 100_000, 1e-12
	p.direct = append(p.direct[:0], mass...)
	for change, turn := 1.0, 0; change > settled && turn < mostTurns; turn++ {
		p.sum, change = append(p.sum[:0], p.direct...), 0
		carry(p.sum, mass)
		for i, sum := range p.sum {
			change, mass[i] = max(change, (sum-mass[i])/max(sum, 1e-300)), sum
		}
	}
}

// expect adds to taken how often one pass through a segment takes each option,
// times a weight, and returns its log-likelihood.
func (p *paths) expect(s *segment, weight float64, taken []float64) float64 {
	likelihood := p.goForward(s)
	steps, forward := s.steps, p.forward
	if last := steps[len(steps)-1]; len(last.links) == 0 {
		steps, forward = steps[:len(steps)-1], forward[:len(forward)-len(last.from.places)]
	}
	credit := func(l *link, share float64) {
		taken[l.arc] += weight * share
		taken[l.branch] += weight * share
	}
	for i, step := range slices.Backward(steps) {
		if i == len(steps)-1 {
			p.ahead = zeros(p.ahead, step.targets())
			floats.AddConst(1, p.ahead)
		}
		first := len(forward) - len(step.from.places)
		mass := forward[first:]
		forward, p.back = forward[:first], zeros(p.back, len(mass))
		for j := range step.links {
			l := &step.links[j]
			onward := p.of(l) * p.ahead[l.to] / p.scales[i]
			p.back[l.from] += onward
			credit(l, mass[l.from]*onward)
		}
		p.spread(step.from, p.back, true)
		for j := range step.from.silent {
			l := &step.from.silent[j]
			credit(l, mass[l.from]*p.of(l)*p.back[l.to])
		}
		p.ahead, p.back = p.back, p.ahead
	}
	return likelihood
}

// likeliest returns the member of a segment's last frontier that has most mass.
func (p *paths) likeliest(s *segment) int {
	p.goForward(s) // It stops at a departure, with the masses that arrive there in ahead.
	return floats.MaxIdx(p.ahead)
}
