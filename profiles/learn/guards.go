package learn

import (
	"errors"
	"regexp"
	"slices"

	"github.com/sojourn/sojourn/usage"
)

// writtenArc is an arc of a model, or of one that it calls.
type writtenArc struct {
	*usage.Arc
	state *usage.State
	index int32 // in the outline, of its first branch if it has any
}

func withCalled(m *usage.Model) []*usage.Model { return append([]*usage.Model{m}, m.Called...) }

// writtenArcs lists the arcs in the order of the outline.
func writtenArcs(m *usage.Model) (arcs []writtenArc) {
	index := 0
	for _, model := range withCalled(m) {
		for s := range model.States {
			for a := range model.States[s].Arcs {
				arc := &model.States[s].Arcs[a]
				arcs = append(arcs, writtenArc{arc, &model.States[s], int32(index)})
				index += max(len(arc.Details().Branches), 1)
			}
		}
	}
	return arcs
}

// even returns a copy of a model in which no path has probability 0, and only
// some arcs keep their guards. With nil for those, nothing is evaluated at all.
func even(m *usage.Model, guards map[*usage.Arc]bool) *usage.Model {
	var copies []*usage.Model
	for _, model := range withCalled(m) {
		c := *model
		c.Profiles, c.Secret, c.States = nil, nil, slices.Clone(c.States)
		for s := range c.States {
			c.States[s].Arcs = slices.Clone(c.States[s].Arcs)
			for a := range c.States[s].Arcs {
				arc := &c.States[s].Arcs[a]
				if arc.Weight = (usage.Weight{}); arc.Detail != nil {
					arc.Detail = evenDetail(*arc.Detail, guards[&model.States[s].Arcs[a]], guards != nil)
				}
			}
		}
		if guards == nil {
			c.Expect = nil
			for s := range c.States {
				c.States[s].Detail = nil
			}
		}
		copies = append(copies, &c)
	}
	copies[0].Called = copies[1:]
	return copies[0]
}

func evenDetail(d usage.Detail, guard, data bool) *usage.Detail {
	if !guard {
		d.When = usage.Expr{}
	}
	if !data {
		d.Input, d.Set, d.Expect = nil, nil, nil
	}
	d.Branches = slices.Clone(d.Branches)
	for b := range d.Branches {
		branch := &d.Branches[b]
		if branch.Weight = (usage.Weight{}); !data {
			branch.Set, branch.Expect = nil, nil
			if !branch.If.IsZero() {
				branch.If.Source = "true"
			}
		}
	}
	return &d
}

// usableGuards returns the arcs whose guards can be evaluated off line, and warns of the others.
func usableGuards(m *usage.Model, notes *usage.Problems) map[*usage.Arc]bool {
	guarded := slices.DeleteFunc(writtenArcs(m), func(a writtenArc) bool { return a.Details().When.IsZero() })
	guards := map[*usage.Arc]bool{}
	perCase := regexp.MustCompile(`(^|[^\w."'])(case|seed)\b`)
	// Halving finds a few guards that will not do, among many, in a few tries.
	var try func(arcs []writtenArc)
	try = func(arcs []writtenArc) {
		var err error
		for _, a := range arcs {
			if guards[a.Arc] = true; perCase.MatchString(a.Detail.When.Source) {
				err = errors.New("it depends on case or seed")
			}
		}
		if err == nil {
			if err = probe(m, guards); err == nil {
				return
			}
		}
		for _, a := range arcs {
			delete(guards, a.Arc)
		}
		if len(arcs) > 1 {
			try(arcs[:len(arcs)/2])
			try(arcs[len(arcs)/2:])
		} else if len(arcs) == 1 {
			notes.Warnf(arcs[0].Detail.When.Pos, "the guard of %q cannot be evaluated from a log, so it is taken as always true, and the arc can get too low a weight (%v)",
				arcs[0].Label(), plain(err))
		}
	}
	try(guarded)
	return guards
}

// probe looks for trouble with some guards near the start.
func probe(m *usage.Model, guards map[*usage.Arc]bool) error {
	const glance = 200
	s, err := newSpace(m, guards)
	for i := 0; err == nil && i < min(len(s.situations), glance); i++ {
		_, err = s.edgesOf(int32(i))
	}
	return err
}

// guardError is a reason why the guards cannot be followed through a log.
type guardError struct{ error }

// plain returns a guard's trouble without its position.
func plain(err error) error {
	if trouble, ok := errors.AsType[*guardError](err); ok {
		err = trouble.error
	}
	if problems, ok := errors.AsType[usage.Problems](err); ok {
		return errors.New(problems[0].Message)
	}
	return err
}
