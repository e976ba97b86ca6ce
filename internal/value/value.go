// Package value handles the user's own data: variables, inputs and replies.
//
// A plain value is nil, a bool, an int, a float64, a string, a BigInt, a
// Placeholder, a []any or a map[string]any of plain values. Expressions can
// make other lists and maps, and every function here takes those too.
package value

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/expr-lang/expr/vm/runtime"
	"github.com/go-json-experiment/json"
)

// BigInt is the digits of an integer too large for an int, so that an id goes
// back to the system exactly as it came.
type BigInt string

// Placeholder stands, off line, for a value that only a reply can give.
type Placeholder struct {
	Source string // such as out.order
	Step   int    // the step whose reply it is, from 1
}

func (p Placeholder) String() string { return fmt.Sprintf("<%s of step %d>", p.Source, p.Step) }

const maxDepth = 1000

// Plain returns a deep, plain copy of any Go value, as it would be after a
// trip through JSON.
func Plain(v any) (any, error) { return plain(v, maxDepth) }

func plain(v any, depth int) (_ any, err error) {
	if depth == 0 {
		return nil, fmt.Errorf("the value is nested more than %d deep", maxDepth)
	}
	switch x := v.(type) {
	case nil, bool, int, float64, string, BigInt, Placeholder:
		return v, nil
	case int64:
		return int(x), nil
	case []any:
		list := make([]any, len(x))
		for i, item := range x {
			if list[i], err = plain(item, depth-1); err != nil {
				return nil, err
			}
		}
		return list, nil
	case map[string]any:
		fields := make(map[string]any, len(x))
		for key, item := range x {
			if fields[key], err = plain(item, depth-1); err != nil {
				return nil, err
			}
		}
		return fields, nil
	case map[string]int:
		fields := make(map[string]any, len(x))
		for key, item := range x {
			fields[key] = item
		}
		return fields, nil
	case map[any]any:
		fields, _ := Fields(x)
		return plain(fields, depth)
	}
	text, err := json.Marshal(v, goValues)
	if err != nil {
		return nil, err
	}
	return Parse(text)
}

// List returns the items of any kind of list.
func List(v any) ([]any, bool) {
	if list, ok := v.([]any); ok {
		return list, true
	}
	r := reflect.ValueOf(v)
	if r.Kind() != reflect.Slice && r.Kind() != reflect.Array {
		return nil, false
	}
	list := make([]any, r.Len())
	for i := range list {
		list[i] = r.Index(i).Interface()
	}
	return list, true
}

// Entry is a key of a map with its value.
type Entry struct{ Key, Value any }

// Entries returns the entries of any kind of map, sorted by key, so that a
// seed gives the same case each time.
func Entries(v any) ([]Entry, bool) {
	var entries []Entry
	if fields, ok := v.(map[string]any); ok {
		entries = make([]Entry, 0, len(fields))
		for key, item := range fields {
			entries = append(entries, Entry{key, item})
		}
	} else if r := reflect.ValueOf(v); r.Kind() == reflect.Map {
		for key, item := range r.Seq2() {
			entries = append(entries, Entry{key.Interface(), item.Interface()})
		}
	} else {
		return nil, false
	}
	slices.SortFunc(entries, func(a, b Entry) int { return compareKeys(a.Key, b.Key) })
	return entries, true
}

// compareKeys puts numbers first, by size, then placeholders, by age, then text.
func compareKeys(a, b any) int {
	rank := func(key any) (int, float64) {
		if p, ok := key.(Placeholder); ok {
			return 1, float64(p.Step)
		}
		if x, ok := Number(key); ok {
			return 0, x
		}
		return 2, 0
	}
	kindA, x := rank(a)
	kindB, y := rank(b)
	if order := cmp.Or(cmp.Compare(kindA, kindB), cmp.Compare(x, y)); order != 0 {
		return order
	}
	return cmp.Compare(Text(a), Text(b))
}

// Fields returns any kind of map with its keys as text, as JSON has them.
func Fields(v any) (map[string]any, bool) {
	if fields, ok := v.(map[string]any); ok {
		return fields, true
	}
	entries, ok := Entries(v)
	if !ok {
		return nil, false
	}
	fields := make(map[string]any, len(entries))
	for _, entry := range entries {
		fields[Text(entry.Key)] = entry.Value
	}
	return fields, true
}

// Number returns an int or a float64 as a float64.
func Number(v any) (float64, bool) {
	switch x := v.(type) {
	case int:
		return float64(x), true
	case float64:
		return x, true
	}
	return math.NaN(), false
}

// Text returns a string as it is, and anything else as JSON.
func Text(v any) string {
	switch x := v.(type) {
	case string:
		return x
	case Placeholder:
		return x.String()
	}
	return JSON(v)
}

// Equal compares as JSON would: 3 equals 3.0 at any depth.
func Equal(a, b any) bool {
	switch a.(type) {
	case nil, bool, int, float64, string:
		return runtime.Equal(a, b)
	}
	if x, ok := List(a); ok {
		y, ok := List(b)
		return ok && slices.EqualFunc(x, y, Equal)
	}
	x, ok := Fields(a)
	if !ok {
		return runtime.Equal(a, b)
	}
	y, ok := Fields(b)
	if !ok || len(x) != len(y) {
		return false
	}
	for key, item := range x {
		if other, ok := y[key]; !ok || !Equal(item, other) {
			return false
		}
	}
	return true
}

// Map returns a copy of v with each scalar, keys included, passed through change.
func Map(v any, change func(any) any) any {
	if items, ok := List(v); ok {
		list := make([]any, len(items))
		for i, item := range items {
			list[i] = Map(item, change)
		}
		return list
	}
	entries, ok := Entries(v)
	if !ok {
		return change(v)
	}
	changed := make(map[any]any, len(entries))
	for _, entry := range entries {
		key := change(entry.Key)
		changed[key] = Map(entry.Value, change)
	}
	if _, textKeys := v.(map[string]any); textKeys {
		fields, _ := Fields(changed)
		return fields
	}
	return changed
}
