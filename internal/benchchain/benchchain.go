// Package benchchain makes seeded usage chains of known shape and any size, for
// tests and benchmarks.
//
//	random-N        N states with seven arcs at random and one to the end; mean length 100
//	stiff-N         the same, but the end is rare; mean length 1e9
//	modular-N       a hub and sub-models of 50 states that return to it; mean length 100
//	stiffmodular-N  the same, but the end is rare; mean length 1.1e10 − 10
//	grid-SIDE       a walk on a square, from one corner to an exit at the opposite one
//
// A size is written 20, 5k or 1m.
package benchchain

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
)

// Chain holds a chain as flat arrays. State 0 is the start. The last state is
// the end, and has no arcs.
type Chain struct {
	First []int32   // the arcs of state s are First[s] to First[s+1]
	To    []int32   // each arc's target
	P     []float64 // each arc's probability
}

// New makes the chain with the given name. Names are constants in tests, so an
// unknown one panics.
func New(name string, seed uint64) Chain {
	shape, digits, _ := strings.Cut(name, "-")
	size, err := strconv.ParseInt(strings.NewReplacer("k", "000", "m", "000000").Replace(digits), 10, 32)
	if err != nil || size < 1 {
		panic(fmt.Sprintf("benchchain: %q has no size such as 20, 5k or 1m", name))
	}
	b := builder{rng: rand.New(rand.NewPCG(seed, 0x9e3779b97f4a7c15))}
	switch shape {
	case "random":
		b.tangled(int32(size), 0.01)
	case "stiff":
		b.tangled(int32(size), 1e-9)
	case "modular":
		b.modular(int32(size), 0.1)
	case "stiffmodular":
		b.modular(int32(size), 1e-9)
	case "grid":
		b.grid(int32(size))
	default:
		panic(fmt.Sprintf("benchchain: %q is not random, stiff, modular, stiffmodular or grid", name))
	}
	b.closeState() // the end
	return b.Chain
}

// End returns the one state with no arcs.
func (c Chain) End() int32 { return int32(len(c.First) - 2) }

// CSV returns the chain that New makes as a table with the columns from,
// stimulus, to and weight. The states are s0, s1, … and end; the stimuli of
// each state are a0, a1, …. Weights keep 12 digits.
func CSV(name string, seed uint64) []byte {
	c := New(name, seed)
	out := append(make([]byte, 0, 36*(len(c.To)+1)), "from,stimulus,to,weight\n"...)
	for state := range c.End() {
		for arc := c.First[state]; arc < c.First[state+1]; arc++ {
			out = strconv.AppendInt(append(out, 's'), int64(state), 10)
			out = strconv.AppendInt(append(out, ",a"...), int64(arc-c.First[state]), 10)
			if c.To[arc] == c.End() {
				out = append(out, ",end"...)
			} else {
				out = strconv.AppendInt(append(out, ",s"...), int64(c.To[arc]), 10)
			}
			out = append(strconv.AppendFloat(append(out, ','), c.P[arc], 'g', 12, 64), '\n')
		}
	}
	return out
}
