package expression

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/expr-lang/expr"

	"github.com/sojourn/sojourn/internal/value"
)

// Names that only rewritten expressions use.
const (
	fieldName   = "$field"
	equalName   = "$equal"
	inName      = "$in"
	unknownName = "$unknown"
	stepName    = "$step"
	maskedName  = "$masked"
)

// Masked stands for a secret literal in a stored expression. It compiles
// wherever the literal did, and has no value.
const Masked = "(" + maskedName + "())"

func functions() []expr.Option {
	return []expr.Option{
		expr.Function(fieldName, func(args ...any) (any, error) { return args[2].(*access).take(args[0], args[1]) }),
		expr.Function(equalName, func(args ...any) (any, error) { return value.Equal(args[0], args[1]), nil }, new(func(any, any) bool)),
		expr.Function(inName, contains, new(func(any, any) bool)),
		expr.Function(unknownName, func(args ...any) (any, error) {
			return value.Placeholder{Source: args[0].(string), Step: args[1].(int)}, nil
		}),
		expr.Function("put", put, new(func(any, any, any) any)),
		expr.Function("remove", remove, new(func(any, any) any)),
		expr.Function("fmod", fmod, new(func(any, any) float64)),
		expr.Function("toJSON", func(args ...any) (any, error) { return value.JSON(args[0]), nil }, new(func(any) string)),
		expr.Function(maskedName, func(...any) (any, error) { return nil, errors.New("a secret was masked here") }),
		inKeyOrder("keys", func(e value.Entry) any { return e.Key }),
		inKeyOrder("values", func(e value.Entry) any { return e.Value }),
		inKeyOrder("toPairs", func(e value.Entry) any { return []any{e.Key, e.Value} }),
	}
}

// inKeyOrder replaces a built-in function that follows Go's random map order.
func inKeyOrder(name string, part func(value.Entry) any) expr.Option {
	return expr.Function(name, func(args ...any) (any, error) {
		entries, ok := value.Entries(args[0])
		if !ok {
			return nil, fmt.Errorf("%s needs a map, not %s", name, value.JSON(args[0]))
		}
		list := make([]any, len(entries))
		for i, entry := range entries {
			list[i] = part(entry)
		}
		return list, nil
	}, new(func(any) []any))
}

// fmod is the remainder of any two numbers; % takes only whole ones.
func fmod(args ...any) (any, error) {
	a, isA := value.Number(args[0])
	b, isB := value.Number(args[1])
	if !isA || !isB {
		return nil, fmt.Errorf("fmod needs two numbers, not %s", value.JSON(args))
	}
	return math.Mod(a, b), nil
}

// lookup finds a field of a map, or an item of a list, from its end if negative.
func lookup(from, key any) (any, bool) {
	key = asKey(key)
	switch m := from.(type) {
	case map[string]any:
		item, ok := m[value.Text(key)]
		return item, ok
	case map[any]any:
		if item, ok := m[key]; ok {
			return item, true
		}
	}
	if list, ok := value.List(from); ok {
		i, ok := key.(int)
		if i < 0 {
			i += len(list)
		}
		if !ok || i < 0 || i >= len(list) {
			return nil, false
		}
		return list[i], true
	}
	fields, _ := value.Fields(from)
	item, ok := fields[value.Text(key)]
	return item, ok
}

// asKey makes 3.0 the same key as 3.
func asKey(key any) any {
	if x, ok := key.(float64); ok && x == float64(int(x)) {
		return int(x)
	}
	return key
}

func contains(args ...any) (any, error) {
	item, within := args[0], args[1]
	if list, ok := value.List(within); ok {
		return slices.ContainsFunc(list, func(other any) bool { return value.Equal(item, other) }), nil
	}
	if _, found := lookup(within, item); found {
		return true, nil
	}
	if _, ok := value.Fields(within); !ok {
		return nil, fmt.Errorf("in needs a list or a map, not %s", value.JSON(within))
	}
	return false, nil
}

// put returns a copy of a map with one key set. A key keeps its type, so that
// an id that came as a number is sent back as one.
func put(args ...any) (any, error) {
	if fields, ok := args[0].(map[string]any); ok {
		if key, ok := args[1].(string); ok {
			fields = maps.Clone(fields)
			fields[key] = args[2]
			return fields, nil
		}
	}
	m, err := without("put", args[0], args[1])
	if err == nil {
		m[asKey(args[1])] = args[2]
	}
	return m, err
}

// remove returns a copy of a map without one key.
func remove(args ...any) (any, error) {
	if fields, ok := args[0].(map[string]any); ok {
		fields = maps.Clone(fields)
		delete(fields, value.Text(asKey(args[1])))
		return fields, nil
	}
	return without("remove", args[0], args[1])
}

func without(function string, from, key any) (map[any]any, error) {
	entries, ok := value.Entries(from)
	if !ok {
		return nil, fmt.Errorf("%s needs a map, not %s", function, value.JSON(from))
	}
	m, text := make(map[any]any, len(entries)+1), value.Text(asKey(key))
	for _, entry := range entries {
		if value.Text(entry.Key) != text {
			m[entry.Key] = entry.Value
		}
	}
	return m, nil
}
