package walk

import (
	"iter"
	"slices"

	"github.com/sojourn/sojourn/usage"
)

// The search for one route gives up past so many places, and looks at a node
// with at most so many values of the variables.
const (
	mostPlaces        = 50_000
	mostGuardedPlaces = 2_000
	mostValuations    = 24
)

// Mend yields scripts of at most so many steps that the model allows, and that
// have the wanted frames in order with the shortest routes between them: first
// with the very arcs, then with the nearest that have the same stimuli.
//
// A route has the simplest inputs, and no arc of weight 0: the profile says that
// nobody goes there, and it may have been switched off for doing harm.
func (g *Generator) Mend(number int, wanted Script, steps int) iter.Seq[Script] {
	return func(yield func(Script) bool) {
		for _, loose := range []bool{false, true} {
			m := mender{Generator: g, number: number, loose: loose, steps: steps, guarded: g.Chain.Guarded() && g.Chain.Offline() == nil}
			if script := m.join(wanted); script != nil && !yield(script) {
				return
			}
		}
	}
}

type mender struct {
	*Generator
	number, steps int
	loose         bool
	guarded       bool // and the guards can be judged with no system; if not, running the script will tell
	tape          Tape
}

// place is where a script has led.
type place struct {
	node   int32
	steps  int
	cursor *usage.Cursor // nil unless guarded
	frame  Frame         // the last
	before *place
}

func (m *mender) join(wanted Script) (script Script) {
	at := &place{node: m.Chain.Begin}
	if m.guarded {
		at.cursor = m.Chain.Cursor(true)
		at.cursor.Reset(m.number, m.Seed)
	}
	for _, frame := range wanted {
		from := at
		if at = m.take(from, frame); at == nil {
			at = m.search(from, frame)
		}
		if at == nil {
			return nil
		}
		from.cursor = nil
	}
	for ; at.before != nil; at = at.before {
		script = append(script, at.frame)
	}
	slices.Reverse(script)
	return script
}

// search goes breadth first to the nearest place that has a frame, and takes it.
func (m *mender) search(from *place, frame Frame) *place {
	c, left := m.Chain, mostPlaces
	if m.guarded {
		left = mostGuardedPlaces
	}
	seen := map[int32][]string{}
	for level, next := []*place{from}, []*place(nil); len(level) > 0; level, next = next, nil {
		for i := 0; i < len(level); i++ {
			at, variables := level[i], ""
			if m.guarded {
				variables = at.cursor.Variables()
			}
			if known := seen[at.node]; len(known) == mostValuations || slices.Contains(known, variables) {
				continue
			}
			seen[at.node] = append(seen[at.node], variables)
			if end := m.take(at, frame); end != nil {
				return end
			}
			for move := c.First[at.node]; move < c.First[at.node+1] && left > 0; move++ {
				if c.P[move] == 0 || !m.guarded && seen[c.To[move]] != nil {
					continue
				}
				left--
				if to := m.move(at, move, Frame{}); to != nil && to.steps == at.steps {
					level = append(level, to)
				} else if to != nil {
					next = append(next, to)
				}
			}
		}
	}
	return nil
}

// take returns where a wanted frame leads, or nil if it cannot be taken here.
func (m *mender) take(at *place, frame Frame) *place {
	c := m.Chain
	if frame.Arc == usage.None {
		if !c.Ends(at.node) && !m.mayLeave(at) {
			return nil
		}
		return &place{node: at.node, steps: at.steps, frame: frame, before: at}
	}
	want := &c.Arcs[frame.Arc]
	for _, loose := range []bool{false, true} {
		for move := c.First[at.node]; move < c.First[at.node+1]; move++ {
			a := &c.Arcs[c.Arc[move]]
			alike := m.loose && !a.Silent() && a.Stimulus == want.Stimulus && a.Branch == want.Branch && c.P[move] > 0
			if (a == want || loose && alike) && !c.Leaves(move) {
				if to := m.move(at, move, frame); to != nil {
					return to
				}
			}
		}
	}
	return nil
}

// mayLeave reports whether a mean length lets the case end after the step that led here.
func (m *mender) mayLeave(at *place) bool {
	if c := m.Chain; at.before != nil {
		for move := c.First[at.before.node]; move < c.First[at.before.node+1]; move++ {
			if c.Arc[move] == at.frame.Arc && c.Leaves(move) {
				return true
			}
		}
	}
	return false
}

// move returns where a move leads with a frame's input, or nil if it is disabled or a step too many.
func (m *mender) move(at *place, move int32, frame Frame) *place {
	frame.Arc = m.Chain.Arc[move]
	to := &place{node: m.Chain.To[move], steps: at.steps, frame: frame, before: at}
	if !m.Chain.Arcs[frame.Arc].Silent() {
		to.steps++
	}
	if to.steps > m.steps {
		return nil
	} else if !m.guarded {
		return to
	} else if enabled, _ := at.cursor.Enabled(move); !enabled { // An error disables it.
		return nil
	}
	to.cursor = at.cursor.Fork()
	m.tape.Start(m.Seed, m.number)
	m.tape.Load(Script{frame})
	m.tape.Advance()
	if _, err := to.cursor.Input(move, &m.tape.Inputs, frame.Preset); err != nil || to.cursor.Take(move) != nil {
		return nil
	}
	return to
}
