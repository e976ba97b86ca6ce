package datacover

import (
	"slices"

	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk/values"
)

// Watcher makes each mark the first time that one worker's cases earn it.
type Watcher struct {
	chain *usage.Chain
	arcs  []*arcWatch // nil until needed
	marks []string    // of the case in flight

	settled  []bool // by node: all its guards have gone both ways
	drawn    []choice
	settings []values.Setting
	setters  []int32 // of each variable
	uses     map[use]bool
}

type choice struct {
	path  string
	value any
}

type arcWatch struct {
	input
	values, pairs     []bool // seen
	enabled, disabled bool   // seen
	reads, sets       []int
	recent            []uint64 // for each of reads, which of the first setters were seen
}

// NewWatcher returns a watcher of a chain that is not unfolded, for one goroutine.
func NewWatcher(c *usage.Chain) *Watcher {
	return &Watcher{
		chain: c, arcs: make([]*arcWatch, len(c.Arcs)), settled: make([]bool, c.Nodes()),
		setters: make([]int32, len(c.VariableNames())), uses: map[use]bool{},
	}
}

func (w *Watcher) arc(arc int32) *arcWatch {
	if w.arcs[arc] == nil {
		a := &arcWatch{input: inputOf(w.chain.Outline, arc)}
		a.reads, a.sets = w.chain.Access(arc)
		a.values, a.recent = make([]bool, a.size), make([]uint64, len(a.reads))
		w.arcs[arc] = a
	}
	return w.arcs[arc]
}

// Visit looks at the guards of a state, before an arc is chosen there. It tests
// them itself, as a planned case does not, but only until they have gone both ways.
func (w *Watcher) Visit(at *usage.Cursor) {
	if w.drawn = w.drawn[:0]; w.settled[at.Node] {
		return
	}
	c, settled := w.chain, true
	for move := c.First[at.Node]; move < c.First[at.Node+1]; move++ {
		arc := c.Arc[move]
		if !c.Arcs[arc].Guarded() || c.Arcs[arc].Branch > 0 || c.Leaves(move) {
			continue
		}
		a := w.arc(arc)
		if a.enabled && a.disabled {
			continue
		}
		settled = false
		if enabled, err := at.Enabled(move); err == nil && (enabled && !a.enabled || !enabled && !a.disabled) {
			a.enabled, a.disabled = a.enabled || enabled, a.disabled || !enabled
			w.marks = append(w.marks, guardMark(arc, enabled))
		}
	}
	w.settled[at.Node] = settled
}

// Drew is for [usage.Cursor.Drew].
func (w *Watcher) Drew(path string, value any) { w.drawn = append(w.drawn, choice{path, value}) }

// Sent tells that what was drawn since the last visit goes to the system, as an arc's input.
func (w *Watcher) Sent(arc int32) {
	if len(w.drawn) == 0 {
		return
	}
	arc -= w.chain.Arcs[arc].Branch
	a := w.arc(arc)
	w.settings = a.settingsOf(w.settings[:0], w.drawn)
	for i, t := range w.settings {
		place := a.first[t.Factor] + t.Value
		if !a.values[place] {
			a.values[place], w.marks = true, append(w.marks, valueMark(arc, t))
		}
		if i == 0 || a.size > maxPaired {
			continue
		} else if a.pairs == nil {
			a.pairs = make([]bool, a.size*a.size)
		}
		for _, s := range w.settings[:i] {
			if seen := &a.pairs[place*a.size+a.first[s.Factor]+s.Value]; !*seen {
				if *seen = true; a.paired(s.Factor, t.Factor) {
					w.marks = append(w.marks, pairMark(arc, s, t))
				}
			}
		}
	}
}

// settingsOf appends the choices that are boundary values. They come in the order of the factors.
func (in input) settingsOf(dst []values.Setting, drawn []choice) []values.Setting {
	next := 0
	for _, c := range drawn {
		f := next
		for f < len(in.factors) && in.factors[f].Path != c.path {
			f++
		}
		if f == len(in.factors) {
			continue // A part that was given and is no factor.
		}
		next = f + 1
		if option, ok := c.value.(usage.Option); ok {
			dst = append(dst, values.Setting{Factor: f, Value: int(option)})
		} else if factor := &in.factors[f]; factor.Domain.Kind != usage.OneOfDomain {
			if v := slices.Index(factor.Valid, c.value); v >= 0 {
				dst = append(dst, values.Setting{Factor: f, Value: v})
			}
		}
	}
	return dst
}

// End returns the new marks of a case that took a path. They are valid until the next case.
func (w *Watcher) End(path []int32) []string {
	for v := range w.setters {
		w.setters[v] = usage.None
	}
	for i := 0; i < len(path) && len(w.setters) > 0; i++ {
		a := w.arc(path[i])
		for j, v := range a.reads {
			bit := uint64(1) << uint(w.setters[v]+1) // 0 past the first 63 arcs, which saves most models the map.
			if a.recent[j]&bit != 0 {
				continue
			}
			a.recent[j] |= bit
			if u := (use{path[i], int32(v), w.setters[v]}); !w.uses[u] {
				w.uses[u], w.marks = true, append(w.marks, u.mark())
			}
		}
		for _, v := range a.sets {
			w.setters[v] = path[i]
		}
	}
	marks := w.marks
	w.marks = w.marks[:0]
	return marks
}
