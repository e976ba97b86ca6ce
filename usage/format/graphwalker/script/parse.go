package script

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

// node is an expression of the scalar subset: an operator with its operands, a
// variable, or else a literal.
type node struct {
	operator string
	operands []*node
	variable *reference
	literal  any // nil, a bool, a float64 or a string
}

// reference is a variable as a script names it.
type reference struct {
	name   string
	global bool
	*variable
}

type statement struct {
	target *reference
	value  *node
}

const maxDepth = 100

// parser narrows JavaScript's syntax tree to the subset. It keeps the first refusal.
type parser struct {
	statements []statement
	references []*reference
	depth      int
	err        error
}

// statementsOf parses JavaScript, and leaves out what does nothing.
func statementsOf(source string) (list []js.IStmt, err error) {
	tree, err := js.Parse(parse.NewInputString(source), js.Options{})
	if located, ok := errors.AsType[*parse.Error](err); ok {
		return nil, fmt.Errorf("is not JavaScript: %s, at its line %d, column %d", located.Message, located.Line, located.Column)
	} else if err != nil {
		return nil, fmt.Errorf("is not JavaScript: %w", err)
	}
	for _, s := range tree.List {
		switch s := s.(type) {
		case *js.EmptyStmt, *js.Comment:
		case *js.DirectivePrologueStmt:
			list = append(list, &js.ExprStmt{Value: &js.LiteralExpr{TokenType: js.StringToken, Data: s.Value}})
		default:
			list = append(list, s)
		}
	}
	return list, nil
}

func (p *parser) refuse(n js.INode) *node {
	if p.err == nil {
		var text strings.Builder
		n.JS(&text)
		p.err = fmt.Errorf("has %s, %s, which Sojourn does not run; use only booleans, numbers, strings, variables and operators", describe(n), excerpt(text.String()))
	}
	return &node{}
}

func describe(n js.INode) string {
	switch n := n.(type) {
	case *js.CallExpr, *js.NewExpr:
		return "a function call"
	case *js.FuncDecl, *js.ArrowFunc, *js.ClassDecl:
		return "a function"
	case *js.ArrayExpr, *js.BindingArray:
		return "an array"
	case *js.ObjectExpr, *js.BindingObject:
		return "an object"
	case *js.DotExpr, *js.IndexExpr:
		return "a property"
	case *js.TemplateExpr:
		return "a template"
	case *js.ForStmt, *js.ForInStmt, *js.ForOfStmt, *js.WhileStmt, *js.DoWhileStmt:
		return "a loop"
	case *js.IfStmt:
		return "an if statement (write x = c ? a : b)"
	case *js.BinaryExpr:
		return "the operator " + n.Op.String() + " inside an expression"
	case *js.UnaryExpr:
		return "the operator " + n.Op.String() + " inside an expression"
	case *js.LiteralExpr, *js.Var:
		return "a special value"
	case js.IStmt:
		return "a statement"
	}
	return "an expression"
}

// excerpt quotes the beginning of a script for a message.
func excerpt(source string) string {
	const most = 60
	if runes := []rune(strings.Join(strings.Fields(source), " ")); len(runes) > most {
		return strconv.Quote(string(runes[:most]) + "…")
	}
	return strconv.Quote(strings.Join(strings.Fields(source), " "))
}

func (p *parser) statement(s js.IStmt) {
	switch s := s.(type) {
	case *js.ExprStmt:
		p.effect(s.Value)
	case *js.VarDecl:
		for _, item := range s.List {
			if name, ok := item.Binding.(*js.Var); !ok {
				p.refuse(item.Binding)
			} else if item.Default != nil {
				p.assign(name, p.effect(item.Default))
			}
		}
	default:
		p.refuse(s)
	}
}

// condition reads a guard's statement. One that is a plain assignment has the value assigned.
func (p *parser) condition(s js.IStmt) *node {
	e, ok := s.(*js.ExprStmt)
	if !ok {
		return p.refuse(s)
	}
	if set, ok := e.Value.(*js.BinaryExpr); ok && set.Op == js.EqToken {
		value := p.expression(set.Y)
		p.assign(set.X, value)
		return value
	}
	return p.expression(e.Value)
}

// effect reads an expression that may assign, and returns its value.
func (p *parser) effect(e js.IExpr) *node {
	switch e := e.(type) {
	case *js.GroupExpr:
		return p.effect(e.X)
	case *js.CommaExpr:
		var last *node
		for _, item := range e.List {
			last = p.effect(item)
		}
		return last
	case *js.UnaryExpr:
		one := &node{literal: 1.0}
		switch e.Op {
		case js.PreIncrToken, js.PreDecrToken, js.PostIncrToken, js.PostDecrToken:
			forth, back := "+", "-"
			if e.Op == js.PreDecrToken || e.Op == js.PostDecrToken {
				forth, back = back, forth
			}
			after := p.assign(e.X, apply(forth, apply("+", p.expression(e.X)), one))
			if e.Op == js.PostIncrToken || e.Op == js.PostDecrToken {
				return apply(back, after, one)
			}
			return after
		}
	case *js.BinaryExpr:
		switch e.Op {
		case js.EqToken:
			return p.assign(e.X, p.effect(e.Y))
		case js.AddEqToken, js.SubEqToken, js.MulEqToken, js.DivEqToken, js.ModEqToken, js.AndEqToken, js.OrEqToken:
			return p.assign(e.X, apply(strings.TrimSuffix(e.Op.String(), "="), p.expression(e.X), p.expression(e.Y)))
		}
	}
	return p.expression(e)
}

func (p *parser) assign(to js.IExpr, value *node) *node {
	target := p.expression(to)
	if target.variable == nil {
		return p.refuse(to)
	}
	p.statements = append(p.statements, statement{target.variable, value})
	return target
}

func apply(operator string, operands ...*node) *node {
	return &node{operator: operator, operands: operands}
}

func (p *parser) expression(e js.IExpr) *node {
	if p.depth++; p.depth > maxDepth && p.err == nil {
		p.err = fmt.Errorf("is nested past the limit of %d", maxDepth)
	}
	defer func() { p.depth-- }()
	if p.err != nil {
		return &node{}
	}
	switch e := e.(type) {
	case *js.GroupExpr:
		return p.expression(e.X)
	case *js.CondExpr:
		return apply("?", p.expression(e.Cond), p.expression(e.X), p.expression(e.Y))
	case *js.UnaryExpr:
		if e.Op == js.NotToken || e.Op == js.NegToken || e.Op == js.PosToken {
			return apply(e.Op.String(), p.expression(e.X))
		}
	case *js.BinaryExpr:
		switch operator := e.Op.String(); operator {
		case "+", "-", "*", "/", "%", "<", "<=", ">", ">=", "==", "!=", "===", "!==", "&&", "||":
			return apply(operator, p.expression(e.X), p.expression(e.Y))
		}
	case *js.LiteralExpr:
		if v, ok := literalOf(e); ok {
			return &node{literal: v}
		}
	case *js.Var:
		if name := string(e.Name()); !isSpecial(name) {
			return p.refer(name, false)
		}
	case *js.DotExpr:
		if owner, ok := e.X.(*js.Var); ok && string(owner.Name()) == globalScope {
			return p.refer(e.Y.String(), true)
		}
	}
	return p.refuse(e)
}

// isSpecial reports whether a name looks like a variable's and is none.
func isSpecial(name string) bool { return name == "undefined" || name == "NaN" || name == "Infinity" }

func (p *parser) refer(name string, global bool) *node {
	r := &reference{name: name, global: global}
	p.references = append(p.references, r)
	return &node{variable: r}
}

func literalOf(e *js.LiteralExpr) (v any, ok bool) {
	text := string(e.Data)
	switch {
	case e.TokenType == js.NullToken:
		return nil, true
	case e.TokenType == js.TrueToken || e.TokenType == js.FalseToken:
		return e.TokenType == js.TrueToken, true
	case e.TokenType == js.StringToken:
		return unescape(text[1 : len(text)-1])
	case js.IsNumeric(e.TokenType):
		if whole, err := strconv.ParseInt(text, 0, 64); err == nil {
			return float64(whole), true
		}
		x, err := strconv.ParseFloat(text, 64)
		return x, err == nil && !math.IsInf(x, 0)
	}
	return nil, false
}

// unescape reads the inside of a string. It refuses octal and \u{...} escapes.
func unescape(text string) (string, bool) {
	var units []uint16
	for runes := []rune(text); len(runes) > 0; runes = runes[1:] {
		r := runes[0]
		if r == '\\' && len(runes) > 1 {
			runes = runes[1:]
			r = runes[0]
			if control := strings.IndexRune("bfnrtv", r); control >= 0 {
				r = rune("\b\f\n\r\t\v"[control])
			} else if digits := map[rune]int{'x': 2, 'u': 4}[r]; digits > 0 && digits < len(runes) {
				unit, err := strconv.ParseUint(string(runes[1:1+digits]), 16, 16)
				if err != nil {
					return "", false
				}
				units, runes = append(units, uint16(unit)), runes[digits:]
				continue
			} else if strings.ContainsRune("xu0123456789\r\n", r) {
				return "", false
			}
		}
		units = utf16.AppendRune(units, r)
	}
	return string(utf16.Decode(units)), true
}
