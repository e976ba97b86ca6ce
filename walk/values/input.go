package values

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/sojourn/sojourn/usage"
)

// Options says which rows to make for an input.
type Options struct {
	Level    Level
	Strength int // 0 means 2: all pairs
	// Invalid adds a row for each class of invalid values, at any level.
	Invalid bool
	Seed    uint64
	// Cache, if not nil, saves the search for inputs of a shape seen before.
	Cache *Cache
}

// Cache remembers covering arrays by their shape. The zero Cache is empty and
// ready. It belongs to one goroutine.
type Cache struct{ rows map[string][][]int }

// Rows returns presets that between them hold every combination of Strength
// valid values of an input's [Factors]. An input with no factor has no rows.
//
// The invalid rows come after the valid ones, which are the same with or
// without them. Each has one invalid value, so that none masks another.
func Rows(input *usage.Domain, options Options) ([]usage.Preset, error) {
	factors, err := Factors(input, options.Level)
	if err != nil || len(factors) == 0 {
		return nil, err
	}
	rows, err := cmp.Or(options.Cache, &Cache{}).cover(factors, cmp.Or(options.Strength, 2), options.Seed)
	if err != nil {
		return nil, err
	}
	presets := make([]usage.Preset, len(rows))
	for r, row := range rows {
		presets[r] = make(usage.Preset, len(factors))
		for f, v := range row {
			if v < len(factors[f].Valid) {
				presets[r][factors[f].Path] = factors[f].Valid[v]
			}
		}
	}
	if options.Invalid {
		presets = append(presets, invalidRows(factors, presets)...)
	}
	return presets, nil
}

// specOf gives each factor inside a one_of one more value, "absent", which it
// has just when another option is chosen.
func specOf(factors []Factor) (spec Spec) {
	for f, factor := range factors {
		absent, within := len(factor.Valid), factor.Within
		if within.Factor == usage.None {
			spec.Sizes = append(spec.Sizes, absent)
			continue
		}
		spec.Sizes = append(spec.Sizes, absent+1)
		spec.Rules = append(spec.Rules, Rule{
			Reads: []int{within.Factor, f},
			Allow: func(row []int) bool { return (row[f] != absent) == (row[within.Factor] == within.Value) },
		})
	}
	return spec
}

func (c *Cache) cover(factors []Factor, strength int, seed uint64) ([][]int, error) {
	key := fmt.Sprint(strength, seed)
	for _, factor := range factors {
		key += fmt.Sprint(";", len(factor.Valid), factor.Within)
	}
	if rows, ok := c.rows[key]; ok {
		return rows, nil
	}
	spec := specOf(factors)
	spec.Strength, spec.Seed = strength, seed
	array, err := Cover(spec)
	if err != nil {
		return nil, err
	} else if len(array.Undecided) > 0 {
		return nil, fmt.Errorf("%w: its one_of are nested too deeply to combine; lower the strength", ErrTooLarge)
	}
	if c.rows == nil {
		c.rows = map[string][][]int{}
	}
	c.rows[key] = array.Rows
	return array.Rows, nil
}

// invalidRows puts each invalid value into a valid row that has its factor,
// taking those rows in turn.
func invalidRows(factors []Factor, valid []usage.Preset) (rows []usage.Preset) {
	for _, factor := range factors {
		hosts := slices.DeleteFunc(slices.Clone(valid), func(row usage.Preset) bool { return row[factor.Path] == nil })
		for _, v := range factor.Invalid {
			row := maps.Clone(hosts[len(rows)%len(hosts)])
			row[factor.Path] = v
			rows = append(rows, row)
		}
	}
	return rows
}
