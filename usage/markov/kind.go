package markov

import (
	"slices"

	"github.com/sojourn/sojourn/usage"
)

// kind is a sort of element. They are in the order in which they get the
// budget: those that models have fewest of come first.
type kind int

const (
	stimuli kind = iota
	requirements
	states
	arcs
	kinds
)

func (k kind) size(o *usage.Outline) int {
	return [kinds]int{stimuli: len(o.Stimuli), requirements: len(o.Requirements), states: len(o.States), arcs: o.Written}[k]
}

// atStart returns the elements that a case visits before it takes any arc.
func (k kind) atStart(o *usage.Outline) []int32 {
	switch k {
	case states:
		return []int32{o.Start}
	case requirements:
		return o.States[o.Start].Covers
	}
	return nil
}

// on appends the elements that taking an arc visits.
func (k kind) on(elements []int32, o *usage.Outline, arc int32) []int32 {
	switch a := &o.Arcs[arc]; {
	case a.From == usage.None: // The choice of a profile leads to the start, which is counted.
	case k == states:
		return append(elements, a.Enters)
	case k == requirements:
		return append(append(elements, a.Covers...), o.States[a.Enters].Covers...)
	case k == stimuli && !a.Silent():
		return append(elements, a.Stimulus)
	case k == arcs && int(arc) < o.Written:
		return append(elements, arc)
	}
	return elements
}

// index lists the moves that visit each element of a kind, in order. It leaves
// out those that are never made, and has a move twice if it visits twice.
type index struct{ first, moves []int32 }

func (x index) of(element int) []int32 { return x.moves[x.first[element]:x.first[element+1]] }

func (s *solution) index(k kind) index {
	x := index{first: make([]int32, k.size(s.Outline)+1)}
	if len(x.first) == 1 {
		return x
	}
	var elements []int32
	visited := func(move int) []int32 {
		if elements = elements[:0]; s.flow(int32(move)) > 0 {
			elements = k.on(elements, s.Outline, s.Arc[move])
		}
		return elements
	}
	for move := range s.To {
		for _, e := range visited(move) {
			x.first[e]++
		}
	}
	for e := 1; e < len(x.first); e++ {
		x.first[e] += x.first[e-1]
	}
	x.moves = make([]int32, x.first[len(x.first)-1])
	for move := range slices.Backward(s.To) {
		for _, e := range visited(move) {
			x.first[e]--
			x.moves[x.first[e]] = int32(move)
		}
	}
	return x
}

// repeats reports whether an element's moves have one twice.
func repeats(moves []int32) bool {
	for i := 1; i < len(moves); i++ {
		if moves[i] == moves[i-1] {
			return true
		}
	}
	return false
}
