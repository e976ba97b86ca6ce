//go:build !purego

package sparse

import (
	"slices"

	"golang.org/x/sys/cpu"
)

// addTile adds to the tile at c, whose rows are stride apart, the product of
// the rows a0 to a3 and the packed strip b, which are depth > 0 long.
//
//go:noescape
func addTile(c *float64, stride int, a0, a1, a2, a3, b *float64, depth int)

// multiply adds a·b to c, several times as fast as gonum where the processor
// has AVX2 and FMA. It returns its buffer for the next call.
func multiply(c, a, b matrix, packed []float64) []float64 {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		multiplyPortably(c, a, b)
		return packed
	}
	for j := 0; j < c.cols; j += slabCols {
		cols := min(slabCols, c.cols-j)
		for k := 0; k < a.cols; k += slabDepth {
			depth := min(slabDepth, a.cols-k)
			packed = pack(packed, b.view(k, j, depth, cols))
			addSlab(c.view(0, j, c.rows, cols), a.view(0, k, a.rows, depth), packed)
		}
	}
	return packed
}

// pack lays b out as strips of a tile's width, the last padded with zeros.
func pack(packed []float64, b matrix) []float64 {
	size := (b.cols + tileCols - 1) / tileCols * tileCols * b.rows
	packed = slices.Grow(packed[:0], size)[:size]
	for k := range b.rows {
		row, at := b.row(k), k*tileCols
		for ; len(row) >= tileCols; row, at = row[tileCols:], at+b.rows*tileCols {
			part := [tileCols]float64(row)
			*(*[tileCols]float64)(packed[at:]) = part
		}
		if len(row) > 0 {
			*(*[tileCols]float64)(packed[at:]) = [tileCols]float64{}
			copy(packed[at:], row)
		}
	}
	return packed
}

func addSlab(c, a matrix, packed []float64) {
	for i := 0; i < c.rows; i += tileRows {
		rows := min(tileRows, c.rows-i)
		row := func(r int) *float64 { return &a.data[(i+min(r, rows-1))*a.stride] }
		a0, a1, a2, a3 := row(0), row(1), row(2), row(3)
		for j := 0; j < c.cols; j += tileCols {
			cols, at, strip := min(tileCols, c.cols-j), i*c.stride+j, &packed[j*a.cols]
			if rows == tileRows && cols == tileCols {
				addTile(&c.data[at], c.stride, a0, a1, a2, a3, strip, a.cols)
				continue
			}
			var edge [tileRows * tileCols]float64
			addTile(&edge[0], tileCols, a0, a1, a2, a3, strip, a.cols)
			for r := range rows {
				addScaled(c.data[at+r*c.stride:], 1, edge[r*tileCols:][:cols])
			}
		}
	}
}
