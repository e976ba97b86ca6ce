package script

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

// kinds is the set of types that a value can have.
type kinds uint8

const (
	boolean kinds = 1 << iota
	whole         // an int
	float         // a float64, so perhaps NaN
	text
	null
	number = whole | float
)

func (k kinds) only(these kinds) bool { return k&^these == 0 }

// level is how tightly an expression binds. The two languages agree on the order.
type level uint8

const (
	choice level = iota
	either
	both
	comparison
	sum
	product
	prefix
	atom
)

// term is an expression in Sojourn's language.
type term struct {
	code  string
	level level
	kinds kinds
	known *node // the literal that it is, if it is one
}

// maxCode bounds a term, since a conversion repeats its operand and nesting multiplies that.
const maxCode = 20_000

// within returns the code as an operand that must bind at least so tightly.
func (t term) within(l level) string {
	switch {
	case len(t.code) > maxCode:
		return t.code[:maxCode+1] // It stays too long, and is refused in the end.
	case t.level < l:
		return "(" + t.code + ")"
	}
	return t.code
}

func infix(a term, operator string, b term, l level, k kinds) term {
	left := l
	if l == comparison { // a < b < c is a chain in one language and not in the other.
		left++
	}
	return term{code: a.within(left) + " " + operator + " " + b.within(l+1), level: l, kinds: k}
}

func compare(a term, operator string, b term) term { return infix(a, operator, b, comparison, boolean) }

func unary(operator string, a term, k kinds) term {
	return term{code: operator + a.within(atom), level: prefix, kinds: k}
}

func call(function string, k kinds, arguments ...term) term {
	var codes []string
	for _, argument := range arguments {
		codes = append(codes, argument.within(choice))
	}
	return term{code: function + "(" + strings.Join(codes, ", ") + ")", level: atom, kinds: k}
}

func choose(test, a, b term) term {
	return term{code: test.within(either) + " ? " + a.within(either) + " : " + b.within(either), level: choice, kinds: a.kinds | b.kinds}
}

func literal(v any) term {
	t := term{code: "nil", level: atom, kinds: null, known: &node{literal: v}}
	switch v := v.(type) {
	case bool:
		t.code, t.kinds = strconv.FormatBool(v), boolean
	case string:
		t.code, t.kinds = strconv.Quote(v), text
	case float64:
		t.code, t.kinds = strconv.FormatFloat(v, 'e', -1, 64), float
		if math.IsNaN(v) {
			t.code, t.level = "0 / 0", product
		} else if size := math.Abs(v); size <= 1<<53 && size > 1e-7 || v == 0 {
			if t.code = strconv.FormatFloat(v, 'f', -1, 64); v == math.Trunc(v) {
				t.kinds = whole
			}
		}
	}
	return t
}

// byType applies f to a value whose type is known only when it runs, once for each type.
func byType(t term, f func(term) term) term {
	var result term
	for _, family := range []kinds{number, boolean, text, null} {
		if t.kinds&family == 0 {
			continue
		}
		narrow := t
		if narrow.kinds &= family; result.code == "" {
			result = f(narrow)
		} else {
			name := map[kinds]string{boolean: "bool", text: "string", null: "nil"}[family]
			result = choose(compare(call("type", text, t), "==", literal(name)), f(narrow), result)
		}
	}
	return result
}

func byTypes(a, b term, f func(a, b term) term) term {
	return byType(a, func(a term) term { return byType(b, func(b term) term { return f(a, b) }) })
}

// truthy is JavaScript's ToBoolean.
func truthy(t term) term {
	return byType(t, func(t term) term {
		switch t.kinds {
		case boolean:
			return t
		case null:
			return literal(false)
		case text:
			return compare(t, "!=", literal(""))
		case whole:
			return compare(t, "!=", literal(0.0))
		}
		return compare(call("abs", t.kinds, t), ">", literal(0.0)) // NaN is false too.
	})
}

const decimal = `^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$`

var decimalPattern = regexp.MustCompile(decimal)

// numeric is JavaScript's ToNumber, for decimal numerals.
func numeric(t term) term {
	return byType(t, func(t term) term {
		switch {
		case t.kinds == null:
			return literal(0.0)
		case t.kinds == boolean && t.known != nil:
			return literal(map[any]float64{true: 1}[t.known.literal])
		case t.kinds == boolean:
			return choose(t, literal(1.0), literal(0.0))
		case t.kinds != text:
			return t
		case t.known != nil:
			digits := strings.TrimSpace(t.known.literal.(string))
			if x, err := strconv.ParseFloat(digits, 64); digits == "" || err == nil && decimalPattern.MatchString(digits) {
				return literal(x)
			}
			return literal(math.NaN())
		}
		digits := call("trim", text, t)
		return choose(compare(digits, "matches", literal(decimal)), call("float", float, digits),
			choose(compare(digits, "==", literal("")), literal(0.0), literal(math.NaN())))
	})
}

// textual is JavaScript's ToString, of a value of one type.
func textual(t term) term {
	switch t.kinds {
	case text:
		return t
	case null:
		return literal("null")
	case boolean, whole:
		return call("string", text, t)
	}
	// JSON spells finite numbers as JavaScript does, but for a last .0. Adding 0 turns -0 into 0.
	finite := compare(infix(t, "-", t, sum, float), "==", literal(0.0))
	endless := choose(compare(t, ">", literal(0.0)), literal("Infinity"), choose(compare(t, "<", literal(0.0)), literal("-Infinity"), literal("NaN")))
	digits := call("toJSON", text, infix(t, "+", literal(0.0), sum, float))
	return choose(finite, call("trimSuffix", text, digits, literal(".0")), endless)
}
