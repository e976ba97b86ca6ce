package sparse

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// denseAnswers uses gonum's inverse. The start must reach every node.
func denseAnswers(t *testing.T, c Chain, amount []float64) answers {
	n := c.size()
	system, inverse := mat.NewDense(n, n, nil), mat.NewDense(n, n, nil)
	for node := range n {
		system.RawRowView(node)[node] = 1
		for move := c.First[node]; move < c.First[node+1]; move++ {
			system.RawRowView(node)[c.To[move]] -= c.P[move]
		}
	}
	if err := inverse.Inverse(system); err != nil {
		t.Fatal(err)
	}
	a := answers{inverse.RawRowView(int(c.Start)), make([]float64, n), Returns{make([]float64, n), make([]float64, len(c.To))}}
	for node := range n {
		a.totals[node], a.Again[node] = floats.Dot(inverse.RawRowView(node), amount), inverse.At(node, node)-1
		for move := c.First[node]; move < c.First[node+1]; move++ {
			a.Back[move] = inverse.At(int(c.To[move]), node)
		}
	}
	return a
}

// stages is a ring of nodes in each of several stages, with shortcuts, a hub,
// and moves on to later stages only.
func stages(rng *rand.Rand, count, size int) Chain {
	rows := make([][]weighted, count*size+1)
	for node := range count * size {
		base := node / size * size
		rows[node] = []weighted{{base + (node+1)%size, 1}, {base + rng.IntN(size), rng.Float64()}, {base, 0.2}}
		if node%10 == 0 {
			rows[node] = append(rows[node], weighted{base + size + rng.IntN(len(rows)-base-size), 0.3}, weighted{base + size, 0.1})
		}
	}
	return fromRows(0, rows)
}

func TestLargerChainsMatchADenseInverse(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for name, c := range map[string]Chain{
		"random": named("random-400"), "modular": named("modular-500"), "grid": named("grid-22"),
		"stages": stages(rng, 4, 110), "stage": stages(rng, 1, 500),
	} {
		t.Run(name, func(t *testing.T) {
			amount := randomAmounts(rng, c.size())
			want := denseAnswers(t, c, amount)
			for _, denseBias := range []float64{0, 1, math.Inf(1)} {
				got := directAnswers(t, c, denseBias, amount)
				near(t, "visits", got.visits, want.visits, 1e-10, 1e-14)
				near(t, "totals", got.totals, want.totals, 1e-10, 1e-12)
				near(t, "again", got.Again, want.Again, 1e-10, 1e-14)
				near(t, "back", got.Back, want.Back, 1e-10, 1e-14)
			}
			if !iterationMatches(t, c, amount, directAnswers(t, c, 1, amount)) {
				t.Error("iteration did not converge")
			}
		})
	}
}

func meanLength(s *Solver) float64 { return floats.SumCompensated(s.Visits()) - 1 }

func TestStiffChainsKeepTheirDigits(t *testing.T) {
	for _, test := range []struct {
		name          string
		quick, direct bool
		want          float64
	}{
		{"stiff-1k", false, true, 1e9},
		{"stiff-1k", true, false, 1e9},
		{"stiff-100k", false, false, 1e9},
		{"stiffmodular-100k", false, true, 1.1e10 - 10},
	} {
		c := named(test.name)
		s := must(New(t.Context(), c, Options{Quick: test.quick}))
		if s.Direct() != test.direct {
			t.Errorf("%+v: direct is %v", test, s.Direct())
		}
		if _, ok, err := s.Returns(t.Context()); ok != test.direct || err != nil {
			t.Errorf("%+v: returns gave %v, %v", test, ok, err)
		}
		steps := filled(nil, c.size(), 1.0)
		steps[c.size()-1] = 0
		got := []float64{meanLength(s), must(s.Totals(t.Context(), steps))[0], s.Visits()[c.size()-1]}
		near(t, test.name, got, []float64{test.want, test.want, 1}, 1e-12, 0)
	}
}

// barelyLinked is two tangles that a walk passes between with the given probability.
func barelyLinked(rng *rand.Rand, size int, link float64) Chain {
	rows := make([][]weighted, 2*size+1)
	for node := range 2 * size {
		base := node / size * size
		rows[node] = []weighted{{base + (node+1)%size, 1}, {(node + size) % (2 * size), link * float64(1+2*node/size)}}
		for range 4 {
			rows[node] = append(rows[node], weighted{base + rng.IntN(size), 1})
		}
	}
	rows[size] = append(rows[size], weighted{2 * size, link})
	return fromRows(0, rows)
}

func TestIterationIsRightOrRefusesWhenPartsAreBarelyLinked(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	for _, link := range []float64{1e-2, 1e-4, 1e-6, 1e-8, 1e-10, 1e-13, 1e-16, 1e-30} {
		c := barelyLinked(rng, 100, link)
		amount := randomAmounts(rng, c.size())
		want := directAnswers(t, c, 1, amount)
		if !iterationMatches(t, c, amount, want) && link >= 1e-4 {
			t.Errorf("link %v: iteration did not converge", link)
		}
		s := must(New(t.Context(), c, Options{Quick: true}))
		near(t, "quick visits", s.Visits(), want.visits, s.RelativeError(), 0)
	}
}

func TestIterationNeverClaimsMoreThanItHas(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 6))
	converged := 0
	for range 1000 {
		c := randomChain(rng, 2+rng.IntN(300), 1+15*rng.Float64())
		if _, err := explore(c); err == nil {
			amount := randomAmounts(rng, c.size())
			if iterationMatches(t, c, amount, directAnswers(t, c, 0, amount)) {
				converged++
			}
		}
	}
	if converged < 500 {
		t.Errorf("only %d iterations converged", converged)
	}
}

func TestOnlyChainsThatCannotBeFactoredLookTangled(t *testing.T) {
	const size = 100_000
	tree, forward := make([][]weighted, size+1), make([][]weighted, size+1)
	rng := rand.New(rand.NewPCG(7, 7))
	for node := range size {
		tree[node] = []weighted{{node / 4, 1}}
		for i := range 4 {
			tree[node] = append(tree[node], weighted{min(4*node+i, size), 1})
			forward[node] = append(forward[node], weighted{min(node+1+i*rng.IntN(1000), size), 1})
		}
	}
	for name, c := range map[string]Chain{
		"random": named("random-100k"), "modular": named("modular-100k"), "grid": named("grid-300"),
		"tree": fromRows(0, tree), "forward": fromRows(0, forward),
	} {
		if got := must(explore(c)).tangled(); got != (name == "random") {
			t.Errorf("%s: tangled is %v", name, got)
		}
	}
}

// queue is a line of nodes that is climbed with the given probability.
func queue(length int, up float64) [][]weighted {
	rows := make([][]weighted, length)
	for node := range rows {
		rows[node] = []weighted{{min(node+1, length-1), up}, {max(node-1, 0), 1 - up}}
	}
	return rows
}

func TestStationaryQueueIsGeometric(t *testing.T) {
	for _, length := range []int{1, 10, 600} {
		got, _, err := Stationary(t.Context(), fromRows(0, queue(length, 0.4)))
		want := make([]float64, length)
		for i := range want {
			want[i] = math.Pow(2.0/3, float64(i)) / 3 / (1 - math.Pow(2.0/3, float64(length)))
		}
		near(t, "shares", must(got, err), want, 1e-12, 0)
	}
}

func TestStationaryCopesWithAStartThatIsAlmostNeverSeen(t *testing.T) {
	got, _, err := Stationary(t.Context(), fromRows(0, queue(3000, 0.6)))
	near(t, "shares", must(got, err)[2997:], []float64{4.0 / 27, 2.0 / 9, 1.0 / 3}, 1e-12, 0)
}

func TestStationaryRefusesAChainThatDoesNotComeBack(t *testing.T) {
	if _, _, err := Stationary(t.Context(), named("random-20")); err == nil {
		t.Error("a chain with an end has a long run")
	}
	_, _, err := Stationary(t.Context(), fromRows(0, [][]weighted{{{0, 1}, {1, 1}}, {{1, 1}}}))
	if trap, ok := errors.AsType[*TrapError](err); !ok || trap.Node != 1 {
		t.Errorf("got %v, want a trap at node 1", err)
	}
}

func TestAMeanPastFloat64IsAnError(t *testing.T) {
	rows := queue(2000, 0.1)
	rows[1999] = nil
	for _, quick := range []bool{false, true} {
		if _, err := New(t.Context(), fromRows(0, rows), Options{Quick: quick}); !errors.Is(err, ErrOverflow) {
			t.Errorf("quick %v: got %v", quick, err)
		}
	}
}

func TestBadChainsAreRefused(t *testing.T) {
	for name, c := range map[string]Chain{
		"empty":    {},
		"start":    {Start: 1, First: []int32{0, 0}},
		"lengths":  {First: []int32{0, 1, 1}, To: []int32{1}},
		"order":    {First: []int32{0, 2, 1}, To: []int32{1}, P: []float64{1}},
		"target":   {First: []int32{0, 1, 1}, To: []int32{2}, P: []float64{1}},
		"negative": {First: []int32{0, 1, 1}, To: []int32{1}, P: []float64{-1}},
		"NaN":      {First: []int32{0, 1, 1}, To: []int32{1}, P: []float64{math.NaN()}},
	} {
		if _, err := New(t.Context(), c, Options{}); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

func TestFactoringStopsAtItsLimits(t *testing.T) {
	r := must(explore(named("random-1k")))
	for _, l := range []limits{{entries: 1e5, work: 1e12, denseBias: 1}, {entries: 1e9, work: 1e7, denseBias: 1}} {
		if _, err := newPlan(t.Context(), r, l); !errors.Is(err, errTooDense) {
			t.Errorf("%+v: got %v", l, err)
		}
	}
}

func TestOrderingKeepsFillLow(t *testing.T) {
	// Row by row a grid fills its band, 2·side³; nested dissection gives about a quarter of that.
	if p := must(newPlan(t.Context(), must(explore(named("grid-100"))), defaultLimits())); p.entries > 600_000 {
		t.Errorf("grid-100 has %d entries", p.entries)
	}
}

func TestCancellingStopsTheWork(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	c := named("random-200")
	for _, quick := range []bool{false, true} {
		s := must(New(t.Context(), c, Options{Quick: quick}))
		_, newErr := New(ctx, c, Options{Quick: quick})
		_, totalsErr := s.Totals(ctx, make([]float64, c.size()))
		_, _, returnsErr := s.Returns(ctx)
		if !errors.Is(newErr, context.Canceled) || !errors.Is(totalsErr, context.Canceled) || !quick && returnsErr == nil {
			t.Errorf("quick %v: got %v, %v, %v", quick, newErr, totalsErr, returnsErr)
		}
	}
}

func TestTotalsCanRunConcurrently(t *testing.T) {
	c := named("random-300")
	for _, quick := range []bool{false, true} {
		s := must(New(t.Context(), c, Options{Quick: quick}))
		got := make([]float64, 8)
		var group sync.WaitGroup
		for node := range got {
			group.Go(func() {
				amount := make([]float64, c.size())
				amount[node] = 1
				got[node] = must(s.Totals(t.Context(), amount))[c.Start]
			})
		}
		group.Wait()
		near(t, "totals", got, s.Visits()[:len(got)], 1e-12, 0)
	}
}

func TestTheKernelMatchesThePortableProduct(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	// Whole numbers make every order of summing exact; margins show stray writes.
	random := func(rows, cols int) matrix {
		return newMatrix(rows+2, cols+3, randomAmounts(rng, (rows+2)*(cols+3))).view(1, 2, rows, cols)
	}
	w := workspace{ctx: t.Context()}
	for i := range 300 {
		rows, depth, cols := 1+rng.IntN(20), 1+rng.IntN(20), 1+rng.IntN(30)
		if i%50 == 0 {
			rows, depth, cols = 1+rng.IntN(100), slabDepth+rng.IntN(300), slabCols+rng.IntN(300)
		}
		a, b, got := random(rows, depth), random(depth, cols), random(rows, cols)
		want := got
		want.data = append([]float64(nil), got.data...)
		w.mulAdd(got, a, b)
		multiplyPortably(want, a, b)
		near(t, "product", got.data, want.data, 0, 0)
	}
}
