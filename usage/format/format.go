// Package format loads a model from a file in any format that Sojourn reads.
// Each format is a package under this one.
package format

import (
	"maps"
	"slices"

	"github.com/sojourn/sojourn/internal/suggest"
	"github.com/sojourn/sojourn/usage"
)

// Options says how to read a model, and what to change in it. The zero value changes nothing.
type Options struct {
	Encoding   string // of a text file with no byte-order mark; UTF-8 if ""
	Start      string
	Ends       []string
	MeanLength float64
	Vars       map[string]any // initial values
}

// Load reads a model and those that it calls. Problems in a file that can be
// read at all are left for [usage.Compile], so that all are reported at once.
func Load(path string, options Options) (*usage.Model, error) {
	return LoadAll([]string{path}, options)
}

// LoadAll is [Load] for a model that may be spread over several files, as GraphWalker's can be.
func LoadAll(paths []string, options Options) (*usage.Model, error) {
	m, err := options.readAll(paths)
	if err != nil {
		return nil, err
	}
	m.Link(func(path string) (*usage.Model, error) {
		return Options{Encoding: options.Encoding, Vars: options.Vars}.readAll([]string{path})
	})
	options.apply(m)
	m.AssumeLength()
	return m, nil
}

func (o Options) apply(m *usage.Model) {
	if len(o.Ends) > 0 {
		o.applyEnds(m)
	}
	if o.MeanLength != 0 {
		m.MeanLength = o.MeanLength
	}
	for _, name := range slices.Sorted(maps.Keys(o.Vars)) {
		setInitial(m, name, o.Vars[name])
	}
}

// setInitial gives a variable its first value. That of a called model is declared
// in the caller too, whose value counts, so that it is kept when the caller alone is written.
func setInitial(m *usage.Model, name string, initial any) {
	var names []string
	var found *usage.Variable
	for _, model := range append([]*usage.Model{m}, m.Called...) {
		for i := range model.Vars {
			v := &model.Vars[i]
			if names = append(names, v.Name); v.Name == name {
				v.Initial.Data, found = initial, v
			}
		}
	}
	if found == nil {
		m.Problems.Errorf(m.Pos, "--var names %q, which is not a variable%s", name, suggest.Hint(name, slices.Values(names), ""))
	} else if !slices.Contains(names[:len(m.Vars)], name) {
		m.Vars = append(m.Vars, *found)
	}
}

// applyEnds makes the named states the ends. A former end with no arcs can only stay one.
func (o Options) applyEnds(m *usage.Model) {
	hasArcs, names := map[string]bool{}, slices.Clone(m.Ends)
	for _, state := range m.States {
		hasArcs[state.Name], names = len(state.Arcs) > 0, append(names, state.Name)
	}
	m.Ends = slices.DeleteFunc(m.Ends, func(end string) bool { return hasArcs[end] })
	for _, end := range o.Ends {
		if !slices.Contains(names, end) && !isTarget(m, end) {
			m.Problems.Errorf(m.Pos, "--end names %q, which is not a state%s", end, suggest.Hint(end, slices.Values(names), ""))
		} else if !slices.Contains(m.Ends, end) {
			m.Ends = append(m.Ends, end)
		}
	}
}

func isTarget(m *usage.Model, name string) bool {
	return slices.ContainsFunc(m.States, func(state usage.State) bool {
		return slices.ContainsFunc(state.Arcs, func(arc usage.Arc) bool { return arc.To == name })
	})
}
