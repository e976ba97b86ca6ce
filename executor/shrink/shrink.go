// Package shrink makes a failing case as short and as simple as it can. It only
// edits the case's script and has it run again, so it serves any source of cases.
package shrink

import (
	"cmp"
	"hash/maphash"
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/sojourn/sojourn/walk"
)

// Failure is a run that failed, with whatever the caller keeps of it.
type Failure[T any] struct {
	Script walk.Script // as it was played, up to the failure
	Steps  int
	Detail T
}

// Subject is what is shrunk against.
type Subject[T any] struct {
	// Try runs a script, and reports whether it failed in the same way.
	Try func(walk.Script) (Failure[T], bool)
	// Mend, if not nil, yields scripts of at most so many steps that the model
	// allows and that have the wanted frames in order.
	Mend func(wanted walk.Script, steps int) iter.Seq[walk.Script]
	// Spent reports whether the budget is.
	Spent func() bool
}

// Shrink returns the simplest failure that it finds: the fewest steps, and then the smallest draws.
func Shrink[T any](first Failure[T], subject Subject[T]) Failure[T] {
	if subject.Mend == nil {
		subject.Mend = func(wanted walk.Script, _ int) iter.Seq[walk.Script] { return slices.Values([]walk.Script{wanted}) }
	}
	s := &shrinker[T]{Subject: subject, best: first, tried: map[uint64]bool{}, seed: maphash.MakeSeed()}
	s.tried[s.key(first.Script)] = true
	// A later pass costs more, and is tried only when those before it find nothing.
	passes := []func(){s.cutFrames, s.cutSpans, s.dropPresets, s.lowerDraws, s.cutPairs, s.mergeFrames}
	for pass := 0; pass < len(passes) && !s.Spent(); pass++ {
		before := s.best
		if passes[pass](); s.best.simpler(before) {
			pass = -1
		}
	}
	return s.best
}

// Fewest drops as many items as it can while holds stays true of the rest: first
// all, then halves, and so on down to single ones, as in Zeller's delta debugging.
func Fewest[T any](items []T, spent func() bool, holds func([]T) bool) []T {
	for size := len(items); size > 0; size = min(size-1, (size+1)/2, len(items)) {
		for i := 0; i < len(items) && !spent(); {
			if rest := slices.Concat(items[:i], items[min(i+size, len(items)):]); holds(rest) {
				items = rest
			} else {
				i += size
			}
		}
	}
	return items
}

type shrinker[T any] struct {
	Subject[T]
	best  Failure[T]
	tried map[uint64]bool // whether each script failed
	seed  maphash.Seed
}

func (s *shrinker[T]) key(script walk.Script) uint64 {
	return maphash.Bytes(s.seed, script.Append(nil, nil))
}

func (f Failure[T]) simpler(than Failure[T]) bool {
	presets := func(script walk.Script) (n int) {
		for _, frame := range script {
			n += len(frame.Preset)
		}
		return n
	}
	return cmp.Or(f.Steps-than.Steps, len(f.Script)-len(than.Script), presets(f.Script)-presets(than.Script),
		slices.CompareFunc(f.Script, than.Script, func(a, b walk.Frame) int {
			return cmp.Or(len(a.Draws)-len(b.Draws), slices.Compare(a.Draws, b.Draws))
		})) < 0
}

// fails reports whether the wanted frames, mended, fail in no more steps than the best.
func (s *shrinker[T]) fails(wanted walk.Script) (fails bool) {
	if s.Spent() {
		return false
	}
	for script := range s.Mend(wanted, s.best.Steps) {
		key := s.key(script)
		if _, known := s.tried[key]; !known {
			f, failed := s.Try(script)
			// What fails at its end must still get there: a case that is cut short may leave anything undone.
			s.tried[key] = failed && f.Script.Whole() == s.best.Script.Whole()
			if s.tried[key] && f.simpler(s.best) {
				s.best, s.tried[s.key(f.Script)] = f, true
			}
		}
		fails = fails || s.tried[key]
	}
	return fails
}

// improves reports whether an edit of the best script is a better one.
func (s *shrinker[T]) improves(edit func(script walk.Script) walk.Script) bool {
	before := s.best
	return s.fails(edit(slices.Clone(before.Script))) && s.best.simpler(before)
}

// cutFrames finds the frames that the failure needs. A frame that only leads to
// them is no longer wanted, even while mending puts it back, and so loops go and
// shorter routes come.
func (s *shrinker[T]) cutFrames() { s.cut(s.fails) }

// cutSpans keeps only the cuts that pay at once. It finds what cutFrames misses
// when a route happened to bring in a frame that the failure needs.
func (s *shrinker[T]) cutSpans() {
	s.cut(func(wanted walk.Script) bool { return s.improves(func(walk.Script) walk.Script { return wanted }) })
}

// cut cuts from all but the last frame, which is where the case failed.
func (s *shrinker[T]) cut(holds func(wanted walk.Script) bool) {
	script := s.best.Script
	last := max(len(script)-1, 0)
	Fewest(script[:last], s.Spent, func(rest []walk.Frame) bool { return holds(slices.Concat(rest, script[last:])) })
}

// Passes that try each pair of frames are for scripts up to this long.
const pairwise = 24

// cutPairs cuts two frames that undo each other, such as a push and a pop.
func (s *shrinker[T]) cutPairs() {
	for j := 1; j < len(s.best.Script)-1 && len(s.best.Script) <= pairwise; j++ {
		for i := range j {
			if s.improves(func(script walk.Script) walk.Script { return slices.Delete(slices.Delete(script, j, j+1), i, i+1) }) {
				return
			}
		}
	}
}

// mergeFrames cuts a frame and raises a draw in the others of its arc, for a fault that needs a sum.
func (s *shrinker[T]) mergeFrames() {
	for i, cut := range s.best.Script {
		for k := range cut.Draws {
			if s.Spent() || s.improves(func(script walk.Script) walk.Script {
				return withDraw(slices.Delete(script, i, i+1), math.MaxUint64, func(frame, draw int) bool { return draw == k && script[frame].Arc == cut.Arc })
			}) {
				return
			}
		}
	}
}

// dropPresets leaves fixed inputs to the draws, from either end of their domains, so that they can be lowered.
func (s *shrinker[T]) dropPresets() {
	const mostDraws = 64
	for i := 0; i < len(s.best.Script); i++ {
		frame := s.best.Script[i]
		if len(frame.Preset) == 0 {
			continue
		}
		others := []walk.Frame{{}, {Draws: slices.Repeat([]uint64{math.MaxUint64}, mostDraws)}}
		for _, path := range slices.Sorted(maps.Keys(frame.Preset)) {
			rest := maps.Clone(frame.Preset)
			delete(rest, path)
			others = append(others, walk.Frame{Preset: rest}, walk.Frame{Preset: rest, Draws: others[1].Draws})
		}
		for _, other := range others {
			if other.Arc = frame.Arc; s.improves(func(script walk.Script) walk.Script { return slices.Replace(script, i, i+1, other) }) {
				break
			}
		}
	}
}

// lowerDraws lowers all draws at once, then those that are equal, as a key that is put and got is, and then each.
func (s *shrinker[T]) lowerDraws() {
	s.improves(func(script walk.Script) walk.Script { return withDraw(script, 0, func(int, int) bool { return true }) })
	for _, together := range []bool{true, false} {
		for i := 0; i < len(s.best.Script) && !s.Spent(); i++ {
			for k := 0; i < len(s.best.Script) && k < len(s.best.Script[i].Draws); k++ {
				from := s.best.Script
				s.lower(from, from[i].Draws[k], func(frame, draw int) bool {
					return frame == i && draw == k || together && from[frame].Draws[draw] == from[i].Draws[k]
				})
			}
		}
	}
}

// lower tries the smallest values for some draws, and then bisects. The bits of a fraction are not worth finding to the last.
func (s *shrinker[T]) lower(from walk.Script, high uint64, chosen func(frame, draw int) bool) {
	const smallest, fraction = 3, 1 << 40
	for low := uint64(0); low < high && (high < fraction || high-low > high>>10) && !s.Spent(); {
		middle := low + (high-low)/2
		if low < smallest {
			middle = low
		}
		if s.fails(withDraw(slices.Clone(from), middle, chosen)) {
			high = middle
		} else {
			low = middle + 1
		}
	}
}

// withDraw gives some of a script's draws a value.
func withDraw(script walk.Script, value uint64, chosen func(frame, draw int) bool) walk.Script {
	for i := range script {
		script[i].Draws = slices.Clone(script[i].Draws)
		for k := range script[i].Draws {
			if chosen(i, k) {
				script[i].Draws[k] = value
			}
		}
	}
	return script
}
