package usage

import "iter"

// Coverage is how much of an [Outline] some cases have covered.
type Coverage struct {
	States       Share `json:"states"`
	Arcs         Share `json:"arcs"`
	Requirements Share `json:"requirements"`
}

// Share is a number of elements out of all.
type Share struct {
	Covered int `json:"covered"`
	Total   int `json:"total"`
}

// Visits is how often some cases met each state, written arc and requirement.
type Visits struct {
	States, Arcs, Requirements []int
}

// Visits returns what follows from how many cases began and how often each arc was taken.
func (o *Outline) Visits(cases int, taken []int) Visits {
	v := Visits{States: make([]int, len(o.States)), Arcs: taken[:o.Written], Requirements: make([]int, len(o.Requirements))}
	v.States[o.Start] = cases
	for arc, times := range taken {
		if a := &o.Arcs[arc]; a.From != None {
			v.States[a.Enters] += times
			for _, requirement := range a.Covers {
				v.Requirements[requirement] += times
			}
		}
	}
	for state, times := range v.States {
		for _, requirement := range o.States[state].Covers {
			v.Requirements[requirement] += times
		}
	}
	return v
}

// Coverage counts the elements that were met at all.
func (v Visits) Coverage() Coverage {
	share := func(visits []int) Share {
		s := Share{Total: len(visits)}
		for _, times := range visits {
			s.Covered += min(times, 1)
		}
		return s
	}
	return Coverage{States: share(v.States), Arcs: share(v.Arcs), Requirements: share(v.Requirements)}
}

// RequirementsOn yields the requirements of each arc and state of a path, the start included.
func (o *Outline) RequirementsOn(path []int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		all := func(requirements []int32) bool {
			for _, r := range requirements {
				if !yield(r) {
					return false
				}
			}
			return true
		}
		more := all(o.States[o.Start].Covers)
		for i := 0; more && i < len(path); i++ {
			if arc := &o.Arcs[path[i]]; arc.From != None {
				more = all(arc.Covers) && all(o.States[arc.Enters].Covers)
			}
		}
	}
}
