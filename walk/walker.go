package walk

import (
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"github.com/sojourn/sojourn/usage"
)

// ErrDiverged is a replay that cannot go the way that its tape went.
var ErrDiverged = errors.New("the replay diverged")

// Guide chooses a [Walker]'s moves in place of chance.
type Guide interface {
	// Begin starts a case, or reports that the suite has no more.
	Begin(number int) bool
	// Choose returns an enabled move from the cursor's node, with any inputs
	// that it fixes, or [Chance], or [usage.None] to end the case where it is.
	Choose(at *usage.Cursor) (move int32, preset usage.Preset, err error)
	// Took tells of the move that was taken, which a reply can make another branch.
	Took(move int32)
}

// Chance is the move with which a [Guide] leaves a choice to the profile.
const Chance = usage.None - 1

// Reseeder is a [Guide] that picks the seed of the case just begun.
type Reseeder interface{ Seed() uint64 }

// Walker walks one case at a time, with its guards, inputs and variables. After
// Begin, call Next and then Answer, or off line Assume, until Next gives no arc.
type Walker struct {
	Tape  Tape
	Guide Guide // nil for random cases
	Path  []int32
	// Visit, if not nil, is called before each choice of a move.
	Visit func(at *usage.Cursor)

	*Generator
	cursor *usage.Cursor
	table  *table
	move   int32 // drawn, and then taken

	guarded bool
	key     []byte            // a node, and which of its moves are enabled
	partial map[string][]cell // the tables where only some are
}

// Walker returns a walker for one goroutine. Off line, there is no system.
func (g *Generator) Walker(offline bool) *Walker {
	return &Walker{Generator: g, cursor: g.Chain.Cursor(offline), table: g.moveTable(), guarded: g.Chain.Guarded(), partial: map[string][]cell{}}
}

// Begin starts a case, unless the guide has no more.
func (w *Walker) Begin(number int) bool {
	w.reset(number)
	more := w.Guide == nil || w.Guide.Begin(number)
	if guide, ok := w.Guide.(Reseeder); ok {
		w.Tape.Start(guide.Seed(), number)
	}
	return more
}

// Play starts a case that follows a script. It ends where the script does.
func (w *Walker) Play(number int, script Script) {
	w.reset(number)
	w.Tape.Load(script)
}

func (w *Walker) reset(number int) {
	w.Tape.Start(w.Seed, number)
	w.cursor.Reset(number, w.Seed)
	w.Path = w.Path[:0]
}

// Cursor returns where the walker is.
func (w *Walker) Cursor() *usage.Cursor { return w.cursor }

// Next takes any silent arcs, and returns the next step, or [usage.None] if the
// case is over. If the step has branches, the arc is one of them.
func (w *Walker) Next() (arc int32, input any, err error) {
	for c := w.Chain; !c.Ends(w.cursor.Node); {
		var preset usage.Preset
		if w.move, preset, err = w.choose(); err != nil || w.move == usage.None {
			return usage.None, nil, err
		}
		arc, steps := c.Arc[w.move], w.cursor.Steps
		w.Tape.Mark(arc, preset)
		silent := c.Arcs[arc].Silent()
		if !silent {
			steps++
		}
		if len(w.Path) >= min(w.MaxSteps, maxSilent) {
			if err := w.checkLength(len(w.Path)+1, steps); err != nil {
				return usage.None, nil, err
			}
		}
		if input, err = w.cursor.Input(w.move, &w.Tape.Inputs, preset); err != nil || !silent {
			return arc, input, err
		}
		if err := w.Assume(); err != nil {
			return usage.None, nil, err
		}
	}
	w.Tape.Mark(usage.None, nil)
	return usage.None, nil, nil
}

// Assume takes the step as it was drawn, with no reply.
func (w *Walker) Assume() error {
	w.took()
	return w.cursor.Take(w.move)
}

// Answer takes the step as the system's reply decides.
func (w *Walker) Answer(out any, elapsed time.Duration) error {
	taken, err := w.cursor.Answer(w.move, out, elapsed)
	if taken == usage.None {
		return err
	}
	w.move, w.Tape.marks[len(w.Tape.marks)-1].arc = taken, w.Chain.Arc[taken]
	w.took()
	return err
}

// Judge tests the model's expectations of the step just answered.
func (w *Walker) Judge() error { return w.cursor.Judge(w.move) }

func (w *Walker) took() {
	if w.Path = append(w.Path, w.Chain.Arc[w.move]); w.Guide != nil {
		w.Guide.Took(w.move)
	}
}

func (w *Walker) choose() (move int32, preset usage.Preset, err error) {
	if w.Visit != nil {
		w.Visit(w.cursor)
	}
	if w.Tape.Playing() {
		return w.follow()
	}
	if move = Chance; w.Guide != nil {
		move, preset, err = w.Guide.Choose(w.cursor)
	}
	if move == Chance && err == nil {
		move, err = w.draw()
	}
	if err == nil && move == usage.None {
		w.Tape.Mark(usage.None, nil)
	}
	return move, preset, err
}

// follow returns the move that the script has next.
func (w *Walker) follow() (int32, usage.Preset, error) {
	frame, more := w.Tape.Advance()
	if more && frame.Arc == usage.None {
		w.Tape.Mark(usage.None, nil)
		return usage.None, nil, nil
	} else if !more {
		_, err := w.findEnabled() // A guard may be what failed the case.
		return usage.None, nil, err
	}
	for move := w.Chain.First[w.cursor.Node]; move < w.Chain.First[w.cursor.Node+1]; move++ {
		if w.Chain.Arc[move] == frame.Arc {
			if enabled, err := w.cursor.Enabled(move); enabled || err != nil {
				return move, frame.Preset, err
			}
		}
	}
	return usage.None, nil, fmt.Errorf("%w: the next arc cannot be taken in %s", ErrDiverged, w.where())
}

func (w *Walker) draw() (int32, error) {
	cells, at := w.table.cells, w.table.spans[w.cursor.Node]
	if w.guarded {
		all, err := w.findEnabled()
		if err != nil {
			return usage.None, err
		} else if !all {
			cells = w.partialTable()
			at = span{0, uint32(len(cells))}
		}
	}
	if at.count == 0 {
		return usage.None, fmt.Errorf("the model has a dead end: no arc is enabled in %s; add an arc for that case, or loosen a when", w.where())
	}
	c, fraction := at.aim(w.Tape.Arcs.random())
	return cells[c].side(fraction).label, nil
}

const nodeBytes = 4

// findEnabled fills w.key, and reports whether every move is enabled.
func (w *Walker) findEnabled() (all bool, err error) {
	c, node := w.Chain, w.cursor.Node
	w.key, all = binary.LittleEndian.AppendUint32(w.key[:0], uint32(node)), true
	enabled := true
	for move := c.First[node]; move < c.First[node+1]; move++ {
		// The moves of one written arc are in a row, and share its guard.
		if arc := c.Arc[move]; move == c.First[node] || arc != c.Arc[move-1] && c.Arcs[arc].Branch == 0 {
			if enabled, err = w.cursor.Enabled(move); err != nil {
				return false, err
			}
		}
		if w.key = append(w.key, 0); enabled {
			w.key[len(w.key)-1] = 1
		}
		all = all && enabled
	}
	return all, nil
}

func (w *Walker) partialTable() []cell {
	const mostTables = 1 << 12
	cells, ok := w.partial[string(w.key)]
	if !ok {
		if len(w.partial) == mostTables {
			clear(w.partial)
		}
		b := aliasBuilder{chain: w.Chain, outcome: func(move int32) outcome { return outcome{label: move} }}
		cells = b.append(nil, w.cursor.Node, w.key[nodeBytes:])
		w.partial[string(w.key)] = cells
	}
	return cells
}

func (w *Walker) where() string {
	text := "the choice of a profile"
	if state := w.Chain.State[w.cursor.Node]; state != usage.None {
		text = fmt.Sprintf("%q", w.Chain.States[state].Name)
	}
	if variables := w.cursor.Variables(); variables != "" {
		text += " with " + variables
	}
	return text
}

// Finish walks the rest of a case off line. Given inputs, it appends one for
// each arc of the path.
func (w *Walker) Finish(inputs []any) ([]any, error) {
	for first := len(inputs); ; {
		arc, input, err := w.Next()
		for w.Chain.HasInputs() && len(inputs)-first < len(w.Path) {
			inputs = append(inputs, nil) // Silent arcs have none.
		}
		if err != nil || arc == usage.None {
			return inputs, err
		}
		if w.Chain.HasInputs() {
			inputs = append(inputs, input)
		}
		if err := w.Assume(); err != nil {
			return inputs, err
		}
	}
}

func (w *Walker) fill(b *Batch) (err error) {
	for i := range b.bounds {
		w.Begin(b.first + i)
		if b.inputs, err = w.Finish(b.inputs); err != nil {
			return fmt.Errorf("case %d: %w", b.first+i, err)
		}
		b.bounds[i] = bounds{len(b.arcs), len(b.arcs) + len(w.Path)}
		b.arcs = append(b.arcs, w.Path...)
	}
	return nil
}
