package sparse

import "iter"

// Components yields the nodes of each strongly connected component that the
// start can reach, in an order in which moves between them lead forward. Moves
// of probability 0 do not count.
func Components(c Chain) iter.Seq[[]int32] {
	return func(yield func([]int32) bool) {
		r := findComponents(c)
		for i := range len(r.bounds) - 1 {
			if !yield(r.members(i)) {
				return
			}
		}
	}
}
