package values

import (
	"slices"

	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/usage"
)

// Factor is a part of an input whose values are worth combining: an int, a
// float or a one_of. A pick or an expr depends on the case, and a named
// distribution says what is usual, not what is allowed, so these are no factors.
type Factor struct {
	Path   string // see [usage.Domain.Parts]
	Domain *usage.Domain
	// Valid holds the boundary values of a range, or each option of a
	// one_of, weight 0 or not, as a [usage.Option].
	Valid []any
	// Invalid holds a value of each class outside the domain.
	Invalid []any
	// Within is the option of the nearest one_of around the factor, without
	// which it is no part of the input. Its Factor is usage.None at the top.
	Within Setting
}

// Factors returns the factors of a checked input, outer ones first.
func Factors(input *usage.Domain, level Level) ([]Factor, error) {
	f := factoring{level: level}
	for path := range input.Parts() {
		f.paths = append(f.paths, path)
	}
	if input == nil {
		return nil, nil
	}
	err := f.add(input, input, Setting{Factor: usage.None})
	return f.factors, err
}

type factoring struct {
	level   Level
	paths   []string // of the parts still to visit
	factors []Factor
}

// add visits d, which fills the same place in the input as place does: they
// differ where d is an option of a one_of.
func (f *factoring) add(d, place *usage.Domain, within Setting) (err error) {
	factor := Factor{Path: f.paths[0], Domain: d, Within: within}
	f.paths = f.paths[1:]
	switch d.Kind {
	case usage.IntDomain:
		r := Range[int64]{Min: int64(d.Low), Max: int64(d.High)}
		err = setBoundaries(&factor, Ints, r, f.level, func(x int64) any { return int(x) })
	case usage.FloatDomain:
		r := Range[float64]{Min: d.Parameters[0], Max: d.Parameters[1]}
		err = setBoundaries(&factor, Floats, r, f.level, func(x float64) any { return x })
	case usage.OneOfDomain:
		factor.Invalid = outsider(d.Items)
	default:
		for i := 0; err == nil && i < len(d.Items); i++ {
			err = f.add(d.Items[i], d.Items[i], within)
		}
		return err
	}
	// What lies just outside one option may be inside another.
	factor.Invalid = slices.DeleteFunc(factor.Invalid, func(v any) bool { return holds(place, v) })
	f.factors = append(f.factors, factor)
	if d.Kind == usage.OneOfDomain {
		return f.addOptions(len(f.factors)-1, place)
	}
	return err
}

func (f *factoring) addOptions(factor int, place *usage.Domain) error {
	for i, item := range f.factors[factor].Domain.Items {
		if err := f.add(item, place, Setting{factor, i}); err != nil {
			return err
		}
		f.factors[factor].Valid = append(f.factors[factor].Valid, usage.Option(i))
	}
	return nil
}

func setBoundaries[T int64 | float64](f *Factor, boundaries func(Range[T], Level) ([]Value[T], error), r Range[T], level Level, data func(T) any) error {
	inside, err := boundaries(r, level)
	if err != nil {
		return err
	}
	for _, v := range inside {
		if v.Valid() {
			f.Valid = append(f.Valid, data(v.Value))
		}
	}
	around, err := boundaries(r, Normal)
	for _, v := range around {
		if !v.Valid() {
			f.Invalid = append(f.Invalid, data(v.Value))
		}
	}
	return err
}

// outsider returns a value like the options that is none of them, if they are
// all texts or all whole numbers.
func outsider(options []*usage.Domain) []any {
	var members, outsiders []any
	texts, numbers := 0, 0
	for _, option := range options {
		switch v := option.Value.Data.(type) {
		case string:
			texts, members, outsiders = texts+1, append(members, v), append(outsiders, "not-"+v)
		case int:
			numbers, members, outsiders = numbers+1, append(members, v), append(outsiders, v+1)
		}
	}
	if len(options) == 0 || max(texts, numbers) < len(options) {
		return nil
	}
	if numbers > 0 {
		slices.Reverse(outsiders) // Past the last is clearer than in a gap.
	}
	all := Enum(members, Normal, outsiders...)
	if last := all[len(all)-1]; !last.Valid() {
		return []any{last.Value}
	}
	return nil
}

// holds reports whether a domain may give v.
func holds(d *usage.Domain, v any) bool {
	switch d.Kind {
	case usage.ConstantDomain:
		return value.Equal(d.Value.Data, v)
	case usage.IntDomain:
		n, ok := v.(int)
		return ok && d.Low <= n && n <= d.High
	case usage.FloatDomain:
		x, ok := value.Number(v)
		return ok && d.Parameters[0] <= x && x <= d.Parameters[1]
	case usage.OneOfDomain:
		return slices.ContainsFunc(d.Items, func(option *usage.Domain) bool { return holds(option, v) })
	case usage.ListDomain, usage.MapDomain:
		for i, item := range d.Items {
			if part, ok := partOf(d, v, i); !ok || !holds(item, part) {
				return false
			}
		}
		return size(v) == len(d.Items)
	}
	return true
}

// partOf returns the part of v that item i of a list or a map stands for.
func partOf(d *usage.Domain, v any, i int) (part any, ok bool) {
	switch v := v.(type) {
	case []any:
		if d.Kind == usage.ListDomain && i < len(v) {
			return v[i], true
		}
	case map[string]any:
		if d.Kind == usage.MapDomain {
			part, ok = v[d.Names[i]]
		}
	}
	return part, ok
}

// size is the length of a list or a map, and -1 for anything else.
func size(v any) int {
	switch v := v.(type) {
	case []any:
		return len(v)
	case map[string]any:
		return len(v)
	}
	return -1
}
