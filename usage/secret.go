package usage

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/sojourn/sojourn/internal/expression"
	"github.com/sojourn/sojourn/internal/value"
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
				if segments := secretPath(path); len(segments) > 0 && segments[0] == expression.Input {
					s.domain(arc.Details().Input, segments[1:])
				}
			}
		}
	}
	return s.mask
}

// HoldsSecrets reports whether secrets are written in the model, so that a record's copy is not enough to run it.
func (m *Model) HoldsSecrets() bool {
	mask := m.secretLiterals()
	return mask != nil && len(mask.recent) > 0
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

// marshalers masks a model's values and prose, and the literals in its expressions.
func (k *Mask) marshalers() json.Options {
	if k == nil {
		return json.JoinOptions()
	}
	source := k.sourceMasker()
	return json.WithMarshalers(json.JoinMarshalers(
		json.MarshalFunc(func(v Value) ([]byte, error) { return Value{k.Value(v.Data)}.MarshalJSON() }),
		json.MarshalToFunc(func(encoder *jsontext.Encoder, text *string) error {
			if path := encoder.StackPointer(); path.LastToken() == "source" && path.Parent().Parent().LastToken() != "secret" {
				return encoder.WriteToken(jsontext.String(source(*text)))
			} else if path.LastToken() == "expected" {
				return encoder.WriteToken(jsontext.String(k.Text(*text)))
			}
			return errors.ErrUnsupported
		})))
}

// sourceMasker returns what masks an expression's literals, so that it still
// compiles. A number of one or two digits stays: it is no secret, and is everywhere.
func (k *Mask) sourceMasker() func(source string) string {
	literals := regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|` + "`[^`]*`" + `|\b\d{3,}(?:\.\d+)?\b`)
	return func(source string) string {
		return literals.ReplaceAllStringFunc(source, func(literal string) string {
			if k.recent[literal] || !isIndex(literal[:1]) && k.Text(literal) != literal {
				return expression.Masked
			}
			return literal
		})
	}
}

// secretPath splits a path such as out.users[0]?.token into its fields. A list's items need no naming.
func secretPath(source string) []string {
	return strings.FieldsFunc(source, func(r rune) bool { return strings.ContainsRune(`.?[]"'* `, r) })
}

// checkSecrets finds a secret input that no arc has, since a slip there would
// leak it, and masks the secrets in what is shown of the model.
func (c *compiler) checkSecrets() {
	for _, p := range c.parts {
		for _, path := range p.Secret {
			segments, found := secretPath(path.Source), false
			var fields []string
			for r := range c.rules() {
				found = found || r.Input.mayHave(segments[1:], &fields)
			}
			if segments[0] == expression.Input && !found {
				c.problems.Errorf(path.Pos, "the secret %s is no arc's input, so nothing would be masked%s", path.Source,
					c.problems.hint(segments[len(segments)-1], slices.Values(fields), ""))
			}
		}
	}
	written := c.parts[0].secretLiterals()
	if written == nil {
		return
	}
	c.data.writtenSecrets = written.recent
	source := written.sourceMasker()
	for _, arc := range c.Arcs {
		arc.When, arc.If, arc.Expected = source(arc.When), source(arc.If), written.Text(arc.Expected)
	}
	for _, state := range c.States {
		state.Expected = written.Text(state.Expected)
	}
}

// mayHave reports whether a draw can have a value at a path. It adds the names of the fields that it passes.
func (d *Domain) mayHave(path []string, fields *[]string) bool {
	if d == nil || len(path) == 0 || !d.Expr.IsZero() || d.Kind == ConstantDomain && leaves(d.Value.Data) > 0 {
		return d != nil
	}
	if *fields = append(*fields, d.Names...); d.Kind == ListDomain && isIndex(path[0]) {
		path = path[1:]
	}
	for i, item := range d.Items {
		if d.Kind != MapDomain && item.mayHave(path, fields) || d.Kind == MapDomain && d.Names[i] == path[0] && item.mayHave(path[1:], fields) {
			return true
		}
	}
	return false
}

// SecretInput reports whether the part of an input at a path (see [Domain.Parts]) is a secret, or lies in one.
func (o *Outline) SecretInput(path string) bool {
	fields := func(path string) (names []string) {
		for name := range strings.SplitSeq(path, ".") {
			if name, _, _ = strings.Cut(name, "|"); name != "" && !isIndex(name) {
				names = append(names, name)
			}
		}
		return names
	}
	return o.data != nil && slices.ContainsFunc(o.data.secrets, func(secret string) bool {
		outer, inner := fields(secret), fields(expression.Input+"."+path)
		return len(outer) <= len(inner) && slices.Equal(outer, inner[:len(outer)])
	})
}

// MeetsSecret reports whether a secret that is written in the model, and so is
// masked in a run record, may steer a guard.
func (x *Explorer) MeetsSecret() bool {
	mask := x.chain.Mask()
	if mask == nil {
		return false
	}
	written := []any{x.values[0]}
	for field := range x.steering.fields {
		for part := range field.all() {
			written = append(written, part.Value.Data, part.Expr.Source)
		}
	}
	for r := range x.chain.rules() {
		written = append(written, r.When)
		for _, set := range x.slices[r].sets {
			written = append(written, set.online.Source)
		}
	}
	shown := value.JSON(mask.Value(written))
	return strings.Contains(shown, Masked) || strings.Contains(shown, expression.Masked)
}
