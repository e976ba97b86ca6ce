package graph

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sojourn/sojourn/export/text"
	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/markov"
)

// outcome is what a run did with a state or an arc. It is a class in the picture.
type outcome string

const (
	notRun  outcome = ""
	covered outcome = "covered"
	missed  outcome = "missed"
	failed  outcome = "failed"
)

// run is what colours a picture. A nil run colours nothing.
type run struct {
	reliability.Coverage
	failing         map[int32][]int // the failures that show at an arc, numbered from 1
	onWay, passedBy map[int32]bool  // the arcs and the states on their paths
}

// OfReport draws a run's model with its coverage, its failures, and its expected
// use unless that is nil. It has no caption. Of a large model it keeps the ways
// to the failures, and then what the run took most.
func OfReport(r *reliability.Report, expected *markov.Means) *Picture {
	v := newView(r.Chain, Options{})
	if expected != nil {
		v.use = exactUse(expected.States, expected.Arcs, "a case")
	}
	colours := &run{r.Coverage, map[int32][]int{}, map[int32]bool{}, map[int32]bool{}}
	var pinned []int32
	for i, g := range r.Failures {
		for _, arc := range FailingArcs(r.Chain.Outline, Shortest(g)) {
			colours.failing[arc], pinned = append(colours.failing[arc], i+1), append(pinned, arc)
		}
	}
	pinned = pinned[:min(len(pinned), KeptArcs/3)] // The rest of the room is for the ways to them.
	for _, g := range r.Failures {
		colours.passedBy[v.Start] = true
		for _, arc := range slices.Backward(Shortest(g).Path) {
			if colours.passedBy[v.Arcs[arc].Enters] = true; int(arc) < v.Written && !colours.onWay[arc] {
				colours.onWay[arc], pinned = true, append(pinned, arc)
			}
		}
	}
	limit := readable(len(v.arcs))
	if !slices.ContainsFunc(pinned, func(arc int32) bool { return !v.inTop(v.Arcs[arc].From) }) {
		limit = v.fit(0) // Folding hides no failure.
	}
	if len(v.arcs) > limit {
		use := make([]float64, v.Written)
		for arc, times := range r.Coverage.ArcVisits {
			use[arc] = float64(times)
		}
		v.trim(limit, use, pinned)
	}
	return v.picture("", colours)
}

// Shortest returns a group with its shrunk case, if it has one, in the place of its first.
func Shortest(g reliability.Group) reliability.Group {
	if g.ShrunkProblem != nil {
		g.Problem, g.Trace, g.Path = *g.ShrunkProblem, g.Shrunk, g.ShrunkPath
	}
	return g
}

// FailingArcs returns the arc of the step at which a group's case went wrong, or
// all its branches if no reply picked one. There is none if it was not at a step.
func FailingArcs(o *usage.Outline, g reliability.Group) (arcs []int32) {
	if g.Do == "" {
		return nil
	}
	state, steps := o.Start, 0
	for _, arc := range g.Path {
		if state = o.Arcs[arc].Enters; !o.Arcs[arc].Silent() {
			if steps++; steps == g.Step {
				return []int32{arc}
			}
		}
	}
	for arc, last := o.ArcsFrom(state); arc < last; arc++ {
		if o.Do(arc) == g.Do && o.Arcs[arc].Branches > 0 {
			arcs = append(arcs, arc)
		}
	}
	return arcs
}

func (r *run) ofState(state int32) outcome {
	switch {
	case r == nil:
		return notRun
	case r.StateVisits[state] > 0:
		return covered
	}
	return missed
}

// ofArcs returns the outcome of an edge that stands for some arcs.
func (r *run) ofArcs(arcs ...int32) outcome {
	switch {
	case r == nil:
		return notRun
	case slices.ContainsFunc(arcs, func(arc int32) bool { return r.failing[arc] != nil }):
		return failed
	case slices.ContainsFunc(arcs, func(arc int32) bool { return r.ArcVisits[arc] > 0 }):
		return covered
	}
	return missed
}

// readings says how often an edge's arcs were taken, and which failures show there.
func (r *run) readings(arcs []int32) (coverage, failures string) {
	taken, numbers := 0, []int(nil)
	for _, arc := range arcs {
		taken, numbers = taken+r.ArcVisits[arc], append(numbers, r.failing[arc]...)
	}
	if coverage = "not taken"; taken > 0 {
		coverage = text.Counted(taken, "time")
	}
	if slices.Sort(numbers); len(numbers) > 0 {
		failures = text.Clip("failure "+strings.ReplaceAll(strings.Trim(fmt.Sprint(slices.Compact(numbers)), "[]"), " ", ", "), 20)
	}
	return coverage, failures
}

// colours returns the colour of a line, and of what it encloses.
func (o outcome) colours() (line, fill string) {
	switch o {
	case covered:
		return "#3d8066", "#e6f4ec"
	case missed:
		return "#a86500", "#fff3d9"
	case failed:
		return "#c62835", "#fdeaec"
	}
	return "#5b6b80", "#edf2f9"
}
