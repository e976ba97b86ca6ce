package yamlfile

import (
	"math"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/usage"
)

// value returns a node as the user's plain data.
func (d *decoder) value(n *yaml.Node) any {
	switch n.Kind {
	case yaml.SequenceNode:
		list := []any{}
		for item := range d.children(n) {
			list = append(list, d.value(item))
		}
		return list
	case yaml.MappingNode:
		fields := map[string]any{}
		for key, item := range d.pairs(n, "a value") {
			fields[key.Value] = d.value(item)
		}
		return fields
	}
	return d.scalar(n)
}

func (d *decoder) scalar(n *yaml.Node) any {
	text := d.text(n)
	digits := strings.TrimLeft(text, "+-")
	whole := digits != "" && strings.Trim(digits, "0123456789") == ""
	switch {
	case n.Tag == "!!null":
		return nil
	case n.Tag == "!!bool":
		return strings.EqualFold(text, "true")
	case n.Tag != "!!int" && n.Tag != "!!float":
		return text
	case whole && len(digits) > 1 && digits[0] == '0': // A code such as 01234, which YAML would read as octal.
		return text
	}
	if i, err := strconv.ParseInt(text, 0, strconv.IntSize); err == nil && (whole || n.Tag == "!!int") {
		return int(i)
	} else if whole {
		return value.BigInt(strings.TrimPrefix(text, "+"))
	}
	return d.number(n)
}

func (d *decoder) number(n *yaml.Node) float64 {
	x, err := strconv.ParseFloat(strings.ReplaceAll(d.text(n), "_", ""), 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		d.errorf(n, "%q is not a finite number", n.Value)
		return 1
	}
	return x
}

func (d *decoder) expressions(n *yaml.Node) (expressions []usage.Expr) {
	for item := range d.oneOrMore(n) {
		expressions = append(expressions, d.expression(item))
	}
	return expressions
}

func (d *decoder) expression(n *yaml.Node) usage.Expr {
	e := usage.Expr{Source: d.source(n, true), Pos: d.pos(n)}
	if n.Style == 0 && n.LineComment != "" {
		e.Hint = "; YAML cuts the line at ' #', so put quotes round the expression"
	}
	return e
}

// source returns an expression's text. A YAML list or map, as in `orders: []`,
// is the expression that looks the same.
func (d *decoder) source(n *yaml.Node, whole bool) string {
	const mended = "true"
	var parts []string
	switch {
	case n.Style&yaml.TaggedStyle != 0 || isTagged(n) || n.Anchor != "":
		d.errorf(n, `YAML reads a leading ! or & as a tag or an anchor, and drops it; put quotes round the expression, as in "!done && n > 0"`)
		return mended
	case n.Kind == yaml.SequenceNode:
		for item := range d.children(n) {
			parts = append(parts, d.source(item, false))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case n.Kind == yaml.MappingNode:
		for key, item := range d.pairs(n, "an expression") {
			parts = append(parts, strconv.Quote(key.Value)+": "+d.source(item, false))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case !whole && n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		return strconv.Quote(n.Value)
	case strings.TrimSpace(n.Value) == "" && !isNull(n):
		d.errorf(n, `the expression is empty; for the empty text, write '""'`)
		return mended
	case n.Value == "":
		d.errorf(n, "the expression is missing; write one, or nil for no value")
		return mended
	case n.Tag == "!!timestamp" || n.Tag == "!!int" && len(n.Value) > 1 && n.Value[0] == '0' && strings.Trim(n.Value, "0123456789") == "":
		d.errorf(n, `here %s would be worked out as a number; for the text, write '"%[1]s"'`, n.Value)
		return mended
	case isNull(n):
		return "nil"
	case n.Tag == "!!bool":
		return strings.ToLower(n.Value)
	}
	return strings.TrimSpace(n.Value)
}
