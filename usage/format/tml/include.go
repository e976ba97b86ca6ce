package tml

import (
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sojourn/sojourn/internal/suggest"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/fit"
)

const extension = ".tml"

// include copies in each included model that a call cannot stand for: one that
// is entered part of the way through, or whose last stimulus selects the return.
func (l *loader) include(s *source, syntax *modelSyntax, u *unit) {
	var names fit.Names
	names.Unique(u.sink, "%s #%d")
	for _, state := range u.states {
		names.Unique(state.name, "%s #%d")
	}
	for i, state := range syntax.states {
		for a, use := range state.arcs {
			if use.entry == nil && use.cases == nil {
				continue
			}
			at := &u.states[i].arcs[a]
			at.call, at.to = "", u.sink // If it fails, that is the only problem reported.
			included := l.load(s, use.include)
			if included == nil {
				continue
			}
			c := copier{source: s, use: use, from: included, names: &names, index: map[string]int{}, copies: map[string]string{}}
			if entry, ok := c.entry(); ok {
				at.to = c.copy(entry)
				l.adopt(u, &c)
			}
		}
	}
}

func (l *loader) adopt(u *unit, c *copier) {
	for _, state := range c.states {
		l.copied += 1 + len(state.arcs)
	}
	u.states = append(u.states, c.states...)
	for _, key := range c.from.profiles {
		if !slices.Contains(u.profiles, key) {
			u.profiles = append(u.profiles, key)
		}
	}
}

// load returns an included model, or nil after reporting why not.
func (l *loader) load(s *source, name token) *unit {
	path := filepath.Join(filepath.Dir(s.file.Filename()), name.text+extension)
	if slices.ContainsFunc(l.reading, func(open string) bool { return filepath.Clean(open) == path }) {
		s.errorf(name.offset, "%s includes itself (%s → %s); use a loop instead", name.text, strings.Join(l.reading, " → "), path)
		return nil
	} else if l.copied > usage.MaxCopies {
		s.errorf(name.offset, "the copies of included models pass the limit of %d states and arcs; let arcs share one through a state", usage.MaxCopies)
		return nil
	}
	if u, done := l.loaded[path]; done {
		return u
	}
	l.loaded[path] = nil
	err := fs.ErrNotExist
	if l.open != nil {
		var file io.ReadCloser
		if file, err = l.open(path); err == nil {
			defer file.Close()
			l.loaded[path] = l.read(file, path)
		}
	}
	if err != nil {
		s.errorf(name.offset, "the included model cannot be read: %v; put %s beside this file", err, name.text+extension)
	}
	return l.loaded[path]
}

// copier makes one use's copy of an included model.
type copier struct {
	*source
	use    arcSyntax
	from   *unit
	names  *fit.Names
	index  map[string]int    // of the included model's states
	copies map[string]string // the name of each one's copy
	states []state
}

// entry follows the dotted stimuli from the included model's source.
func (c *copier) entry() (name string, ok bool) {
	for i, s := range c.from.states {
		c.index[s.name] = i
	}
	name = c.from.source
	for _, step := range c.use.entry {
		arcs := c.stateNamed(name).arcs
		a := slices.IndexFunc(arcs, func(a arc) bool { return a.stimulus == step.text })
		switch {
		case a < 0:
			c.errorf(step.offset, "[%s] of %s has no stimulus %q%s", name, c.from.name, step.text, suggest.Hint(step.text, slices.Values(stimuli(arcs)), ""))
		case arcs[a].call != "":
			c.errorf(step.offset, "%q enters the model %s, and an entry cannot go through another model; include that one directly", step.text, arcs[a].call)
		case arcs[a].to == c.from.sink:
			c.errorf(step.offset, "%q leads to the sink of %s, so nothing of it would be walked; enter it earlier", step.text, c.from.name)
		default:
			name = arcs[a].to
			continue
		}
		return "", false
	}
	return name, name != ""
}

func stimuli(arcs []arc) (all []string) {
	for _, a := range arcs {
		all = append(all, a.stimulus)
	}
	return all
}

// stateNamed returns a state with no arcs if the included model lacks it, which the checks then report.
func (c *copier) stateNamed(name string) state {
	if i, ok := c.index[name]; ok {
		return c.from.states[i]
	}
	return state{name: name, pos: c.from.pos}
}

// copy copies the states in reach of the entry, and returns the name of its copy.
func (c *copier) copy(entry string) string {
	first := c.copyOf(entry)
	for i := 0; i < len(c.states); i++ {
		arcs := slices.Clone(c.states[i].arcs)
		for a := range arcs {
			if arcs[a].to == c.from.sink {
				arcs[a].to = c.returnOn(arcs[a].stimulus)
			} else {
				arcs[a].to = c.copyOf(arcs[a].to)
			}
		}
		c.states[i].arcs = arcs
	}
	c.checkCases()
	if c.from.labels != nil || c.stateNamed(c.from.sink).labels != nil {
		c.problems.Warnf(c.pos(c.use.include.offset), "with select or a dotted entry, the labels of %s itself and of its sink are left out", c.from.name)
	}
	return first
}

func (c *copier) copyOf(name string) string {
	if c.copies[name] == "" {
		s := c.stateNamed(name)
		s.name = c.names.Unique(c.use.include.text+"."+name, "%s #%d")
		c.copies[name], c.states = s.name, append(c.states, s)
	}
	return c.copies[name]
}

func (c *copier) returnOn(stimulus string) string {
	for _, s := range c.use.cases {
		if s.stimulus.text == stimulus {
			return s.target.text
		}
	}
	if c.use.target.kind != stateName {
		c.errorf(c.use.include.offset, "%s can end on %q, which the select lacks; add it, or a default", c.from.name, stimulus)
		return c.use.cases[0].target.text
	}
	return c.use.target.text
}

// checkCases refuses a case that can never be chosen, since a slip would send its share to the default unseen.
func (c *copier) checkCases() {
	var last []string
	for _, s := range c.from.states {
		last = append(last, stimuli(slices.DeleteFunc(slices.Clone(s.arcs), func(a arc) bool { return a.to != c.from.sink }))...)
	}
	seen := map[string]bool{}
	for _, s := range c.use.cases {
		if on := s.stimulus; seen[on.text] {
			c.errorf(on.offset, "the select has %q twice; keep one", on.text)
		} else if seen[on.text] = true; !slices.Contains(last, on.text) {
			c.errorf(on.offset, "%s never ends on %q%s", c.from.name, on.text, suggest.Hint(on.text, slices.Values(last), "a select goes by the stimulus that reaches the sink"))
		}
	}
}
