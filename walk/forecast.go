package walk

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/sojourn/sojourn/usage"
)

// spectrum says how many elements were in each number of cases.
type spectrum struct {
	usage.Share
	cases    int
	elements map[int]int
}

func (t *tally) spectrum(sightings []sighting) spectrum {
	s := spectrum{Share: usage.Share{Total: len(sightings)}, cases: t.cases, elements: map[int]int{}}
	for _, seen := range sightings {
		if seen.cases > 0 {
			s.elements[seen.cases]++
			s.Covered++
		}
	}
	return s
}

// expected returns how many elements n cases cover on average. It is the mean
// over all ways to choose n of the simulated cases (Hurlbert's rarefaction),
// which has no bias for any n up to their number.
func (s spectrum) expected(n int) (covered float64) {
	all := combin.LogGeneralizedBinomial(float64(s.cases), float64(n))
	for _, with := range slices.Sorted(maps.Keys(s.elements)) {
		seen := 1.0
		if without := s.cases - with; without >= n {
			seen = -math.Expm1(combin.LogGeneralizedBinomial(float64(without), float64(n)) - all)
		}
		covered += float64(s.elements[with]) * max(seen, 0)
	}
	return covered
}
