// Package tml reads and writes TML, The Model Language of the JUMBL tools, by its published grammar.
package tml

import (
	"cmp"
	"io"
	"maps"
	"slices"

	"github.com/sojourn/sojourn/internal/textin"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/fit"
)

// StimulusLabel is the key of a label that gives an arc's stimulus, where TML's
// own cannot be it: TML allows a stimulus only once in a state, and only on one line.
const StimulusLabel = "sojourn_do"

// Read reads a model. Labels become its Meta, and keyed constraints its profiles.
// An included model becomes a call of the file beside this one. With select or a
// dotted entry, its states are copied in instead, for which open is needed.
func Read(r io.Reader, name string, open func(path string) (io.ReadCloser, error)) (*usage.Model, error) {
	l := loader{open: open, loaded: map[string]*unit{}}
	u := l.read(r, name)
	if u == nil {
		return nil, l.problems.Sorted()
	}
	m := u.model()
	m.Problems = l.problems
	return m, nil
}

// unit is one file's model, with its weights worked out.
type unit struct {
	pos          usage.Pos
	name         string
	source, sink string
	labels       map[string]any
	states       []state
	profiles     []string
}

type state struct {
	name    string
	pos     usage.Pos
	labels  map[string]any
	arcs    []arc
	weights map[string][]float64 // by key, "" for none; nil where they are equal, or as without the key
}

type arc struct {
	stimulus, to string
	call         string // an included model's name
	labels       map[string]any
	pos          usage.Pos
}

// loader reads a file and those whose states it copies in.
type loader struct {
	open     func(string) (io.ReadCloser, error)
	loaded   map[string]*unit // by path; nil if it could not be read
	reading  []string
	copied   int // arcs and states
	problems usage.Problems
}

// read returns nil if the file is not TML.
func (l *loader) read(r io.Reader, path string) *unit {
	text, err := textin.ReadDocument(r)
	if err != nil {
		l.problems.Errorf(usage.InFile(path), "%v", err)
		return nil
	}
	s := newSource(string(text), path)
	defer func() { l.problems = append(l.problems, s.problems...) }()
	syntax := parse(s)
	if s.problems.Err() != nil {
		return nil
	}
	u := &unit{pos: s.file, name: syntax.name.text, source: syntax.source.text, sink: syntax.sink.text, labels: syntax.labels}
	for _, written := range syntax.states {
		u.states = append(u.states, s.state(written, u.sink))
	}
	if !slices.ContainsFunc(u.states, func(s state) bool { return s.name == u.source }) {
		s.errorf(syntax.name.offset, "the model has no state [Enter]; add it, or put the word source before the state where a use begins")
		u.source = ""
	}
	u.profiles = s.weigh(syntax, u.states)
	l.reading = append(l.reading, path)
	l.include(s, syntax, u)
	l.reading = l.reading[:len(l.reading)-1]
	return u
}

func (s *source) state(written stateSyntax, sink string) state {
	result := state{name: written.name.text, pos: s.pos(written.name.offset), labels: written.labels, weights: map[string][]float64{}}
	if result.name == sink && len(written.arcs) > 0 {
		s.errorf(written.name.offset, "[%s] is the sink, where a use ends, so it can have no arcs; remove them", sink)
	}
	seen := map[string]bool{}
	for _, a := range written.arcs {
		if seen[a.stimulus.text] {
			s.errorf(a.stimulus.offset, "[%s] has the stimulus %q twice; rename one", result.name, a.stimulus.text)
		}
		seen[a.stimulus.text] = true
		result.arcs = append(result.arcs, arc{a.stimulus.text, a.target.text, a.include.text, a.labels, s.pos(cmp.Or(a.target.offset, a.stimulus.offset))})
	}
	return result
}

func (u *unit) model() *usage.Model {
	m := &usage.Model{Name: u.name, Start: u.source, Ends: []string{u.sink}, Meta: meta(u.labels), Pos: u.pos}
	for _, key := range u.profiles {
		m.Profiles = append(m.Profiles, usage.Profile{Name: key, Pos: u.pos})
	}
	for _, s := range u.states {
		written := s.model()
		if len(s.weights) > 1 {
			nameArcs(written.Arcs)
		}
		for p := range m.Profiles {
			given := usage.StateWeights{State: s.name, Pos: s.pos}
			for a, w := range s.weights[m.Profiles[p].Name] {
				given.Arcs = append(given.Arcs, usage.NamedWeight{Name: written.Arcs[a].Label(), Weight: usage.Weigh(w), Pos: s.arcs[a].pos})
			}
			if given.Arcs != nil {
				m.Profiles[p].States = append(m.Profiles[p].States, given)
			}
		}
		m.States = append(m.States, written)
	}
	return m
}

func (s state) model() usage.State {
	written := usage.State{Name: s.name, Pos: s.pos}
	if s.labels != nil {
		written.Detail = &usage.Checks{Meta: meta(s.labels)}
	}
	for i, a := range s.arcs {
		result := usage.Arc{Do: a.stimulus, To: a.to, Pos: a.pos}
		if do, ok := a.labels[StimulusLabel].(string); ok {
			result.Do = do
		}
		if weights := s.weights[""]; weights != nil {
			result.Weight = usage.Weigh(weights[i])
		}
		if labels := meta(a.labels); labels.Data != nil || a.call != "" {
			result.Detail = &usage.Detail{}
			if result.Detail.Meta = labels; a.call != "" {
				result.Detail.Call = a.call + extension
			}
		}
		written.Arcs = append(written.Arcs, result)
	}
	return written
}

// nameArcs names the arcs that a profile could not otherwise tell apart.
func nameArcs(arcs []usage.Arc) {
	var names fit.Names
	for a := range arcs {
		if name := names.Unique(arcs[a].Label(), "%s (%d)"); name != arcs[a].Label() {
			arcs[a].Detail = new(arcs[a].Details())
			arcs[a].Detail.Name = name
		}
	}
}

func meta(labels map[string]any) usage.Value {
	labels = maps.Clone(labels)
	if delete(labels, StimulusLabel); len(labels) == 0 {
		return usage.Value{}
	}
	return usage.Value{Data: labels}
}
