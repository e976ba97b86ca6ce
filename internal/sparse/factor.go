package sparse

import (
	"context"
	"slices"

	"github.com/sojourn/sojourn/internal/hugepage"
)

// factors holds the panels of every block, as workspace.eliminate leaves them.
type factors struct {
	plan
	chain  *reach
	values []float64
	// The moves into block i from later blocks of its component are
	// backward[firstBackward[i]:firstBackward[i+1]].
	backward      []link
	firstBackward []int32
	crossing      []link // the moves between components, in order of their source
}

// link is a move with the place of its source.
type link struct{ from, move int32 }

// eliminate solves a chain by factoring it.
func eliminate(ctx context.Context, r *reach, p plan) (*Solver, error) {
	f := &factors{plan: p, chain: r, values: hugepage.Make[float64](p.entries)}
	if err := f.factor(ctx, f.sortMoves()); err != nil {
		return nil, err
	}
	visits := f.visits()
	if !finite(visits) {
		return nil, ErrOverflow
	}
	return &Solver{method: f, visits: visits}, nil
}

// target returns the place that a move leads to.
func (f *factors) target(move int32) int32 { return f.place[f.chain.To[move]] }

// sortMoves lists the backward and the crossing moves. It returns each place's
// probability of leaving its component, which at an absorbing node is 1.
func (f *factors) sortMoves() (exit []float64) {
	c := f.chain
	exit = make([]float64, len(f.order))
	f.firstBackward = make([]int32, len(f.blocks)+1)
	var backward []link
	for place, node := range f.order {
		if c.absorbing(node) {
			exit[place] = 1
		}
		first := f.blocks[f.owner[place]].first
		for move := c.First[node]; move < c.First[node+1]; move++ {
			switch {
			case c.P[move] == 0:
			case !c.inside(node, move):
				exit[place] += c.P[move]
				f.crossing = append(f.crossing, link{int32(place), move})
			case f.target(move) < first:
				f.firstBackward[f.owner[f.target(move)]]++
				backward = append(backward, link{int32(place), move})
			}
		}
	}
	for id := range f.blocks {
		f.firstBackward[id+1] += f.firstBackward[id]
	}
	f.backward = make([]link, len(backward))
	for _, l := range backward {
		slot := &f.firstBackward[f.owner[f.target(l.move)]]
		*slot--
		f.backward[*slot] = l
	}
	return exit
}

// split views a block's entries as its panels.
func (b *block) split(entries []float64) panels {
	k, r := int(b.size), int(b.width)
	return panels{newMatrix(k, k, entries), newMatrix(k, r, entries[k*k:]), newMatrix(r, k, entries[k*(k+r):])}
}

// at returns the index among a block's entries of a row and column, counted
// through its own places and then its border. One of them must be its own.
func (b *block) at(row, col int32) int {
	k, r, i, j := int(b.size), int(b.width), int(row), int(col)
	switch {
	case i >= k:
		return k*(k+r) + (i-k)*k + j
	case j >= k:
		return k*k + i*r + j - k
	}
	return i*k + j
}

func (f *factors) stored(b *block) []float64 { return f.values[b.offset:][:b.entries()] }

// eachMove visits the moves that lie in a block's panels, with their row and
// column there. It overwrites local, which has an entry for each place.
func (f *factors) eachMove(id int32, local []int32, visit func(move, row, col int32)) {
	b, c := &f.blocks[id], f.chain
	for i := range b.size {
		local[b.first+i] = i
	}
	for i, place := range f.border(b) {
		local[place] = b.size + int32(i)
	}
	for i, node := range f.order[b.first:b.end()] {
		for move := c.First[node]; move < c.First[node+1]; move++ {
			if to := f.target(move); to >= b.first && c.inside(node, move) {
				visit(move, int32(i), local[to])
			}
		}
	}
	for _, l := range f.backward[f.firstBackward[id]:f.firstBackward[id+1]] {
		visit(l.move, local[l.from], local[f.target(l.move)])
	}
}

func (f *factors) factor(ctx context.Context, exit []float64) error {
	w := workspace{ctx: ctx}
	local := make([]int32, len(f.order))
	for id := range int32(len(f.blocks)) {
		b := &f.blocks[id]
		entries, border := f.stored(b), f.border(b)
		f.eachMove(id, local, func(move, row, col int32) { entries[b.at(row, col)] += f.chain.P[move] })

		p, own, detours := b.split(entries), exit[b.first:b.end()], w.zeros(len(border), len(border))
		w.eliminate(p, own, detours)
		for i, place := range border {
			exit[place] += dot(p.in.row(i), own)
		}
		f.eachOverlap(border, detours, local, func(later int32) []float64 { return f.stored(&f.blocks[later]) }, scatter)
		w.release(0)
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// eachOverlap pairs each part of a row of square, whose rows and columns are
// the places of a border, with the row of a later block's panel that holds the
// same entries, and their indices there. It overwrites buffer.
func (f *factors) eachOverlap(border []int32, square matrix, buffer []int32,
	entries func(block int32) []float64, visit func(part, row []float64, indices []int32),
) {
	for first, end := 0, 0; first < len(border); first = end {
		id := f.owner[border[first]]
		later, indices := &f.blocks[id], buffer[:len(border)]
		for ; end < len(border) && border[end] < later.end(); end++ {
			indices[end] = border[end] - later.first
		}
		locate(indices[end:], border[end:], f.border(later))
		p := later.split(entries(id))
		for i := first; i < end; i++ {
			row := square.row(i)
			visit(row[first:end], p.among.row(int(indices[i])), indices[first:end])
			visit(row[end:], p.out.row(int(indices[i])), indices[end:])
		}
		for i := end; i < len(border); i++ {
			visit(square.row(i)[first:end], p.in.row(int(indices[i])), indices[first:end])
		}
	}
}

// locate finds the index in all of each of some. Both are sorted.
func locate(indices, some, all []int32) {
	const stride = 16 // beyond this a search beats a scan
	at := 0
	for i, place := range some {
		if at+stride < len(all) && all[at+stride] < place {
			skip, _ := slices.BinarySearch(all[at:], place)
			at += skip
		}
		for all[at] != place {
			at++
		}
		indices[i] = int32(at)
	}
}

func scatter(part, row []float64, indices []int32) {
	for i, at := range indices[:len(part)] {
		row[at] += part[i]
	}
}

func gather(part, row []float64, indices []int32) {
	for i, at := range indices[:len(part)] {
		part[i] = row[at]
	}
}
