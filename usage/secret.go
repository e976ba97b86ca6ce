package usage

import (
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/sojourn/sojourn/internal/expression"
)

// secretLiterals returns a mask of the secrets that are written in the model
// itself: in a secret input's domain, or in the variables that feed it.
func (m *Model) secretLiterals() *Mask {
	var paths, names []string
	for _, model := range m.all() {
		for _, path := range model.Secret {
			paths = append(paths, path.Source)
		}
		for _, v := range model.Vars {
			names = append(names, v.Name)
		}
	}
	if len(paths) == 0 {
		return nil
	}
	s := literalSearch{Model: m, mask: &Mask{recent: map[string]bool{}}, compiler: expression.NewCompiler(names), seen: map[string]bool{}}
	for _, model := range m.all() {
		for arc := range model.arcs() {
			for _, path := range paths {
				if segments := strings.Split(path, "."); segments[0] == expression.Input {
					s.domain(arc.Details().Input, segments[1:])
				}
			}
		}
	}
	return s.mask
}

type literalSearch struct {
	*Model
	mask     *Mask
	compiler *expression.Compiler
	seen     map[string]bool
}

func (s literalSearch) domain(d *Domain, path []string) {
	if d == nil {
		return
	}
	s.mask.learnAt(d.Value.Data, path)
	s.expr(d.Expr, path)
	for i, item := range d.Items {
		switch {
		case len(path) > 0 && d.Kind == MapDomain && d.Names[i] != path[0]:
		case len(path) > 0 && (d.Kind == MapDomain || d.Kind == ListDomain && isIndex(path[0])):
			s.domain(item, path[1:])
		default:
			s.domain(item, path)
		}
	}
}

func (s literalSearch) expr(e Expr, path []string) {
	p, err := s.compiler.Compile(e.Source)
	if err != nil {
		return
	}
	for _, text := range p.Uses.Texts {
		s.mask.learnAt(text, path)
	}
	for _, name := range p.Uses.Variables {
		if key := name + " " + strings.Join(path, "."); !s.seen[key] {
			s.seen[key] = true
			s.variable(name, path)
		}
	}
}

func (s literalSearch) variable(name string, path []string) {
	for _, model := range s.all() {
		for _, v := range model.Vars {
			if v.Name == name {
				s.mask.learnAt(v.Initial.Data, path)
			}
		}
		for arc := range model.arcs() {
			sets := arc.Details().Set
			for _, branch := range arc.Details().Branches {
				sets = slices.Concat(sets, branch.Set)
			}
			for _, set := range sets {
				if set.Name == name {
					s.expr(set.Value, path)
				}
			}
		}
	}
}

// marshalers masks a model's values, and the text literals in its expressions.
func (k *Mask) marshalers() json.Options {
	if k == nil {
		return json.JoinOptions()
	}
	literals := regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|` + "`[^`]*`")
	return json.WithMarshalers(json.JoinMarshalers(
		json.MarshalFunc(func(v Value) ([]byte, error) { return Value{k.Value(v.Data)}.MarshalJSON() }),
		json.MarshalToFunc(func(encoder *jsontext.Encoder, e Expr) error {
			type unmasked Expr
			e.Source = literals.ReplaceAllStringFunc(e.Source, k.Text)
			return json.MarshalEncode(encoder, unmasked(e))
		})))
}

// checkSecrets finds a secret input that no arc has, since a slip there would leak it.
func (c *compiler) checkSecrets() {
	if written := c.parts[0].secretLiterals(); written != nil {
		c.data.writtenSecrets = written.recent
	}
	var fields []string
	for r := range c.rules() {
		names, fixed := r.Input.fields()
		if fields = append(fields, names...); !fixed {
			return
		}
	}
	for _, p := range c.parts {
		for _, path := range p.Secret {
			if segments := strings.Split(path.Source, "."); segments[0] == expression.Input && len(segments) > 1 && !slices.Contains(fields, segments[1]) {
				c.problems.Errorf(path.Pos, "the secret %s is no arc's input, so nothing would be masked%s", path.Source,
					c.problems.hint(segments[1], slices.Values(fields), ""))
			}
		}
	}
}
