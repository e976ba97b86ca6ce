package sampling

import (
	"fmt"

	"github.com/sojourn/sojourn/usage"
)

// lazy unfolds a chain only as far as a search goes.
type lazy struct {
	explorer   *usage.Explorer
	why        *usage.Unbounded
	situations []usage.Situation // of each node
	nodes      map[usage.Situation]int32
	spans      [][2]int32 // the moves of each node; empty until it is explored
	successors []usage.Successor
}

// The rough cost of a node with its variables, of a move, and of a preset.
const nodeBytes, moveBytes, presetBytes = 400, 40, 350

func lazySpace(c *usage.Chain, why *usage.Unbounded) (*space, error) {
	explorer, err := c.Explore()
	if err != nil {
		return nil, err
	} else if explorer.PerCase() {
		return nil, usage.Errorf(why.Pos, "%s, so the paths differ from case to case and cannot be planned; use random cases", why.Reason)
	}
	s := &space{
		Chain: &usage.Chain{Outline: c.Outline, Unfolding: &usage.Unfolding{Base: c}},
		lazy:  &lazy{explorer: explorer, why: why, nodes: map[usage.Situation]int32{}},
	}
	s.Begin = s.nodeOf(explorer.Begin())
	return s, nil
}

func (s *space) nodeOf(situation usage.Situation) int32 {
	l := s.lazy
	node, known := l.nodes[situation]
	if !known {
		node = int32(len(l.situations))
		l.nodes[situation], l.situations, l.spans = node, append(l.situations, situation), append(l.spans, [2]int32{})
		s.spend(nodeBytes)
	}
	return node
}

// explore returns the moves of a node that is no end. Only the first call for
// a node writes, so paths that are known can be followed on several goroutines.
func (s *space) explore(node int32) (first, last int32) {
	l, u := s.lazy, s.Unfolding
	if span := l.spans[node]; span[1] > 0 || s.err != nil {
		return span[0], span[1]
	}
	var err error
	if l.successors, err = l.explorer.Successors(l.successors[:0], l.situations[node]); err != nil {
		s.err = fmt.Errorf("the paths cannot be listed: %w; use random cases", err)
		return 0, 0
	} else if len(l.successors) == 0 {
		s.err = fmt.Errorf("the model has a dead end: no arc is enabled in %s; add an arc for that case, or loosen a when", l.explorer.Describe(l.situations[node]))
	}
	first = int32(len(s.To))
	for _, next := range l.successors {
		s.Arc, s.To, s.P = append(s.Arc, u.Base.Arc[next.Move]), append(s.To, s.nodeOf(next.To)), append(s.P, next.P)
		u.Move, u.Presets = append(u.Move, next.Move), append(u.Presets, next.Preset)
		s.spend(moveBytes + min(len(next.Preset), 1)*presetBytes)
	}
	last = int32(len(s.To))
	l.spans[node] = [2]int32{first, last}
	return first, last
}

// notes says so if the chain is unfolded lazily.
func (s *space) notes() []string {
	if s.lazy == nil {
		return nil
	}
	return []string{fmt.Sprintf("The model is unfolded only as far as these cases need, since %s. They are exact all the same.", s.lazy.why.Reason)}
}
