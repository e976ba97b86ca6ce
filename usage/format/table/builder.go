package table

import (
	"math"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/sojourn/sojourn/internal/names"
	"github.com/sojourn/sojourn/internal/textin"
	"github.com/sojourn/sojourn/usage"
)

// builder gathers arcs, in any order, into a model.
type builder struct {
	model        *usage.Model
	kind         numberKind
	decimalPoint bool
	numbers      numbers
	doubts       []doubt
	arcs         int

	index    *names.Index // into names
	names    []name
	stimuli  map[string]string
	decimals []int // the most in each state

	// The arcs of consecutive rows share one block, so that a state costs no allocation.
	block   []usage.Arc
	runFrom int // in block
	current int // the state of that run
}

// name is a state's name, held once however many rows have it.
type name struct {
	text   string
	state  int32     // None until it has an arc
	target usage.Pos // of an arc to it
}

// doubt is a number that could be 1.234 or 1234.
type doubt struct {
	state, arc int
	mark       byte
	cell       string
}

func newBuilder(file usage.Pos, decimalPoint bool) *builder {
	return &builder{
		model: &usage.Model{Pos: file}, decimalPoint: decimalPoint,
		index: names.New(0), stimuli: map[string]string{Silent: ""}, current: usage.None,
	}
}

func (b *builder) pos(row textin.Row, cell int) usage.Pos {
	return b.model.Pos.At(row.Line, row.Column(cell))
}

func (b *builder) name(text string) *name {
	i, ok := b.index.Get(text)
	if !ok {
		text, i = strings.Clone(text), int32(len(b.names)) // A clone lets go of the rest of the line.
		b.index.Add(text, i)
		b.names = append(b.names, name{text: text, state: usage.None})
	}
	return &b.names[i]
}

func (b *builder) add(from string, arc usage.Arc, weight string) {
	if b.current == usage.None || b.model.States[b.current].Name != from || len(b.block) == cap(b.block) {
		b.beginRun(from, arc.Pos)
	}
	to := b.name(arc.To)
	if arc.To, to.target = to.text, arc.Pos; arc.Do == "" {
		arc.Do = arc.To
	} else if known, ok := b.stimuli[arc.Do]; ok {
		arc.Do = known
	} else {
		arc.Do = strings.Clone(arc.Do)
		b.stimuli[arc.Do] = arc.Do
	}
	if weight != "" {
		w, decimals, mark, err := b.numbers.read(weight)
		if err != nil {
			b.model.Problems.Errorf(arc.Pos, "%v", err)
			w = usage.Weigh(1)
		} else if mark != 0 {
			b.doubts = append(b.doubts, doubt{b.current, len(b.model.States[b.current].Arcs) + len(b.block) - b.runFrom, mark, weight})
		}
		arc.Weight, b.decimals[b.current] = w, max(b.decimals[b.current], decimals)
	}
	b.block, b.arcs = append(b.block, arc), b.arcs+1
}

func (b *builder) beginRun(from string, pos usage.Pos) {
	if b.endRun(); len(b.block) == cap(b.block) {
		b.block, b.runFrom = make([]usage.Arc, 0, min(b.arcs+64, 1<<16)), 0
	}
	n := b.name(from)
	if n.state == usage.None {
		n.state, pos.Column = int32(len(b.model.States)), 1
		b.model.States, b.decimals = append(b.model.States, usage.State{Name: n.text, Pos: pos}), append(b.decimals, 0)
	}
	b.current = int(n.state)
}

func (b *builder) endRun() {
	if b.current == usage.None {
		return
	}
	if state, run := &b.model.States[b.current], slices.Clip(b.block[b.runFrom:]); state.Arcs == nil {
		state.Arcs = run
	} else {
		state.Arcs = append(state.Arcs, run...)
	}
	b.runFrom = len(b.block)
}

func (b *builder) finish() (*usage.Model, error) {
	m := b.model
	if b.endRun(); len(m.States) == 0 {
		m.Problems.Errorf(m.Pos, "the table has no arcs; add a row for each")
		return nil, m.Problems
	}
	m.Start = m.States[0].Name
	b.settleDoubts()
	if m.Problems.Err() == nil {
		b.checkSums()
	}
	b.checkSpellings()
	b.findEnds()
	m.OpenEnded = len(m.Ends) == 0
	return m, nil
}

func (b *builder) settleDoubts() {
	for _, d := range b.doubts {
		arc := &b.model.States[d.state].Arcs[d.arc]
		switch b.numbers.scale(d.mark, b.kind, b.decimalPoint) {
		case 1000:
			arc.Weight.Value = math.Round(arc.Weight.Value * 1000)
		case 0:
			b.model.Problems.Errorf(arc.Pos, "%s could be a decimal or a number of thousands; write %[1]s0 for the one, or %s for the other",
				d.cell, strings.ReplaceAll(d.cell, string(d.mark), ""))
			return
		}
	}
}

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
