package values_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/sojourn/sojourn/walk/values"
)

// problem is a standard problem. In its model, 3^4 is four factors of three values.
type problem struct {
	strength int
	model    string
	pict     int // rows that Microsoft's PICT needs
	most     int // rows that Cover may take before it counts as having got worse
}

func standardProblems() []problem {
	return []problem{
		{2, "3^4", 12, 9},
		{2, "3^13", 19, 15},
		{2, "4^15 3^17 2^29", 38, 29},
		{2, "4^1 3^39 2^35", 28, 21},
		{2, "2^100", 16, 10},
		{2, "10^20", 213, 178},
		{3, "3^13", 74, 53},
		{3, "4^6", 111, 64},
		{3, "5^7", 242, 190},
		{3, "2^50", 38, 32},
		{3, "2^7 3^2 4^1 10^2", 401, 400},
	}
}

func (p problem) String() string { return fmt.Sprintf("t=%d %s", p.strength, p.model) }

func (p problem) spec() values.Spec {
	spec := values.Spec{Strength: p.strength}
	for term := range strings.FieldsSeq(p.model) {
		base, exponent, _ := strings.Cut(term, "^")
		size, _ := strconv.Atoi(base)
		factors, _ := strconv.Atoi(exponent)
		spec.Sizes = append(spec.Sizes, uniform(size, factors)...)
	}
	return spec
}

func TestStandardProblemsNeedFewerRowsThanPICT(t *testing.T) {
	for _, p := range standardProblems() {
		t.Run(p.String(), func(t *testing.T) {
			t.Parallel()
			if array := cover(t, p.spec()); len(array.Rows) > min(p.most, p.pict-1) || len(array.Excluded)+len(array.Undecided) > 0 {
				t.Errorf("%d rows, want at most %d; left out %v and %v", len(array.Rows), p.most, array.Excluded, array.Undecided)
			}
		})
	}
}

// benchmark takes a new seed each time round, and verifies each array off the clock.
func benchmark(b *testing.B, p problem) {
	spec := p.spec()
	var arrays []values.Array
	for b.Loop() {
		array, err := values.Cover(spec)
		if err != nil {
			b.Fatal(err)
		}
		if spec.Seed++; len(arrays) < 100 {
			arrays = append(arrays, array)
		}
	}
	var sizes []int
	for _, array := range arrays {
		if err := verify(spec, array); err != nil {
			b.Fatal(err)
		}
		sizes = append(sizes, len(array.Rows))
	}
	b.ReportMetric(float64(slices.Min(sizes)), "min-rows")
	b.ReportMetric(float64(slices.Max(sizes)), "max-rows")
}

func BenchmarkStandard(b *testing.B) {
	for _, p := range standardProblems() {
		b.Run(p.String(), func(b *testing.B) {
			benchmark(b, p)
			b.ReportMetric(float64(p.pict), "PICT-rows")
		})
	}
}

// BenchmarkArc has the sizes that the inputs of one arc usually have.
func BenchmarkArc(b *testing.B) {
	for _, model := range []string{"4^2", "2^3", "5^1 4^1 3^1", "2^4", "4^4", "4^2 3^1 2^1", "5^2 4^2", "6^4", "7^4"} {
		p := problem{strength: 2, model: model}
		b.Run(p.String(), func(b *testing.B) { benchmark(b, p) })
	}
}
