package walk

import "fmt"

// The bulk walk advances many cases in turn. One case is a chain of loads that
// each wait for the last; with many, the waits for memory overlap.
const (
	lanes  = 64
	rounds = 256 // between emptyings of the lanes' traces

	cachedCells = 1 << 15 // a megabyte
)

// lane is a case in progress.
type lane struct {
	random   uint64
	cell     uint64 // of its next draw
	fraction uint64
	index    int     // of the case in its batch
	begin    int     // where in trace the case's arcs begin
	spill    []int32 // its arcs from earlier rounds
	steps    int     // among those, once they had to be counted
	count    int     // how many of those were counted
	trace    [rounds]int32
}

// bulk walks a chain with no guards. It makes the draws that a Walker makes, without the tape.
type bulk struct {
	*Generator
	*table
	lanes  [lanes]lane
	active int
	batch  *Batch
	dealt  int
	err    error
}

func (k *bulk) fill(b *Batch) error {
	k.batch, k.dealt = b, 0
	for k.active = 0; k.active < lanes && k.begin(&k.lanes[k.active], 0); {
		k.active++
	}
	for k.active > 0 && k.err == nil {
		for round := 0; round < rounds && k.active > 0; round++ {
			if len(k.cells) > cachedCells {
				touch(k.cells, k.lanes[:k.active])
			}
			for i := advance(k.cells, k.lanes[:k.active], uint8(round)); i >= 0; i = advance(k.cells, k.lanes[:i], uint8(round)) {
				k.finish(i, round+1)
			}
		}
		for i := range k.lanes[:k.active] {
			l := &k.lanes[i]
			l.spill, l.begin = append(l.spill, l.trace[l.begin:]...), 0
			k.check(l, l.spill)
		}
	}
	return k.err
}

// touch asks for every lane's next cell at once. Its loop is so short that the
// processor has all those loads in flight, which it cannot do in advance.
//
//go:noinline
func touch(cells []cell, lanes []lane) (sum uint64) {
	for i := range lanes {
		sum += cells[lanes[i].cell].threshold
	}
	return sum
}

// advance moves each lane once, from the last to the first. It stops early at a
// lane whose case has ended, and returns its index, or else -1. It calls
// nothing, so that all it needs stays in registers.
//
//go:noinline
func advance(cells []cell, lanes []lane, round uint8) int {
	for i := len(lanes) - 1; i >= 0; i-- {
		l := &lanes[i]
		o := cells[l.cell].side(l.fraction)
		if l.trace[round] = o.label; o.next.count == 0 {
			return i
		}
		l.aim(o.next)
	}
	return -1
}

func (l *lane) aim(from span) {
	l.random += randomStep
	l.cell, l.fraction = from.aim(scramble(l.random))
}

func (k *bulk) begin(l *lane, round int) bool {
	if k.dealt == len(k.batch.bounds) {
		return false
	}
	l.random = streamSeed(k.Seed, k.batch.first+k.dealt, arcStream)
	l.aim(k.spans[k.unfolded.Begin])
	l.index, l.begin, l.spill, l.steps, l.count = k.dealt, round, l.spill[:0], 0, 0
	k.dealt++
	return true
}

// finish stores a lane's case, and gives the lane the next one or retires it.
func (k *bulk) finish(i, round int) {
	l, b := &k.lanes[i], k.batch
	begin := len(b.arcs)
	if len(l.spill) > 0 {
		b.arcs = append(b.arcs, l.spill...)
	}
	b.arcs = append(b.arcs, l.trace[l.begin:round]...)
	b.bounds[l.index] = bounds{begin, len(b.arcs)}
	if k.check(l, b.arcs[begin:]); !k.begin(l, round) {
		k.active--
		*l, k.lanes[k.active] = k.lanes[k.active], *l
	}
}

// check counts a path's steps only once it is long enough to have too many.
func (k *bulk) check(l *lane, path []int32) {
	if len(path) > min(k.MaxSteps, maxSilent) {
		k.checkLong(l, path)
	}
}

func (k *bulk) checkLong(l *lane, path []int32) {
	l.steps, l.count = l.steps+k.Chain.Steps(path[l.count:]), len(path)
	if err := k.checkLength(len(path), l.steps); err != nil && k.err == nil {
		k.err = fmt.Errorf("case %d: %w", k.batch.first+l.index, err)
	}
}
