package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v4"

	"github.com/sojourn/sojourn/internal/suggest"
	"github.com/sojourn/sojourn/internal/textin"
	"github.com/sojourn/sojourn/usage"
)

const (
	maxDepth = 100
	// Aliases can make a small file stand for billions of nodes.
	maxAliased = 1_000_000
)

// decoder walks YAML nodes, which keeps positions and names as typed, and is
// far quicker on large models than decoding into structs.
type decoder struct {
	file      usage.Pos
	problems  usage.Problems
	budget    int   // nodes left to visit
	depth     int   // of the collections now open
	exhausted error // a limit that was passed
}

func parse(r io.Reader, name string) (*decoder, *yaml.Node, error) {
	d := &decoder{file: usage.InFile(name)}
	text, err := textin.ReadDocument(r)
	if err != nil {
		return nil, nil, usage.Errorf(d.file, "%v", err)
	}
	d.budget = len(text) + maxAliased
	var document yaml.Node
	if err := yaml.Load(joinSurrogates(text), &document); err != nil {
		return nil, nil, d.syntaxError(err, text)
	}
	if len(document.Content) == 0 {
		return nil, nil, usage.Errorf(d.file, "the file is empty")
	}
	return d, document.Content[0], nil
}

// joinSurrogates respells the one thing in JSON that the YAML parser refuses: \ud83d\ude00.
func joinSurrogates(text []byte) []byte {
	if !bytes.Contains(text, []byte(`\u`)) || !jsontext.Value(text).IsValid() {
		return text
	}
	return regexp.MustCompile(`(?i)\\\\|\\ud[89ab]..\\ud...`).ReplaceAllFunc(text, func(pair []byte) []byte {
		if len(pair) == len(`\\`) {
			return pair
		}
		high, _ := strconv.ParseUint(string(pair[2:6]), 16, 16)
		low, _ := strconv.ParseUint(string(pair[8:]), 16, 16)
		return fmt.Appendf(nil, `\U%08x`, utf16.DecodeRune(rune(high), rune(low)))
	})
}

func (d *decoder) syntaxError(err error, text []byte) error {
	load, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return usage.Errorf(d.file, "%v", err)
	}
	hint := `; check the indentation and the brackets, and put quotes round a text or an expression that has any of : , # [ ] { } in it or begins with ! or "`
	if strings.Contains(load.Message, "depth") || strings.Contains(load.Message, "alias") {
		hint = ""
	} else if strings.Contains(load.Message, "no documents") {
		return usage.Errorf(d.file, "the file is empty")
	} else if strings.Contains(load.Message, "single document") {
		return usage.Errorf(d.file, "the file has several YAML documents, divided by ---; a model is one")
	} else if bytes.Contains(text, []byte("\n\t")) {
		hint = "; indent with spaces, not tabs"
	}
	return usage.Errorf(d.file.At(load.Mark.Line, load.Mark.Column), "this is not valid YAML: %s%s", load.Message, hint)
}

func (d *decoder) pos(n *yaml.Node) usage.Pos { return d.file.At(n.Line, n.Column) }

func (d *decoder) errorf(n *yaml.Node, format string, args ...any) {
	d.problems.Errorf(d.pos(n), format, args...)
}

// children yields the nodes in a collection, with aliases resolved, within the limits.
func (d *decoder) children(n *yaml.Node) iter.Seq[*yaml.Node] {
	return func(yield func(*yaml.Node) bool) {
		d.depth++
		defer func() { d.depth-- }()
		if d.budget -= len(n.Content); d.exhausted == nil && d.depth > maxDepth {
			d.exhausted = usage.Errorf(d.pos(n), "the file is nested past the limit of %d deep", maxDepth)
		} else if d.exhausted == nil && d.budget < 0 {
			d.exhausted = usage.Errorf(d.pos(n), "the file's aliases stand for more than the limit of %d values", maxAliased)
		}
		for _, child := range n.Content {
			if child.Kind == yaml.AliasNode {
				child = child.Alias
			}
			if d.exhausted != nil || !yield(child) {
				return
			}
		}
	}
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Tag == "!!null" }

func (d *decoder) items(n *yaml.Node, what string) iter.Seq[*yaml.Node] {
	if n.Kind != yaml.SequenceNode && !isNull(n) {
		d.errorf(n, "%s must be a list; begin each item with a dash", what)
		n = &yaml.Node{}
	}
	return d.children(n)
}

// pairs yields the keys and values of a mapping, those merged with << last.
func (d *decoder) pairs(n *yaml.Node, what string) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		d.eachPair(n, what, map[string]*yaml.Node{}, false, yield)
	}
}

func (d *decoder) eachPair(n *yaml.Node, what string, seen map[string]*yaml.Node, merged bool, yield func(key, value *yaml.Node) bool) {
	if n.Kind != yaml.MappingNode {
		if !isNull(n) {
			d.errorf(n, "%s must be a map of keys and values, as in key: value", what)
		}
		return
	}
	var key *yaml.Node
	var merges []*yaml.Node
	for value := range d.children(n) {
		if key == nil {
			key = value
			continue
		}
		switch first := seen[key.Value]; {
		case key.Tag == "!!merge" && value.Kind == yaml.SequenceNode:
			merges = slices.AppendSeq(merges, d.children(value))
		case key.Tag == "!!merge":
			merges = append(merges, value)
		case key.Kind != yaml.ScalarNode:
			d.errorf(key, "a key must be a name; put quotes round it")
		case n.Style&yaml.FlowStyle != 0 && isNull(value) && value.Value == "" && what != "states":
			d.errorf(key, "%q has no value; within { }, YAML splits at every comma, so put quotes round a text or an expression that has one", key.Value)
		case first == nil:
			seen[key.Value] = key
			yield(key, value)
		case !merged:
			d.errorf(key, "%q is given twice, first on line %d; keep one", key.Value, first.Line)
		}
		key = nil
	}
	for source := range d.children(&yaml.Node{Content: merges, Line: n.Line}) {
		d.eachPair(source, what, seen, true, yield)
	}
}

// A keyReader reads one key's value and returns nil, or returns the keys that it knows.
type keyReader func(key string, n *yaml.Node) (known []string)

type keys map[string]func(*yaml.Node)

func (k keys) read(key string, n *yaml.Node) []string {
	if read, ok := k[key]; ok {
		read(n)
		return nil
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(k)), func(key string) bool { return key[0] == '$' })
}

// or adds keys to what a keyReader knows, if it did not know the key.
func or(known []string, more ...string) []string {
	if known == nil {
		return nil
	}
	return append(more, known...)
}

func (d *decoder) fields(n *yaml.Node, what string, read keyReader) {
	for key, value := range d.pairs(n, what) {
		known := read(key.Value, value)
		if known == nil {
			continue
		}
		d.errorf(key, "%s has no key %q%s", what, key.Value, suggest.Hint(key.Value, slices.Values(known), "its keys are "+strings.Join(known, ", ")))
		// Reading it as what was meant spares the user problems that only follow from this one.
		if meant, ok := suggest.Nearest(key.Value, slices.Values(known)); ok && !slices.ContainsFunc(n.Content, func(k *yaml.Node) bool { return k.Value == meant }) {
			read(meant, value)
		}
	}
}

// text returns a scalar as it was typed, so that 007, no and 1.10 are names.
func (d *decoder) text(n *yaml.Node) string {
	if n.Kind != yaml.ScalarNode {
		d.errorf(n, "a single word or text is needed here; put quotes round one that has brackets in it")
	} else if isTagged(n) {
		d.errorf(n, "YAML reads %s as a tag; put quotes round the text", n.Tag)
	}
	return n.Value
}

// isTagged reports whether a node begins with a ! that is not one of YAML's own types.
func isTagged(n *yaml.Node) bool {
	return strings.HasPrefix(n.Tag, "!") && !strings.HasPrefix(n.Tag, "!!")
}

// oneOrMore yields the items of a list, or the node itself.
func (d *decoder) oneOrMore(n *yaml.Node) iter.Seq[*yaml.Node] {
	if n.Kind == yaml.SequenceNode {
		return d.children(n)
	}
	return slices.Values([]*yaml.Node{n})
}

func (d *decoder) texts(n *yaml.Node) (texts []string) {
	for item := range d.oneOrMore(n) {
		if text := d.text(item); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}
