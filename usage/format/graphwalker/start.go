package graphwalker

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sojourn/sojourn/internal/suggest"
)

// startState names the state that start edges leave.
const startState = "Start"

// start is where a use begins: at a vertex, or along one of some edges.
type start struct {
	node  *node
	links []*link
}

// writtenStart returns the start of the first model whose start exists. Studio
// copies one model's start into the others, where it means nothing.
func (j *joiner) writtenStart() (s start) {
	for _, p := range j.parts {
		if i := slices.IndexFunc(p.nodes, func(n *node) bool { return p.startsAt(n.id) }); i >= 0 {
			return start{node: p.nodes[i]}
		}
		for _, l := range p.links {
			if p.startsAt(l.id) {
				s.links = append(s.links, l)
			}
		}
		if len(s.links) > 0 {
			return s
		}
	}
	pos, why := j.parts[0].pos, ""
	if starts := j.parts[0].starts; len(starts) > 0 && starts[0].Text != "" {
		pos, why = starts[0].Pos, fmt.Sprintf(", since %q is blocked or is no element's id", starts[0].Text)
	}
	j.Problems.Errorf(pos, "the model has no start%s; give the name or id of a vertex or an edge with --start, as in --start %s", why, j.likelyStart())
	return s
}

// likelyStart is an edge with no source, or else the first vertex that has an edge and, if any does, none into it.
func (j *joiner) likelyStart() string {
	entered := map[*node]bool{}
	for _, l := range j.links {
		if l.from == nil && l.label() != "" {
			return l.label()
		}
		entered[l.to] = entered[l.to] || l.from != l.to
	}
	i := slices.IndexFunc(j.nodes, func(n *node) bool { return len(n.out) > 0 && len(n.jumps) == 0 && !entered[n] })
	if i < 0 {
		i = slices.IndexFunc(j.nodes, func(n *node) bool { return len(n.out) > 0 })
	}
	return j.nodes[max(0, i)].state
}

// namedStart finds a state by its name, or else a vertex or an edge by its name or
// id, in the first model that has one. Either can follow a model's name and a dot.
func (j *joiner) namedStart(name string) start {
	var known []string
	for _, n := range j.nodes {
		if known = append(known, n.state); n.state == name {
			return start{node: n}
		}
	}
	for _, p := range j.parts {
		short := strings.TrimPrefix(name, p.title+".")
		for _, key := range []func(*element) string{func(e *element) string { return e.name }, func(e *element) string { return e.id }} {
			var found start
			var ids []string
			for _, n := range p.nodes {
				if key(&n.element) == short {
					found.node, ids = n, append(ids, n.id)
				}
			}
			for _, l := range p.links {
				if known = append(known, l.name); key(&l.element) == short {
					found.links, ids = append(found.links, l), append(ids, l.id)
				}
			}
			if len(ids) > 1 {
				j.Problems.Errorf(p.pos, "--start %s fits several elements; give one of their ids: %s", name, strings.Join(ids, ", "))
				return start{}
			} else if len(ids) == 1 {
				return found
			}
		}
	}
	j.Problems.Errorf(j.Pos, "--start names %q, which is no vertex or edge, or is blocked%s", name, suggest.Hint(name, slices.Values(known), ""))
	return start{}
}

// nameStart names the state where a use begins.
func (j *joiner) nameStart() {
	for _, l := range j.links {
		if l.from == nil && !slices.Contains(j.start.links, l) {
			j.Problems.Notef(l.pos, "edge %q has no source and is not the start, so it is left out; --start can begin with it", l.label())
		}
	}
	if n := j.start.node; n != nil {
		j.Start, j.StartPos = n.state, n.pos
		return
	}
	first := j.start.links[0]
	if j.StartPos = first.pos; first.from == nil || len(first.from.out) > 1 || j.entered(first.from) {
		j.Start = j.taken.Unique(startState, numbered)
		return
	}
	// The vertex is there only to hold the start edge, as Start is in yEd.
	j.Start, j.nodes = first.from.state, slices.DeleteFunc(j.nodes, func(n *node) bool { return n == first.from })
}

func (j *joiner) entered(n *node) bool {
	return slices.ContainsFunc(j.links, func(l *link) bool { return l.to == n }) ||
		slices.ContainsFunc(j.nodes, func(other *node) bool { return slices.Contains(other.jumps, n) })
}
