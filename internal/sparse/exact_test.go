package sparse

import (
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

// fromRows makes a chain of each node's moves, with their weights scaled to sum to 1.
func fromRows(start int32, rows [][]weighted) Chain {
	c := Chain{Start: start, First: []int32{0}}
	for _, row := range rows {
		total := 0.0
		for _, m := range row {
			total += m.weight
		}
		for _, m := range row {
			c.To, c.P = append(c.To, int32(m.to)), append(c.P, m.weight/total)
		}
		c.First = append(c.First, int32(len(c.To)))
	}
	return c
}

type weighted struct {
	to     int
	weight float64
}

// randomChain has parallel moves, self-loops, impossible moves, several ends,
// and often traps and nodes out of reach. Its weights span the given powers of ten.
func randomChain(rng *rand.Rand, nodes int, decades float64) Chain {
	rows := make([][]weighted, nodes)
	moves := 2 + rng.IntN(4)
	for node := 1; node < nodes; node++ {
		if rng.IntN(2*nodes) == 0 {
			continue
		}
		for i := range 1 + rng.IntN(moves) {
			m := weighted{rng.IntN(nodes), math.Pow(10, -decades*rng.Float64())}
			if i > 0 && rng.IntN(8) == 0 {
				m.weight = 0
			}
			rows[node] = append(rows[node], m)
		}
	}
	return fromRows(rng.Int32N(int32(nodes)), rows)
}

func reachable(c Chain, from int32) map[int32]bool {
	seen := map[int32]bool{from: true}
	for queue := []int32{from}; len(queue) > 0; queue = queue[1:] {
		for move := c.First[queue[0]]; move < c.First[queue[0]+1]; move++ {
			if to := c.To[move]; c.P[move] > 0 && !seen[to] {
				seen[to], queue = true, append(queue, to)
			}
		}
	}
	return seen
}

func trapped(c Chain, node int32) bool {
	for other := range reachable(c, node) {
		if c.absorbing(other) {
			return false
		}
	}
	return true
}

// exactInverse returns N in fractions, by the textbook's Gauss–Jordan method,
// with rows of the identity for nodes out of reach.
func exactInverse(c Chain) [][]*big.Rat {
	n, reached := c.size(), reachable(c, c.Start)
	rows := make([][]*big.Rat, n)
	for i := range rows {
		rows[i] = make([]*big.Rat, 2*n)
		for j := range rows[i] {
			rows[i][j] = new(big.Rat)
		}
		rows[i][n+i].SetInt64(1)
		if !reached[int32(i)] || c.absorbing(int32(i)) {
			rows[i][i].SetInt64(1)
			continue
		}
		for move := c.First[i]; move < c.First[i+1]; move++ {
			p := new(big.Rat).SetFloat64(c.P[move])
			rows[i][i].Add(rows[i][i], p)
			rows[i][c.To[move]].Sub(rows[i][c.To[move]], p)
		}
	}
	for k, pivot := range rows {
		scale := new(big.Rat).Inv(pivot[k])
		for _, entry := range pivot {
			entry.Mul(entry, scale)
		}
		for i, row := range rows {
			if i != k && row[k].Sign() != 0 {
				share := new(big.Rat).Set(row[k])
				for j, entry := range row {
					entry.Sub(entry, new(big.Rat).Mul(share, pivot[j]))
				}
			}
		}
	}
	for i := range rows {
		rows[i] = rows[i][n:]
	}
	return rows
}

// answers are all that a solver can say of a chain.
type answers struct {
	visits, totals []float64
	Returns
}

func exactAnswers(c Chain, amount []float64) answers {
	n, inverse := c.size(), exactInverse(c)
	a := answers{make([]float64, n), make([]float64, n), Returns{make([]float64, n), make([]float64, len(c.To))}}
	for node := range reachable(c, c.Start) {
		a.visits[node], _ = inverse[c.Start][node].Float64()
		total, again := new(big.Rat), new(big.Rat)
		for j, entry := range inverse[node] {
			total.Add(total, new(big.Rat).Mul(entry, new(big.Rat).SetFloat64(amount[j])))
		}
		a.totals[node], _ = total.Float64()
		// Rounded rows miss 1, so N_jj − 1 itself is off by a rounding error.
		for move := c.First[node]; move < c.First[node+1]; move++ {
			if back := inverse[c.To[move]][node]; c.P[move] > 0 {
				a.Back[move], _ = back.Float64()
				again.Add(again, new(big.Rat).Mul(back, new(big.Rat).SetFloat64(c.P[move])))
			}
		}
		a.Again[node], _ = again.Float64()
	}
	return a
}

func randomAmounts(rng *rand.Rand, n int) []float64 {
	amount := make([]float64, n)
	for i := range amount {
		amount[i] = float64(rng.IntN(4))
	}
	return amount
}

// near fails the test unless each entry is within relative·want + absolute.
func near(t *testing.T, what string, got, want []float64, relative, absolute float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s has %d entries, want %d", what, len(got), len(want))
	}
	for i := range want {
		if !(math.Abs(got[i]-want[i]) <= relative*math.Abs(want[i])+absolute) {
			t.Fatalf("%s[%d] = %v, want %v (to %.1e)", what, i, got[i], want[i], relative)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func directAnswers(t *testing.T, c Chain, denseBias float64, amount []float64) answers {
	t.Helper()
	l := defaultLimits()
	l.denseBias = denseBias
	r := must(explore(c))
	s := must(eliminate(t.Context(), r, must(newPlan(t.Context(), r, l))))
	returns, ok, err := s.Returns(t.Context())
	if !ok || err != nil {
		t.Fatalf("no returns from a direct solver: %v", err)
	}
	return answers{s.Visits(), must(s.Totals(t.Context(), amount)), returns}
}

func (a answers) match(t *testing.T, want answers, relative float64) {
	t.Helper()
	near(t, "visits", a.visits, want.visits, relative, 0)
	near(t, "totals", a.totals, want.totals, relative, 0)
	near(t, "again", a.Again, want.Again, relative, 0)
	near(t, "back", a.Back, want.Back, relative, 0)
}

// iterationMatches reports whether iteration converged, and fails the test if
// it did so to anything further from the truth than it claims.
func iterationMatches(t *testing.T, c Chain, amount []float64, want answers) bool {
	t.Helper()
	s, err := iterate(t.Context(), must(explore(c)), 2000)
	if errors.Is(err, ErrNotConverged) {
		return false
	}
	near(t, "iterated visits", must(s, err).Visits(), want.visits, s.RelativeError(), 0)
	totals, err := s.Totals(t.Context(), amount)
	if errors.Is(err, ErrNotConverged) {
		return false
	}
	largest := 0.0
	for _, total := range want.totals {
		largest = max(largest, total)
	}
	near(t, "iterated totals", must(totals, err), want.totals, 0, Tolerance*largest)
	return true
}

func TestEveryMethodMatchesExactFractions(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, decades := range []float64{1, 15} {
		solved, converged := 0, 0
		for solved < 150 {
			c := randomChain(rng, 1+rng.IntN(14), decades)
			if _, err := explore(c); err != nil {
				continue
			}
			amount := randomAmounts(rng, c.size())
			want := exactAnswers(c, amount)
			for _, denseBias := range []float64{0, 0.03, math.Inf(1)} {
				directAnswers(t, c, denseBias, amount).match(t, want, 1e-14)
			}
			solved++
			if iterationMatches(t, c, amount, want) {
				converged++
			}
		}
		if converged < solved*9/10 || decades == 1 && converged < solved {
			t.Errorf("with weights over %v decades, %d of %d iterations converged", decades, converged, solved)
		}
	}
}

func TestATrapIsNamedExactlyWhenOneCanBeReached(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	traps := 0
	for range 2000 {
		c := randomChain(rng, 1+rng.IntN(12), 1)
		reached, want := reachable(c, c.Start), false
		for node := range reached {
			want = want || trapped(c, node)
		}
		_, err := New(t.Context(), c, Options{})
		trap, got := errors.AsType[*TrapError](err)
		if got != want || !got && err != nil || got && (!reached[trap.Node] || !trapped(c, trap.Node)) {
			t.Fatalf("%+v: got %v; it has a trap: %v", c, err, want)
		}
		if got {
			traps++
		}
	}
	if traps < 100 {
		t.Errorf("only %d of the chains had traps", traps)
	}
}
