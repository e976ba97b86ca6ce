package sparse

import (
	"context"
	"slices"
)

func (f *factors) cost() float64 {
	const perBlock, perNode = 60, 5
	return float64(f.entries + len(f.crossing) + perBlock*len(f.blocks) + perNode*f.chain.size())
}

func (f *factors) component(i int) []block { return f.blocks[f.components[i]:f.components[i+1]] }

// byNode rearranges a vector that is indexed by position in order.
func byNode(x []float64, order []int32, nodes int) []float64 {
	result := make([]float64, nodes)
	for i, node := range order {
		result[node] = x[i]
	}
	return result
}

// visits solves v = start + vQ, following the walk from component to component.
func (f *factors) visits() []float64 {
	v := make([]float64, len(f.order))
	v[f.place[f.chain.Start]] = 1
	var buffer []float64
	crossing := f.crossing
	for i := range len(f.components) - 1 {
		blocks := f.component(i)
		for j := range blocks {
			b := &blocks[j]
			out := b.split(f.stored(b)).out
			buffer = filled(buffer, out.cols, 0)
			for row, entering := range v[b.first:b.end()] {
				addScaled(buffer, entering, out.row(row))
			}
			scatter(buffer, v, f.border(b))
		}
		for j := range slices.Backward(blocks) {
			b := &blocks[j]
			p, own := b.split(f.stored(b)), v[b.first:b.end()]
			buffer = append(buffer[:0], own...)
			for row, place := range f.border(b) {
				addScaled(buffer, v[place], p.in.row(row))
			}
			clear(own)
			for row, entering := range buffer {
				addScaled(own, entering, p.among.row(row))
			}
		}
		for end := blocks[len(blocks)-1].end(); len(crossing) > 0 && crossing[0].from < end; crossing = crossing[1:] {
			l := crossing[0]
			v[f.target(l.move)] += v[l.from] * f.chain.P[l.move]
		}
	}
	return byNode(v, f.order, f.chain.size())
}

// totals solves x = amount + Qx, from the last component back to the first.
func (f *factors) totals(ctx context.Context, amount []float64) ([]float64, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	x := make([]float64, len(f.order))
	gather(x, amount, f.order)
	var buffer []float64
	next := len(f.crossing) - 1
	for i := len(f.components) - 2; i >= 0; i-- {
		blocks := f.component(i)
		for ; next >= 0 && f.crossing[next].from >= blocks[0].first; next-- {
			l := f.crossing[next]
			x[l.from] += f.chain.P[l.move] * x[f.target(l.move)]
		}
		for j := range blocks {
			b := &blocks[j]
			p, own := b.split(f.stored(b)), x[b.first:b.end()]
			buffer = append(buffer[:0], own...)
			for row := range own {
				own[row] = dot(p.among.row(row), buffer)
			}
			for row, place := range f.border(b) {
				x[place] += dot(p.in.row(row), own)
			}
		}
		for j := range slices.Backward(blocks) {
			b := &blocks[j]
			out := b.split(f.stored(b)).out
			buffer = filled(buffer, out.cols, 0)
			gather(buffer, x, f.border(b))
			for row := range out.rows {
				x[int(b.first)+row] += dot(out.row(row), buffer)
			}
		}
	}
	return byNode(x, f.order, f.chain.size()), nil
}
