package suite

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sojourn/sojourn/export/text"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
	"github.com/sojourn/sojourn/walk/stored"
)

// Case is a case as people and templates see it.
type Case struct {
	Number      int
	Probability float64 // 0 unless its strategy says
	Steps       []Step
	Covers      []string
}

// Step is a step of a [Case].
type Step struct {
	Number   int // from 1
	Do       string
	Name     string // the arc's own, if it has one
	From, To State
	Input    any
	Meta     any
	// Branch is the reply that the case assumes: a branch's if, or "otherwise". Most steps have none.
	Branch string
	// Expected is the prose of the arc and of its target, a line each.
	Expected []string
	// Covers is the requirements of the arc, its target and the silent arcs beside it.
	Covers []string

	arcs []int32 // its own, with those silent ones
}

// State is a state of the model. It prints as its name.
type State struct {
	Name string
	Meta any
}

func (s State) String() string { return s.Name }

// viewer makes views of cases. It is safe to share between goroutines.
type viewer struct{ *usage.Outline }

func (v viewer) state(state int32) State { return State{v.States[state].Name, v.States[state].Meta} }

func (v viewer) view(c walk.Case) Case {
	view := Case{Number: c.Number, Probability: c.Probability, Steps: make([]Step, 0, len(c.Path))}
	pending := v.covered(nil, v.States[v.Start].Covers) // not yet given to a step
	begin := 0                                          // of the arcs that no step has yet
	for i, arc := range c.Path {
		a := &v.Arcs[arc]
		if a.From != usage.None {
			pending = v.covered(v.covered(pending, a.Covers), v.States[a.Enters].Covers)
		}
		if a.Silent() {
			continue
		}
		step := Step{Number: len(view.Steps) + 1, Do: v.Do(arc), Name: a.Name, From: v.state(a.From), To: v.state(a.Enters), Meta: a.Meta, Covers: pending}
		if step.arcs, begin, pending = c.Path[begin:i+1], i+1, nil; c.Inputs != nil {
			step.Input = c.Inputs[i]
		}
		if a.Branches > 0 {
			step.Branch = cmp.Or(a.If, "otherwise")
		}
		step.Expected = appendLines(appendLines(nil, a.Expected), v.States[a.Enters].Expected)
		view.Steps, view.Covers = append(view.Steps, step), union(view.Covers, step.Covers...)
	}
	if view.Covers = union(view.Covers, pending...); len(view.Steps) > 0 {
		last := &view.Steps[len(view.Steps)-1]
		last.Covers, last.arcs = union(last.Covers, pending...), c.Path[begin-len(last.arcs):]
	}
	return view
}

func (v viewer) covered(names []string, requirements []int32) []string {
	for _, requirement := range requirements {
		names = union(names, v.Requirements[requirement])
	}
	return names
}

func union(names []string, more ...string) []string {
	for _, name := range more {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func appendLines(lines []string, prose string) []string {
	for line := range strings.Lines(prose) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// oneLine keeps a text from beginning another line, or acting on a terminal.
func oneLine(s string) string {
	if line := strings.Join(strings.Fields(s), " "); line != "" {
		return text.Safe(line)
	}
	return fmt.Sprintf("%q", s)
}

// provenance says in a sentence how a suite was made.
func provenance(stamp *stored.Stamp) string {
	return fmt.Sprintf("Generated with strategy %s, profile %s and seed %d, from the model with hash %s.", stamp.Strategy, stamp.Profile, stamp.Seed, stamp.Model)
}
