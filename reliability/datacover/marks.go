// Package datacover measures what a run covered of a model's data: the boundary
// values of inputs and their pairs, both outcomes of guards, and the
// definition–use pairs of variables. A [Watcher] turns cases into marks for the
// record, and [Summarise] needs only those and the model.
package datacover

import (
	"fmt"

	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk/values"
)

// Marks are part of the record's format. They hold places in the model, never values.

func valueMark(arc int32, s values.Setting) string {
	return fmt.Sprintf("in:%d:%d.%d", arc, s.Factor, s.Value)
}

func pairMark(arc int32, s, t values.Setting) string {
	return fmt.Sprintf("%s:%d.%d", valueMark(arc, s), t.Factor, t.Value)
}

func guardMark(arc int32, enabled bool) string { return fmt.Sprintf("when:%d:%t", arc, enabled) }

const usePrefix = "use:"

// use is a definition–use pair: an arc reads the value that another gave a variable.
type use struct {
	reader, variable int32
	setter           int32 // usage.None for the first value
}

func (u use) mark() string {
	return fmt.Sprintf("%s%d:%d:%d", usePrefix, u.reader, u.variable, u.setter)
}

// maxPaired limits the values of an input whose pairs are counted.
const maxPaired = 1000

// input is the factors of one arc's input.
type input struct {
	factors []values.Factor
	first   []int // of each factor's values, among all
	size    int
}

func inputOf(o *usage.Outline, arc int32) input {
	factors, _ := values.Factors(o.Arcs[arc].Input, values.Minimal) // The input of a chain is sound.
	in := input{factors: factors}
	for i := range factors {
		// To say that a case reached the end of a range is to say what it sent.
		if f := &factors[i]; f.Domain.Kind != usage.OneOfDomain && o.SecretInput(f.Path) {
			f.Valid = nil
		}
		in.first, in.size = append(in.first, in.size), in.size+len(factors[i].Valid)
	}
	return in
}

// paired reports whether two factors, f before g, vary apart in one input. They
// do not if one is inside the other, or if they are in different options of a one_of.
func (in input) paired(f, g int) bool {
	inF, inG := in.factors[f].Within, in.factors[g].Within
	for inF.Factor != inG.Factor {
		if inG.Factor == f {
			return false
		} else if inG.Factor > inF.Factor {
			inG = in.factors[inG.Factor].Within
		} else {
			inF = in.factors[inF.Factor].Within
		}
	}
	return inF == inG
}
