package reliability

import (
	"cmp"
	"regexp"
	"slices"
)

// Group is the cases that went wrong in the same way: the same check, or the
// same message apart from numbers and ids, at the same stimulus. It shows the
// first of them.
type Group struct {
	Case int    `json:"case"`
	Seed uint64 `json:"seed,string"`
	Problem
	Count int        `json:"count"`
	Trace []Exchange `json:"trace,omitempty"`
	Path  Path       `json:"-"`

	Origin Origin `json:"origin"`
	Diagnosis
	Suspects []Suspect `json:"suspects,omitempty"` // the likeliest first
	Waived   string    `json:"waived,omitempty"`   // the reason, if it is
	// Replay is the command that replays it, with a placeholder for the system.
	Replay string `json:"replay,omitempty"`
}

// Past this many groups, the rest at each stimulus are one.
const maxGroups = 200

type groups struct {
	byKey  map[groupKey]*Group
	varies *regexp.Regexp
}

type groupKey struct{ do, sameness string }

func (g *groups) add(c *Case, seed uint64, fresh bool) {
	if g.byKey == nil {
		// A word with a digit in it, or a long one of hexadecimal letters.
		g.byKey, g.varies = map[groupKey]*Group{}, regexp.MustCompile(`(?i)\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|-?\w*\d[\w.]*|\b[a-f]{6,}\b`)
	}
	key := groupKey{c.Problem.Do, c.Problem.Check}
	if key.sameness == "" {
		key.sameness = g.varies.ReplaceAllLiteralString(c.Problem.Message, "#")
	}
	if g.byKey[key] == nil && len(g.byKey) >= maxGroups {
		key.sameness = ""
	}
	group := g.byKey[key]
	if group == nil || c.Number < group.Case {
		first := &Group{Case: c.Number, Seed: seed, Origin: c.Origin, Problem: *c.Problem, Trace: slices.Clone(c.Trace), Path: slices.Clone(c.Path)}
		if group != nil {
			first.Count = group.Count
		}
		group, g.byKey[key] = first, first
	}
	if fresh || group.Count == 0 {
		group.Count++
	}
}

// sorted returns the groups, the commonest first.
func (g *groups) sorted() []Group {
	list := make([]Group, 0, len(g.byKey))
	for _, group := range g.byKey {
		list = append(list, *group)
	}
	slices.SortFunc(list, func(a, b Group) int { return cmp.Or(b.Count-a.Count, a.Case-b.Case, cmp.Compare(a.Seed, b.Seed)) })
	return list
}
