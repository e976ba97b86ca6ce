package table

import (
	"math"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/sojourn/sojourn/usage"
)

// checkSums holds probabilities to 1, or 100, within their rounding.
func (b *builder) checkSums() {
	if b.kind == matrixCells && !b.matrixOfCounts() {
		b.kind = probabilities
	}
	for s, state := range b.model.States {
		sum, percent, rest := sumOf(state.Arcs)
		if rest || b.kind != probabilities && !percent {
			continue
		}
		// 0.5 and 0.4 are no rounding of 1: a fraction counts as having two decimals at least.
		within := func(total float64, decimals int) bool {
			return math.Abs(sum-total) < max(float64(len(state.Arcs))*0.5*math.Pow10(-decimals)*(1-1e-6), total*1e-12)
		}
		if !within(1, max(b.decimals[s], 2)) && (percent || !within(100, b.decimals[s])) {
			b.model.Problems.Errorf(state.Pos, "the probabilities of %q add up to %.6g, not 1 (or 100%%); mend them, "+
				"or put them in a column named weight if they are only relative", state.Name, sum)
		}
		for a := range state.Arcs {
			state.Arcs[a].Weight.Form = min(state.Arcs[a].Weight.Form, usage.Relative)
		}
	}
}

// matrixOfCounts reports whether every cell is whole, and the rows are not mostly percentages.
func (b *builder) matrixOfCounts() bool {
	hundreds := 0
	for _, state := range b.model.States {
		if slices.ContainsFunc(state.Arcs, func(a usage.Arc) bool { return a.Weight.Value != math.Trunc(a.Weight.Value) }) {
			return false
		}
		if sum, _, _ := sumOf(state.Arcs); sum == 100 {
			hundreds++
		}
	}
	return hundreds*2 <= len(b.model.States)
}

func sumOf(arcs []usage.Arc) (sum float64, percent, rest bool) {
	for a := range arcs {
		w := arcs[a].Weight
		sum, percent, rest = sum+w.Value, percent || w.Form == usage.Percent, rest || w.Form == usage.Rest
	}
	return sum, percent, rest
}

// onlyLoops reports whether a state has one arc to itself, and no other that is ever taken.
func onlyLoops(state *usage.State) bool {
	loops := 0
	for a := range state.Arcs {
		if arc := &state.Arcs[a]; arc.Weight == usage.Weigh(0) {
			continue
		} else if loops++; arc.To != state.Name {
			return false
		}
	}
	return loops == 1
}

// findEnds makes ends of the states with no arcs, or with only a loop.
func (b *builder) findEnds() {
	m := b.model
	for s := range m.States {
		if state := &m.States[s]; onlyLoops(state) {
			m.Ends, state.Arcs = append(m.Ends, state.Name), nil
		}
	}
	for _, n := range b.names {
		if n.state == usage.None {
			m.Ends = append(m.Ends, n.text)
		}
	}
}

// checkSpellings finds a name that is nearly another, and is only a source or
// only a target. Such a slip would make a new end, or lose an arc, unseen.
func (b *builder) checkSpellings() {
	key := func(name string) string { return strings.ToLower(strings.TrimRight(norm.NFKC.String(name), ". ")) }
	loose := map[string]name{}
	for _, n := range b.names {
		if n.state == usage.None || n.target.Line == 0 {
			loose[key(n.text)] = n
		}
	}
	for _, other := range b.names {
		if n, ok := loose[key(other.text)]; ok && n.text != other.text {
			pos := n.target
			if n.state != usage.None {
				pos = b.model.States[n.state].Pos
			}
			b.model.Problems.Errorf(pos, "%+q and %+q differ only in letter case, accents' encoding or a full stop; spell them alike, "+
				"or rename one (an end can also be marked by a row from it to itself)", n.text, other.text)
		}
	}
}
