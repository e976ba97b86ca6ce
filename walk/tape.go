package walk

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/sojourn/sojourn/usage"
)

// GeneratorVersion changes whenever a seed would give other cases than before.
const GeneratorVersion = 1

// NewSeed draws a seed that is short enough to type, and to be a number in JSON.
func NewSeed() uint64 { return 1 + rand.Uint64N(1e12-1) }

// Tape makes and records every choice in a case, as a [Script]. Edit that, load
// it, and run the source again: the changed case still obeys its model.
type Tape struct {
	// Arcs and Inputs are apart, so that changing an input's domain leaves the paths as they were.
	// Only the draws from Inputs are in the script.
	Arcs, Inputs Stream

	marks []mark
	rest  Script // of the script that is playing
}

// mark is where a frame begins.
type mark struct {
	arc, draws int32
	preset     usage.Preset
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
	t.marks = t.marks[:0]
}

// Load makes a tape that has just been started play a script.
func (t *Tape) Load(script Script) { t.rest, t.Inputs.playing = script, true }

// Playing reports whether the choices come from a script.
func (t *Tape) Playing() bool { return t.Inputs.playing }

// Advance returns the script's next frame, if it has one, and makes Inputs give that frame's draws.
func (t *Tape) Advance() (Frame, bool) {
	if len(t.rest) == 0 {
		return Frame{}, false
	}
	frame := t.rest[0]
	t.rest, t.Inputs.given = t.rest[1:], frame.Draws
	return frame, true
}

// Mark begins a frame of the recording. A source calls it before each step's
// draws, and with [usage.None] when its case is over.
func (t *Tape) Mark(arc int32, preset usage.Preset) {
	t.marks = append(t.marks, mark{arc, int32(len(t.Inputs.Choices)), preset})
}

// Script returns a copy of what has been recorded.
func (t *Tape) Script() Script {
	script, draws := make(Script, len(t.marks)), slices.Clone(t.Inputs.Choices)
	for i, m := range slices.Backward(t.marks) {
		script[i], draws = Frame{m.arc, slices.Clip(draws[m.draws:]), m.preset}, draws[:m.draws]
	}
	return script
}

// SystemSeed returns the seed that a case hands to the system, for any
// randomness of its own. It is under 2³¹, which every language takes as a seed.
func SystemSeed(seed uint64, number int) uint64 { return streamSeed(seed, number, systemStream) >> 33 }

// Stream is one sequence of choices. It implements [usage.Dice].
type Stream struct {
	Choices []uint64
	state   uint64
	playing bool
	given   []uint64 // what is left of the frame that is playing
}

// replay returns the frame's next draw, or after its last the simplest.
func (s *Stream) replay() (choice uint64) {
	if len(s.given) > 0 {
		choice, s.given = s.given[0], s.given[1:]
	}
	return choice
}

func (s *Stream) record(choice uint64) uint64 {
	s.Choices = append(s.Choices, choice)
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
	if s.playing && (n > 0 || len(s.given) > 0) { // Bits that are all 0 could keep a sampler rejecting for ever.
		return s.record(min(s.replay(), n-1))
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
	if s.playing {
		choice := min(s.replay(), uint64(len(shares)-1))
		for shares[choice] == 0 { // No edit brings in what the profile rules out.
			choice = (choice + 1) % uint64(len(shares))
		}
		return int(s.record(choice))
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
