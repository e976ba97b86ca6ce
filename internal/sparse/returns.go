package sparse

import "context"

// returns finds N wherever the factors have an entry, which includes every move
// reversed (Erisman and Tinney). A block needs only its ancestors' part of N,
// so going depth first keeps just one line of them in memory.
func (f *factors) returns(ctx context.Context) (Returns, error) {
	c := f.chain
	back := make([]float64, len(c.To))
	w := workspace{ctx: ctx}
	local := make([]int32, len(f.order))
	inverse := make([][]float64, len(f.blocks))

	type task struct {
		block int32
		used  int // the part of the workspace that its ancestors hold
	}
	var pending []task
	for i := range len(f.components) - 1 {
		pending = append(pending, task{block: f.components[i+1] - 1})
	}
	for len(pending) > 0 {
		next := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		b := &f.blocks[next.block]
		w.release(next.used)
		entries := f.stored(b) // with no border, these are N already
		if border := f.border(b); len(border) > 0 {
			entries = w.take(len(entries))
			copy(entries, f.stored(b))
			held := w.used
			rest := w.zeros(len(border), len(border))
			f.eachOverlap(border, rest, local, func(later int32) []float64 { return inverse[later] }, gather)
			w.restore(b.split(entries), rest)
			w.release(held)
		}
		if err := ctx.Err(); err != nil {
			return Returns{}, err
		}
		inverse[next.block] = entries
		f.eachMove(next.block, local, func(move, row, col int32) { back[move] = entries[b.at(col, row)] })
		for child := b.child; child != none; child = f.blocks[child].sibling {
			pending = append(pending, task{child, w.used})
		}
	}

	// N = I + QN, so N_jj − 1 is the mean of Back over j's moves.
	again := make([]float64, c.size())
	for node := range again {
		first, end := c.First[node], c.First[node+1]
		again[node] = dot(c.P[first:end], back[first:end])
	}
	if !finite(again) {
		return Returns{}, ErrOverflow
	}
	return Returns{Again: again, Back: back}, nil
}
