package table

import (
	"slices"
	"sync"

	"github.com/sojourn/sojourn/internal/names"
	"github.com/sojourn/sojourn/usage"
)

// intake hands arcs from the goroutine that reads rows to one that places them
// in the model. Each has about half the work.
type intake struct {
	_           [64]byte // Keeps the two from sharing a line of the cache.
	arcs        int
	waiting     []row
	full, empty chan []row
	closeIntake func() // returns once every arc is placed
	_           [64]byte
}

// row is an arc on its way into the model.
type row struct {
	from, weight string
	arc          usage.Arc
	decimals     int
	doubt        byte
}

const rowsAtOnce = 16 * names.Batch

func (b *builder) openIntake() {
	const buffers = 8
	full, empty := make(chan []row, buffers), make(chan []row, buffers)
	for range buffers - 1 {
		empty <- nil
	}
	var placer sync.WaitGroup
	placer.Go(func() {
		for rows := range full {
			for batch := range slices.Chunk(rows, names.Batch) {
				b.placeAll(batch)
			}
			empty <- rows[:0]
		}
	})
	b.full, b.empty, b.closeIntake = full, empty, sync.OnceFunc(func() {
		full <- b.waiting
		close(full)
		placer.Wait()
	})
}

func (b *builder) add(from string, arc usage.Arc, weight string) {
	r := row{from: from, weight: weight, arc: arc}
	if weight != "" {
		var err error
		if r.arc.Weight, r.decimals, r.doubt, err = b.numbers.read(weight); err != nil {
			b.model.Problems.Errorf(arc.Pos, "%v", err)
			r.arc.Weight = usage.Weigh(1)
		}
	}
	if b.waiting, b.arcs = append(b.waiting, r), b.arcs+1; len(b.waiting) == rowsAtOnce {
		b.full <- b.waiting
		b.waiting = <-b.empty
	}
}
