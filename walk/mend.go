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
// with the very arcs, then with the nearest that have the same stimuli, and then,
// for a few frames, with those stimuli on the shortest way to the last one's target.
//
// A route has the simplest inputs, and no arc of weight 0: the profile says that
// nobody goes there, and it may have been switched off for doing harm.
func (g *Generator) Mend(number int, wanted Script, steps int) iter.Seq[Script] {
	return func(yield func(Script) bool) {
		const few = 4
		m := mender{Generator: g, number: number, wanted: wanted, guarded: g.Chain.Guarded() && g.Chain.Offline() == nil}
		m.latest = make([]int, len(wanted)+1)
		m.latest[len(wanted)] = steps
		for i, frame := range slices.Backward(wanted) {
			if m.latest[i] = m.latest[i+1]; frame.Arc != usage.None && !g.Chain.Arcs[frame.Arc].Silent() {
				m.latest[i]--
			}
		}
		offer := func(loose, stride int) bool {
			m.loose = loose
			script := m.join(stride)
			return script == nil || yield(script)
		}
		if n := len(wanted); offer(0, 1) && offer(n, 1) && n > 1 && n <= few {
			offer(n-1, n)
		}
	}
}

type mender struct {
	*Generator
	number  int
	latest  []int // the most steps by the time that so many wanted frames are taken, if the rest are to fit
	wanted  Script
	loose   int  // so many frames, from the first, can be any arc with their stimulus; one after them, any with its target too
	guarded bool // and the guards can be judged with no system; if not, running the script will tell
	tape    Tape
}

// place is where a script has led.
type place struct {
	node   int32
	steps  int
	taken  int           // of the wanted frames
	cursor *usage.Cursor // nil unless guarded
	frame  Frame         // the last
	before *place
}

// join finds the way to so many wanted frames at a time.
func (m *mender) join(stride int) (script Script) {
	at := &place{node: m.Chain.Begin}
	if m.guarded {
		at.cursor = m.Chain.Cursor(true)
		at.cursor.Reset(m.number, m.Seed)
	}
	for at.taken < len(m.wanted) {
		from := at
		if at = nil; stride == 1 {
			at = m.take(from)
		}
		if at == nil {
			at = m.search(from, from.taken+stride)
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

// search goes breadth first to the nearest place where so many wanted frames are taken.
func (m *mender) search(from *place, goal int) *place {
	c, left := m.Chain, mostPlaces
	if m.guarded {
		left = mostGuardedPlaces
	}
	type key struct {
		node  int32
		taken int
	}
	seen := map[key][]string{}
	for level, next := []*place{from}, []*place(nil); len(level) > 0; level, next = next, nil {
		for i := 0; i < len(level); i++ {
			at, variables := level[i], ""
			if m.guarded {
				variables = at.cursor.Variables()
			}
			if known := seen[key{at.node, at.taken}]; len(known) == mostValuations || slices.Contains(known, variables) {
				continue
			}
			seen[key{at.node, at.taken}] = append(seen[key{at.node, at.taken}], variables)
			reach := func(to *place) {
				if to != nil && to.steps == at.steps {
					level = append(level, to)
				} else if to != nil {
					next = append(next, to)
				}
			}
			to := m.take(at)
			if to != nil && to.taken == goal {
				return to
			}
			reach(to)
			for move := c.First[at.node]; move < c.First[at.node+1] && left > 0; move++ {
				if c.P[move] > 0 && (m.guarded || seen[key{c.To[move], at.taken}] == nil) {
					left--
					reach(m.move(at, move, Frame{}, at.taken))
				}
			}
		}
	}
	return nil
}

// take returns where the next wanted frame leads, or nil if it cannot be taken here.
func (m *mender) take(at *place) *place {
	c, frame := m.Chain, m.wanted[at.taken]
	if frame.Arc == usage.None {
		if !c.Ends(at.node) && !m.mayLeave(at) {
			return nil
		}
		return &place{node: at.node, steps: at.steps, taken: at.taken + 1, frame: frame, before: at}
	}
	want := &c.Arcs[frame.Arc]
	for _, loose := range []bool{false, true} {
		for move := c.First[at.node]; move < c.First[at.node+1]; move++ {
			a := &c.Arcs[c.Arc[move]]
			alike := (at.taken < m.loose || m.loose > 0 && a.To == want.To) && !a.Silent() && a.Stimulus == want.Stimulus && a.Branch == want.Branch && c.P[move] > 0
			if (a == want || loose && alike) && !c.Leaves(move) {
				if to := m.move(at, move, frame, at.taken+1); to != nil {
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
func (m *mender) move(at *place, move int32, frame Frame, taken int) *place {
	frame.Arc = m.Chain.Arc[move]
	to := &place{node: m.Chain.To[move], steps: at.steps, taken: taken, frame: frame, before: at}
	if !m.Chain.Arcs[frame.Arc].Silent() {
		to.steps++
	}
	if to.steps > m.latest[taken] {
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
