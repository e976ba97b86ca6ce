package graphwalker

import (
	"slices"

	"github.com/sojourn/sojourn/internal/digraph"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/graphwalker/script"
)

// addEnds ends a use where there is no way out: where there is no edge, or only
// unnamed ones that go round for ever.
func (j *joiner) addEnds() {
	index := make(map[*node]int32, len(j.nodes))
	for i, n := range j.nodes {
		index[n] = int32(i)
	}
	g, exits := digraph.Graph{First: []int32{0}}, []int32{}
	isEnd := func(n *node) bool { return len(n.out)+len(n.jumps) == 0 || n.has(endProperty) }
	isNamed := func(l *link) bool { return l.name != "" }
	for i, n := range j.nodes {
		if isEnd(n) || slices.ContainsFunc(n.out, isNamed) {
			exits = append(exits, int32(i))
		}
		for _, l := range n.out {
			g.To = append(g.To, index[l.to])
		}
		for _, to := range n.jumps {
			g.To = append(g.To, index[to])
		}
		g.First = append(g.First, int32(len(g.To)))
	}
	leadsOn := g.Reversed().Reach(exits...)
	for i, n := range j.nodes {
		if isEnd(n) || !leadsOn[i] {
			j.Ends = append(j.Ends, n.state)
		}
	}
	if !slices.ContainsFunc(j.links, isNamed) {
		j.Problems.Warnf(j.Pos, "no edge has a name, so no case has a step; name the edges that the system should see")
	}
}

// needsLength reports whether, guards apart, some use would reach no end.
func (j *joiner) needsLength() bool {
	trial := *j.Model
	trial.Problems = nil
	trial.AssumeLength()
	return trial.MeanLength != j.MeanLength
}

// settleEnds finds what only the guards show: that a use can be left with no way
// out, which then ends it, or can be kept from every end. It reports whether
// the model needs a mean length.
func (j *joiner) settleEnds() (endless bool) {
	endless = j.needsLength()
	if !slices.ContainsFunc(j.links, func(l *link) bool { return l.when != nil }) ||
		endless && !slices.ContainsFunc(j.nodes, func(n *node) bool { return n.guardsOut() != nil }) {
		return endless
	}
	s := survey(j.Model)
	for _, n := range j.nodes {
		if where, stuck := s.stuck[n.state]; stuck && n.guardsOut() != nil {
			if n.stuck = true; j.deadEnd == "" {
				j.deadEnd = j.taken.Unique("Dead end", numbered)
				j.Ends = append(j.Ends, j.deadEnd)
			}
			j.Problems.Warnf(n.pos, "no edge is enabled in %s, so a case ends there; if it should go on, loosen a guard or add an edge", where)
		}
	}
	if j.deadEnd != "" {
		j.addStates()
	}
	return endless || s.trapped
}

// guardsOut returns the guards of all the edges that leave a vertex and those
// that it shares a state with, or nil if one has none.
func (n *node) guardsOut() (guards []*script.Script) {
	group := []*node{n}
	if len(n.jumps) > 0 {
		group = n.group
	}
	for _, member := range group {
		for _, l := range member.out {
			if l.when == nil {
				return nil
			}
			guards = append(guards, l.when)
		}
	}
	return guards
}

// findings is what the situations near a model's start show.
type findings struct {
	stuck   map[string]string // for each state, a situation in which no edge is enabled
	trapped bool              // random cases can go on for ever
}

func survey(m *usage.Model) (f findings) {
	const most = 20_000 // Beyond, usage.Check still reports both faults.
	chain, err := usage.Compile(m, usage.Options{Endless: true})
	if err != nil {
		return f // Whoever compiles the model is told.
	}
	x, err := chain.Explore()
	if err != nil {
		return f
	}
	situations, index := []usage.Situation{x.Begin()}, map[usage.Situation]int32{x.Begin(): 0}
	drawn := digraph.Graph{First: []int32{0}}
	var stops, waysOut []int32
	var successors []usage.Successor
	for i := int32(0); int(i) < len(situations); i++ {
		if successors = successors[:0]; len(situations) < most {
			successors, err = x.Successors(successors, situations[i])
		}
		if unknown := err != nil || len(situations) >= most; unknown || chain.Ends(situations[i].Node) {
			stops, waysOut, successors = append(stops, i), append(waysOut, i), nil
		}
		for _, next := range successors {
			if _, known := index[next.To]; !known {
				index[next.To], situations = int32(len(situations)), append(situations, next.To)
			}
			if next.P > 0 {
				drawn.To = append(drawn.To, index[next.To])
			}
			if isEdge := chain.Arcs[chain.Arc[next.Move]].Meta != nil; isEdge {
				waysOut = append(waysOut, i)
			}
		}
		drawn.First = append(drawn.First, int32(len(drawn.To)))
	}
	f.stuck = map[string]string{}
	back := drawn.Reversed()
	for i, free := range back.Reach(waysOut...) {
		if free {
			continue
		}
		stops = append(stops, int32(i))
		if name := chain.States[chain.State[situations[i].Node]].Name; f.stuck[name] == "" {
			f.stuck[name] = x.Describe(situations[i])
		}
	}
	escapes := back.Reach(stops...)
	for i, reached := range drawn.Reach(0) {
		f.trapped = f.trapped || reached && !escapes[i]
	}
	return f
}
