package expression

import (
	"math"
	"slices"

	"github.com/expr-lang/expr/ast"
)

// Uses is what an expression reads.
type Uses struct {
	Variables    []string // directly or through old
	OldVariables []string // those of them that are read through old
	AllVariables bool     // old as a whole
	Fields       []string // of input
	AllFields    bool     // input as a whole
	ReplyFields  []string // of out

	Old, Input, Out, Elapsed bool
	CaseOrSeed               bool

	Texts   []string // the string literals
	Largest float64  // the largest magnitude among the number literals

	operands []string
}

type nodeList []ast.Node

func (l *nodeList) Visit(node *ast.Node) { *l = append(*l, *node) }

// nodesOf lists a tree's nodes, children first.
func nodesOf(root ast.Node) []ast.Node {
	var nodes nodeList
	ast.Walk(&root, &nodes)
	return nodes
}

func usesOf(root ast.Node) Uses {
	nodes := nodesOf(root)
	local := map[string]bool{}
	callee := map[ast.Node]bool{}
	owner := map[ast.Node]*ast.MemberNode{}
	for _, node := range nodes {
		switch n := node.(type) {
		case *ast.VariableDeclaratorNode:
			local[n.Name] = true
		case *ast.CallNode:
			callee[n.Callee] = true
		case *ast.MemberNode:
			owner[n.Node] = n
		}
	}
	var uses Uses
	for _, node := range nodes {
		switch n := node.(type) {
		case *ast.StringNode:
			if !isProperty(n, owner) {
				uses.Texts = append(uses.Texts, n.Value)
			}
		case *ast.IntegerNode:
			uses.Largest = max(uses.Largest, math.Abs(float64(n.Value)))
		case *ast.FloatNode:
			uses.Largest = max(uses.Largest, math.Abs(n.Value))
		case *ast.IdentifierNode:
			if local[n.Value] || callee[n] {
				continue
			}
			uses.read(n.Value, owner[n])
			for owner[node] != nil && !owner[node].Method {
				node = owner[node]
			}
			uses.operands = add(uses.operands, node.String())
		}
	}
	return uses
}

func isProperty(text *ast.StringNode, owner map[ast.Node]*ast.MemberNode) bool {
	for _, member := range owner {
		if member.Property == text {
			return true
		}
	}
	return false
}

// read notes a name, and the member that is taken of it, if any.
func (u *Uses) read(name string, member *ast.MemberNode) {
	field, named := fieldOf(member)
	switch name {
	case Out:
		if u.Out = true; named {
			u.ReplyFields = add(u.ReplyFields, field)
		}
	case Elapsed:
		u.Elapsed = true
	case Case, Seed:
		u.CaseOrSeed = true
	case Old:
		u.Old, u.AllVariables = true, u.AllVariables || !named
		if named {
			u.Variables, u.OldVariables = add(u.Variables, field), add(u.OldVariables, field)
		}
	case Input:
		u.Input, u.AllFields = true, u.AllFields || !named
		if named {
			u.Fields = add(u.Fields, field)
		}
	default:
		u.Variables = add(u.Variables, name)
	}
}

// fieldOf returns the name in a.name or a["name"].
func fieldOf(member *ast.MemberNode) (string, bool) {
	if member != nil {
		if text, ok := member.Property.(*ast.StringNode); ok {
			return text.Value, true
		}
	}
	return "", false
}

// callOf returns the name and arguments of a call of a function, or "".
func callOf(node ast.Node) (string, []ast.Node) {
	switch n := node.(type) {
	case *ast.BuiltinNode:
		return n.Name, n.Arguments
	case *ast.CallNode:
		if id, ok := n.Callee.(*ast.IdentifierNode); ok {
			return id.Value, n.Arguments
		}
	}
	return "", nil
}

func add(names []string, name string) []string {
	if slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}
