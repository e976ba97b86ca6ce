package yamlfile

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/fit"
)

// node is a piece of a file to be written, as YAML or as JSON.
type node struct {
	kind  nodeKind
	block bool // never on one line
	text  string
	items []node // of a map: keys and values in turn
}

type nodeKind uint8

const (
	absent      nodeKind = iota
	wordNode             // a name or an expression, which the reader keeps as typed
	textNode             // text in the user's data, which must not look like a number
	literalNode          // the same in YAML and JSON: 3, true, null
	listNode
	mapNode
)

func word(text string) node    { return node{kind: wordNode, text: text} }
func literal(text string) node { return node{kind: literalNode, text: text} }

// optional is a word that is left out if it is empty.
func optional(text string) node {
	if text == "" {
		return node{}
	}
	return word(text)
}

func listOf[T any](items []T, each func(T) node) node {
	list := node{kind: listNode, items: make([]node, len(items))}
	for i, item := range items {
		list.items[i] = each(item)
	}
	return list
}

func mapOf[T any](items []T, each func(T) (key string, value node)) node {
	fields := node{kind: mapNode}
	for _, item := range items {
		fields.put(each(item))
	}
	return fields
}

func only(key string, value node) node { return node{kind: mapNode, items: []node{word(key), value}} }

// put adds a key to a map, unless its value is absent.
func (n *node) put(key string, value node) {
	if value.kind != absent {
		n.items = append(n.items, word(key), value)
	}
}

// ifAny leaves out an empty list or map.
func (n node) ifAny() node {
	if len(n.items) == 0 {
		return node{}
	}
	return n
}

// orAlone is ifAny, with a list of one as just its item.
func (n node) orAlone() node {
	if len(n.items) == 1 {
		return n.items[0]
	}
	return n.ifAny()
}

func (n node) asBlock() node {
	n.block = true
	return n
}

func (n node) isScalar() bool { return n.kind < listNode }

func number(x float64) node { return literal(fit.Number(x)) }

// weight writes 1/3 for 0.3333333333333333, which reads back as the same number.
func weight(w usage.Weight) node {
	if w.Form != usage.Relative {
		return optional(w.String())
	}
	digits := number(w.Value)
	for below := 3.0; len(digits.text) > 15 && below <= 100; below++ {
		if above := math.Round(w.Value * below); above/below == w.Value {
			return word(fmt.Sprintf("%.0f/%.0f", above, below))
		}
	}
	return digits
}

// data is the user's own value.
func data(v any) node {
	switch x := v.(type) {
	case string:
		return node{kind: textNode, text: x}
	case float64:
		n := number(x)
		if !strings.ContainsAny(n.text, ".e") { // 2.0 must not come back as an integer.
			n.text += ".0"
		}
		return n
	}
	if items, ok := value.List(v); ok {
		return listOf(items, data)
	}
	if fields, ok := value.Fields(v); ok {
		return mapOf(slices.Sorted(maps.Keys(fields)), func(key string) (string, node) { return key, data(fields[key]) })
	}
	return literal(value.JSON(v))
}
