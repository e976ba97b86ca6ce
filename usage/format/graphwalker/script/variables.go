package script

import (
	"slices"
	"strings"
	"unicode"

	"github.com/sojourn/sojourn/internal/expression"
	"github.com/sojourn/sojourn/internal/suggest"
	"github.com/sojourn/sojourn/usage"
)

const (
	globalScope  = "global"
	maxVariables = 10_000
)

// key is a variable's name in its scope, which is nil for global data.
type key struct {
	scope *Scope
	name  string
}

type variable struct {
	key
	lowered string // its name in the usage model
	kinds   kinds
	pos     usage.Pos
	readers []*Script
}

// Resolve names the variables and infers their types. Given holds first values
// that come from outside the scripts, by the names that the variables get.
func (p *Program) Resolve(given map[string]any) {
	p.bind()
	p.name()
	for _, v := range p.variables {
		if first, ok := given[v.lowered]; ok {
			if v.kinds = kindOf(first); v.kinds == 0 {
				p.Problems.Errorf(v.pos, "--var gives %s a value that is no boolean, number or string", v.lowered)
			}
		}
	}
	p.infer()
	var known []string
	for _, v := range p.variables {
		if v.kinds != 0 {
			known = append(known, v.name)
		}
	}
	const mostHints = 30
	for _, v := range p.variables {
		if v.kinds != 0 {
			continue
		}
		if v.kinds = whole; len(*p.Problems) > mostHints {
			known = nil
		}
		others := slices.DeleteFunc(slices.Clone(known), func(name string) bool { return name == v.name })
		p.Problems.Warnf(v.pos, "no action of this model gives %q a first value, so it begins as 0%s", v.name,
			suggest.Hint(v.name, slices.Values(others), "if test code sets it, pass --var "+v.lowered+"=VALUE"))
	}
	p.infer()
}

// bind ties each reference to its variable. GraphWalker runs the whole of a
// script that mentions global data in the global scope. So there, a bare name is
// global too, unless the model's other scripts have it.
func (p *Program) bind() {
	isGlobal := func(r *reference) bool { return r.global }
	local := map[key]bool{}
	for _, s := range p.scripts {
		if !slices.ContainsFunc(s.references, isGlobal) {
			for _, r := range s.references {
				local[key{s.scope, r.name}] = true
			}
		}
	}
	found := map[key]*variable{}
	for _, s := range p.scripts {
		for _, r := range s.references {
			k := key{s.scope, r.name}
			if r.global || !local[k] {
				k.scope = nil
			}
			if found[k] == nil {
				found[k] = &variable{key: k, pos: s.source.Pos}
				p.variables = append(p.variables, found[k])
			}
			if r.variable = found[k]; len(r.readers) == 0 || r.readers[len(r.readers)-1] != s {
				r.readers = append(r.readers, s)
			}
		}
	}
}

// name keeps a variable's name where it can. One that several scopes have gets
// its scope's in front, and one that is reserved gets _ behind.
func (p *Program) name() {
	uses := map[string]int{}
	for _, v := range p.variables {
		uses[v.name]++
	}
	for _, v := range p.variables {
		name := v.name
		if uses[name] > 1 && v.scope == nil {
			name = globalScope + "_" + name
		} else if uses[name] > 1 {
			name = v.scope.Name + "_" + name
		}
		name = identifier(name)
		for isHelper(name) || expression.CheckName(name) != nil || name != v.name && uses[name] > 0 {
			name += "_"
		}
		if v.lowered = name; name != v.name {
			uses[name] = 2
		}
	}
}

func identifier(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return '_'
	}, name)
	if unicode.IsDigit([]rune(name)[0]) {
		return "_" + name
	}
	return name
}

// infer widens each variable's kinds until they hold all that is assigned to it.
func (p *Program) infer() {
	waiting, queued := slices.Clone(p.scripts), map[*Script]bool{}
	for ; len(waiting) > 0; waiting = waiting[1:] {
		queued[waiting[0]] = false
		for _, s := range waiting[0].statements {
			v, k := s.target.variable, lower(s.value).kinds
			if k.only(v.kinds) {
				continue
			}
			v.kinds |= k
			for _, reader := range v.readers {
				if !queued[reader] {
					queued[reader], waiting = true, append(waiting, reader)
				}
			}
		}
	}
}

func kindOf(v any) kinds {
	switch v.(type) {
	case nil:
		return null
	case bool:
		return boolean
	case int:
		return whole
	case float64:
		return float
	case string:
		return text
	}
	return 0
}

// zero is the first value of a variable that only later actions assign.
func (k kinds) zero() any {
	switch {
	case k&null != 0:
		return nil
	case k&boolean != 0:
		return false
	case k&whole != 0:
		return 0
	case k&float != 0:
		return 0.0
	}
	return ""
}

// Variables returns the variables as they are once the first actions have run.
// One that is given keeps that value, and the actions see it.
func (p *Program) Variables(first []*Script, given map[string]any) []usage.Variable {
	if len(p.variables) > maxVariables {
		p.Problems.Errorf(p.variables[maxVariables].pos, "the scripts pass the limit of %d variables", maxVariables)
		return nil
	}
	scope, names := expression.NewScope(), []string{}
	for _, v := range p.variables {
		initial, ok := given[v.lowered]
		if !ok {
			initial = v.kinds.zero()
		}
		names, scope.Values[v.lowered] = append(names, v.lowered), initial
	}
	compiler := expression.NewCompiler(names)
	for _, set := range Assignments(first...) {
		if _, ok := given[set.Name]; ok {
			continue
		}
		program, err := compiler.Compile(set.Value.Source)
		if err == nil {
			scope.Values[set.Name], err = scope.Eval(program)
		}
		if err != nil {
			p.Problems.Errorf(set.Value.Pos, "%s has no first value: %v", set.Name, err)
			break
		}
	}
	var variables []usage.Variable
	for _, v := range p.variables {
		variables = append(variables, usage.Variable{Name: v.lowered, Initial: usage.Value{Data: scope.Values[v.lowered]}, Pos: v.pos})
	}
	return variables
}
