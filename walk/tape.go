package walk

import (
	"math/bits"
	"math/rand/v2"
)

// GeneratorVersion changes whenever a seed would give other cases than before.
const GeneratorVersion = 1

// NewSeed draws a seed that is short enough to type, and to be a number in JSON.
func NewSeed() uint64 { return 1 + rand.Uint64N(1e12-1) }

// Tape makes and records every choice in a case. Edit the recorded choices,
// rewind, and run the source again: the changed case still obeys its model.
type Tape struct {
	// Arcs and Inputs are apart, so that changing an input's domain leaves the paths as they were.
	Arcs, Inputs Stream
}

// The streams of one case.
const (
	arcStream = iota
	inputStream
	systemStream
)

// Start clears the tape for a case, whose choices depend only on these two numbers.
func (t *Tape) Start(seed uint64, number int) {
	t.Arcs = Stream{Choices: t.Arcs.Choices[:0], state: streamSeed(seed, number, arcStream)}
	t.Inputs = Stream{Choices: t.Inputs.Choices[:0], state: streamSeed(seed, number, inputStream)}
}

// Rewind makes the tape give its recorded choices again, and new ones after them.
func (t *Tape) Rewind() { t.Arcs.next, t.Inputs.next = 0, 0 }

// SystemSeed returns the seed that a case hands to the system, for any
// randomness of its own. It is under 2³¹, which every language takes as a seed.
func SystemSeed(seed uint64, number int) uint64 { return streamSeed(seed, number, systemStream) >> 33 }

// Stream is one sequence of choices. It implements [usage.Dice].
type Stream struct {
	Choices []uint64
	next    int
	state   uint64
}

// replay returns the next recorded choice, if one is left.
func (s *Stream) replay() (uint64, bool) {
	if s.next == len(s.Choices) {
		return 0, false
	}
	s.next++
	return s.Choices[s.next-1], true
}

func (s *Stream) record(choice uint64) uint64 {
	s.Choices, s.next = append(s.Choices, choice), s.next+1
	return choice
}

func (s *Stream) random() uint64 {
	s.state += randomStep
	return scramble(s.state)
}

// Uint64 returns 64 random bits.
func (s *Stream) Uint64() uint64 { return s.Below(0) }

// Below returns a number under n, each as likely. An n of 0 means 2⁶⁴.
func (s *Stream) Below(n uint64) uint64 {
	if choice, ok := s.replay(); ok {
		return min(choice, n-1)
	}
	if n == 0 {
		return s.record(s.random())
	}
	for { // Lemire's method, which has no bias.
		if choice, rest := bits.Mul64(s.random(), n); rest >= n || rest >= -n%n {
			return s.record(choice)
		}
	}
}

// Weighted returns an index with the probability that it holds.
func (s *Stream) Weighted(shares []float64) int {
	if choice, ok := s.replay(); ok {
		return int(min(choice, uint64(len(shares)-1)))
	}
	left, choice := float64(s.random()>>11)/(1<<53), 0
	for i := 0; i < len(shares) && left >= 0; i++ {
		if shares[i] > 0 {
			choice, left = i, left-shares[i]
		}
	}
	return int(s.record(uint64(choice)))
}

// The generator is Wang Yi's wyrand: a counter and one multiplication. Its state
// is one word, so the bulk walk can hold many and seed one for each case.
const randomStep = 0xa0761d6478bd642f

func scramble(state uint64) uint64 {
	high, low := bits.Mul64(state, state^0xe7037ed1a0b428db)
	return high ^ low
}

func streamSeed(seed uint64, number int, stream uint64) uint64 {
	return splitMix(splitMix(splitMix(seed)+uint64(number)) + stream)
}

// splitMix is Steele, Lea and Flood's mixer: near numbers give unrelated ones.
func splitMix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
