// Package expression compiles and evaluates a model's expressions: the
// language of expr-lang/expr, with its silent mistakes made into errors.
package expression

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/types"
	"github.com/expr-lang/expr/vm"

	"github.com/sojourn/sojourn/internal/suggest"
	"github.com/sojourn/sojourn/internal/value"
)

// The names that every expression can know beside the model's variables.
const (
	Old     = "old"
	Input   = "input"
	Out     = "out"
	Elapsed = "elapsed"
	Case    = "case"
	Seed    = "seed"
)

// CheckName says why a variable cannot have this name, if it cannot.
func CheckName(name string) error {
	if slices.Contains([]string{Old, Input, Out, Elapsed, Case, Seed, "put", "remove", "fmod"}, name) {
		return errors.New("expressions use that name already")
	}
	if tree, err := parser.Parse(name); err == nil && !strings.HasPrefix(name, "$") {
		if id, ok := tree.Node.(*ast.IdentifierNode); ok && id.Value == name {
			return nil
		}
	}
	return errors.New("a name is letters, digits and _, and no keyword")
}

// Compiler compiles the expressions of one model. Equal sources share a Program.
type Compiler struct {
	variables []string
	options   []expr.Option
	compiled  map[string]*Program
}

// NewCompiler returns a compiler for a model with these variables.
func NewCompiler(variables []string) *Compiler {
	env := types.Map{
		Old: types.Any, Input: types.Any, Out: types.Any, Case: types.Int, Seed: types.Int,
		Elapsed: types.TypeOf(time.Duration(0)), stepName: types.Int,
	}
	for _, name := range variables {
		env[name] = types.Any
	}
	options := append(functions(), expr.Env(env), expr.DisableBuiltin("now"), expr.DisableBuiltin("$env"))
	return &Compiler{variables: variables, options: options, compiled: map[string]*Program{}}
}

// Program is a compiled expression. It is safe to share between goroutines.
type Program struct {
	Source string
	Uses   Uses
	// Critical is set by [Program.AsCritical].
	Critical bool

	compiler *Compiler
	tree     ast.Node
	code     *vm.Program // nil off line, if the whole is derived from a reply
	operands func() []*Program
}

// AsCritical returns a marked copy, since the same source may be an ordinary expectation elsewhere.
func (p Program) AsCritical() *Program {
	p.Critical = true
	return &p
}

// Compile compiles source, or says what is wrong with it and how to mend it.
func (c *Compiler) Compile(source string) (*Program, error) {
	if p, ok := c.compiled[source]; ok {
		return p, nil
	}
	p, err := c.compile(source)
	if err == nil {
		c.compiled[source] = p
	}
	return p, err
}

func (c *Compiler) compile(source string, first ...expr.Option) (*Program, error) {
	if strings.TrimSpace(source) == "" {
		return nil, errors.New("it is empty")
	}
	tree, err := parser.Parse(source)
	if err != nil {
		return nil, brief(err)
	}
	p := &Program{Source: source, Uses: usesOf(tree.Node), compiler: c, tree: tree.Node}
	if err := c.checkNames(p); err != nil {
		return nil, err
	}
	options := slices.Concat(c.options, first, []expr.Option{expr.Patch(strictness{p.Uses})})
	if p.code, err = expr.Compile(source, options...); err != nil {
		if p.Uses.Elapsed && strings.Contains(err.Error(), "time.Duration") {
			return nil, fmt.Errorf(`%w; compare elapsed with a duration, such as duration("200ms")`, brief(err))
		}
		return nil, brief(err)
	}
	p.operands = sync.OnceValue(p.compileOperands)
	return p, nil
}

func (c *Compiler) checkNames(p *Program) error {
	if ast.Find(p.tree, func(n ast.Node) bool { name, _ := callOf(n); return name == "now" }) != nil {
		return errors.New("there is no now(), since a seed must give the same case each time")
	}
	for _, name := range p.Uses.Variables {
		if !slices.Contains(c.variables, name) {
			known := slices.Values(append([]string{Old, Input, Out, Elapsed, Case, Seed}, c.variables...))
			remedy := fmt.Sprintf(`declare it under vars, or write '"%s"' for the text`, name)
			return fmt.Errorf("%q is not a variable%s", name, suggest.Hint(name, known, remedy))
		}
	}
	return nil
}

// brief drops the lines of source that expr adds to its errors.
func brief(err error) error {
	if missing, ok := errors.AsType[*MissingError](err); ok {
		return missing
	}
	if located, ok := errors.AsType[*file.Error](err); ok {
		return errors.New(located.Message)
	}
	return err
}

// CanBe reports whether the result could be of this kind, as far as is known
// before running it.
func (p *Program) CanBe(kinds ...reflect.Kind) bool {
	t := p.code.Node().Type()
	return t == nil || t.Kind() == reflect.Interface || slices.Contains(kinds, t.Kind())
}

// compileOperands compiles each variable and field that the expression reads.
func (p *Program) compileOperands() []*Program {
	var operands []*Program
	for _, source := range p.Uses.operands {
		if operand, err := p.compiler.compile(source); err == nil {
			operands = append(operands, operand)
		}
	}
	return operands
}

// Scope holds the values that expressions see. It belongs to one goroutine.
type Scope struct {
	Values map[string]any
	vm     vm.VM // Reused, which halves the cost of an evaluation.
}

// NewScope returns a scope with no values.
func NewScope() *Scope { return &Scope{Values: map[string]any{}} }

// Clone returns a scope that can change apart from s. Values are never changed
// in place, so they can be shared.
func (s *Scope) Clone() *Scope { return &Scope{Values: maps.Clone(s.Values)} }

// Eval returns the value of p.
func (s *Scope) Eval(p *Program) (any, error) {
	if p.code == nil {
		step, _ := s.Values[stepName].(int)
		return value.Placeholder{Source: p.Source, Step: step}, nil
	}
	result, err := s.vm.Run(p.code, s.Values)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.Source, brief(err))
	}
	return result, nil
}

// Test returns the value of a condition.
func (s *Scope) Test(p *Program) (bool, error) {
	result, err := s.Eval(p)
	if err != nil {
		return false, err
	}
	holds, ok := result.(bool)
	if !ok {
		return false, fmt.Errorf("%s: the result is %s, not true or false", p.Source, value.JSON(result))
	}
	return holds, nil
}

// Explain shows the values that p reads, as in `out.items = 3, items = 2`.
func (s *Scope) Explain(p *Program) string {
	var shown []string
	for _, operand := range p.operands() {
		if v, err := s.Eval(operand); err == nil {
			shown = append(shown, operand.Source+" = "+value.JSON(v))
		}
	}
	return strings.Join(shown, ", ")
}
