package stored

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sojourn/sojourn/internal/suggest"
	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
)

// The origins of cases that no strategy vouches for.
const (
	Written = "written" // by hand
	Edited  = "edited"  // it is in a random suite, but is not as it was drawn
	Foreign = "stored"  // it was drawn for another model, profile or seed
)

// No file within MaxSize holds more cases.
const maxCases = MaxSize / 100

// Checked is a suite that fits its model.
type Checked struct {
	// Drawn has a place for each case that was drawn from the profile, by its
	// number. Where one is nil, see [Checked.Lost].
	Drawn []*Fitted
	// Others is the rest of the cases, which say nothing of reliability.
	Others []*Fitted
	// Notes is what a person should know before the cases are run.
	Notes usage.Problems

	suite  *Suite
	edited map[int]bool
	diversions
}

// Fitted is a case with the way that it takes through the model.
type Fitted struct {
	*Case
	Number int    // unique among the cases of its origin
	Origin string // Random, another strategy, Written, Edited or Foreign
	Path   []int32

	route []walk.Choice // nil if it is drawn
}

// Lost says why a case that was drawn cannot count, or is nil if it can. A lost
// case is inconclusive: left out, deleting those that fail would lift the figure.
func (c *Checked) Lost(number int) error {
	if c.Drawn[number] != nil {
		return nil
	} else if c.edited[number] {
		return errors.New("the suite has this case, but not as it was generated")
	}
	return errors.New("this case was generated, but is missing from the suite")
}

// Check fits the suite to a model, whose generator should have the stamp's
// profile and seed. The error is [usage.Problems], with all that were found.
func (s *Suite) Check(ctx context.Context, m *usage.Model, g *walk.Generator) (*Checked, error) {
	k := &checker{
		Checked: &Checked{suite: s, edited: map[int]bool{}, Notes: slices.Clone(s.problems)},
		router:  newRouter(g, s.table), walker: g.Walker(true), taken: map[int]bool{},
	}
	if err := k.readStamp(m); err != nil {
		return nil, err
	}
	for i, c := range s.Cases {
		if err := ctx.Err(); err != nil {
			return nil, err
		} else if err := k.add(c, i); err != nil {
			return nil, err
		}
	}
	if lost := len(k.Drawn) - k.intact; lost > 0 {
		k.Notes.Notef(s.Pos, "of the %d cases that were generated, %d are missing and %d edited; each of those is inconclusive",
			len(k.Drawn), lost-k.changed(), k.changed())
	}
	k.Notes = k.Notes.Sorted()
	return k.Checked, k.Notes.Err()
}

type checker struct {
	*Checked
	*router
	origin    string // of the stamped cases that are not drawn
	sameModel bool
	intact    int
	taken     map[int]bool // the numbers of the others
	free      int          // no number from here on is in the file

	walker         *walk.Walker
	inputs, masked []any
}

func (k *checker) readStamp(m *usage.Model) error {
	for _, c := range k.suite.Cases {
		k.free = max(k.free, c.Number+1)
	}
	stamp := k.suite.Stamp
	if stamp == nil {
		return nil
	}
	now, err := NewStamp(m, k.Generator, stamp.Strategy, stamp.Cases)
	if err != nil {
		return err
	}
	const noFigure = ", so its cases are no sample of this profile, and give no figure"
	switch k.origin, k.sameModel = Foreign, now.Model == stamp.Model; {
	case stamp.Strategy != Random:
		k.origin = stamp.Strategy
	case !k.sameModel:
		k.Notes.Notef(k.suite.Pos, "the suite was generated from another model, or with another --var, --start, --end or --mean-length"+noFigure)
	case now != *stamp:
		k.Notes.Notef(k.suite.Pos, "the suite was generated with profile %q and seed %d"+noFigure, stamp.Profile, stamp.Seed)
	case stamp.Cases > maxCases:
		return usage.Errorf(k.suite.stampPos, "the suite had %d cases, which is past the limit of %d; generate a smaller one", stamp.Cases, maxCases)
	default:
		k.origin, k.Drawn = Edited, make([]*Fitted, stamp.Cases)
	}
	return nil
}

func (k *checker) add(c *Case, index int) error {
	f := &Fitted{Case: c, Number: c.Number, Origin: Written}
	if c.Stamped {
		f.Origin = k.origin
	}
	if c.Stamped && c.Number != usage.None && c.Number < len(k.Drawn) && k.Drawn[c.Number] == nil {
		if same, err := k.drawsAgain(c); err != nil {
			return fmt.Errorf("case %d: %w", c.Number, err)
		} else if same {
			f.Origin, f.Path = Random, slices.Clone(k.walker.Path)
			k.Drawn[c.Number] = f
			k.intact++
			return nil
		}
		k.edited[c.Number] = true
	}
	if f.Number == usage.None || k.taken[f.Number] {
		f.Number = k.free + index
	}
	if k.taken[f.Number] = true; k.namesAreKnown(c) {
		k.fit(f)
	}
	return nil
}

func (k *checker) changed() (n int) {
	for number := range k.edited {
		if k.Drawn[number] == nil {
			n++
		}
	}
	return n
}

// drawsAgain reports whether generating a case again gives the same.
func (k *checker) drawsAgain(c *Case) (same bool, err error) {
	k.walker.Begin(c.Number)
	if k.inputs, err = k.walker.Finish(k.inputs[:0]); err != nil {
		return false, err
	}
	k.masked = Masked(k.masked, k.mask, k.inputs)
	steps := c.Steps
	for i, arc := range k.walker.Path {
		if k.Chain.Arcs[arc].Silent() {
			continue
		}
		var input any
		if len(k.masked) > 0 {
			input = k.masked[i]
		}
		if len(steps) == 0 || !k.does(arc, &steps[0]) || !k.leads(arc, &steps[0]) || !steps[0].sends(input) {
			return false, nil
		}
		steps = steps[1:]
	}
	return len(steps) == 0, nil
}

func (s *Step) sends(input any) bool {
	if input != nil && value.JSON(input) == s.Input {
		return true
	}
	read, err := s.parseInput()
	return err == nil && sameStored(input, read)
}

// sameStored reports whether storing a value gives what was read.
func sameStored(v, read any) bool {
	if value.Equal(v, read) {
		return true
	}
	stored, err := value.Parse(value.Append(nil, v))
	return err == nil && value.Equal(stored, read)
}

func (k *checker) namesAreKnown(c *Case) bool {
	known := true
	check := func(i int, kind, name string, names *names) {
		if names.has(name) {
			return
		}
		const mostHints = 30 // Each reads every name.
		hint := ""
		if len(k.Notes) < mostHints {
			hint = suggest.Hint(name, slices.Values(names.all), "")
		}
		known = false
		k.Notes.Errorf(k.suite.Pos.At(c.Steps[i].Line, 0), "step %d: the model has no %s %q%s", i+1, kind, name, hint)
	}
	for i, step := range c.Steps {
		if check(i, "stimulus", step.Do, k.stimuli); step.To != "" {
			check(i, "state", step.To, k.states)
		}
	}
	return known
}

func (k *checker) fit(f *Fitted) {
	at := k.Chain.Cursor(true)
	at.Reset(f.Number, k.Seed)
	q := query{from: at, steps: f.Steps, number: f.Number}
	if k.sameModel {
		q.arcs = f.arcs
	}
	end, stuck := k.find(q)
	say := func(severity usage.Severity, step int, message string) {
		k.Notes.Add(severity, k.suite.Pos.At(f.Steps[step].Line, 0), "step %d: %s", step+1, k.mask.Text(message))
	}
	switch {
	case stuck != nil && f.Origin == Edited && f.gapped:
		say(usage.Warning, stuck.step, "rows of this case are missing, and what is left cannot be run")
	case stuck != nil:
		say(usage.Error, stuck.step, stuck.why)
	default:
		for p := end; p != nil && f.Origin != k.suite.strategy(); p = p.before {
			if p.unusual {
				say(usage.Warning, p.done-1, "the model would never draw this input; it is sent as it is")
			}
		}
		f.route = end.route()
		for _, choice := range f.route {
			f.Path = append(f.Path, k.Chain.Arc[choice.Move])
		}
		k.Others = append(k.Others, f)
	}
}

func (s *Suite) strategy() string {
	if s.Stamp == nil {
		return ""
	}
	return s.Stamp.Strategy
}
