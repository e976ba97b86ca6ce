// Package script translates between the scalar subset of JavaScript, in which
// GraphWalker's guards and actions are written, and Sojourn's expressions.
//
// The types that each variable can hold are inferred from all the scripts
// together, so JavaScript's conversions are spelt out only where they can happen.
package script

import (
	"errors"
	"slices"

	"github.com/sojourn/sojourn/usage"
)

// Source is the text of a guard or an action.
type Source struct {
	Text string
	Pos  usage.Pos
}

// Scope is the variables of one model.
type Scope struct{ Name string }

// Script is a guard or an action. A nil Script does nothing and always holds.
type Script struct {
	source     Source
	scope      *Scope
	condition  *node
	statements []statement
	references []*reference
	problems   *usage.Problems
}

// Program is the scripts of models that run together. Add them all, call
// [Program.Resolve], and then ask each for its expressions.
type Program struct {
	Problems *usage.Problems

	scripts   []*Script
	variables []*variable
}

// Guard adds a guard. It returns nil if the guard is empty or refused.
func (p *Program) Guard(scope *Scope, source Source) *Script {
	list, err := statementsOf(source.Text)
	if err == nil && len(list) == 0 {
		return nil
	}
	var read parser
	var condition *node
	if read.err = err; len(list) > 1 {
		read.err = errors.New("has several statements; join its conditions with && or ||")
	} else if err == nil {
		condition = read.condition(list[0])
	}
	if read.err == nil && len(read.statements) > 0 {
		p.Problems.Warnf(source.Pos, "the guard %s assigns: only its value counts, and no variable changes; to compare, write ==", excerpt(source.Text))
		read.statements = nil
	}
	return p.add("guard", scope, source, &read, condition)
}

// Action adds an action. It returns nil if the action is refused.
func (p *Program) Action(scope *Scope, source Source) *Script {
	list, err := statementsOf(source.Text)
	read := parser{err: err}
	for _, s := range list {
		read.statement(s)
	}
	return p.add("action", scope, source, &read, nil)
}

func (p *Program) add(what string, scope *Scope, source Source, read *parser, condition *node) *Script {
	if read.err != nil {
		p.Problems.Errorf(source.Pos, "the %s %s %v", what, excerpt(source.Text), read.err)
		return nil
	}
	s := &Script{source, scope, condition, read.statements, read.references, p.Problems}
	p.scripts = append(p.scripts, s)
	return s
}

// When returns a guard as an expression.
func (s *Script) When() usage.Expr {
	if s == nil {
		return usage.Expr{}
	}
	return s.expression(test(s.condition))
}

// Unless returns the condition that none of some guards holds.
func Unless(guards []*Script) usage.Expr {
	anyOf := test(guards[0].condition)
	for _, s := range guards[1:] {
		anyOf = logical(anyOf, "||", test(s.condition))
	}
	return guards[0].expression(unary("!", anyOf, boolean))
}

// Assignments returns actions as assignments, in order.
func Assignments(actions ...*Script) (sets []usage.Assignment) {
	for _, s := range actions {
		if s == nil {
			continue
		}
		for _, statement := range s.statements {
			sets = append(sets, usage.Assignment{Name: statement.target.lowered, Value: s.expression(lower(statement.value))})
		}
	}
	return slices.Clip(sets)
}

func (s *Script) expression(t term) usage.Expr {
	if len(t.code) > maxCode {
		s.problems.Errorf(s.source.Pos, "the script %s is too long once its conversions are spelt out; split it, or keep to one type for each variable", excerpt(s.source.Text))
		t = literal(true)
	}
	return usage.Expr{Source: t.code, Pos: s.source.Pos}
}
