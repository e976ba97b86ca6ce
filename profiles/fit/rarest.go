package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/sojourn/sojourn/internal/sparse"
)

// rarity is the goal of [Rarest].
type rarity struct {
	arcs   []int32   // those that some case takes
	copies [][]int32 // the moves of each
	from   []int     // of each move
	work   float64   // of one evaluation, in operations
}

func newRarity(p *point) (*rarity, error) {
	solver, err := p.solved()
	if err != nil {
		return nil, err
	}
	r := &rarity{work: float64(p.Nodes()) * float64(p.Nodes()+len(p.To))}
	copies := make([][]int32, len(p.Arcs))
	for node, visits := range solver.Visits() {
		for move := p.First[node]; move < p.First[node+1]; move++ {
			if r.from = append(r.from, node); visits > 0 && p.P[move] > 0 {
				copies[p.Arc[move]] = append(copies[p.Arc[move]], move)
			}
		}
	}
	for arc, moves := range copies[:p.Written] {
		if len(moves) > 0 {
			r.arcs, r.copies, r.work = append(r.arcs, int32(arc)), append(r.copies, moves), r.work+math.Pow(float64(len(moves)), 3)/4
		}
	}
	return r, nil
}

// goal is a soft maximum, harder with each round, of minus the logarithm of the
// probability that a case takes each arc.
//
// One inverse N = (I−Q)⁻¹ serves all arcs. If u is the visits of an arc's copies
// and B the visits of each that follow each, then f = u(I+B)⁻¹ is the probability
// that each is the first. Their sum changes by du·y − f dB y, with y = (I+B)⁻¹1.
func (r *rarity) goal(p *point, round int) (value float64, gradient []float64, err error) {
	n, P := p.Nodes(), p.chain.P
	into, err := p.inverse() // into[a][b] is the visits of a that follow one of b.
	if err != nil {
		return 0, nil, err
	}
	sharpness := math.Pow(4, float64(round+1))
	f, y, scores := make([][]float64, len(r.copies)), make([][]float64, len(r.copies)), make([]float64, len(r.copies))
	for i, moves := range r.copies {
		if f[i], y[i], err = r.firsts(p, into, moves); err != nil {
			return 0, nil, err
		}
		scores[i] = -sharpness * math.Log(floats.Sum(f[i]))
	}
	total := floats.LogSumExp(scores)
	// Since dN = N dQ N, what the goal gains by each entry of N is gathered first.
	gains, after, through := make([]float64, len(P)), make([]float64, n), mat.NewDense(n, n, nil)
	for i, moves := range r.copies {
		part := math.Exp(scores[i] - total)
		if part < 1e-14 {
			continue
		}
		clear(after)
		for j, move := range moves {
			scale := -part / floats.Sum(f[i]) * y[i][j]
			floats.AddScaled(after, scale*P[move], into[r.from[move]])
			gains[move] = scale * f[i][j] / P[move]
		}
		floats.Add(through.RawRowView(int(p.Begin)), after)
		for j, move := range moves {
			floats.AddScaled(through.RawRowView(int(p.To[move])), -f[i][j], after)
		}
	}
	byTarget := mat.DenseCopyOf(through.T())
	return total / sharpness, p.pull(func(node int, move int32) float64 {
		return gains[move] + floats.Dot(into[node], byTarget.RawRowView(int(p.To[move])))
	}), nil
}

// firsts returns f and y for the copies of one arc.
func (r *rarity) firsts(p *point, into [][]float64, moves []int32) (f, y []float64, err error) {
	visits := func(after, move int32) float64 { return into[r.from[move]][after] * p.chain.P[move] }
	k := len(moves)
	if k == 1 { // A matrix would cost a hundred times as much.
		last := 1 / (1 + visits(p.To[moves[0]], moves[0]))
		return []float64{visits(p.Begin, moves[0]) * last}, []float64{last}, nil
	}
	b, u, ones := mat.NewDense(k, k, nil), mat.NewVecDense(k, nil), mat.NewVecDense(k, nil)
	for i, move := range moves {
		for j, later := range moves {
			b.Set(i, j, visits(p.To[move], later))
		}
		b.Set(i, i, b.At(i, i)+1)
		u.SetVec(i, visits(p.Begin, move))
		ones.SetVec(i, 1)
	}
	var lu mat.LU
	lu.Factorize(b)
	if err = lu.SolveVecTo(u, true, u); err == nil {
		err = lu.SolveVecTo(ones, false, ones)
	}
	return u.RawVector().Data, ones.RawVector().Data, err
}

// inverse returns the columns of N.
func (p *point) inverse() (columns [][]float64, err error) {
	solver, err := sparse.New(p.ctx, p.chain, sparse.Options{})
	columns = make([][]float64, p.Nodes())
	unit := make([]float64, p.Nodes())
	for node := int32(0); int(node) < len(unit) && err == nil; node++ {
		if !p.Ends(node) { // No move leaves an end, so nothing asks for its column.
			unit[node] = 1
			columns[node], err = solver.Totals(p.ctx, unit)
			unit[node] = 0
		}
	}
	return columns, err
}

// loops reports whether a case can come back to a node.
func (s *space) loops() bool {
	for component := range sparse.Components(sparse.Chain{Start: s.Begin, First: s.First, To: s.To, P: s.P}) {
		if node := component[0]; len(component) > 1 || slices.Contains(s.To[s.First[node]:s.First[node+1]], node) {
			return true
		}
	}
	return false
}
