package sparse

import "context"

// matrix is a view of entries stored row by row.
type matrix struct {
	rows, cols, stride int
	data               []float64
}

func newMatrix(rows, cols int, data []float64) matrix { return matrix{rows, cols, cols, data} }

func (m matrix) row(i int) []float64 { return m.data[i*m.stride:][:m.cols] }

func (m matrix) view(row, col, rows, cols int) matrix {
	return matrix{rows, cols, m.stride, m.data[row*m.stride+col:]}
}

// panels are the rows and columns of some nodes in a square matrix: the moves
// among them, out of them to the other nodes, and into them from those.
type panels struct{ among, out, in matrix }

// workspace does dense algebra in memory that it reuses. Once its context is
// cancelled, large products are skipped and results mean nothing.
type workspace struct {
	ctx    context.Context
	stack  []float64
	used   int
	packed []float64
}

// take returns n zeros, which last until used is set back.
func (w *workspace) take(n int) []float64 {
	if w.used+n > len(w.stack) {
		w.stack = make([]float64, 2*(w.used+n)) // slices taken earlier keep the old array
	}
	w.used += n
	taken := w.stack[w.used-n : w.used : w.used]
	clear(taken)
	return taken
}

func (w *workspace) release(used int) { w.used = used }

func (w *workspace) zeros(rows, cols int) matrix { return newMatrix(rows, cols, w.take(rows*cols)) }

// move returns a copy of m, and clears m.
func (w *workspace) move(m matrix) matrix {
	moved := w.zeros(m.rows, m.cols)
	for i := range m.rows {
		copy(moved.row(i), m.row(i))
		clear(m.row(i))
	}
	return moved
}

// eliminate removes the nodes of p from a chain, where exit holds each one's
// probability of moving out of the matrix altogether. It leaves in p.among the
// visits among them before a walk moves on, and in p.out and exit where it then
// goes. To rest it adds the moves that the other nodes made by way of them.
func (w *workspace) eliminate(p panels, exit []float64, rest matrix) {
	defer w.release(w.used)
	k := len(exit)
	direct, leave := w.take(k), w.take(k)
	for i := range exit {
		direct[i], leave[i] = exit[i], exit[i]+sum(p.out.row(i))
	}
	w.invert(p.among, leave)
	for i := range exit {
		exit[i] = dot(p.among.row(i), direct)
	}
	w.mulAdd(p.out, p.among, w.move(p.out))
	w.mulAdd(rest, p.in, p.out)
}

// restore turns panels that eliminate has left into the same panels of N, given
// the rest of N (Takahashi, Fagan and Chin).
func (w *workspace) restore(p panels, rest matrix) {
	defer w.release(w.used)
	onward, entering := w.move(p.out), w.zeros(p.in.rows, p.in.cols)
	w.mulAdd(entering, w.move(p.in), p.among)
	w.mulAdd(p.in, rest, entering)
	w.mulAdd(p.out, onward, rest)
	w.mulAdd(p.among, onward, p.in)
}

// invert replaces the moves q by N = (I−q)⁻¹. It ignores the diagonal of q, and
// takes from exit, which it overwrites, what each row lacks of 1. Every step
// adds, multiplies or divides numbers that are not negative, so none cancels.
func (w *workspace) invert(q matrix, exit []float64) {
	n := q.rows
	if n <= tileCols {
		invertSmall(q, exit)
		return
	}
	k := (n/2 + tileCols - 1) / tileCols * tileCols
	p := panels{among: q.view(0, 0, k, k), out: q.view(0, k, k, n-k), in: q.view(k, 0, n-k, k)}
	rest := q.view(k, k, n-k, n-k)
	w.eliminate(p, exit[:k], rest)
	for i := range n - k {
		exit[k+i] += dot(p.in.row(i), exit[:k])
	}
	w.invert(rest, exit[k:])
	w.restore(p, rest)
}

// invertSmall is invert by Gauss–Jordan elimination.
func invertSmall(q matrix, exit []float64) {
	for k := range q.rows {
		pivot := q.row(k)
		stay := 1 / (exit[k] + sum(pivot[k+1:]))
		pivot[k] = 1
		for j := range pivot {
			pivot[j] *= stay
		}
		exit[k] *= stay
		for i := range q.rows {
			if row := q.row(i); i != k && row[k] != 0 {
				share := row[k]
				row[k] = 0
				addScaled(row, share, pivot)
				exit[i] += share * exit[k]
			}
		}
	}
}

// The vector operations below are inlined, which on the short vectors that
// prevail here is quicker than a call of gonum's.

func sum(x []float64) (total float64) {
	for _, v := range x {
		total += v
	}
	return total
}

func dot(x, y []float64) (total float64) {
	y = y[:len(x)]
	for i, v := range x {
		total += v * y[i]
	}
	return total
}

func addScaled(y []float64, scale float64, x []float64) {
	y = y[:len(x)]
	for i, v := range x {
		y[i] += scale * v
	}
}
