package graph

import (
	"slices"

	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/usage"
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
	failing map[int32]bool
}

// OfReport draws a run's model, coloured by coverage, with the arcs marked at
// which its failures showed. It has no caption. Of a large model it keeps the
// ways to the failures, and then what the run took most.
func OfReport(r *reliability.Report) *Picture {
	v, colours := newView(r.Chain, Options{}), &run{Coverage: r.Coverage, failing: map[int32]bool{}}
	var pinned []int32
	for _, g := range r.Failures {
		for _, arc := range FailingArcs(r.Chain.Outline, g) {
			colours.failing[arc], pinned = true, append(pinned, arc)
		}
	}
	pinned = pinned[:min(len(pinned), KeptArcs/3)] // The rest of the room is for the ways to them.
	onPath := make([]bool, v.Written)
	for _, g := range r.Failures {
		for _, arc := range slices.Backward(g.Path) {
			if int(arc) < v.Written && !onPath[arc] {
				onPath[arc], pinned = true, append(pinned, arc)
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
	case slices.ContainsFunc(arcs, func(arc int32) bool { return r.failing[arc] }):
		return failed
	case slices.ContainsFunc(arcs, func(arc int32) bool { return r.ArcVisits[arc] > 0 }):
		return covered
	}
	return missed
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
