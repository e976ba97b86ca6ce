package expression

import (
	"fmt"
	"maps"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/sojourn/sojourn/internal/suggest"
	"github.com/sojourn/sojourn/internal/value"
)

// MissingError is a field or an index that is not there. Left alone, expr would
// give nil, and `out.staus != 500` would pass for ever.
type MissingError struct {
	InReply bool
	// Variable names the variable that it is missing in, if it is in one.
	Variable string
	owner    string
	within   any
	key      any
}

func (e *MissingError) Error() string {
	if list, ok := value.List(e.within); ok {
		return fmt.Sprintf("%s has no item %s, as its length is %d", e.owner, value.JSON(e.key), len(list))
	}
	fields, ok := value.Fields(e.within)
	if !ok {
		return fmt.Sprintf("%s is %s, which has no field %s", e.owner, value.JSON(e.within), value.JSON(e.key))
	}
	names := slices.Sorted(maps.Keys(fields))
	remedy := fmt.Sprintf("it has %q; write ?. where a field may be absent", names[:min(len(names), 12)])
	return fmt.Sprintf("%s has no field %s%s", e.owner, value.JSON(e.key), suggest.Hint(value.Text(e.key), slices.Values(names), remedy))
}

// access is one place in an expression where a field or an item is taken.
type access struct {
	owner    string // the source of what it is taken from
	source   string
	field    string
	optional bool // there is a ?. at it, just after it, or earlier in its chain
	inReply  bool
	variable string
}

func (a *access) take(from, key any) (any, error) {
	if item, ok := lookup(from, key); ok {
		return item, nil
	}
	if p, ok := from.(value.Placeholder); ok {
		return value.Placeholder{Source: p.Source + "." + value.Text(key), Step: p.Step}, nil
	}
	if a.optional {
		return nil, nil
	}
	return nil, &MissingError{InReply: a.inReply, Variable: a.variable, owner: a.owner, within: from, key: key}
}

// strictness rewrites member access and comparison into this package's functions.
type strictness struct{ Uses }

func (s strictness) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.MemberNode:
		if !n.Method {
			ast.Patch(node, call(fieldName, n.Node, n.Property, &ast.ConstantNode{Value: s.accessOf(n)}))
		}
	case *ast.BinaryNode:
		switch {
		case n.Operator == "in":
			ast.Patch(node, call(inName, n.Left, n.Right))
		case isScalar(n.Left) || isScalar(n.Right): // expr's own comparison is right, and quicker.
		case n.Operator == "==":
			ast.Patch(node, call(equalName, n.Left, n.Right))
		case n.Operator == "!=":
			ast.Patch(node, &ast.UnaryNode{Operator: "!", Node: call(equalName, n.Left, n.Right)})
		}
	}
}

func (s strictness) accessOf(member *ast.MemberNode) *access {
	a := &access{optional: member.Optional, inReply: s.Out}
	owner := member.Node
	if chain, ok := owner.(*ast.ChainNode); ok {
		owner = chain.Node
	}
	if name, args := callOf(owner); name == fieldName {
		before := args[2].(*ast.ConstantNode).Value.(*access)
		a.owner, a.inReply, a.optional = before.source, before.inReply, a.optional || before.optional
		if a.variable = before.variable; before.source == Old+"."+before.field {
			a.variable = before.field
		}
		before.optional = before.optional || member.Optional
	} else if id, ok := owner.(*ast.IdentifierNode); ok {
		// Only out, and a let name where out is read, can be a reply here and now.
		if a.owner = id.Value; id.Value == Input || id.Value == Old || slices.Contains(s.Variables, id.Value) {
			a.inReply, a.variable = false, id.Value
		}
	} else {
		a.owner = "an item"
	}
	a.source = a.owner + "[…]"
	if field, ok := fieldOf(member); ok {
		a.source, a.field = a.owner+"."+field, field
	}
	return a
}

func isScalar(node ast.Node) bool {
	switch node.(type) {
	case *ast.NilNode, *ast.BoolNode, *ast.IntegerNode, *ast.FloatNode, *ast.StringNode:
		return true
	}
	return false
}

func call(name string, arguments ...ast.Node) ast.Node {
	return &ast.CallNode{Callee: &ast.IdentifierNode{Value: name}, Arguments: arguments}
}
