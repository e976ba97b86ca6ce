// Package fit fits a model to a format that holds less than a model can say,
// and accounts for the difference, so that no writer drops anything silently.
package fit

import (
	"fmt"
	"slices"

	"github.com/sojourn/sojourn/usage"
)

// Feature is a set of things that a model can say and a format may lack.
type Feature uint32

// The features. Those up to EndsWithArcs decide which cases there are.
const (
	Branches Feature = 1 << iota
	Calls
	Guards
	MeanLength
	EndsWithArcs
	Name
	Variables
	Inputs
	Expect
	Critical
	Secrets
	Profiles
	Mixes
	ArcNames
	ArcRemarks // expected and covers
	StateRemarks
	Meta
	Takes

	shape = Branches | Calls | Guards | MeanLength | EndsWithArcs
)

// String names one feature in the words of the model file.
func (f Feature) String() string {
	return map[Feature]string{
		Branches: "branches", Calls: "calls", Guards: "guards", MeanLength: "mean_length", EndsWithArcs: "ends that have arcs",
		Name: "the model's name", Variables: "vars and set", Inputs: "input", Expect: "expect", Critical: "critical", Secrets: "secret",
		Profiles: "other profiles", Mixes: "mixes of profiles", ArcNames: "names of arcs", ArcRemarks: "expected and covers on arcs",
		StateRemarks: "expected and covers on states", Meta: "meta", Takes: "takes",
	}[f]
}

// Target is what a format can hold.
type Target struct {
	Name  string // for messages, as in "a table"
	Holds Feature
	// OpenEnded is set if the format's reader assumes the default mean length for a model with no ends.
	OpenEnded bool
	// State and Stimulus return the nearest name that the format can spell. Nil allows any.
	State, Stimulus func(name string) string
}

// Census is where a model, with those that it calls, uses each feature.
type Census struct {
	Used  Feature
	first map[Feature]usage.Pos
	count map[Feature]int
}

// Count takes a model's census.
func Count(top *usage.Model) *Census {
	c := &Census{first: map[Feature]usage.Pos{}, count: map[Feature]int{}}
	c.note(Name, top.Pos, top.Name != "")
	for _, m := range append([]*usage.Model{top}, top.Called...) {
		c.note(MeanLength, m.Pos, m.MeanLength != 0)
		c.note(Secrets, m.Pos, len(m.Secret) > 0)
		c.checks(usage.Checks{Expect: m.Expect, Meta: m.Meta}, StateRemarks, m.Pos)
		for _, v := range m.Vars {
			c.note(Variables, v.Pos, true)
		}
		for _, p := range m.Profiles {
			c.note(Profiles, p.Pos, len(p.Mix) == 0)
			c.note(Mixes, p.Pos, len(p.Mix) > 0)
		}
		isEnd := map[string]bool{}
		for _, end := range m.Ends {
			isEnd[end] = true
		}
		for _, state := range m.States {
			c.note(EndsWithArcs, state.Pos, isEnd[state.Name] && len(state.Arcs) > 0)
			if state.Detail != nil {
				c.checks(*state.Detail, StateRemarks, state.Pos)
			}
			for a := range state.Arcs {
				if arc := &state.Arcs[a]; arc.Detail != nil {
					c.arc(arc.Detail, arc.Pos)
				}
			}
		}
	}
	return c
}

func (c *Census) note(f Feature, pos usage.Pos, used bool) {
	if !used {
		return
	}
	if c.count[f]++; c.Used&f == 0 {
		c.Used, c.first[f] = c.Used|f, pos
	}
}

func (c *Census) arc(d *usage.Detail, pos usage.Pos) {
	c.note(Guards, pos, !d.When.IsZero())
	for _, part := range d.Input.Parts() {
		c.note(Guards, pos, part.Kind == usage.PickDomain) // An empty list disables the arc.
	}
	c.note(Inputs, pos, d.Input != nil)
	c.note(Calls, pos, d.Call != "")
	c.note(Branches, pos, len(d.Branches) > 0)
	c.effect(d.Effect, pos)
	for _, branch := range d.Branches {
		c.effect(branch.Effect, branch.Pos)
	}
}

func (c *Census) effect(e usage.Effect, pos usage.Pos) {
	c.note(ArcNames, pos, e.Name != "")
	c.note(Variables, pos, len(e.Set) > 0)
	c.note(Takes, pos, e.Takes != 0)
	c.checks(e.Checks, ArcRemarks, pos)
}

func (c *Census) checks(checks usage.Checks, remarks Feature, pos usage.Pos) {
	c.note(Expect, pos, slices.ContainsFunc(checks.Expect, func(e usage.Expr) bool { return !e.Critical }))
	c.note(Critical, pos, slices.ContainsFunc(checks.Expect, func(e usage.Expr) bool { return e.Critical }))
	c.note(remarks, pos, checks.Expected != "" || len(checks.Covers) > 0)
	c.note(Meta, pos, checks.Meta.Data != nil)
}

// among returns those of some features that the model uses, one by one.
func (c *Census) among(features Feature) (used []Feature) {
	for f := Feature(1); f <= Takes; f <<= 1 {
		if c.Used&features&f != 0 {
			used = append(used, f)
		}
	}
	return used
}

// LeftOut warns, at its first use, of each of some features that the model uses and the named format will lack.
func (c *Census) LeftOut(features Feature, format string) (lost usage.Problems) {
	for _, f := range c.among(features) {
		remedy := ""
		if f == Profiles || f == Mixes {
			remedy = "; write one with --profile"
		}
		lost.Warnf(c.first[f], "left out, since %s cannot hold it: %s%s%s", format, f, andMore(c.count[f]), remedy)
	}
	return lost
}

func andMore(count int) string {
	if count == 1 {
		return ""
	}
	return fmt.Sprintf(" (here and %d more)", count-1)
}

// Tally gathers the places where a writer has to make one kind of change, to warn of them once.
type Tally struct {
	count   int
	pos     usage.Pos
	message string
}

// Add counts a place. The first one's message stands for all.
func (t *Tally) Add(pos usage.Pos, format string, args ...any) {
	if t.count++; t.count == 1 {
		t.pos, t.message = pos, fmt.Sprintf(format, args...)
	}
}

// Report adds the warning, if there is any place.
func (t *Tally) Report(lost *usage.Problems) {
	if t.count > 0 {
		lost.Warnf(t.pos, "%s%s", t.message, andMore(t.count))
	}
}
