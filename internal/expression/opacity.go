package expression

import (
	"slices"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"

	"github.com/sojourn/sojourn/internal/value"
)

// Opacity is how much of a value cannot be known without the system's replies.
type Opacity uint8

// From all known to nothing known.
const (
	Known   Opacity = iota
	Holding         // a list or map of known size, with opaque values in it
	Opaque          // a value from a reply, only moved about
	Derived         // the result of looking inside an opaque value
)

// Context is the opacity of the names that an expression can read.
type Context struct {
	Variables map[string]Opacity
	Fields    map[string]Opacity // of input
	Input     Opacity
}

// Opacity says how much of p's value can be known off line.
func (p *Program) Opacity(context Context) Opacity {
	return p.judge(context).of(p.tree)
}

// Offline returns p with a placeholder for each part that looks inside a reply.
func (p *Program) Offline(context Context) (*Program, error) {
	j := p.judge(context)
	if !j.anyUnknown(p.tree) {
		return p, nil
	}
	if j.of(p.tree) == Derived {
		return &Program{Source: p.Source}, nil
	}
	return p.compiler.compile(p.Source, expr.Patch(j))
}

// Imagine stands in for the reply to a step, counted from 1.
func (s *Scope) Imagine(step int) {
	s.Values[Out], s.Values[stepName] = value.Placeholder{Source: Out, Step: step}, step
}

type opacityJudge struct {
	Context
	source string
	local  Opacity // of # and of let names, which are not traced
}

func (p *Program) judge(context Context) opacityJudge {
	j := opacityJudge{Context: context, source: p.Source}
	if j.anyUnknown(p.tree) {
		j.local = Opaque
	}
	return j
}

func (j opacityJudge) anyUnknown(root ast.Node) bool {
	return ast.Find(root, func(n ast.Node) bool {
		switch n.(type) {
		case *ast.IdentifierNode, *ast.PointerNode:
			return j.of(n) != Known
		}
		return false
	}) != nil
}

// Visit replaces what is derived where a list or map is built. Anywhere else,
// a derived part makes the whole around it derived.
func (j opacityJudge) Visit(node *ast.Node) {
	replace := func(part *ast.Node) {
		if j.of(*part) == Derived {
			ast.Patch(part, call(unknownName, &ast.StringNode{Value: j.source}, &ast.IdentifierNode{Value: stepName}))
		}
	}
	var parts []ast.Node
	switch n := (*node).(type) {
	case *ast.PairNode:
		replace(&n.Value)
	case *ast.ArrayNode:
		parts = n.Nodes
	case *ast.CallNode:
		if name, _ := callOf(n); name == "put" || name == "remove" {
			parts = n.Arguments
		}
	}
	for i := range parts {
		replace(&parts[i])
	}
}

func (j opacityJudge) of(node ast.Node) Opacity {
	if name, arguments := callOf(node); name != "" {
		return j.ofCall(name, arguments)
	}
	switch n := node.(type) {
	case nil:
		return Known
	case *ast.IdentifierNode:
		return j.ofName(n.Value)
	case *ast.PointerNode:
		return j.local
	case *ast.ChainNode:
		return j.of(n.Node)
	case *ast.PredicateNode:
		return j.of(n.Node)
	case *ast.MemberNode:
		return j.ofMember(n)
	case *ast.ArrayNode:
		return min(j.most(n.Nodes...), Holding)
	case *ast.MapNode:
		return j.most(n.Pairs...)
	case *ast.PairNode:
		return max(looksInside(j.of(n.Key)), min(j.of(n.Value), Holding))
	case *ast.SliceNode:
		return max(container(j.of(n.Node)), looksInside(j.most(n.From, n.To)))
	case *ast.ConditionalNode:
		return max(looksInside(j.of(n.Cond)), j.most(n.Exp1, n.Exp2))
	case *ast.UnaryNode:
		return looksInside(j.of(n.Node))
	case *ast.BinaryNode:
		return looksInside(j.most(n.Left, n.Right))
	}
	if j.anyUnknown(node) {
		return Derived
	}
	return Known
}

func (j opacityJudge) ofName(name string) (opacity Opacity) {
	switch name {
	case Out:
		return Opaque
	case Elapsed:
		return Derived
	case Input:
		return j.Input
	case Old:
		for _, variable := range j.Variables {
			opacity = max(opacity, min(variable, Holding))
		}
		return opacity
	}
	return min(j.Variables[name], Opaque)
}

func (j opacityJudge) ofMember(member *ast.MemberNode) Opacity {
	if id, ok := member.Node.(*ast.IdentifierNode); ok {
		field, named := fieldOf(member)
		if id.Value == Old && named {
			return j.ofName(field)
		}
		if opacity, ok := j.Fields[field]; ok && id.Value == Input {
			return min(opacity, Opaque)
		}
	}
	owner, key := j.of(member.Node), j.of(member.Property)
	switch {
	case owner == Derived || key == Derived || owner == Known && key != Known:
		return Derived
	case owner == Known:
		return Known
	}
	return Opaque
}

func (j opacityJudge) ofCall(name string, arguments []ast.Node) Opacity {
	if name == unknownName {
		return Derived
	}
	if len(arguments) == 0 {
		return Known
	}
	first, rest := j.of(arguments[0]), j.most(arguments[1:]...)
	switch name {
	case "len":
		if first == Holding {
			return Known
		}
	case "concat", "keys", "values", "toPairs", "reverse", "merge":
		return container(max(first, rest))
	case "put", "remove":
		if first != Known || name == "put" {
			return max(container(first), min(rest, Holding))
		}
	case "take":
		return max(container(first), looksInside(rest))
	case "first", "last":
		if first == Holding {
			return Opaque
		}
	case "filter":
		if first == Holding && j.isIdentityTest(arguments[len(arguments)-1]) {
			return Holding
		}
	}
	return looksInside(max(first, rest))
}

// isIdentityTest recognises `# != input.order`, which takes a stored value out
// of a list without looking inside it.
func (j opacityJudge) isIdentityTest(node ast.Node) bool {
	predicate, ok := node.(*ast.PredicateNode)
	if !ok {
		return false
	}
	test, ok := predicate.Node.(*ast.BinaryNode)
	return ok && test.Operator == "!=" && j.of(test.Left) == Opaque && j.of(test.Right) == Opaque &&
		!slices.ContainsFunc(nodesOf(test), func(n ast.Node) bool { id, ok := n.(*ast.IdentifierNode); return ok && id.Value == Out })
}

func (j opacityJudge) most(nodes ...ast.Node) (most Opacity) {
	for _, node := range nodes {
		most = max(most, j.of(node))
	}
	return most
}

// container is the opacity of a list or map made out of another.
func container(opacity Opacity) Opacity {
	if opacity > Holding {
		return Derived
	}
	return opacity
}

func looksInside(opacity Opacity) Opacity {
	if opacity != Known {
		return Derived
	}
	return Known
}
