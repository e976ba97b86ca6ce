package values

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

// spell writes an invalid value with a mark for its class: <-1 0 200 >201.
func spell[T any](values []Value[T], err error) string {
	if err != nil {
		return "error"
	}
	marks := map[Class]string{Below: "<", Above: ">", Unlisted: "!"}
	var words []string
	for _, v := range values {
		words = append(words, fmt.Sprint(marks[v.Class], v.Value))
	}
	return strings.Join(words, " ")
}

func TestIntsAtEachLevel(t *testing.T) {
	type ints = Range[int64]
	const lo, hi = math.MinInt64, math.MaxInt64
	short := strings.NewReplacer("-9223372036854775808", "lo", "-9223372036854775807", "lo+1",
		"9223372036854775807", "hi", "9223372036854775806", "hi-1")
	for r, want := range map[ints][3]string{
		{Min: 0, Max: 200}:  {"0 200", "<-1 0 1 199 200 >201", "<-1 0 1 100 199 200 >201"},
		{Min: 5, Max: 5}:    {"5", "<4 5 >6", "<4 5 >6"},
		{Min: -3, Max: -2}:  {"-3 -2", "<-4 -3 -2 >-1", "<-4 -3 -2 >-1"},
		{Min: 1, Max: 3}:    {"1 3", "<0 1 2 3 >4", "<0 1 2 3 >4"},
		{0, 10, true, true}: {"1 9", "<0 1 2 8 9 >10", "<0 1 2 5 8 9 >10"},
		{Min: lo, Max: hi}:  {"lo hi", "lo lo+1 hi-1 hi", "lo lo+1 -1 hi-1 hi"},
		{Min: 1, Max: hi}:   {"1 hi", "<0 1 2 hi-1 hi", "<0 1 2 4611686018427387904 hi-1 hi"},
		{Min: hi, Max: hi}:  {"hi", "<hi-1 hi", "<hi-1 hi"},
		{Min: lo, Max: lo}:  {"lo", "lo >lo+1", "lo >lo+1"},
	} {
		for level, want := range want {
			if got := short.Replace(spell(Ints(r, Level(level)))); got != want {
				t.Errorf("%v at %v: got %s, want %s", r, Level(level), got, want)
			}
		}
	}
	for _, r := range []ints{{Min: 2, Max: 1}, {1, 2, true, true}, {hi, hi, true, false}, {lo, lo, false, true}} {
		if values, err := Ints(r, Normal); err == nil {
			t.Errorf("%v is empty, but gave %v", r, values)
		}
	}
}

func TestFloatsUseTheNextFloatAndStayFinite(t *testing.T) {
	inf := math.Inf(1)
	for _, c := range []struct {
		r     Range[float64]
		level Level
		want  string
	}{
		{Range[float64]{Min: 0, Max: 1}, Minimal, "0 1"},
		{Range[float64]{Min: 0, Max: 1}, Comprehensive, "<-5e-324 0 5e-324 0.5 0.9999999999999999 1 >1.0000000000000002"},
		{Range[float64]{1, 2, false, true}, Normal, "<0.9999999999999999 1 1.0000000000000002 1.9999999999999996 1.9999999999999998 >2"},
		{Range[float64]{-5e-324, -5e-324, false, false}, Comprehensive, "<-1e-323 -5e-324 >0"},
		{Range[float64]{-inf, inf, true, false}, Comprehensive, "-1.7976931348623157e+308 -1.7976931348623155e+308 0 1.7976931348623155e+308 1.7976931348623157e+308"},
		{Range[float64]{1, 1, true, false}, Minimal, "error"},
		{Range[float64]{Min: inf, Max: inf}, Minimal, "error"},
		{Range[float64]{Min: math.NaN(), Max: 1}, Minimal, "error"},
	} {
		if got := spell(Floats(c.r, c.level)); got != c.want {
			t.Errorf("%v at %v: got %s, want %s", c.r, c.level, got, c.want)
		}
	}
}

func TestEnumKeepsMembersAndAddsOneOutsider(t *testing.T) {
	members := []string{"b", "", "b", "a"}
	for level, want := range []string{"b  a", "b  a !x", "b  a !x"} {
		values := Enum(members, Level(level), "", "x", "y")
		if got := spell(values, nil); got != want {
			t.Errorf("%v: got %q, want %q", Level(level), got, want)
		}
		for _, v := range values {
			if v.Valid() != slices.Contains(members, v.Value) {
				t.Errorf("%q has Valid() = %v", v.Value, v.Valid())
			}
		}
	}
}

func TestLevelReadsAndWritesItsName(t *testing.T) {
	for want, name := range map[Level]string{Minimal: "minimal", Normal: "normal", Comprehensive: "comprehensive"} {
		var got Level
		if err := got.UnmarshalText([]byte(" " + strings.ToUpper(name))); err != nil || got != want {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
		if text, _ := want.MarshalText(); string(text) != name {
			t.Errorf("got %s, want %s", text, name)
		}
	}
	if _, err := ParseLevel("full"); err == nil || !strings.Contains(err.Error(), "minimal, normal or comprehensive") {
		t.Errorf("the error should list the levels: %v", err)
	}
}
