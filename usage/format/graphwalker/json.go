package graphwalker

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/sojourn/sojourn/internal/suggest"
	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/usage"
)

// IsJSON reports whether a text is meant as GraphWalker's JSON, even if it is broken further on.
func IsJSON(text []byte) bool {
	d := jsontext.NewDecoder(bytes.NewBuffer(strict(text)), value.Lenient)
	if token, err := d.ReadToken(); err != nil || token.Kind() != '{' {
		return false
	}
	for {
		key, err := d.ReadToken()
		if err != nil || key.Kind() != '"' || key.String() == "states" {
			return false
		} else if name := key.String(); name == "models" || name == "vertices" || name == "edges" {
			return true
		} else if d.SkipValue() != nil {
			return false
		}
	}
}

// strict blanks out the comments and the trailing commas that GraphWalker lets through.
func strict(text []byte) []byte {
	text = bytes.Clone(text)
	comma := -1
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c <= ' ':
		case c == '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
			comma = -1
		case bytes.HasPrefix(text[i:], []byte("/*")):
			i += blank(text[i:], "*/") - 1
		case bytes.HasPrefix(text[i:], []byte("//")):
			i += blank(text[i:], "\n") - 1
		case c == ',':
			comma = i
		case (c == ']' || c == '}') && comma >= 0:
			text[comma], comma = ' ', -1
		default:
			comma = -1
		}
	}
	return text
}

// blank overwrites the comment that text begins with, and returns its length.
func blank(text []byte, end string) int {
	n := len(text)
	if i := bytes.Index(text[2:], []byte(end)); i >= 0 {
		n = 2 + i + len(end)
	}
	for i, c := range text[:n] {
		if c != '\n' {
			text[i] = ' '
		}
	}
	return n
}

// ReadJSON reads GraphWalker's JSON. The name is for messages. Unless the text
// is no JSON at all, what is wrong in it is left for [Join] to report.
func ReadJSON(text []byte, name string) (*File, error) {
	f := &File{pos: usage.InFile(name).At(1, 1)}
	r := jsonReader{File: f, text: strict(text), at: f.pos}
	r.decoder = jsontext.NewDecoder(bytes.NewBuffer(r.text), value.Lenient)
	// Early files are one bare model.
	bare := &model{element: element{pos: r.next()}}
	r.object("the file", func(key string) bool {
		switch key {
		case "models":
			r.list(func() { f.models = append(f.models, r.model()) })
		case "seed":
			seed := r.scalar()
			var err error
			if f.seed, err = strconv.ParseInt(cmp.Or(seed.Text, "0"), 10, 64); err != nil {
				f.problems.Errorf(seed.Pos, "the seed %q is not a whole number of at most 18 digits", seed.Text)
			}
		default:
			return r.modelField(bare, key)
		}
		return true
	}, nil)
	if pos := r.next(); r.err == nil && r.offset < len(r.text) {
		r.err = usage.Errorf(pos, "there is more after the JSON ends; look for a } too many")
	}
	if f.name = bare.name; len(f.models) == 0 && len(bare.vertices) > 0 {
		f.models = []*model{bare}
	}
	return f, r.err
}

// jsonReader reads tokens with their places. After an error it reads nothing more.
type jsonReader struct {
	*File
	decoder *jsontext.Decoder
	text    []byte
	offset  int // of at
	at      usage.Pos
	err     error
}

// next returns the place of the next token.
func (r *jsonReader) next() usage.Pos {
	rest := bytes.TrimLeft(r.text[r.decoder.InputOffset():], " \t\r\n,:")
	return r.advance(len(r.text) - len(rest))
}

func (r *jsonReader) advance(offset int) usage.Pos {
	if offset = min(offset, len(r.text)); offset > r.offset {
		r.at, r.offset = r.at.After(string(r.text[r.offset:offset])), offset
	}
	return r.at
}

func (r *jsonReader) token() jsontext.Token {
	if r.err != nil {
		return jsontext.Null
	}
	token, err := r.decoder.ReadToken()
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && !errors.Is(err, io.ErrUnexpectedEOF) {
		r.err = usage.Errorf(r.advance(int(syntax.ByteOffset)), "this is not valid JSON: %v", syntax.Err)
	} else if err != nil {
		r.err = usage.Errorf(r.advance(len(r.text)), "the file ends before its JSON does; it may have been cut short")
	} else if r.decoder.StackDepth() > maxDepth {
		r.err = usage.Errorf(r.next(), "the file is nested past the limit of %d", maxDepth)
	} else {
		return token
	}
	return jsontext.Null
}

// skip reads a value and returns its text.
func (r *jsonReader) skip() []byte {
	r.next()
	begin, depth := r.offset, r.decoder.StackDepth()
	for r.token(); r.err == nil && r.decoder.StackDepth() > depth; {
		r.token()
	}
	if r.err != nil {
		return nil
	}
	return r.text[begin:r.decoder.InputOffset()]
}

// unexpected skips a value of the wrong kind. Null is as good as no value.
func (r *jsonReader) unexpected(message string) {
	if pos := r.next(); string(r.skip()) != "null" && r.err == nil {
		r.problems.Errorf(pos, "%s", message)
	}
}

// object reads each member by field, which says whether it knew the key. As in
// GraphWalker the others are skipped, but one that is nearly a known one gets a warning.
func (r *jsonReader) object(what string, field func(key string) bool, known []string) {
	if r.decoder.PeekKind() != '{' {
		r.unexpected(what + " must be an object, in { }")
		return
	}
	for r.token(); r.err == nil && r.decoder.PeekKind() != '}'; {
		pos, key := r.next(), r.token().String()
		if r.err != nil || field(key) {
			continue
		}
		if meant, near := suggest.Nearest(key, slices.Values(known)); near {
			r.problems.Warnf(pos, "%s has the key %q, which is ignored; did you mean %q?", what, key, meant)
		}
		r.skip()
	}
	r.token()
}

// list reads each item. One item can stand for a list of it.
func (r *jsonReader) list(item func()) {
	one := func() {
		if r.decoder.PeekKind() == 'n' {
			r.token()
		} else {
			item()
		}
	}
	if r.decoder.PeekKind() != '[' {
		one()
		return
	}
	for r.token(); r.err == nil && r.decoder.PeekKind() != ']'; {
		one()
	}
	r.token()
}

// scalar reads a string, or a number or boolean as its text.
func (r *jsonReader) scalar() located {
	pos := r.next()
	if kind := r.decoder.PeekKind(); kind == '{' || kind == '[' || kind == 'n' {
		r.unexpected("this must be a string or a number")
		return located{Pos: pos}
	}
	return located{Text: r.token().String(), Pos: pos}
}

func (r *jsonReader) number(what string) float64 {
	s := r.scalar()
	x, err := strconv.ParseFloat(cmp.Or(strings.TrimSpace(s.Text), "0"), 64)
	if err != nil || math.IsNaN(x) || math.Abs(x) > 1e15 {
		r.problems.Errorf(s.Pos, "the %s %q is not a number such as 0.25 or 80", what, s.Text)
		return 0
	}
	return x
}

func (r *jsonReader) elementField(e *element, key string) bool {
	switch key {
	case "id":
		e.id = r.scalar().Text
	case "name":
		e.name = strings.TrimSpace(r.scalar().Text)
	case "actions":
		r.list(func() { e.actions = append(e.actions, r.scalar()) })
	case "requirements":
		r.list(func() { e.requirements = append(e.requirements, r.scalar().Text) })
	case "properties":
		properties, _ := value.Parse(r.skip()) // Reading it has shown that it is JSON.
		e.properties, _ = properties.(map[string]any)
	default:
		return false
	}
	return true
}

func (r *jsonReader) model() *model {
	m := &model{element: element{pos: r.next()}}
	r.object("a model", func(key string) bool { return r.modelField(m, key) }, []string{"generator", "startElementId", "actions", "vertices", "edges"})
	return m
}

func (r *jsonReader) modelField(m *model, key string) bool {
	switch key {
	case "generator":
		m.generator = r.scalar()
	case "startElementId":
		m.starts = []located{r.scalar()}
	case "predefinedPathEdgeIds":
		r.list(func() { m.path = append(m.path, r.scalar()) })
	case "vertices":
		r.list(func() { m.vertices = append(m.vertices, r.vertex()) })
	case "edges":
		r.list(func() { m.edges = append(m.edges, r.edge()) })
	default:
		return r.elementField(&m.element, key)
	}
	return true
}

func (r *jsonReader) vertex() *vertex {
	v := &vertex{element: element{pos: r.next()}}
	r.object("a vertex", func(key string) bool {
		if key != "sharedState" {
			return r.elementField(&v.element, key)
		}
		v.shared = strings.TrimSpace(r.scalar().Text)
		return true
	}, []string{"name", "sharedState", "actions", "requirements"})
	return v
}

func (r *jsonReader) edge() *edge {
	e := &edge{element: element{pos: r.next()}}
	r.object("an edge", func(key string) bool {
		switch key {
		case "sourceVertexId":
			e.source = r.scalar()
		case "targetVertexId":
			e.target = r.scalar()
		case "guard":
			e.guard = r.scalar()
		case "weight":
			e.weight = r.number(key)
		case "dependency":
			e.dependency = int(r.number(key))
		default:
			return r.elementField(&e.element, key)
		}
		return true
	}, []string{"name", "sourceVertexId", "targetVertexId", "guard", "weight", "actions", "requirements"})
	return e
}
