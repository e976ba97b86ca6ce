package sparse

import (
	"runtime"
	"sync"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"
)

// The kernel computes a tile of a product in registers, from a slab of the
// right factor that is sized for the second-level cache.
const (
	tileRows, tileCols  = 4, 8
	slabDepth, slabCols = 256, 128
)

// mulAdd adds a·b to c. The result does not depend on the number of cores.
func (w *workspace) mulAdd(c, a, b matrix) {
	const tiny, large = 64, 1 << 22 // multiply-adds
	work := c.rows * c.cols * a.cols
	switch {
	case work == 0:
	case work <= tiny || a.cols == 1 && c.cols < tileCols:
		for i := range c.rows {
			for k, scale := range a.row(i) {
				addScaled(c.row(i), scale, b.row(k))
			}
		}
	case work < large:
		w.packed = multiply(c, a, b, w.packed)
	default:
		var group sync.WaitGroup
		workers := runtime.GOMAXPROCS(0)
		for worker := range workers {
			group.Go(func() {
				var packed []float64
				for j := worker * slabCols; j < c.cols && w.ctx.Err() == nil; j += workers * slabCols {
					cols := min(slabCols, c.cols-j)
					packed = multiply(c.view(0, j, c.rows, cols), a, b.view(0, j, b.rows, cols), packed)
				}
			})
		}
		group.Wait()
	}
}

// multiplyPortably adds a·b to c on any processor.
func multiplyPortably(c, a, b matrix) {
	gonum.Implementation{}.Dgemm(blas.NoTrans, blas.NoTrans, c.rows, c.cols, a.cols,
		1, a.data, a.stride, b.data, b.stride, 1, c.data, c.stride)
}
