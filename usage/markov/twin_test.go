package markov_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// The twin gives random models their meaning afresh, with dense matrices, and
// shares no code with compiling, unfolding or analysis.

type twinArc struct {
	from, stimulus int        // a stimulus of -1 is silent
	to             []int      // one for each branch
	branch         []float64  // weights
	weight         [2]float64 // under each profile
	below          int        // enabled while n is below this
	add            int        // 1 adds one to n, and 2 an input of 0 or 1; modulo 3
	calls, covers  bool
	takes          float64
}

// twin has states 0 to 3 and the end 4. It calls states 5 and 6, with the end 7.
type twin struct {
	arcs       []twinArc
	meanLength float64
	mixed      bool
	covered    int // a state that covers the requirement
}

func randomTwin(r *rand.Rand) *twin {
	m := &twin{mixed: r.IntN(3) == 0, covered: r.IntN(5)}
	if r.IntN(2) == 0 {
		m.meanLength = float64(1 + r.IntN(6))
	}
	guards, calls, named := r.IntN(2) == 0, r.IntN(2) == 0, r.IntN(3) == 0
	for _, from := range []int{0, 1, 2, 3, 5, 6} {
		first, size := 0, 5
		if from > 4 {
			first, size = 5, 3
		}
		for i := 0; i < 3 && (from < 4 || calls); i++ {
			a := twinArc{from: from, stimulus: r.IntN(5) - 1, to: []int{first + r.IntN(size)}, branch: []float64{1}, below: 3,
				weight: [2]float64{float64(1 + r.IntN(5)), float64(1 + r.IntN(5))}, covers: r.IntN(6) == 0, takes: float64(r.IntN(3))}
			if i == 0 { // There is always a way on.
				a.to[0], a.calls = from+1, calls && from == 0
			} else if guards {
				a.below = 1 + r.IntN(3)
			}
			if a.calls = a.calls || calls && from < 4 && r.IntN(5) == 0; named {
				a.stimulus = a.to[0]
			}
			if guards {
				a.add = r.IntN(2 + min(a.stimulus+1, 1))
			}
			if a.stimulus >= 0 && !a.calls && r.IntN(5) == 0 {
				a.to, a.branch = append(a.to, first+r.IntN(size)), []float64{1, 3}
			}
			m.arcs = append(m.arcs, a)
		}
	}
	return m
}

func (m *twin) yaml(first, end int) string {
	text, other := fmt.Sprintf("start: s%d\nend: s%d\nvars: {n: 0}\nstates:\n", first, end), ""
	for state := first; state <= end; state++ {
		var arcs, weights []string
		for i, a := range m.arcs {
			if a.from == state {
				arcs, weights = append(arcs, a.yaml(i)), append(weights, fmt.Sprintf("a%d: %v", i, a.weight[1]))
			}
		}
		text += fmt.Sprintf("  s%d: {arcs: [%s]%s}\n", state, strings.Join(arcs, ", "), only(state == m.covered, ", covers: [R]"))
		other += only(state < end, fmt.Sprintf("    s%d: {%s}\n", state, strings.Join(weights, ", ")))
	}
	return text + "profiles:\n  other:\n" + other + only(first == 0, "mixes: {both: {default: 1, other: 3}}\n") +
		only(first == 0 && m.meanLength > 0, fmt.Sprintf("mean_length: %v\n", m.meanLength))
}

func (a twinArc) yaml(i int) string {
	to := fmt.Sprintf("to: s%d", a.to[0])
	if len(a.to) > 1 {
		to = fmt.Sprintf("branch: [{if: out.ok, %s, weight: %v}, {to: s%d, weight: %v}]", to, a.branch[0], a.to[1], a.branch[1])
	}
	return fmt.Sprintf("{name: a%d, weight: %v, takes: %vs, %s", i, a.weight[0], a.takes, to) +
		only(a.stimulus >= 0, fmt.Sprintf(", do: x%d", a.stimulus)) + only(a.below < 3, fmt.Sprintf(", when: n < %d", a.below)) +
		only(a.add == 1, ", set: {n: (n + 1) % 3}") + only(a.add == 2, ", input: {k: {int: [0, 1]}}, set: {n: (n + input.k) % 3}") +
		only(a.calls, ", call: sub.yaml") + only(a.covers, ", covers: [R]") + "}"
}

func only(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// twinMove has what taking it adds, by the name of each element, and as "length", "duration" and "entropy".
type twinMove struct {
	from, to int
	p        float64
	adds     map[string]float64
}

type twinChain struct {
	nodes int
	moves []twinMove
}

func (m *twin) chain() (c twinChain) {
	type situation struct{ state, n, profile, back int }
	over, found := situation{state: 4}, []situation{{state: -1}}
	index := map[situation]int{}
	add := func(from int, to situation, p float64, adds map[string]float64, enters int) {
		if adds[fmt.Sprint("s", enters)]++; enters == m.covered {
			adds["R"]++
		}
		if index[to] == 0 {
			index[to], found = len(found), append(found, to)
		}
		c.moves = append(c.moves, twinMove{from, index[to], p, adds})
	}
	for profile, p := range map[bool][]float64{false: {1}, true: {0.25, 0.75}}[m.mixed] {
		add(0, situation{profile: profile}, p, map[string]float64{"entropy": -math.Log2(p)}, 0)
	}
	for from := 1; from < len(found); from++ {
		s, total := found[from], 0.0
		if s.state == 7 {
			add(from, situation{s.back, s.n, s.profile, 0}, 1, map[string]float64{}, s.back)
		}
		for _, a := range m.arcs {
			if a.from == s.state && s.n < a.below {
				total += a.weight[s.profile]
			}
		}
		for i, a := range m.arcs {
			for b := 0; a.from == s.state && s.n < a.below && b < len(a.to); b++ {
				p, next, leave := a.weight[s.profile]/total*a.branch[b]/floats.Sum(a.branch), s, 0.0
				if next.state = a.to[b]; a.calls {
					next.state, next.back = 5, a.to[b]
				}
				if m.meanLength > 0 && a.stimulus >= 0 && next.state != 4 {
					leave = 1 / m.meanLength
				}
				increments := [][]int{{0}, {1}, {0, 1}}[a.add]
				for _, k := range increments {
					next.n = (s.n + k) % 3
					for way, q := range []float64{p * (1 - leave), p * leave} {
						if q > 0 {
							add(from, []situation{next, over}[way], q/float64(len(increments)), a.adds(i, b, q), next.state)
						}
					}
				}
			}
		}
	}
	c.nodes = len(found)
	return c
}

func (a twinArc) adds(i, branch int, p float64) map[string]float64 {
	adds := map[string]float64{fmt.Sprintf("a%d/%d", i, branch): 1, "duration": a.takes, "entropy": -math.Log2(p)}
	if a.stimulus >= 0 {
		adds["length"], adds[fmt.Sprint("x", a.stimulus)] = 1, 1
	}
	if a.covers {
		adds["R"] = 1
	}
	return adds
}

// solve returns x = Σ p·(gain + x at the target, if the walk goes on).
func (c twinChain) solve(of func(twinMove) (gain float64, goesOn bool)) []float64 {
	a, b := mat.NewDense(c.nodes, c.nodes, nil), make([]float64, c.nodes)
	for i := range c.nodes {
		a.Set(i, i, 1)
	}
	for _, m := range c.moves {
		gain, goesOn := of(m)
		if b[m.from] += m.p * gain; goesOn {
			a.Set(m.from, m.to, a.At(m.from, m.to)-m.p)
		}
	}
	var x mat.VecDense
	if err := x.SolveVec(a, mat.NewVecDense(c.nodes, b)); err != nil {
		panic(err)
	}
	return x.RawVector().Data
}

func (c twinChain) means(name string) []float64 {
	return c.solve(func(m twinMove) (float64, bool) { return m.adds[name], true })
}

func (c twinChain) describe(name string) (mean, variance, occurrence float64) {
	means := c.means(name)
	squares := c.solve(func(m twinMove) (float64, bool) { return m.adds[name] * (m.adds[name] + 2*means[m.to]), true })
	seen := c.solve(func(m twinMove) (float64, bool) { return min(m.adds[name], 1), m.adds[name] == 0 })
	return means[0], squares[0] - means[0]*means[0], seen[0]
}

// elasticity is that of the mean length to some weights together, by central differences.
func (m *twin) elasticity(weights []float64) float64 {
	const h = 1e-5
	logLength := func(factor float64) float64 {
		floats.Scale(factor, weights)
		defer floats.Scale(1/factor, weights)
		return math.Log(m.chain().means("length")[0])
	}
	return (logLength(math.Exp(h)) - logLength(math.Exp(-h))) / (2 * h)
}
