package tml

import (
	"math"
	"strconv"
	"strings"
)

// scope is what the constraints of one key have said of a model, a state or an arc.
type scope struct {
	outer     *scope // whose variables are seen too
	variables map[string]float64
	rule      rule
	value     float64
	valued    bool
	offset    int // of the value
}

// rule is how arcs with no value get their weights.
type rule struct {
	name     string // assume, fill or emax; "" if there is none
	argument float64
}

// evaluate runs the constraints of one key, in order, in a scope within another.
func (s *source) evaluate(constraints []constraint, key string, outer *scope) *scope {
	inner := &scope{outer: outer}
	for _, c := range constraints {
		if c.key != key {
			continue
		}
		e := evaluator{cursor: cursor{s, c.begin, c.end}, scope: inner}
		for e.skip(); e.at < e.end; e.skip() {
			e.item()
		}
	}
	return inner
}

type evaluator struct {
	cursor
	*scope
	depth  int
	failed bool
}

const maxDepth = 100

// fail reports a constraint's first error, and passes the rest of it.
func (e *evaluator) fail(offset int, format string, args ...any) float64 {
	if !e.failed {
		e.errorf(offset, format, args...)
	}
	e.failed, e.at, e.value, e.valued = true, e.end, 1, true
	return 1
}

func (e *evaluator) accept(symbol string) bool {
	e.skip()
	found := strings.HasPrefix(e.rest(), symbol)
	if found {
		e.at += len(symbol)
	}
	return found
}

func (e *evaluator) item() {
	begin := e.at
	switch word := e.word(); {
	case word == "emax":
		e.rule = rule{name: word}
	case word != "" && e.accept("="):
		if e.variables == nil {
			e.variables = map[string]float64{}
		}
		e.variables[word] = e.sum()
	case word == "assume" || word == "fill" || word == "normalize":
		if !strings.HasPrefix(e.rest(), "(") {
			e.fail(begin, "%s needs a number in brackets, as in %[1]s(1)", word)
		}
		// Scaling all of a state's weights changes no probability, so normalize has nothing to do.
		if x := e.weight(begin, e.atom()); word != "normalize" {
			e.rule = rule{word, x}
		}
	default:
		e.at = begin
		x := e.weight(begin, e.sum())
		if e.valued {
			e.fail(begin, "this is a second value; there can be one, after any assignments")
		}
		e.value, e.valued, e.offset = x, true, begin
	}
}

func (e *evaluator) weight(offset int, x float64) float64 {
	if !(x >= 0) || math.IsInf(x, 0) {
		return e.fail(offset, "this comes to %v, and a weight is a finite number of 0 or more", x)
	}
	return x
}

func (e *evaluator) sum() float64 {
	for x := e.product(); ; {
		if e.accept("+") {
			x += e.product()
		} else if e.accept("-") {
			x -= e.product()
		} else {
			return x
		}
	}
}

func (e *evaluator) product() float64 {
	for x := e.power(); ; {
		if e.accept("*") {
			x *= e.power()
		} else if e.accept("/") {
			x /= e.power()
		} else {
			return x
		}
	}
}

// power groups from the left, as the grammar has it. A minus before it applies last.
func (e *evaluator) power() float64 {
	sign := e.sign()
	x := e.atom()
	for e.accept("^") {
		exponentSign := e.sign()
		x = math.Pow(x, exponentSign*e.atom())
	}
	return sign * x
}

func (e *evaluator) sign() float64 {
	if e.accept("-") {
		return -1
	}
	return 1
}

func (e *evaluator) atom() float64 {
	e.skip()
	begin := e.at
	if e.accept("(") {
		if e.depth++; e.depth > maxDepth {
			return e.fail(begin, "the brackets are nested past the limit of %d deep", maxDepth)
		}
		x := e.sum()
		if e.depth--; !e.accept(")") {
			return e.fail(begin, "this bracket is not closed")
		}
		return x
	}
	if x, ok := e.number(); ok {
		return x
	}
	name := e.word()
	for s := e.scope; s != nil; s = s.outer {
		if x, ok := s.variables[name]; ok {
			return x
		}
	}
	if name == "" {
		return e.fail(begin, "expected a number such as 0.25, a variable or a bracket")
	}
	return e.fail(begin, "%s has no value; set it earlier, as in %[1]s = 2", name)
}

// number passes a number, unless its digits are the beginning of a name.
func (e *evaluator) number() (float64, bool) {
	const digits = "0123456789"
	text := e.rest()
	rest := strings.TrimLeft(text, digits)
	if fraction, ok := strings.CutPrefix(rest, "."); ok {
		rest = strings.TrimLeft(fraction, digits)
	}
	if len(rest) > 1 && rest[0]|0x20 == 'e' {
		rest = strings.TrimLeft(strings.TrimLeft(rest[1:], "+-"), digits)
	}
	x, err := strconv.ParseFloat(text[:len(text)-len(rest)], 64)
	if err != nil || rest != "" && isWordByte(rest[0]) {
		return 0, false
	}
	e.at = e.end - len(rest)
	return x, true
}
