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
