package table

import (
	"math"
	"slices"
	"strings"

	"github.com/sojourn/sojourn/internal/hugepage"
	"github.com/sojourn/sojourn/internal/names"
	"github.com/sojourn/sojourn/internal/textin"
	"github.com/sojourn/sojourn/usage"
)

// builder gathers arcs, in any order, into a model.
type builder struct {
	file         usage.Pos
	model        *usage.Model
	kind         numberKind
	decimalPoint bool
	numbers      numbers
	doubts       []doubt
	intake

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
		file: file, model: &usage.Model{Pos: file}, decimalPoint: decimalPoint,
		index: names.New(0), stimuli: map[string]string{Silent: ""}, current: usage.None,
	}
}

func (b *builder) pos(row textin.Row, cell int) usage.Pos {
	return b.file.At(row.Line, row.Column(cell))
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

func (n *name) aim(arc *usage.Arc) { arc.To, n.target = n.text, arc.Pos }

// placeAll looks up a batch of targets together, which halves the time for a large table.
func (b *builder) placeAll(rows []row) {
	var targets [names.Batch]string
	var numbers [names.Batch]int32
	for i := range rows {
		targets[i] = rows[i].arc.To
	}
	b.index.GetAll(&targets, &numbers)
	for i := range rows {
		if numbers[i] >= 0 {
			b.names[numbers[i]].aim(&rows[i].arc)
		}
	}
	for i := range rows {
		b.place(&rows[i], numbers[i] >= 0)
	}
}

func (b *builder) place(r *row, aimed bool) {
	arc := &r.arc
	if b.current == usage.None || b.model.States[b.current].Name != r.from || len(b.block) == cap(b.block) {
		b.beginRun(r.from, arc.Pos)
	}
	if !aimed {
		b.name(arc.To).aim(arc)
	}
	if arc.Do == "" {
		arc.Do = arc.To
	} else if known, ok := b.stimuli[arc.Do]; ok {
		arc.Do = known
	} else {
		arc.Do = strings.Clone(arc.Do)
		b.stimuli[arc.Do] = arc.Do
	}
	if r.doubt != 0 {
		b.doubts = append(b.doubts, doubt{b.current, len(b.model.States[b.current].Arcs) + len(b.block) - b.runFrom, r.doubt, r.weight})
	}
	b.block, b.decimals[b.current] = append(b.block, *arc), max(b.decimals[b.current], r.decimals)
}

func (b *builder) beginRun(from string, pos usage.Pos) {
	if b.endRun(); len(b.block) == cap(b.block) {
		b.block, b.runFrom = hugepage.Make[usage.Arc](min(2*cap(b.block)+64, 1<<17))[:0], 0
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
	b.closeIntake()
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
