package script

import (
	"math"
	"strconv"
	"strings"

	"github.com/expr-lang/expr/ast"
	exprparser "github.com/expr-lang/expr/parser"
	"github.com/tdewolff/parse/v2/js"

	"github.com/sojourn/sojourn/internal/value"
)

// Names maps the variables that JavaScript can have to their names there.
type Names map[string]string

// NamesFor gives each variable a name that JavaScript allows.
func NamesFor(variables []string) Names {
	names, taken := Names{}, map[string]bool{globalScope: true}
	for _, name := range variables {
		taken[name] = true
	}
	for _, name := range variables {
		free := name
		if _, keyword := js.Keywords[name]; keyword || isSpecial(name) || strings.HasSuffix(name, globalScope) {
			for taken[free] {
				free += "_"
			}
		}
		names[name], taken[free] = free, true
	}
	return names
}

// Literal returns a value in JavaScript, if it is a scalar that keeps its value there.
func Literal(v any) (code string, ok bool) {
	switch v := v.(type) {
	case int:
		return strconv.Itoa(v), max(v, -v) <= 1<<53
	case float64:
		return strconv.FormatFloat(v, 'g', -1, 64), !math.IsNaN(v) && !math.IsInf(v, 0)
	}
	return value.JSON(v), kindOf(v) != 0
}

// Raise returns one of Sojourn's expressions in the scalar subset of JavaScript,
// if it can be said there with these variables alone.
func (names Names) Raise(source string) (code string, ok bool) {
	tree, err := exprparser.Parse(source)
	if err != nil {
		return "", false
	}
	r := raiser{names: names, ok: true}
	code = r.raise(tree.Node).code
	return code, r.ok && len(code) <= maxCode
}

type raiser struct {
	names Names
	ok    bool
}

func (r *raiser) literal(v any) term {
	code, ok := Literal(v)
	r.ok = r.ok && ok
	return term{code: code, level: atom}
}

func (r *raiser) raise(n ast.Node) term {
	switch n := n.(type) {
	case *ast.NilNode:
		return r.literal(nil)
	case *ast.BoolNode:
		return r.literal(n.Value)
	case *ast.IntegerNode:
		return r.literal(n.Value)
	case *ast.FloatNode:
		return r.literal(n.Value)
	case *ast.StringNode:
		return r.literal(n.Value)
	case *ast.IdentifierNode:
		if name, ok := r.names[n.Value]; ok {
			return term{code: name, level: atom}
		}
	case *ast.UnaryNode:
		return unary(strings.Replace(n.Operator, "not", "!", 1), r.raise(n.Node), 0)
	case *ast.ConditionalNode:
		return choose(r.raise(n.Cond), r.raise(n.Exp1), r.raise(n.Exp2))
	case *ast.BinaryNode:
		return r.binary(n)
	case *ast.BuiltinNode:
		return r.function(n.Name, n.Arguments)
	case *ast.CallNode:
		return r.function(n.Callee.String(), n.Arguments)
	}
	r.ok = false
	return term{}
}

func (r *raiser) binary(n *ast.BinaryNode) term {
	a := r.raise(n.Left)
	if list, ok := n.Right.(*ast.ArrayNode); ok && n.Operator == "in" && len(list.Nodes) > 0 {
		anyOf := compare(a, "===", r.raise(list.Nodes[0]))
		for _, item := range list.Nodes[1:] {
			anyOf = infix(anyOf, "||", compare(a, "===", r.raise(item)), either, 0)
		}
		return anyOf
	}
	switch b := r.raise(n.Right); n.Operator {
	case "||", "or":
		return infix(a, "||", b, either, 0)
	case "&&", "and":
		return infix(a, "&&", b, both, 0)
	case "==", "!=":
		return compare(a, n.Operator+"=", b)
	case "<", "<=", ">", ">=":
		return compare(a, n.Operator, b)
	case "+", "-":
		return infix(a, n.Operator, b, sum, 0)
	case "*", "/", "%":
		return infix(a, n.Operator, b, product, 0)
	}
	r.ok = false
	return term{}
}

func (r *raiser) function(name string, arguments []ast.Node) term {
	var args []term
	for _, argument := range arguments {
		args = append(args, r.raise(argument))
	}
	switch {
	case len(args) == 1 && name == "float":
		return unary("+", args[0], 0)
	case len(args) == 1 && name == "string":
		return infix(r.literal(""), "+", args[0], sum, 0)
	case len(args) == 1 && name == "abs":
		return choose(compare(args[0], "<", r.literal(0)), unary("-", args[0], 0), args[0])
	case len(args) == 2 && name == "fmod":
		return infix(args[0], "%", args[1], product, 0)
	case len(args) == 2 && name == "min":
		return choose(compare(args[0], "<", args[1]), args[0], args[1])
	case len(args) == 2 && name == "max":
		return choose(compare(args[0], ">", args[1]), args[0], args[1])
	}
	r.ok = false
	return term{}
}
