package yamlfile

import (
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/sojourn/sojourn/internal/textin"
	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/usage"
)

// Write writes a model as YAML, laid out as a person would. The format holds
// all that a model can say. A call is written as it stands, without the called model.
func Write(w io.Writer, m *usage.Model) (lost usage.Problems, err error) {
	var e encoder
	return e.finish(w, m, appendYAML(nil, e.model(m), 0))
}

// WriteJSON is [Write] in JSON.
func WriteJSON(w io.Writer, m *usage.Model) (lost usage.Problems, err error) {
	e := encoder{json: true}
	return e.finish(w, m, append(appendJSON(nil, e.model(m), 0), '\n'))
}

// encoder turns a model into nodes.
type encoder struct {
	json     bool
	problems usage.Problems
}

func (e *encoder) finish(w io.Writer, m *usage.Model, text []byte) (lost usage.Problems, err error) {
	if len(text) > textin.MaxDocument {
		e.problems.Errorf(m.Pos, "the file would be past the limit of %d MiB, and could not be read again; write a table (.csv)", textin.MaxDocument>>20)
	}
	if len(m.Called) > 0 {
		e.problems.Notef(m.Pos, "the called models stay in their own files, such as %s; keep them where they are", m.Called[0].Pos.Filename())
	}
	if err := e.problems.Err(); err != nil {
		return nil, err
	}
	_, err = w.Write(text)
	return e.problems, err
}

func (e *encoder) model(m *usage.Model) node {
	n := node{kind: mapNode, block: true}
	n.put("name", optional(m.Name))
	n.put("start", word(m.Start))
	n.put("end", listOf(m.Ends, word).orAlone())
	if m.MeanLength != 0 {
		n.put("mean_length", number(m.MeanLength))
	}
	n.put("vars", mapOf(m.Vars, func(v usage.Variable) (string, node) { return v.Name, data(v.Initial.Data) }).ifAny().asBlock())
	n.putExpectations(m.Expect)
	n.put("meta", meta(m.Meta))
	n.put("states", mapOf(statesToWrite(m), e.state).asBlock())
	n.put("secret", listOf(m.Secret, expression).ifAny())
	profiles, mixes := node{kind: mapNode, block: true}, node{kind: mapNode, block: true}
	for _, p := range m.Profiles {
		if len(p.Mix) > 0 {
			mixes.put(p.Name, namedWeights(p.Mix))
		} else {
			profiles.put(p.Name, profileStates(p.States))
		}
	}
	n.put("profiles", profiles.ifAny())
	n.put("mixes", mixes.ifAny())
	return n
}

// statesToWrite leaves out the ends that have nothing but a name, which end: gives.
func statesToWrite(m *usage.Model) []usage.State {
	isEnd := map[string]bool{}
	for _, end := range m.Ends {
		isEnd[end] = true
	}
	return slices.DeleteFunc(slices.Clone(m.States), func(s usage.State) bool { return isEnd[s.Name] && len(s.Arcs) == 0 && s.Detail == nil })
}

func namedWeights(weights []usage.NamedWeight) node {
	return mapOf(weights, func(w usage.NamedWeight) (string, node) { return w.Name, weight(w.Weight) })
}

func (e *encoder) state(s usage.State) (string, node) {
	n := node{kind: mapNode, block: true}
	if s.Detail != nil {
		n.putChecks(*s.Detail)
	}
	n.put("arcs", listOf(s.Arcs, e.arc).ifAny().asBlock())
	return s.Name, n
}

func (e *encoder) arc(a usage.Arc) node {
	n, d := node{kind: mapNode, items: make([]node, 0, 6)}, a.Details()
	n.put("name", optional(d.Name))
	n.put("do", optional(a.Do))
	n.put("call", optional(d.Call))
	n.put("to", optional(a.To))
	n.put("weight", weight(a.Weight))
	if a.Detail == nil {
		return n
	}
	n.put("when", expression(d.When))
	if d.Input != nil {
		input := e.domain(d.Input, true)
		input.block = d.Input.Kind == usage.MapDomain
		n.put("input", input)
	}
	n.putEffect(d.Effect)
	n.put("branch", listOf(d.Branches, branch).ifAny().asBlock())
	n.block = n.block || !d.When.IsZero() || d.Input != nil || len(d.Branches) > 0
	return n
}

func branch(b usage.Branch) node {
	n := node{kind: mapNode, block: !b.If.IsZero()}
	n.put("name", optional(b.Name))
	n.put("if", expression(b.If))
	n.put("to", word(b.To))
	n.put("weight", weight(b.Weight))
	n.putEffect(b.Effect)
	return n
}

func (n *node) putEffect(effect usage.Effect) {
	set := mapOf(effect.Set, func(a usage.Assignment) (string, node) {
		if source := a.Value.Source; source == "[]" || source == "{}" {
			return a.Name, literal(source)
		}
		return a.Name, expression(a.Value)
	})
	set.block = slices.ContainsFunc(effect.Set, func(a usage.Assignment) bool { return strings.ContainsAny(a.Value.Source, " ,[{") })
	n.put("set", set.ifAny())
	n.putChecks(effect.Checks)
	if effect.Takes != 0 {
		n.put("takes", word(duration(effect.Takes)))
	}
	n.block = n.block || len(effect.Set) > 0
}

func (n *node) putChecks(checks usage.Checks) {
	n.putExpectations(checks.Expect)
	n.put("expected", optional(checks.Expected))
	n.put("covers", listOf(checks.Covers, word).ifAny())
	meta := meta(checks.Meta)
	n.put("meta", meta)
	n.block = n.block || len(checks.Expect) > 0 || checks.Expected != "" || meta.block
}

// expression quotes what the reader would refuse bare, as it may be meant as a text: 007, or a date.
func expression(e usage.Expr) node {
	digits := len(e.Source) - len(strings.TrimLeft(e.Source, "0123456789"))
	if digits > 1 && e.Source[0] == '0' || digits == len("2006") && strings.HasPrefix(e.Source[digits:], "-") {
		return data(e.Source)
	}
	return optional(e.Source)
}

func (n *node) putExpectations(all []usage.Expr) {
	for _, key := range []string{"critical", "expect"} {
		some := slices.DeleteFunc(slices.Clone(all), func(e usage.Expr) bool { return e.Critical != (key == "critical") })
		n.put(key, listOf(some, expression).orAlone().asBlock())
	}
}

func meta(v usage.Value) node {
	if v.Data == nil {
		return node{}
	}
	n := data(v.Data)
	n.block = slices.ContainsFunc(n.items, func(item node) bool { return strings.Contains(item.text, "\n") })
	return n
}

// duration writes 2m where Go would write 2m0s.
func duration(d time.Duration) string {
	text := strings.Replace(d.String(), "m0s", "m", 1)
	return strings.Replace(text, "h0m", "h", 1)
}

func (e *encoder) domain(d *usage.Domain, top bool) node {
	inner := func(item *usage.Domain) node { return e.domain(item, false) }
	switch d.Kind {
	case usage.ConstantDomain:
		n := data(d.Value.Data)
		if n.isScalar() && (!top || d.Value.Data != nil) {
			return n
		} else if top { // There, value is a field like any other.
			return only("one_of", listOf([]*usage.Domain{d}, inner))
		}
		return only("value", n)
	case usage.ListDomain:
		return listOf(d.Items, inner)
	case usage.MapDomain:
		return e.fields(d, top)
	case usage.OneOfDomain:
		if len(d.Weights) > 0 {
			return only("one_of", e.weighted(d))
		}
		return only("one_of", listOf(d.Items, inner))
	case usage.IntDomain:
		return only("int", listOf([]int{d.Low, d.High}, func(i int) node { return literal(strconv.Itoa(i)) }))
	case usage.FloatDomain:
		return only("float", listOf(d.Parameters, number))
	case usage.DistributionDomain:
		return only(d.Distribution, listOf(d.Parameters, number).orAlone())
	}
	return only(string(d.Kind), expression(d.Expr))
}

// fields writes a map of inputs. Only a program can make one that the reader would take for a kind of input.
func (e *encoder) fields(d *usage.Domain, top bool) node {
	n := node{kind: mapNode}
	for i, item := range d.Items {
		n.put(d.Names[i], e.domain(item, false))
	}
	if len(d.Items) == 1 && (!top || d.Names[0] != "value") {
		probe, item := decoder{budget: maxAliased}, yaml.Node{Kind: yaml.MappingNode}
		if n.items[1].isScalar() {
			item.Kind = yaml.ScalarNode
		}
		if probe.keyword(&usage.Domain{}, &yaml.Node{Value: d.Names[0]}, &item, top) || len(probe.problems) > 0 {
			e.problems.Errorf(d.Pos, "an input whose only field is %q would be read as a kind of input; make the map a constant, or add a field", d.Names[0])
		}
	}
	return n
}

// weighted writes the values of a one_of as keys, which they can be only if they are distinct scalars.
func (e *encoder) weighted(d *usage.Domain) node {
	n, seen := node{kind: mapNode}, map[string]bool{}
	for i, item := range d.Items {
		key := e.domain(item, false)
		if !key.isScalar() || seen[key.text] {
			e.problems.Errorf(d.Pos, "a one_of with weights can be written only if its values are plain and distinct")
		} else if e.json && key.kind == literalNode {
			e.problems.Errorf(d.Pos, "in JSON, the value %s of a one_of with weights would become text; write YAML", value.JSON(item.Value.Data))
		}
		n.items, seen[key.text] = append(n.items, key, weight(d.Weights[i])), true
	}
	return n
}
