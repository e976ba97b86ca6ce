package script

import "strings"

// isHelper reports whether lowered expressions call a function of this name, which a variable would hide.
func isHelper(name string) bool {
	switch name {
	case "type", "abs", "trim", "trimSuffix", "float", "string", "toJSON":
		return true
	}
	return false
}

// lower returns an expression with the value that JavaScript would give. It has
// no kinds while a variable that it reads has none.
func lower(n *node) term {
	switch {
	case n.variable != nil:
		return term{code: n.variable.lowered, level: atom, kinds: n.variable.kinds}
	case n.operator == "":
		return literal(n.literal)
	case n.operator == "!":
		return test(n)
	case n.operator == "?":
		return choose(test(n.operands[0]), lower(n.operands[1]), lower(n.operands[2]))
	}
	a := lower(n.operands[0])
	if len(n.operands) == 1 {
		if a = numeric(a); n.operator == "-" {
			return unary("-", a, a.kinds)
		}
		return a
	}
	b := lower(n.operands[1])
	switch n.operator {
	case "&&", "||":
		return logical(a, n.operator, b)
	case "+":
		return byTypes(a, b, add)
	case "-", "*", "/", "%":
		return arithmetic(numeric(a), n.operator, numeric(b))
	case "<", "<=", ">", ">=":
		return byTypes(a, b, func(a, b term) term {
			if a.kinds|b.kinds == text {
				return compare(a, n.operator, b)
			}
			return compare(numeric(a), n.operator, numeric(b))
		})
	}
	return byTypes(a, b, func(a, b term) term { return equality(a, n.operator, b) })
}

// test lowers an expression of which only the truth matters.
func test(n *node) term {
	switch n.operator {
	case "!":
		return unary("!", test(n.operands[0]), boolean)
	case "&&", "||":
		return logical(test(n.operands[0]), n.operator, test(n.operands[1]))
	}
	return truthy(lower(n))
}

// logical gives one of its operands, whatever their types.
func logical(a term, operator string, b term) term {
	switch booleans := (a.kinds | b.kinds).only(boolean); {
	case booleans && operator == "&&":
		return infix(a, operator, b, both, boolean)
	case booleans:
		return infix(a, operator, b, either, boolean)
	case operator == "&&":
		return choose(truthy(a), b, a)
	}
	return choose(truthy(a), a, b)
}

func add(a, b term) term {
	if a.kinds == text || b.kinds == text {
		return infix(textual(a), "+", textual(b), sum, text)
	}
	return arithmetic(numeric(a), "+", numeric(b))
}

func arithmetic(a term, operator string, b term) term {
	k := a.kinds | b.kinds
	switch {
	case a.kinds == 0 || b.kinds == 0:
		return term{}
	case operator == "+" || operator == "-":
		return infix(a, operator, b, sum, k)
	case operator == "%" && k == whole && b.known != nil && b.code != "0":
		return infix(a, operator, b, product, whole)
	case operator == "%":
		return call("fmod", float, a, b)
	case operator == "/" || a.kinds == float || b.kinds == float:
	case b.known != nil: // A product of ints would wrap round.
		b.code += ".0"
	default:
		a = call("float", float, a)
	}
	return infix(a, operator, b, product, float)
}

// equality compares two values of one type each.
func equality(a term, operator string, b term) term {
	strict, differs := len(operator) == 3, strings.HasPrefix(operator, "!")
	switch k := a.kinds | b.kinds; {
	case k == null:
		return literal(!differs)
	case k == boolean || k == text || k.only(number):
		return compare(a, operator[:2], b)
	case strict || k&null != 0:
		return literal(differs)
	}
	return compare(numeric(a), operator[:2], numeric(b))
}
