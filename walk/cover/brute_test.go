package cover_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/sojourn/sojourn/walk/cover"
)

// toy is a small model with a meaning of its own, which shares no code with
// the planner or the chain. It has one variable, n, and may call a second model.
type toy struct {
	arcs       []toyArc
	tags       map[string]string // the requirement of each state
	meanLength bool
	rows       bool // both ends of each input must be sent
}

type toyArc struct {
	name, from, to, do, covers string
	weight                     int
	calls, input               bool
	guard                      int // n must differ from it, or be 2 if it is 3; none if negative
	set                        string
}

type toyShape struct{ guards, calls, inputs bool }

func randomToy(r *rand.Rand, shape toyShape) *toy {
	t := &toy{tags: map[string]string{}, meanLength: r.IntN(3) == 0, rows: shape.inputs}
	now := func(in int) bool { return r.IntN(in) == 0 }
	add := func(prefix string, states, arcs int) {
		state := func(i int) string {
			if i == states {
				return prefix + "End"
			}
			return fmt.Sprint(prefix, i)
		}
		for i := range arcs {
			a := toyArc{name: fmt.Sprint("a", len(t.arcs)), from: state(i), to: state(i + 1), weight: 1, guard: -1}
			if i >= states {
				a.from, a.to, a.weight = state(r.IntN(states)), state(r.IntN(states+1)), r.IntN(3)
			}
			if a.calls = shape.calls && prefix == "s" && now(3); !now(5) {
				a.do, a.input = fmt.Sprint("do", r.IntN(5)), shape.inputs && now(4)
			}
			if now(3) {
				a.covers = fmt.Sprint("R", r.IntN(4))
			}
			if now(6) {
				t.tags[a.from] = fmt.Sprint("R", r.IntN(4))
			}
			if shape.guards && now(3) {
				a.guard = r.IntN(4)
			}
			if shape.guards && now(2) {
				if a.set = []string{"(n + 1) % 3", "(n + 1) % 3", "0"}[r.IntN(3)]; a.input {
					a.set = "input.q"
				}
			}
			t.arcs = append(t.arcs, a)
		}
	}
	states := 1 + r.IntN(4)
	add("s", states, states+1+r.IntN(4))
	if slices.ContainsFunc(t.arcs, func(a toyArc) bool { return a.calls }) {
		add("c", 1+r.IntN(2), 3)
	}
	return t
}

// yaml writes the top model, with the prefix s, or the called one, with c.
func (t *toy) yaml(prefix string) string {
	text := fmt.Sprintf("start: %s0\nend: %[1]sEnd\nvars: {n: 0}\n", prefix)
	if t.meanLength && prefix == "s" {
		text += "mean_length: 5\n"
	}
	text += "states:\n"
	for i := range 4 {
		state, arcs := fmt.Sprint(prefix, i), ""
		for _, a := range t.arcs {
			if a.from == state {
				arcs += "      - {" + a.yaml() + "}\n"
			}
		}
		if arcs != "" {
			text += fmt.Sprintf("  %s:\n    covers: [%s]\n    arcs:\n%s", state, t.tags[state], arcs)
		}
	}
	return text
}

func (a toyArc) yaml() string {
	text := fmt.Sprintf("name: %s, to: %s, weight: %d, covers: [%s]", a.name, a.to, a.weight, a.covers)
	add := func(present bool, more string) {
		if present {
			text += ", " + more
		}
	}
	add(a.do != "", "do: "+a.do)
	add(a.calls, "call: c.yaml")
	add(a.input, "input: {q: {int: [0, 2]}}")
	add(a.guard == 3, "when: n == 2")
	add(a.guard >= 0 && a.guard < 3, fmt.Sprint("when: n != ", a.guard))
	add(a.set != "", fmt.Sprintf("set: {n: %q}", a.set))
	return text
}

type toyPlace struct {
	state, back, last string
	n                 int
	stepped           bool
}

func (t *toy) mayEnd(p toyPlace) bool { return p.state == "sEnd" || t.meanLength && p.stepped }

// begin returns where a case begins, and what that covers.
func (t *toy) begin(criterion cover.Criterion) (toyPlace, []string) {
	return toyPlace{state: "s0"}, t.enter(criterion, "s0")
}

func (t *toy) enter(criterion cover.Criterion, state string) []string {
	if criterion == cover.States {
		return []string{state}
	} else if criterion == cover.Requirements && t.tags[state] != "" {
		return []string{t.tags[state]}
	}
	return nil
}

// take returns where an arc leads and what that covers, if it can be taken.
// The arc named "return" leaves the called model.
func (t *toy) take(criterion cover.Criterion, p toyPlace, a toyArc, q int) (next toyPlace, covered []string, ok bool) {
	if a.name == "return" {
		return toyPlace{state: p.back, last: p.last, n: p.n}, t.enter(criterion, p.back), p.state == "cEnd"
	}
	if a.from != p.state || a.guard == p.n || a.guard == 3 && p.n != 2 || !a.input && q > 0 {
		return p, nil, false
	}
	next = toyPlace{state: a.to, back: p.back, stepped: a.do != ""}
	next.n = map[string]int{"": p.n, "0": 0, "input.q": q, "(n + 1) % 3": (p.n + 1) % 3}[a.set]
	if a.calls {
		next.state, next.back = "c0", a.to
	}
	covered = t.enter(criterion, next.state)
	switch criterion {
	case cover.Pairs:
		if next.last = a.name; p.last != "" {
			covered = append(covered, p.last+" "+a.name)
		}
		fallthrough
	case cover.Arcs:
		covered = append(covered, a.name)
	case cover.Stimuli:
		covered = append(covered, a.do)
	case cover.Requirements:
		covered = append(covered, a.covers)
	}
	if a.input && t.rows && q != 1 {
		covered = append(covered, fmt.Sprint(a.name, "=", q))
	}
	return next, slices.DeleteFunc(covered, func(s string) bool { return s == "" }), true
}

type toyBest struct {
	covered      []string
	steps, cases int
}

// best tries every suite, cheapest first, and returns the first that covers the
// most. It reports false if there are too many.
func (t *toy) best(criterion cover.Criterion) (best toyBest, ok bool) {
	const stepCost, most = 100, 4000
	type position struct {
		toyPlace // the zero place is between cases
		covered  uint64
	}
	bits, seen, queue := map[string]uint64{}, map[position]bool{}, map[int][]position{0: {{}}}
	visit := func(cost int, p toyPlace, covered uint64, more []string) {
		for _, name := range more {
			if bits[name] == 0 {
				bits[name] = 1 << len(bits)
			}
			covered |= bits[name]
		}
		queue[cost] = append(queue[cost], position{p, covered})
	}
	arcs := append(slices.Clone(t.arcs), toyArc{name: "return"})
	for len(queue) > 0 {
		cost := slices.Min(slices.Collect(maps.Keys(queue)))
		positions := queue[cost]
		delete(queue, cost)
		for _, p := range positions {
			if seen[p] {
				continue
			} else if seen[p] = true; len(seen) > most || len(bits) > 60 {
				return best, false
			}
			if p.state == "" {
				if covered := names(bits, p.covered); len(covered) > len(best.covered) {
					best = toyBest{covered, cost / stepCost, cost % stepCost}
				}
				start, covered := t.begin(criterion)
				visit(cost+1, start, p.covered, covered)
			} else if t.mayEnd(p.toyPlace) {
				visit(cost, toyPlace{}, p.covered, nil)
			}
			for i := range 3 * len(arcs) {
				if next, covered, ok := t.take(criterion, p.toyPlace, arcs[i/3], i%3); ok {
					visit(cost+stepCost*min(len(arcs[i/3].do), 1), next, p.covered, covered)
				}
			}
		}
	}
	return best, true
}

func names(bits map[string]uint64, set uint64) (names []string) {
	for name, bit := range bits {
		if set&bit != 0 {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
