package yamlfile

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/sojourn/sojourn/internal/value"
)

// The YAML library's emitter cannot put a map on one line only if it fits, and
// does not know which words the reader keeps as typed, so the layout is done here.

const (
	lineWidth    = 110
	maxSimpleKey = 1000 // YAML allows 1024 characters before a key's colon
)

// appendYAML appends a collection's items, a line or more for each. The first is already indented.
func appendYAML(out []byte, n node, indent int) []byte {
	for i := 0; i < len(n.items); i++ {
		if i > 0 {
			out = appendIndent(out, indent)
		}
		line := len(out) - indent
		if n.kind == listNode {
			out = append(out, '-')
		} else {
			out, i = appendKey(out, n.items[i], indent), i+1
		}
		item := n.items[i]
		if item.isScalar() {
			out = append(appendLastScalar(append(out, ' '), item, indent+2), '\n')
			continue
		}
		if !item.block || len(item.items) == 0 {
			before := len(out)
			if out = appendFlow(append(out, ' '), item); len(out)-line <= lineWidth || len(item.items) == 0 {
				out = append(out, '\n')
				continue
			}
			out = out[:before]
		}
		if n.kind == listNode {
			out = append(out, ' ')
		} else {
			out = appendIndent(append(out, '\n'), indent+2)
		}
		out = appendYAML(out, item, indent+2)
	}
	return out
}

func appendIndent(out []byte, indent int) []byte {
	for range indent {
		out = append(out, ' ')
	}
	return out
}

func appendKey(out []byte, key node, indent int) []byte {
	if short := appendScalar(out, key, false); len(short)-len(out) <= maxSimpleKey {
		return append(short, ':')
	}
	out = appendScalar(append(out, "? "...), key, false)
	return append(appendIndent(append(out, '\n'), indent), ':')
}

func appendFlow(out []byte, n node) []byte {
	if n.isScalar() {
		return appendScalar(out, n, true)
	}
	return appendCollection(out, n, appendFlow)
}

func appendCollection(out []byte, n node, appendItem func([]byte, node) []byte) []byte {
	brackets := "[]"
	if n.kind == mapNode {
		brackets = "{}"
	}
	out = append(out, brackets[0])
	for i, item := range n.items {
		if n.kind == mapNode && i%2 == 1 {
			out = append(out, ": "...)
		} else if i > 0 {
			out = append(out, ", "...)
		}
		out = appendItem(out, item)
	}
	return append(out, brackets[1])
}

// appendLastScalar appends a scalar that ends its line, so that a script or a paragraph can keep its own lines.
func appendLastScalar(out []byte, n node, indent int) []byte {
	body, endsLine := strings.CutSuffix(n.text, "\n")
	if !strings.Contains(body, "\n") || body != strings.TrimSpace(body) || !printable(strings.ReplaceAll(body, "\n", "")) {
		return appendScalar(out, n, false)
	}
	if out = append(out, '|'); !endsLine {
		out = append(out, '-')
	}
	for line := range strings.SplitSeq(body, "\n") {
		if out = append(out, '\n'); line != "" {
			out = append(appendIndent(out, indent), line...)
		}
	}
	return out
}

func appendScalar(out []byte, n node, inFlow bool) []byte {
	switch {
	case n.kind == literalNode || isPlain(n.text, inFlow) && (n.kind == wordNode || !looksTyped(n.text)):
		return append(out, n.text...)
	case printable(n.text) && strings.ContainsAny(n.text, `"\`):
		return append(out, "'"+strings.ReplaceAll(n.text, "'", "''")+"'"...)
	}
	return strconv.AppendQuote(out, n.text) // Each of Go's escapes is one of YAML's.
}

func printable(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) || r == utf8.RuneError })
}

// isPlain reports whether a word comes back the same without quotes.
func isPlain(text string, inFlow bool) bool {
	switch text {
	case "", "-", "~", "<<", "null", "Null", "NULL", "True", "TRUE", "False", "FALSE":
		return false
	}
	return !strings.ContainsRune("?:,[]{}#&*!|>'\"%@` ", rune(text[0])) && !strings.ContainsRune(": ", rune(text[len(text)-1])) &&
		!strings.HasPrefix(text, "- ") && !strings.Contains(text, ": ") && !strings.Contains(text, " #") &&
		(!inFlow || !strings.ContainsAny(text, ",[]{}?")) && printable(text)
}

// looksTyped reports whether some YAML reader might take a text for a number, a date or a truth value.
func looksTyped(text string) bool {
	return strings.ContainsRune("0123456789+-.", rune(text[0])) ||
		slices.Contains([]string{"true", "false", "yes", "no", "on", "off"}, strings.ToLower(text))
}

// appendJSON lays a node out as JSON, with what is one line in YAML on one line.
func appendJSON(out []byte, n node, indent int) []byte {
	if !n.block || len(n.items) == 0 {
		return appendJSONLine(out, n)
	}
	brackets := appendCollection(nil, node{kind: n.kind}, nil)
	out = append(out, brackets[0])
	for i := 0; i < len(n.items); i++ {
		if i > 0 {
			out = append(out, ',')
		}
		if out = appendIndent(append(out, '\n'), indent+2); n.kind == mapNode {
			out, i = append(appendJSONLine(out, n.items[i]), ": "...), i+1
		}
		out = appendJSON(out, n.items[i], indent+2)
	}
	return append(appendIndent(append(out, '\n'), indent), brackets[1])
}

func appendJSONLine(out []byte, n node) []byte {
	switch {
	case n.kind == literalNode:
		return append(out, n.text...)
	case !n.isScalar():
		return appendCollection(out, n, appendJSONLine)
	}
	// YAML's parser refuses, or takes for line breaks, some characters that JSON leaves bare.
	for _, r := range string(value.AppendString(nil, n.text)) {
		if r <= 0xffff && !strconv.IsPrint(r) {
			out = append(out, `\u`+strconv.FormatInt(int64(r)+0x10000, 16)[1:]...)
		} else {
			out = utf8.AppendRune(out, r)
		}
	}
	return out
}
