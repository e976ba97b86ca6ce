package fit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sojourn/sojourn/internal/suggest"
	"github.com/sojourn/sojourn/usage"
)

// measure is a quantity of one element of the model.
type measure struct {
	quantity quantity
	kind     string
	index    int    // in the outline; of an arc, that of its weight
	in       choice // of an arc
	// What each move counts, and what a case has before its first.
	amounts []float64
	atStart float64
}

// row is a constraint on particular elements: of[0] against factor × of[1], or against the factor alone.
type row struct {
	Constraint
	of     []*measure
	factor float64
}

// bind finds what constraints speak of. One on arcs that names no state gives a row for each state that has them.
func (s *space) bind(constraints []Constraint) (rows []row, err error) {
	var problems usage.Problems
	for _, c := range constraints {
		terms, r := []term{c.left, c.right}, row{Constraint: c, factor: c.right.times / c.left.times}
		if c.right.quantity == one || r.factor == 0 {
			terms = terms[:1]
		}
		var found [][]*measure
		if c.left.quantity == share {
			found, err = s.arcsNamed(c.state, terms)
		} else {
			found = [][]*measure{make([]*measure, len(terms))}
			for i := 0; i < len(terms) && (i == 0 || err == nil); i++ {
				found[0][i], err = s.element(terms[i])
			}
		}
		if err != nil {
			problems.Errorf(c.Pos, "%q: %v", c.Text, err)
			continue
		}
		for _, r.of = range found {
			if c.left.quantity == share && c.state == "" {
				r.Text = r.of[0].in.name + ": " + c.Text
			}
			rows = append(rows, r)
		}
		if r.isProbability() && r.factor > 1 {
			problems.Errorf(c.Pos, "%q: a probability is at most 1; write 5%% or 0.05 for five in a hundred", c.Text)
		} else if len(rows) > MaxConstraints {
			return nil, usage.Errorf(c.Pos, "this passes the limit of %d constraints, counting one for each state that it applies in", MaxConstraints)
		}
	}
	return rows, problems.Err()
}

func (r row) isProbability() bool {
	return len(r.of) == 1 && (r.left.quantity == share || r.left.quantity == reach)
}

// forbids reports whether a row asks for never or always, which needs weights of exactly 0.
func (r row) forbids() bool {
	return r.factor == 0 && r.relation != atLeast || r.isProbability() && r.factor == 1 && r.relation != atMost
}

// arcsNamed returns the arcs that terms name, for each state that has them all.
func (s *space) arcsNamed(state string, terms []term) (found [][]*measure, err error) {
	var states, labels []string
	for _, c := range s.choices {
		if states = append(states, c.name); state != "" && state != c.name {
			continue
		}
		var arcs []*measure
		for _, t := range terms {
			// Outside a named state, a target is no name for an arc: "Cart >= 5%" would mean too much.
			if state == "" && !slices.ContainsFunc(c.Arcs, func(a usage.Arc) bool { return a.Label() == t.name || a.Do == t.name }) {
				break
			}
			a, err := c.FindArc(t.name)
			if err != nil {
				return nil, err
			}
			arcs = append(arcs, &measure{quantity: share, kind: "arc", index: c.first + a, in: c})
		}
		if len(arcs) == len(terms) {
			found = append(found, arcs)
		}
		for _, arc := range c.Arcs {
			labels = append(labels, arc.Label())
		}
	}
	if len(found) > 0 {
		return found, nil
	} else if state != "" {
		return nil, fmt.Errorf("%q is not a state with arcs%s", state, suggest.Hint(state, slices.Values(states), ""))
	}
	for _, t := range terms {
		if !slices.Contains(labels, t.name) {
			return nil, fmt.Errorf("there is no arc %q%s", t.name, suggest.Hint(t.name, slices.Values(labels), examples))
		}
	}
	return nil, fmt.Errorf(`no state has both arcs; compare how often they are taken, as in "visits of %s >= visits of %s"`, terms[0].name, terms[1].name)
}

// element finds what a term counts. A name that fits several things must count the same in each.
func (s *space) element(t term) (*measure, error) {
	if t.quantity == length {
		return s.count(&measure{quantity: length}), nil
	}
	var found []*measure
	var states []string
	for _, state := range s.States {
		states = append(states, state.Name)
	}
	for i, names := range [][]string{states, s.Stimuli, s.Requirements} {
		kind := []string{"state", "stimulus", "requirement"}[i]
		if index := slices.Index(names, t.name); index >= 0 && t.state == "" && (t.kind == "" || t.kind == kind) {
			found = append(found, s.count(&measure{quantity: t.quantity, kind: kind, index: index}))
		}
	}
	if len(found) == 0 {
		arcs, err := s.arcsNamed(t.state, []term{t})
		switch {
		case err != nil && (t.state != "" || t.kind == "arc"):
			return nil, err
		case err != nil || t.kind != "" && t.kind != "arc":
			return nil, fmt.Errorf("the model has no %s%s", strings.TrimSpace(fmt.Sprintf("%s %q", t.kind, t.name)),
				suggest.Hint(t.name, slices.Values(slices.Concat(states, s.Stimuli, s.Requirements)), ""))
		case len(arcs) > 1:
			return nil, fmt.Errorf("several states have that arc; name one, as in %s: %s", arcs[0][0].in.name, t.name)
		}
		arcs[0][0].quantity = t.quantity
		return s.count(arcs[0][0]), nil
	}
	for _, other := range found[1:] {
		if other.atStart != found[0].atStart || !slices.Equal(other.amounts, found[0].amounts) {
			return nil, fmt.Errorf("%q is both a %s and a %s; say which, as in %[2]s %[1]s", t.name, found[0].kind, other.kind)
		}
	}
	return found[0], nil
}

// count fills in what each move adds to a measure.
func (s *space) count(m *measure) *measure {
	covers := func(r *usage.Remarks) bool {
		return m.kind == "requirement" && slices.Contains(r.Covers, int32(m.index))
	}
	counts := func(node int32) bool {
		return m.kind == "state" && int(s.State[node]) == m.index || covers(s.States[s.State[node]].Remarks)
	}
	if m.amounts = make([]float64, len(s.To)); counts(s.Begin) {
		m.atStart = 1
	}
	for move, arc := range s.Arc {
		a := &s.Arcs[arc]
		if m.quantity == length && !a.Silent() || m.kind == "stimulus" && int(a.Stimulus) == m.index || m.kind == "arc" && s.weightOf[move] == m.index || covers(&a.Remarks) {
			m.amounts[move]++
		}
		if counts(s.To[move]) && (m.quantity != reach || m.amounts[move] == 0) {
			m.amounts[move]++
		}
	}
	return m
}
