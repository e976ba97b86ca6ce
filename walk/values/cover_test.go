package values_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sojourn/sojourn/walk/values"
)

func uniform(size, factors int) []int { return slices.Repeat([]int{size}, factors) }

// tuple pairs up its arguments as factor and value.
func tuple(numbers ...int) values.Tuple {
	var t values.Tuple
	for pair := range slices.Chunk(numbers, 2) {
		t = append(t, values.Setting{Factor: pair[0], Value: pair[1]})
	}
	return t
}

func randomSpec(rng *rand.Rand) values.Spec {
	spec := values.Spec{Strength: 1 + rng.IntN(4), Seed: rng.Uint64()}
	k := 1 + rng.IntN(5)
	for range k {
		spec.Sizes = append(spec.Sizes, 1+rng.IntN(4))
	}
	someFactors := func() []int { return rng.Perm(k)[:1+rng.IntN(k)] }
	for range rng.IntN(2) * rng.IntN(6) {
		var forbidden values.Tuple
		for _, f := range someFactors() {
			forbidden = append(forbidden, tuple(f, rng.IntN(spec.Sizes[f]))...)
		}
		spec.Forbidden = append(spec.Forbidden, forbidden)
	}
	for range rng.IntN(2) * rng.IntN(3) {
		reads, modulus, equal := someFactors(), 2+rng.IntN(3), rng.IntN(2) == 0
		rule := values.Rule{Allow: func(row []int) bool {
			sum := 0
			for _, f := range reads {
				sum += row[f]
			}
			return (sum%modulus == 0) == equal
		}}
		if rng.IntN(2) == 0 {
			rule.Reads = reads
		}
		spec.Rules = append(spec.Rules, rule)
	}
	for range rng.IntN(2) * rng.IntN(5) {
		row := make([]int, rng.IntN(k+1))
		for f := range row {
			row[f] = rng.IntN(spec.Sizes[f]+1) - 1
		}
		spec.Given = append(spec.Given, row)
	}
	return spec
}

func TestRandomSpecsAgreeWithBruteForceAndRepeat(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		spec := randomSpec(rng)
		array := cover(t, spec)
		if err := verifyReports(spec, array); err != nil {
			t.Fatalf("%v\nspec: %+v", err, spec)
		}
		if again, _ := values.Cover(spec); !reflect.DeepEqual(array, again) {
			t.Fatalf("two results for %+v", spec)
		}
	}
}

func TestKnownOptimaAreReachedAndProven(t *testing.T) {
	for _, c := range []struct {
		spec values.Spec
		rows int
	}{
		{values.Spec{Strength: 2}, 1},
		{values.Spec{Strength: 1, Sizes: []int{2, 5, 3}}, 5},
		{values.Spec{Strength: 9, Sizes: []int{2, 5, 3}}, 30},
		{values.Spec{Strength: 2, Sizes: []int{6, 7, 6}}, 42},
		{values.Spec{Strength: 2, Sizes: uniform(2, 4)}, 5},
		{values.Spec{Strength: 2, Sizes: uniform(2, 10)}, 6},
		{values.Spec{Strength: 2, Sizes: uniform(2, 11)}, 7},
		{values.Spec{Strength: 2, Sizes: uniform(7, 8)}, 49},
		{values.Spec{Strength: 2, Sizes: uniform(8, 9)}, 64},
		{values.Spec{Strength: 2, Sizes: uniform(9, 10)}, 81},
		{values.Spec{Strength: 4, Sizes: uniform(5, 6)}, 625},
		{values.Spec{Strength: 2, Sizes: uniform(2, 2), Given: [][]int{{0, 0}, {0, 0}, {1}}}, 5},
		{values.Spec{Strength: 2, Sizes: uniform(3, 3), Given: [][]int{{1, 1, 1}, {2}, {values.Free, 0}}}, 9},
	} {
		if array := cover(t, c.spec); len(array.Rows) != c.rows || array.LowerBound != c.rows {
			t.Errorf("%+v: %d rows and a bound of %d, want %d", c.spec, len(array.Rows), array.LowerBound, c.rows)
		}
	}
}

func TestFourFactorsOfSixValuesNeed37Rows(t *testing.T) {
	if array := cover(t, values.Spec{Strength: 2, Sizes: uniform(6, 4)}); array.LowerBound != 37 {
		t.Errorf("the bound is %d", array.LowerBound)
	}
}

func TestConstructionsYieldToConstraintsAndGivenRows(t *testing.T) {
	for _, sizes := range [][]int{uniform(6, 6), {5, 5, 5, 5, 5, 5, 4}} {
		spec := values.Spec{
			Strength: 2, Sizes: sizes,
			Forbidden: []values.Tuple{tuple(0, 0, 1, 0), tuple(2, 1, 3, 1, 4, 1)},
			Given:     [][]int{{1, 2, 3, 4}, {values.Free, 0}},
		}
		if err := verifyReports(spec, cover(t, spec)); err != nil {
			t.Error(err)
		}
	}
}

func TestSeedsGiveDifferentArrays(t *testing.T) {
	spec := values.Spec{Strength: 2, Sizes: []int{4, 3, 2, 2, 2}}
	first := cover(t, spec)
	spec.Seed++
	if reflect.DeepEqual(first, cover(t, spec)) {
		t.Error("the seed made no difference")
	}
}

func TestExclusionsImpliedByALongChainAreProven(t *testing.T) {
	// A 1 forces a 1 in the next factor, so no 1 comes anywhere before a 0.
	const k = 18
	spec := values.Spec{Strength: 2, Sizes: uniform(2, k)}
	for f := range k - 1 {
		spec.Forbidden = append(spec.Forbidden, tuple(f, 1, f+1, 0))
	}
	array := cover(t, spec)
	if len(array.Excluded) != k*(k-1)/2 || len(array.Rows) != k+1 {
		t.Errorf("%d excluded, %d undecided, %d rows", len(array.Excluded), len(array.Undecided), len(array.Rows))
	}
}

func TestARuleOnManyFactorsIsDecidedOnlyIfItSaysWhatItReads(t *testing.T) {
	rule := values.Rule{Allow: func(row []int) bool { return row[3] == row[20] }}
	spec := values.Spec{Strength: 2, Sizes: slices.Concat(uniform(2, 24), []int{5, 5}), Rules: []values.Rule{rule}}
	want := []values.Tuple{tuple(3, 1, 20, 0), tuple(3, 0, 20, 1)}
	if array := cover(t, spec); array.Excluded != nil || !reflect.DeepEqual(array.Undecided, want) {
		t.Errorf("excluded %v, undecided %v", array.Excluded, array.Undecided)
	}
	spec.Rules[0].Reads = []int{3, 20}
	if array := cover(t, spec); array.Undecided != nil || !reflect.DeepEqual(array.Excluded, want) {
		t.Errorf("excluded %v, undecided %v", array.Excluded, array.Undecided)
	}
}

func TestAHopelessRuleEnds(t *testing.T) {
	never := values.Rule{Allow: func([]int) bool { return false }}
	array := cover(t, values.Spec{Strength: 2, Sizes: uniform(4, 30), Rules: []values.Rule{never}})
	if len(array.Rows)+len(array.Excluded) > 0 {
		t.Errorf("%d rows, and %d tuples excluded without proof", len(array.Rows), len(array.Excluded))
	}
}

func TestBadSpecsAreRefusedWithTheCause(t *testing.T) {
	two := uniform(2, 2)
	always := func([]int) bool { return true }
	for want, spec := range map[string]values.Spec{
		"strength is 0":                {Sizes: two},
		"factor 1 has no values":       {Strength: 2, Sizes: []int{2, 0}},
		"tuple 0 is empty":             {Strength: 2, Sizes: two, Forbidden: []values.Tuple{{}}},
		"factor 0 appears twice":       {Strength: 2, Sizes: two, Forbidden: []values.Tuple{tuple(0, 0, 0, 1)}},
		"rule 0 has no Allow":          {Strength: 2, Sizes: two, Rules: []values.Rule{{}}},
		"rule 0: there is no factor 2": {Strength: 2, Sizes: two, Rules: []values.Rule{{Allow: always, Reads: []int{2}}}},
		"row 0: there is no factor 2":  {Strength: 2, Sizes: two, Given: [][]int{{0, 0, 0}}},
		"0 to 1, not -2":               {Strength: 2, Sizes: two, Given: [][]int{{-2}}},
		"large: 1001 factors":          {Strength: 1, Sizes: uniform(2, 1001)},
		"large: 1001000 combinations":  {Strength: 2, Sizes: []int{1000, 1001}},
		"large: +Inf combinations":     {Strength: 50, Sizes: uniform(math.MaxInt, 100)},
		"large: rows × groups":         {Strength: 2, Sizes: append(uniform(2, 200), 300, 300)},
	} {
		_, err := values.Cover(spec)
		if !strings.Contains(fmt.Sprint(err), want) || errors.Is(err, values.ErrTooLarge) != strings.HasPrefix(want, "large") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
