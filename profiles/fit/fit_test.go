package fit

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/yamlfile"
)

const (
	cart = `{start: Cart, end: End, states: {Cart: {arcs: [{do: pay, to: End, covers: PAY}, {do: cancel, to: End}, {do: add, to: Cart}]}}}`
	// With p for go and q for back, the mean length is (1+p)/(1−pq).
	loop = `{start: A, end: End, states: {A: {arcs: [{do: go, to: B}, {do: quit, to: End}]}, B: {arcs: [{do: back, to: A}, {do: done, to: End}]}}}`
	// It has a guard, a call with a state named as the caller's, branches, twin arcs and a mean length.
	tangled = `
start: A
end: End
mean_length: 20
vars: {n: 0}
states:
  A:
    arcs:
      - {do: add, to: A, when: n < 2, set: {n: n + 1}, covers: R}
      - {do: pay, when: n > 0, branch: [{if: out.ok, to: End, weight: 3}, {to: A, weight: 1}]}
      - {do: login, to: A, call: login.yaml}
      - {to: End}
      - {to: End}`
	login = `{name: login, start: A, end: In, states: {A: {covers: R, arcs: [{do: right, to: In}, {do: wrong, to: A}]}}}`
)

func parsed(t *testing.T, lines ...string) []Constraint {
	constraints, err := Parse(strings.Join(lines, "\n"), "c")
	require.NoError(t, err)
	return constraints
}

func weights(r *Result) (all []float64) {
	for _, state := range r.Profile {
		for _, arc := range state.Arcs {
			all = append(all, arc.Weight.Value)
		}
	}
	return all
}

func TestMaxEntropyMatchesHandCalculations(t *testing.T) {
	// With pay = 2c and cancel = c, the entropy is greatest where add = 2^(2/3) c.
	c := 1 / (3 + math.Cbrt(4))
	for given, want := range map[string][]float64{
		"":                                      {1. / 3, 1. / 3, 1. / 3},
		"pay is at least twice cancel":          {2 * c, c, 1 - 3*c},
		"Cart: 2 * cancel == pay # so they say": {2 * c, c, 1 - 3*c},
		"pay <= 2 cancel":                       {1. / 3, 1. / 3, 1. / 3},
		`"Cart": "pay" is 50 %`:                 {0.5, 0.25, 0.25},
		"10% >= pay":                            {0.1, 0.45, 0.45},
		"pay = 0":                               {0, 0.5, 0.5},
		"pay = 100%":                            {1, 0, 0},
		"pay = 1/2\ncancel = 1/2":               {0.5, 0.5, 0},
		"Mean length 10":                        {0.05, 0.05, 0.9},
		"mean length 1e4":                       {5e-5, 5e-5, 0.9999},
		"mean length 1":                         {0.5, 0.5, 0},
		"mean visits of Cart is at least 4":     {0.125, 0.125, 0.75},
		"20% of cases take add":                 {0.4, 0.4, 0.2},
		"0% of cases reach PAY":                 {0, 0.5, 0.5},
		"100% of cases reach End":               {1. / 3, 1. / 3, 1. / 3},
		"visits of pay = 2 * visits of cancel":  {2 * c, c, 1 - 3*c},
		"mean length 5\nat most 1/4 of cases take Cart: pay": {0.05, 0.15, 0.8},
	} {
		r, err := MaxEntropy(t.Context(), testmodel.YAML(t, cart), parsed(t, given))
		if assert.NoError(t, err, given) {
			assert.InDeltaSlice(t, want, weights(r), 2e-6, given)
		}
	}
}

// bestOnGrid returns the greatest value on a fine grid over (0, 1).
func bestOnGrid(steps int, f func(float64) float64) float64 {
	best := math.Inf(-1)
	for i := 1; i < steps; i++ {
		if value := f(float64(i) / float64(steps)); value > best {
			best = value
		}
	}
	return best
}

func TestMaxEntropyMatchesBruteForce(t *testing.T) {
	h := func(p float64) float64 { return -p*math.Log(p) - (1-p)*math.Log(1-p) }
	for given, q := range map[string]func(p float64) float64{
		"mean length 6":           func(p float64) float64 { return (1 - (1+p)/6) / p },
		"mean length 1.2":         func(p float64) float64 { return (1 - (1+p)/1.2) / p },
		"90% of cases reach done": func(p float64) float64 { return (p - 0.9) / (0.1 * p) }, // p(1−q)/(1−pq)
		"2% of cases reach back":  func(p float64) float64 { return 0.02 / p },
	} {
		r, err := MaxEntropy(t.Context(), testmodel.YAML(t, loop), parsed(t, given))
		require.NoError(t, err, given)
		w := weights(r)
		assert.InDelta(t, q(w[0]), w[2], 1e-6, given)
		assert.InDelta(t, bestOnGrid(20_000, func(p float64) float64 { return h(p) + h(q(p)) }), h(w[0])+h(w[2]), 1e-5, given)
	}
}

func TestRarestMatchesBruteForce(t *testing.T) {
	for _, length := range []float64{1.5, 2, 6} {
		r, err := Rarest(t.Context(), testmodel.YAML(t, loop), "", parsed(t, fmt.Sprint("mean length <= ", length)), 0.95)
		require.NoError(t, err)
		want := bestOnGrid(500, func(p float64) float64 {
			return bestOnGrid(500, func(q float64) float64 {
				if (1+p)/(1-p*q) > length {
					return 0
				}
				return min(p, p*q, (1-p)/(1-p*q), p*(1-q)/(1-p*q))
			})
		})
		assert.InDelta(t, want+0.001, r.After.Occurrence, 0.0011, length)
		assert.InDelta(t, 0.25, r.Before.Occurrence, 1e-12)
		assert.Equal(t, 11.0, r.Before.CasesNeeded) // 0.75¹¹ < 0.05 < 0.75¹⁰
	}
}

func TestRarestGivesEachLeafOfATreeTheSame(t *testing.T) {
	r, err := Rarest(t.Context(), testmodel.YAML(t, `{start: A, end: End, states: {
		A: {arcs: [{do: a, to: End, weight: 1}, {do: b, to: B, weight: 0}]}, B: {arcs: [{do: c, to: End}, {do: d, to: End}, {do: e, to: End}]},
		Island: {arcs: [{do: f, to: End}]}}}`), "", nil, 0.95)
	require.NoError(t, err)
	assert.InDeltaSlice(t, []float64{0.25, 0.75, 1. / 3, 1. / 3, 1. / 3}, weights(r), 1e-4)
	assert.Equal(t, 1, r.Untaken)
	assert.Zero(t, r.Before.Occurrence)
	assert.Empty(t, r.Constraints, "with no loop, the length needs no limit")
}

func TestGradientsMatchDifferences(t *testing.T) {
	ctx := t.Context()
	s, _, err := prepare(ctx, testmodel.YAML(t, tangled, "login.yaml", login), "")
	require.NoError(t, err)
	rows, err := s.bind(parsed(t, "mean length 3", "9% of cases reach A: pay", "9% of cases reach R", "visits of R = visits of login.A", "add = 2 pay"))
	require.NoError(t, err)
	x := s.start(1)
	r, err := newRarity(s.at(ctx, x))
	require.NoError(t, err)
	goals := []goal{negentropy, r.goal, near(s.at(ctx, s.start(2)).shares).goal}
	for _, row := range rows {
		goals = append(goals, func(p *point, _ int) (float64, []float64, error) { return row.excess(p) })
	}
	for i, g := range goals {
		_, gradient, err := g(s.at(ctx, x), 0)
		require.NoError(t, err)
		for w := range x {
			moved := func(by float64) float64 {
				y := slices.Clone(x)
				y[w] += by
				value, _, _ := g(s.at(ctx, y), 0)
				return value
			}
			assert.InDelta(t, (moved(1e-5)-moved(-1e-5))/2e-5, gradient[w], 1e-7, "goal %d, weight %d", i, w)
		}
	}
}

func TestFitsThroughGuardsCallsAndBranches(t *testing.T) {
	m := testmodel.YAML(t, tangled, "login.yaml", login)
	r, err := MaxEntropy(t.Context(), m, parsed(t, "30% of cases take A: pay", "visits of R = 3", "login.A: wrong = 10%", "A: #4 = 2 * #5"))
	require.NoError(t, err)
	for i, want := range []float64{0.3, 3, 0.1} {
		assert.InEpsilon(t, want, r.Constraints[i].Left, 1e-6)
	}
	assert.Equal(t, "#5", r.Profile[0].Arcs[4].Name)
	assert.Empty(t, append(m.Profiles, m.Called[0].Profiles...), "the model stays as it was")
	r, err = Rarest(t.Context(), m, "", nil, 0.95)
	require.NoError(t, err)
	assert.Greater(t, r.After.Occurrence, 1.5*r.Before.Occurrence)
	assert.Less(t, r.After.Length, r.Before.Length*(1+Tolerance))
}

// The search is local, so it could miss weights that exist.
func TestFiguresOfARealProfileNeverConflict(t *testing.T) {
	ctx, m := t.Context(), testmodel.YAML(t, tangled, "login.yaml", login)
	s, _, err := prepare(ctx, m, "")
	require.NoError(t, err)
	forms := []string{"mean length %g", "%g of cases reach pay", "visits of R = %g", "%g of cases reach wrong", "A: #4 = %g", "visits of add = %g"}
	for _, seed := range []uint64{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 161, 335} { // For the last two, the entropy leads every start astray.
		random, x := rand.New(rand.NewPCG(seed, 1)), s.start(0)
		for w := range x {
			x[w] = 2 * random.NormFloat64()
		}
		var given []string
		for _, i := range random.Perm(len(forms))[:1+random.IntN(len(forms))] {
			rows, err := s.bind(parsed(t, fmt.Sprintf(forms[i], 0.5)))
			require.NoError(t, err)
			value, _, err := s.at(ctx, x).measure(rows[0].of[0])
			require.NoError(t, err)
			given = append(given, fmt.Sprintf(forms[i], value))
		}
		_, err := MaxEntropy(ctx, m, parsed(t, given...))
		assert.NoError(t, err, given)
	}
}

func TestAConflictIsNarrowedToItsCause(t *testing.T) {
	for _, c := range []struct {
		given []string
		lines []int32
	}{
		{[]string{"pay >= 40%", "mean length <= 9", "cancel >= 40%", "pay >= cancel", "add >= 21%"}, []int32{1, 3, 5}},
		{[]string{"add <= 1/2", "pay = cancel", "mean length 2.001"}, []int32{1, 3}},
		{[]string{"pay = cancel", "mean length 0.5"}, []int32{2}},
		{[]string{"half pay = cancel", "5% of cases reach Cart"}, []int32{2}},
		{[]string{"pay = 0", "cancel = 0", "add >= 1%"}, []int32{1, 2}},
	} {
		_, err := MaxEntropy(t.Context(), testmodel.YAML(t, cart), parsed(t, c.given...))
		var problems usage.Problems
		require.ErrorAs(t, err, &problems, c.given)
		var lines []int32
		for _, p := range problems {
			if p.Pos.Filename() == "c" {
				lines = append(lines, p.Pos.Line)
			}
		}
		assert.Equal(t, c.lines, lines, c.given)
	}
}

func TestBadConstraintsAreExplained(t *testing.T) {
	for given, want := range map[string]string{
		"pay > cancel":              "is not a constraint",
		"pay = mean length":         "is not a constraint",
		"pay = 1/0":                 "is not a constraint",
		"pay = 30":                  "at most 1",
		"pya = 30%":                 `did you mean "pay"`,
		"Crat: pay = 30%":           `did you mean "Cart"`,
		"5% of cases reach Crat":    `did you mean "Cart"`,
		"visits of state pay = 0.1": `has no state "pay"`,
		"add = 100%":                "even by itself",
	} {
		constraints, err := Parse(given, "c")
		if err == nil {
			_, err = MaxEntropy(t.Context(), testmodel.YAML(t, cart), constraints)
		}
		if assert.Error(t, err, given) {
			assert.Regexp(t, want, err.Error(), given)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{`A: "a b" >= 2 * c # d`, "at least 5% of cases reach arc A: b", "mean length 12", "visits of x is half visits of y"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		constraints, err := Parse(text, "c")
		for _, c := range constraints {
			require.True(t, err != nil || c.left.times > 0 && c.right.times >= 0 && c.left.quantity != one)
		}
	})
}

func ExampleMaxEntropy() {
	m, _ := yamlfile.Read(strings.NewReader(cart), "cart.yaml")
	constraints, _ := Parse("pay is at least 3 times cancel\nmean length 5", "known.txt")
	result, _ := MaxEntropy(context.Background(), m, constraints)
	fmt.Printf("%.4g\n", weights(result))
	// Output: [0.15 0.05 0.8]
}

func ExampleRarest() {
	m, _ := yamlfile.Read(strings.NewReader(loop), "loop.yaml")
	result, _ := Rarest(context.Background(), m, "", nil, 0.95)
	fmt.Printf("%.2f, then %.2f\n", result.Before.Occurrence, result.After.Occurrence)
	// Output: 0.25, then 0.27
}
