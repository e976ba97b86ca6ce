package reliability

import (
	"cmp"
	"regexp"
	"slices"
	"sync"

	"github.com/sojourn/sojourn/usage"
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
	// Record is the path that has the case, as it was given to [Open], or "".
	Record string `json:"-"`

	sample  pathSample
	members map[CaseRef]bool // only if records are pooled
}

// Past this many groups, the rest at each stimulus are one.
const maxGroups = 200

type groups struct {
	byKey  map[groupKey]*Group
	varies *regexp.Regexp
	record string // that is being read

	waivers   []Waiver
	matched   map[Waiver]bool
	diagnoses map[diagnosisKey]*Diagnosed
	passing   pathSample
}

// groupKey keeps apart what the gate treats differently.
type groupKey struct {
	do, sameness string
	critical     bool
	waiver       Waiver
}

func (g *groups) keyOf(p *Problem) groupKey {
	if g.byKey == nil {
		g.byKey, g.matched = map[groupKey]*Group{}, map[Waiver]bool{}
		// A word with a digit in it, or a long one of hexadecimal letters.
		g.varies = regexp.MustCompile(`(?i)\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|-?\w*\d[\w.]*|\b[a-f]{6,}\b`)
	}
	key := groupKey{p.Do, p.Check, p.Critical, g.waiverOf(p)}
	if key.sameness == "" {
		key.sameness = g.varies.ReplaceAllLiteralString(p.Message, "#")
	}
	return key
}

// Alike reports whether two failures are the same.
func (l *Ledger) Alike(a, b *Problem) bool { return l.failures.keyOf(a) == l.failures.keyOf(b) }

// Leads reports whether a case that has been added is the one that its group of failures shows.
func (l *Ledger) Leads(id CaseID) bool {
	for _, group := range l.failures.byKey {
		if group.Case == id.Number && group.Origin == id.Origin && group.Seed == l.run.seed {
			return true
		}
	}
	return false
}

// add puts a case in its group. In pooled records a case can come again, and go wrong in the same way or another.
func (g *groups) add(c *Case, seed uint64, pooled bool) {
	key := g.keyOf(c.Problem)
	if g.byKey[key] == nil && len(g.byKey) >= maxGroups {
		key.sameness = ""
	}
	group := g.byKey[key]
	if group == nil || c.Number < group.Case {
		first := &Group{
			Case: c.Number, Seed: seed, Origin: c.Origin, Problem: *c.Problem,
			Trace: slices.Clone(c.Trace), Path: slices.Clone(c.Path), Waived: key.waiver.Reason, Record: g.record,
			members: map[CaseRef]bool{},
		}
		if group != nil {
			first.Count, first.sample, first.members = group.Count, group.sample, group.members
		}
		group, g.byKey[key] = first, first
	}
	if ref := (CaseRef{c.Number, c.Origin, seed}); !group.members[ref] {
		if group.Count++; pooled {
			group.members[ref] = true
		}
		group.sample.add(c.Path, failingSample)
	}
	for _, w := range g.waivers {
		g.matched[w] = g.matched[w] || w.matches(c.Problem)
	}
}

// sorted returns the groups: the critical first and the waived last, and then the commonest first.
func (g *groups) sorted(o *usage.Outline) []Group {
	list := make([]Group, 0, len(g.byKey))
	for _, group := range g.byKey {
		list = append(list, *group)
	}
	slices.SortFunc(list, func(a, b Group) int {
		return cmp.Or(a.rank()-b.rank(), b.Count-a.Count, a.Case-b.Case, cmp.Compare(a.Seed, b.Seed))
	})
	passers := sync.OnceValue(g.passing.takers)
	for i := range list {
		group := &list[i]
		if d := g.diagnoses[diagnosisKey{group.Record, CaseID{group.Case, group.Origin}}]; d != nil {
			group.Diagnosis = d.Diagnosis
		}
		if len(g.passing.paths) > 0 {
			group.Suspects = suspects(o, &group.sample, &g.passing, passers())
		}
	}
	return list
}

func (g *Group) rank() int {
	if g.Critical {
		return -1
	}
	return min(len(g.Waived), 1)
}
