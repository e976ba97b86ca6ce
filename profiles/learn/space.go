package learn

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/sojourn/sojourn/usage"
)

// space is the situations of a model that cases have come near.
//
// What is estimated is numbered as parameters: a written arc has the number of
// its first branch in the outline, and the branches come after all the arcs.
type space struct {
	chain      *usage.Chain
	explorer   *usage.Explorer
	situations []usage.Situation
	index      map[usage.Situation]int32
	edges      [][]edge // of each situation; nil until asked for
	size       int      // of all that has been found

	// A menu is the parameters that were on offer in one choice. It is
	// options[first:last], and option 0 stands for no choice.
	menus     []menu
	options   []int32
	menuIndex map[string]int32
}

type menu struct{ first, last int32 }

// edge is a way on from a situation. Its probability is that of its two options, times fixed.
type edge struct {
	to, stimulus int32
	arc, branch  int32   // options
	fixed        float64 // the chance of its inputs, and of staying or leaving under a mean length
}

// Limits on all that is found, and on where a case can be at one time.
const maxSize, maxPlaces = 10_000_000, 20_000

func newSpace(m *usage.Model, guards map[*usage.Arc]bool) (*space, error) {
	chain, err := usage.Compile(even(m, guards), usage.Options{})
	if err != nil {
		return nil, &guardError{err}
	}
	explorer, err := chain.Explore()
	if err != nil {
		return nil, &guardError{err}
	}
	s := &space{chain: chain, explorer: explorer, index: map[usage.Situation]int32{}, options: []int32{usage.None}, menuIndex: map[string]int32{}}
	s.number(explorer.Begin())
	return s, nil
}

func (s *space) number(at usage.Situation) int32 {
	i, known := s.index[at]
	if !known {
		i = int32(len(s.situations))
		s.index[at], s.situations, s.edges = i, append(s.situations, at), append(s.edges, nil)
	}
	return i
}

func (s *space) ends(situation int32) bool { return s.chain.Ends(s.situations[situation].Node) }

func (s *space) stateOf(situation int32) int32 { return s.chain.State[s.situations[situation].Node] }

func (s *space) branchParameter(arc int32) int32 { return int32(s.chain.Written) + arc }

func (s *space) grow(by, places int) error {
	if s.size += by; s.size > maxSize || places > maxPlaces || len(s.situations) > usage.MaxCopies {
		return &guardError{errors.New("the cases can have too many paths through the model to follow")}
	}
	return nil
}

func (s *space) edgesOf(situation int32) ([]edge, error) {
	if s.edges[situation] != nil {
		return s.edges[situation], nil
	}
	successors, err := s.explorer.Successors(nil, s.situations[situation])
	if err != nil {
		return nil, &guardError{err}
	}
	c := s.chain
	var enabled []int32
	chance := map[int32]float64{}
	for _, next := range successors {
		arc := c.Arc[next.Move]
		if chance[arc] += next.P; int(arc) < c.Written {
			enabled = append(enabled, arc-c.Arcs[arc].Branch)
		}
	}
	enabled = slices.Compact(enabled)
	first, edges := s.menuOf(enabled), make([]edge, 0, len(successors))
	for _, next := range successors {
		arc := c.Arc[next.Move]
		if next.P == 0 {
			continue
		}
		info := &c.Arcs[arc]
		e := edge{to: s.number(next.To), stimulus: info.Stimulus, fixed: next.P / chance[arc]}
		if i, written := slices.BinarySearch(enabled, arc-info.Branch); written {
			e.arc = first + int32(i)
		}
		if info.Branches > 0 {
			var branches []int32
			for b := range info.Branches {
				branches = append(branches, s.branchParameter(arc-info.Branch+b))
			}
			e.branch = s.menuOf(branches) + info.Branch
		}
		edges = append(edges, e)
	}
	s.edges[situation] = edges
	return edges, s.grow(len(edges), 0)
}

// menuOf returns the first option of the menu with these parameters.
func (s *space) menuOf(parameters []int32) int32 {
	key := string(keyOf(nil, parameters))
	first, known := s.menuIndex[key]
	if !known && len(parameters) > 0 {
		first = int32(len(s.options))
		s.menuIndex[key], s.options = first, append(s.options, parameters...)
		s.menus = append(s.menus, menu{first, int32(len(s.options))})
	}
	return first
}

func keyOf(key []byte, numbers []int32) []byte {
	for _, n := range numbers {
		key = binary.AppendUvarint(key, uint64(n))
	}
	return key
}
