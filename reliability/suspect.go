package reliability

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"

	"github.com/sojourn/sojourn/usage"
)

// Suspects are ranked on the first paths of each kind, up to so many arcs in
// all. Random cases are independent, so the first are a fair sample, and after
// them a passing case costs one comparison.
const (
	passingSample = 200_000
	failingSample = 10_000 // for each group
)

const (
	pairedArcs   = 24 // pairs are of the arcs that are likeliest alone
	mostSuspects = 5
)

type pathSample struct {
	paths []Path
	arcs  int
}

func (s *pathSample) add(path Path, most int) {
	if s.arcs < most {
		s.paths, s.arcs = append(s.paths, slices.Clone(path)), s.arcs+len(path)+8 // A path's own size.
	}
}

// takers returns how many paths take each arc.
func (s *pathSample) takers() map[int32]int {
	counts, latest := map[int32]int{}, map[int32]int{}
	for i, path := range s.paths {
		for _, arc := range path {
			if latest[arc] != i+1 {
				counts[arc], latest[arc] = counts[arc]+1, i+1
			}
		}
	}
	return counts
}

// pairs returns, as [adjacent][second][first], how many paths take two of some arcs in order.
func (s *pathSample) pairs(bitOf []uint32) (counts [2][pairedArcs][pairedArcs]int) {
	for _, path := range s.paths {
		var before [2][pairedArcs]uint32
		var seen, last uint32
		for _, arc := range path {
			bit := bitOf[arc]
			if second := bits.TrailingZeros32(bit); bit != 0 {
				before[0][second] |= seen
				before[1][second] |= last
			}
			seen, last = seen|bit, bit
		}
		for kind := range before {
			for second, firsts := range &before[kind] {
				for ; firsts != 0; firsts &= firsts - 1 {
					counts[kind][second][bits.TrailingZeros32(firsts)]++
				}
			}
		}
	}
	return counts
}

// excess is how much greater a share of the failing cases has it than of the passing ones.
func (s Suspect) excess() float64 {
	return float64(s.Failed)/float64(s.OfFailed) - float64(s.Passed)/float64(s.OfPassed)
}

func likelierFirst(a, b Suspect) int { return cmp.Compare(b.excess(), a.excess()) }

// suspects ranks arcs, and the pairs that say more than either of their arcs. passers is passing.takers().
func suspects(o *usage.Outline, failing, passing *pathSample, passers map[int32]int) []Suspect {
	suspect := func(failed, passed int, arcs ...int32) Suspect {
		return Suspect{Arcs: arcs, Failed: failed, OfFailed: len(failing.paths), Passed: passed, OfPassed: len(passing.paths)}
	}
	var arcs []Suspect
	failers := failing.takers()
	for _, arc := range slices.Sorted(maps.Keys(failers)) {
		arcs = append(arcs, suspect(failers[arc], passers[arc], arc))
	}
	slices.SortStableFunc(arcs, likelierFirst)
	arcs = arcs[:min(len(arcs), pairedArcs)]
	bitOf := make([]uint32, len(o.Arcs))
	for i, s := range arcs {
		bitOf[s.Arcs[0]] = 1 << i
	}
	all, failed, passed := slices.Clone(arcs), failing.pairs(bitOf), passing.pairs(bitOf)
	for i, first := range arcs {
		for j, second := range arcs {
			pair := suspect(failed[0][j][i], passed[0][j][i], first.Arcs[0], second.Arcs[0])
			if adjacent := suspect(failed[1][j][i], passed[1][j][i], pair.Arcs...); adjacent.excess() >= pair.excess() {
				adjacent.Adjacent = true
				pair = adjacent
			}
			if pair.excess() > max(first.excess(), second.excess()) {
				all = append(all, pair)
			}
		}
	}
	const leastExcess = 0.2
	all = slices.DeleteFunc(all, func(s Suspect) bool { return s.excess() < leastExcess })
	slices.SortStableFunc(all, likelierFirst)
	all = slices.Clone(all[:min(len(all), mostSuspects)])
	for i := range all {
		for _, arc := range all[i].Arcs {
			all[i].Names = append(all[i].Names, o.Describe(arc))
		}
	}
	return all
}
