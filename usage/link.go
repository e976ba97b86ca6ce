package usage

import (
	"errors"
	"iter"
	"path/filepath"
	"slices"
	"strings"
)

// Loader reads the model in a file, without linking it.
type Loader func(path string) (*Model, error)

// Link loads every model that m calls, at any depth, into m.Called, so that m
// stands alone. What goes wrong, recursion included, joins m.Problems.
func (m *Model) Link(load Loader) {
	l := linker{top: m, load: load, callee: map[string]int{}}
	m.Called = nil
	l.link(m, []string{filepath.Clean(m.Pos.Filename())})
}

type linker struct {
	top    *Model
	load   Loader
	callee map[string]int
}

const maxCallDepth = 100

func (l *linker) link(m *Model, callers []string) {
	for arc := range m.arcs() {
		if arc.Detail == nil || arc.Detail.Call == "" {
			continue
		}
		path := filepath.Clean(arc.Detail.Call)
		if !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(callers[len(callers)-1]), path)
		}
		arc.Detail.Callee = l.follow(arc.Pos, append(slices.Clip(callers), path))
	}
}

// follow returns the place in Called of the last of callers, or 0 if it has none.
func (l *linker) follow(pos Pos, callers []string) int {
	path := callers[len(callers)-1]
	if first := slices.Index(callers, path); first < len(callers)-1 || len(callers) > maxCallDepth {
		l.top.Problems.Errorf(pos, "the call is recursive (%s); a model cannot call itself, so use a loop", strings.Join(callers[first:], " → "))
		return 0
	}
	if callee, done := l.callee[path]; done {
		return callee
	}
	called, err := l.load(path)
	if problems, ok := errors.AsType[Problems](err); ok {
		l.top.Problems = append(l.top.Problems, problems...)
	} else if err != nil {
		l.top.Problems.Errorf(pos, "the called model cannot be read: %v; its path is relative to this file", err)
	}
	if l.callee[path] = 0; err != nil {
		return 0
	}
	called.Name = called.Title() // It qualifies the states' names, also where there is no file.
	l.top.Called = append(l.top.Called, called)
	l.callee[path] = len(l.top.Called)
	l.link(called, callers)
	return l.callee[path]
}

// all returns the model and those that it calls.
func (m *Model) all() []*Model { return append([]*Model{m}, m.Called...) }

func (m *Model) arcs() iter.Seq[*Arc] {
	return func(yield func(*Arc) bool) {
		for s := range m.States {
			for a := range m.States[s].Arcs {
				if !yield(&m.States[s].Arcs[a]) {
					return
				}
			}
		}
	}
}
