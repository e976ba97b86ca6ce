package stored

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sojourn/sojourn/internal/suggest"
	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
)

// filler turns a stored input into a preset. What the input leaves out, and each
// hole in it (a placeholder or a masked secret), is left to the model.
type filler struct {
	mask  *usage.Mask
	paths map[*usage.Domain]string

	// Of the latest preset.
	preset usage.Preset
	picks  []pick
	live   bool
}

// pick is a pick whose stored value is a hole. Which of the list it was still matters.
type pick struct {
	path string
	keys []string // that lead to it in the input
	want any
}

func newFiller(mask *usage.Mask) filler {
	return filler{mask: mask, paths: map[*usage.Domain]string{}}
}

var placeholder = regexp.MustCompile(`(?s)^<.+ of step \d+>$`)

func (f *filler) hasHole(v any) (found bool) {
	value.Map(v, func(scalar any) any {
		text, _ := scalar.(string)
		found = found || f.mask != nil && strings.Contains(text, usage.Masked) || strings.HasPrefix(text, "<") && placeholder.MatchString(text)
		return scalar
	})
	return found
}

func (f *filler) presetOf(d *usage.Domain, input any, live bool) (usage.Preset, error) {
	if f.preset, f.picks, f.live = nil, f.picks[:0], live; d == nil && input != nil {
		return nil, errors.New("takes no input")
	} else if d == nil {
		return nil, nil
	}
	if _, known := f.paths[d]; !known {
		for path, part := range d.Parts() {
			f.paths[part] = path
		}
	}
	if f.preset = (usage.Preset{}); input == nil {
		return f.preset, nil
	}
	return f.preset, f.fix(d, input, nil)
}

func (f *filler) fix(d *usage.Domain, v any, keys []string) error {
	fields, isMap := value.Fields(v)
	items, isList := value.List(v)
	switch path := f.paths[d]; {
	case d.Kind == usage.MapDomain && isMap:
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			i := slices.Index(d.Names, name)
			if i < 0 {
				return fmt.Errorf("has no input %q%s", strings.Join(append(keys, name), "."), suggest.Hint(name, slices.Values(d.Names), "it has "+listed(d.Names)))
			} else if err := f.fix(d.Items[i], fields[name], append(keys, name)); err != nil {
				return err
			}
		}
	case d.Kind == usage.ListDomain && isList && len(items) == len(d.Items):
		for i, item := range items {
			if err := f.fix(d.Items[i], item, append(keys, strconv.Itoa(i))); err != nil {
				return err
			}
		}
	case f.live && (d.Kind == usage.ExprDomain || d.Kind == usage.PickDomain):
	case !f.hasHole(v):
		f.preset[path] = v
	case d.Kind == usage.PickDomain:
		f.picks = append(f.picks, pick{path, slices.Clone(keys), v})
	case d.Kind == usage.OneOfDomain:
		if i, rest := f.option(d, v, isMap || isList); i >= 0 {
			f.preset[path] = usage.Option(i)
			return f.fix(d.Items[i], rest, keys)
		}
	}
	return nil
}

// option returns the option of a one_of that a value with a hole is, and the value to fit to that.
// If it could be any, as a masked card with no mark could, it is -1 and the draw decides.
func (f *filler) option(d *usage.Domain, v any, hasParts bool) (int, any) {
	bare := f.unmarked(v)
	admits := func(option *usage.Domain) bool { return f.admits(option, bare) }
	if i, rest := takeMark(v); i >= 0 && i < len(d.Items) && admits(d.Items[i]) {
		return i, rest
	} else if hasParts || slices.ContainsFunc(d.Items, func(option *usage.Domain) bool { return !admits(option) }) {
		return slices.IndexFunc(d.Items, admits), bare
	}
	return -1, nil
}

// admits reports whether a domain could have given a stored value, or one of which it is a part.
func (f *filler) admits(d *usage.Domain, v any) bool {
	if d == nil {
		return v == nil
	}
	x, isNumber := value.Number(v)
	masked := f.mask != nil && v == usage.Masked
	switch d.Kind {
	case usage.ConstantDomain:
		return sameStored(d.Value.Data, v) || f.mask != nil && sameStored(f.mask.Value(d.Value.Data), v)
	case usage.OneOfDomain:
		return slices.ContainsFunc(d.Items, func(option *usage.Domain) bool { return f.admits(option, v) })
	case usage.IntDomain:
		n, isInt := v.(int)
		return masked || isInt && n >= d.Low && n <= d.High
	case usage.FloatDomain:
		return masked || x >= d.Parameters[0] && x <= d.Parameters[1]
	case usage.DistributionDomain:
		return masked || isNumber
	case usage.ListDomain:
		items, isList := value.List(v)
		return isList && slices.EqualFunc(d.Items, items, f.admits)
	case usage.MapDomain:
		fields, isMap := value.Fields(v)
		for name, field := range fields {
			if i := slices.Index(d.Names, name); i < 0 || !f.admits(d.Items[i], field) {
				return false
			}
		}
		return isMap
	}
	return true
}

// draw draws what the latest preset leaves open and adds that to it, so that the
// run sends the very input with which the guards were checked.
func (f *filler) draw(at *usage.Cursor, choice walk.Choice, dice usage.Dice) error {
	at.Drew = func(path string, drawn any) { choice.Preset[path] = drawn }
	for _, p := range f.picks {
		if !p.find(at, choice, dice) {
			delete(choice.Preset, p.path)
		}
	}
	_, err := at.Input(choice.Move, dice, choice.Preset)
	return err
}

// find presets the pick to the item that is wanted, if its list has that.
func (p pick) find(at *usage.Cursor, choice walk.Choice, dice usage.Dice) bool {
	const written = 100 // The list can have items from the model, beside one from each step.
	for option := range at.Steps + written {
		choice.Preset[p.path] = usage.Option(option)
		got, err := at.Input(choice.Move, dice, choice.Preset)
		for _, key := range p.keys {
			got = partOf(got, key)
		}
		if err != nil || sameStored(got, p.want) {
			return err == nil
		}
	}
	return false
}

func partOf(v any, key string) any {
	if items, isList := value.List(v); isList {
		i, _ := strconv.Atoi(key)
		return items[i]
	}
	fields, _ := value.Fields(v)
	return fields[key]
}
