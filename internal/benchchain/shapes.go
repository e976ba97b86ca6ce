package benchchain

import "math/rand/v2"

const (
	spreadArcs = 7  // arcs from a state to others of its block
	moduleSize = 50 // states in a sub-model
)

// builder writes a chain one state after another.
type builder struct {
	Chain
	rng *rand.Rand
}

func (b *builder) reserve(states, arcsEach int32) {
	b.First = make([]int32, 1, states+2)
	b.To = make([]int32, 0, int(states)*int(arcsEach))
	b.P = make([]float64, 0, cap(b.To))
}

func (b *builder) arc(to int32, weight float64) {
	b.To = append(b.To, to)
	b.P = append(b.P, weight)
}

func (b *builder) weight() float64 { return b.rng.Float64() + 0.1 }

// share scales the arcs written so far for the current state to the given total.
func (b *builder) share(total float64) {
	weights := b.P[b.First[len(b.First)-1]:]
	sum := 0.0
	for _, w := range weights {
		sum += w
	}
	for i := range weights {
		weights[i] *= total / sum
	}
}

func (b *builder) closeState() { b.First = append(b.First, int32(len(b.To))) }

// block writes size states, numbered from base, that go to each other or, with
// probability leave, to exit. Their first arcs form a ring, so all are reachable.
func (b *builder) block(base, size, exit int32, leave float64) {
	for i := range size {
		b.arc(base+(i+1)%size, b.weight())
		for range spreadArcs - 1 {
			b.arc(base+b.rng.Int32N(size), b.weight())
		}
		b.share(1 - leave)
		b.arc(exit, leave)
		b.closeState()
	}
}

func (b *builder) tangled(size int32, leave float64) {
	b.reserve(size, spreadArcs+1)
	b.block(0, size, size, leave)
}

func (b *builder) modular(size int32, leave float64) {
	modules := max(1, (size+moduleSize-2)/moduleSize)
	end := 1 + modules*moduleSize
	b.reserve(end, spreadArcs+2)
	for m := range modules {
		b.arc(1+m*moduleSize, b.weight())
	}
	b.share(1 - leave)
	b.arc(end, leave)
	b.closeState()
	for m := range modules {
		b.block(1+m*moduleSize, moduleSize, 0, 0.1)
	}
}

func (b *builder) grid(side int32) {
	end := side * side
	b.reserve(end, 4)
	for state := range end {
		x, y := state/side, state%side
		for _, next := range [][2]int32{{x + 1, y}, {x - 1, y}, {x, y + 1}, {x, y - 1}} {
			if min(next[0], next[1]) >= 0 && max(next[0], next[1]) < side {
				b.arc(next[0]*side+next[1], 1)
			}
		}
		if state == end-1 {
			b.arc(end, 1)
		}
		b.share(1)
		b.closeState()
	}
}
