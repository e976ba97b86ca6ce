package walk

import (
	"math/bits"

	"github.com/sojourn/sojourn/internal/hugepage"
	"github.com/sojourn/sojourn/usage"
)

// cell is one column of an alias table (Walker; Vose). It holds both outcomes,
// and where the next draw is made, so a move costs one look at memory.
type cell struct {
	threshold uint64
	outcomes  [2]outcome // the second is taken below the threshold
}

type outcome struct {
	label int32
	next  span
}

// span is the cells of one node. It is empty where nothing can be drawn.
type span struct{ first, count uint32 }

// aim begins a draw from a span with one random number: its product with the
// count gives the cell, and the fraction left over will give the side.
func (s span) aim(random uint64) (cell, fraction uint64) {
	column, fraction := bits.Mul64(random, uint64(s.count))
	return uint64(s.first) + column, fraction
}

// side finishes a draw, with no branch to mispredict.
func (c *cell) side(fraction uint64) *outcome {
	_, below := bits.Sub64(fraction, c.threshold, 0)
	return &c.outcomes[below&1]
}

// table is the alias tables of all the nodes of a chain.
type table struct {
	cells []cell
	spans []span
}

// newTable makes a chain's table, in which a move's outcome has the given label.
func newTable(c *usage.Chain, label func(move int32) int32) *table {
	t := &table{spans: make([]span, c.Nodes())}
	var cells uint32
	for node := range t.spans {
		t.spans[node].first = cells
		for _, p := range c.P[c.First[node]:c.First[node+1]] {
			if p > 0 {
				cells++
			}
		}
		t.spans[node].count = cells - t.spans[node].first
	}
	t.cells = hugepage.Make[cell](int(cells))[:0]
	b := aliasBuilder{chain: c, outcome: func(move int32) outcome { return outcome{label(move), t.spans[c.To[move]]} }}
	for node := range t.spans {
		t.cells = b.append(t.cells, int32(node), nil)
	}
	return t
}

type aliasBuilder struct {
	chain        *usage.Chain
	outcome      func(move int32) outcome
	heights      []float64
	small, large []int
}

// append appends the cells for a node's moves, or for those that are enabled.
func (b *aliasBuilder) append(dst []cell, node int32, enabled []byte) []cell {
	c, first := b.chain, len(dst)
	b.heights, b.small, b.large = b.heights[:0], b.small[:0], b.large[:0]
	total := 0.0
	for move := c.First[node]; move < c.First[node+1]; move++ {
		if c.P[move] > 0 && (enabled == nil || enabled[move-c.First[node]] != 0) {
			o := b.outcome(move)
			dst, b.heights, total = append(dst, cell{outcomes: [2]outcome{o, o}}), append(b.heights, c.P[move]), total+c.P[move]
		}
	}
	if !c.Guarded() {
		total = 1 // Already divided, as unfolding does too: both must round alike to draw alike.
	}
	for i := range b.heights {
		if b.heights[i] = float64(b.heights[i] / total * float64(len(b.heights))); b.heights[i] < 1 {
			b.small = append(b.small, i)
		} else {
			b.large = append(b.large, i)
		}
	}
	cells := dst[first:]
	for len(b.small) > 0 && len(b.large) > 0 {
		low, high := b.small[len(b.small)-1], b.large[len(b.large)-1]
		cells[low].threshold = uint64(b.heights[low] * (1 << 64))
		cells[low].outcomes[0] = cells[high].outcomes[1]
		b.small = b.small[:len(b.small)-1]
		if b.heights[high] = b.heights[high] + b.heights[low] - 1; b.heights[high] < 1 {
			b.small, b.large = append(b.small, high), b.large[:len(b.large)-1]
		}
	}
	return dst
}
