package datacover

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sojourn/sojourn/internal/digraph"
	"github.com/sojourn/sojourn/usage"
)

// Limits that keep a report quick.
const (
	maxUnfolded = 50_000     // nodes
	maxSearch   = 50_000_000 // moves looked at
	maxUses     = 1_000_000
)

// addUses counts the pairs with a path from the definition to the use on which
// the variable is not set again (Rapps and Weyuker's all-uses).
func (s *summariser) addUses() {
	names := s.VariableNames()
	if len(names) == 0 {
		return
	}
	c := s.UnfoldQuickly(maxUnfolded)
	uses, complete := newFlow(c).uses(len(names))
	if !complete && c != s.Chain {
		c = s.Chain
		uses, complete = newFlow(c).uses(len(names))
	}
	if !complete {
		s.Limits = append(s.Limits, "The model is too large for its def-use pairs to be counted.")
		return
	} else if c.Guarded() && len(uses) > 0 {
		s.Limits = append(s.Limits, "The total of def-use pairs ignores the guards, which may rule some out.")
	}
	for _, u := range uses {
		if !s.marks[u.mark()] {
			s.Uses.add(false, func() Gap {
				if u.setter == usage.None {
					return Gap{s.Describe(u.reader), names[u.variable] + " as at the start"}
				}
				return Gap{s.Describe(u.reader), fmt.Sprintf("%s as set by %s", names[u.variable], s.Describe(u.setter))}
			})
		}
	}
	// Whatever was taken is allowed, though replies may have allowed more than unfolding foresaw.
	for mark := range s.marks {
		if strings.HasPrefix(mark, usePrefix) {
			s.Uses.add(true, nil)
		}
	}
	s.Uses.AtMost = c.Guarded() && s.Uses.Covered < s.Uses.Total
}

// flow searches a chain for where the values of variables go.
type flow struct {
	*usage.Chain
	reads, sets [][]int   // by arc
	after       [][]int32 // by arc that sets: the nodes that it can lead to

	search             int32 // its number, from 1
	nodeSeen, readSeen []int32
	work               int
}

func newFlow(c *usage.Chain) *flow {
	arcs := len(c.Arcs)
	f := &flow{
		Chain: c, reads: make([][]int, arcs), sets: make([][]int, arcs), after: make([][]int32, arcs),
		nodeSeen: make([]int32, c.Nodes()), readSeen: make([]int32, arcs),
	}
	for arc := range int32(arcs) {
		f.reads[arc], f.sets[arc] = c.Access(arc)
	}
	for node, reached := range (digraph.Graph{First: c.First, To: c.To}).Reach(c.Begin) {
		for move := c.First[node]; reached && move < c.First[node+1]; move++ {
			if arc := c.Arc[move]; len(f.sets[arc]) > 0 {
				f.after[arc] = append(f.after[arc], c.To[move])
			}
		}
	}
	return f
}

func (f *flow) uses(variables int) (uses []use, complete bool) {
	for v := range variables {
		uses = f.follow(uses, v, usage.None, []int32{f.Begin})
	}
	for arc, sets := range f.sets {
		for _, v := range sets {
			if uses = f.follow(uses, v, int32(arc), f.after[arc]); f.work > maxSearch || len(uses) > maxUses {
				return nil, false
			}
		}
	}
	return uses, true
}

// follow appends the uses of the value that a variable has at some nodes.
func (f *flow) follow(dst []use, variable int, setter int32, from []int32) []use {
	f.search++
	for waiting := slices.Clone(from); len(waiting) > 0; waiting = waiting[1:] {
		node := waiting[0]
		if f.nodeSeen[node] == f.search {
			continue
		}
		f.nodeSeen[node] = f.search
		for move := f.First[node]; move < f.First[node+1]; move++ {
			f.work++
			arc := f.Arc[move]
			if f.readSeen[arc] != f.search && slices.Contains(f.reads[arc], variable) {
				f.readSeen[arc], dst = f.search, append(dst, use{arc, int32(variable), setter})
			}
			if f.nodeSeen[f.To[move]] != f.search && !slices.Contains(f.sets[arc], variable) {
				waiting = append(waiting, f.To[move])
			}
		}
	}
	return dst
}
