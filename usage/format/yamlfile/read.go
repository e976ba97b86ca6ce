// Package yamlfile reads and writes Sojourn's own model file: YAML, and so JSON too.
package yamlfile

import (
	"errors"
	"io"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/sojourn/sojourn/usage"
)

// Version is the version of the format that this package reads.
const Version = 1

// Read reads a model. The name is for messages. Unless the text is no YAML at
// all, it returns a model, with what was wrong in its Problems.
func Read(r io.Reader, name string) (*usage.Model, error) {
	d, root, err := parse(r, name)
	if err != nil {
		return nil, err
	}
	m := d.model(root)
	if d.exhausted != nil {
		return nil, d.exhausted
	}
	m.Problems = d.problems
	return m, nil
}

func (d *decoder) model(root *yaml.Node) *usage.Model {
	m := &usage.Model{Pos: d.file}
	d.fields(root, "the model", keys{
		"version": func(n *yaml.Node) {
			if d.text(n) != strconv.Itoa(Version) {
				d.errorf(n, "this is version %s of the format, and this Sojourn reads version %d; upgrade Sojourn", n.Value, Version)
			}
		},
		"$schema": func(*yaml.Node) {},
		"name":    func(n *yaml.Node) { m.Name = d.text(n) },
		"start":   func(n *yaml.Node) { m.Start, m.StartPos = d.text(n), d.pos(n) },
		"end":     func(n *yaml.Node) { m.Ends, m.EndPos = d.texts(n), d.pos(n) },
		"mean_length": func(n *yaml.Node) {
			if m.MeanLength = d.number(n); m.MeanLength < 1 {
				d.errorf(n, "mean_length must be 1 or more")
				m.MeanLength = 1
			}
		},
		"vars": func(n *yaml.Node) {
			for key, initial := range d.pairs(n, "vars") {
				m.Vars = append(m.Vars, usage.Variable{Name: key.Value, Initial: usage.Value{Data: d.value(initial)}, Pos: d.pos(key)})
			}
		},
		"expect":   func(n *yaml.Node) { m.Expect = append(m.Expect, d.expressions(n)...) },
		"critical": func(n *yaml.Node) { m.Expect = append(d.critical(n), m.Expect...) },
		"secret":   func(n *yaml.Node) { m.Secret = d.expressions(n) },
		"meta":     func(n *yaml.Node) { m.Meta.Data = d.value(n) },
		"states": func(n *yaml.Node) {
			for key, body := range d.pairs(n, "states") {
				m.States = append(m.States, d.state(key, body))
			}
		},
		"profiles": func(n *yaml.Node) { m.Profiles = append(m.Profiles, d.profiles(n)...) },
		"mixes":    func(n *yaml.Node) { m.Profiles = append(m.Profiles, d.mixes(n)...) },
	}.read)
	return m
}

func (d *decoder) state(key, body *yaml.Node) usage.State {
	state := usage.State{Name: key.Value, Pos: d.pos(key)}
	if body.Kind == yaml.SequenceNode {
		d.errorf(body, "the arcs of %q must be under the key arcs:", key.Value)
		state.Arcs = d.arcs(body)
		return state
	}
	d.fields(body, "a state", func(key string, n *yaml.Node) []string {
		if key == "arcs" {
			state.Arcs = d.arcs(n)
			return nil
		}
		return or(d.check(ensure(&state.Detail), key, n), "arcs")
	})
	return state
}

func (d *decoder) arcs(list *yaml.Node) (arcs []usage.Arc) {
	for n := range d.items(list, "arcs") {
		arc := usage.Arc{Pos: d.pos(n)}
		d.fields(n, "an arc", func(key string, n *yaml.Node) []string { return d.arcKey(&arc, key, n) })
		arcs = append(arcs, arc)
	}
	return arcs
}

func (d *decoder) arcKey(arc *usage.Arc, key string, n *yaml.Node) []string {
	switch key {
	case "do":
		if arc.Do = d.text(n); arc.Do == "" {
			d.errorf(n, "do needs a stimulus; leave the key out for a silent arc")
		}
	case "to":
		arc.To, arc.Pos = d.text(n), d.pos(n)
	case "weight":
		arc.Weight = d.weight(n)
	case "when":
		ensure(&arc.Detail).When = d.expression(n)
	case "input":
		ensure(&arc.Detail).Input = d.input(n)
	case "call":
		ensure(&arc.Detail).Call = d.text(n)
	case "branch":
		ensure(&arc.Detail).Branches = d.branches(n)
	default:
		return or(d.effect(&ensure(&arc.Detail).Effect, key, n), "do", "to", "weight", "when", "input", "call", "branch")
	}
	return nil
}

func (d *decoder) branches(list *yaml.Node) (branches []usage.Branch) {
	for n := range d.items(list, "branch") {
		branch := usage.Branch{Pos: d.pos(n)}
		d.fields(n, "a branch", func(key string, n *yaml.Node) []string {
			switch key {
			case "if":
				branch.If = d.expression(n)
			case "to":
				branch.To, branch.Pos = d.text(n), d.pos(n)
			case "weight":
				branch.Weight = d.weight(n)
			default:
				return or(d.effect(&branch.Effect, key, n), "if", "to", "weight")
			}
			return nil
		})
		branches = append(branches, branch)
	}
	return branches
}

func (d *decoder) effect(effect *usage.Effect, key string, n *yaml.Node) []string {
	switch key {
	case "name":
		effect.Name = d.text(n)
	case "set":
		for variable, source := range d.pairs(n, "set") {
			effect.Set = append(effect.Set, usage.Assignment{Name: variable.Value, Value: d.expression(source)})
		}
	case "takes":
		var err error
		if effect.Takes, err = time.ParseDuration(strings.ReplaceAll(d.text(n), " ", "")); err != nil {
			d.errorf(n, "takes: %s is not a duration; write it with a unit, as in 300ms, 4s, 2m or 1h30m", n.Value)
		}
	default:
		return or(d.check(&effect.Checks, key, n), "name", "set", "takes")
	}
	return nil
}

func (d *decoder) check(checks *usage.Checks, key string, n *yaml.Node) []string {
	switch key {
	case "expect":
		checks.Expect = append(checks.Expect, d.expressions(n)...)
	case "critical":
		checks.Expect = append(d.critical(n), checks.Expect...)
	case "expected":
		checks.Expected = d.text(n)
	case "covers":
		checks.Covers = d.texts(n)
	case "meta":
		checks.Meta.Data = d.value(n)
	default:
		return []string{"expect", "critical", "expected", "covers", "meta"}
	}
	return nil
}

func (d *decoder) critical(n *yaml.Node) []usage.Expr {
	expressions := d.expressions(n)
	for i, e := range expressions {
		if source := strings.ToLower(e.Source); source == "true" || source == "yes" {
			d.errorf(n, "critical takes the expectations themselves; move them here from expect, as in critical: out.charged <= total")
		}
		expressions[i].Critical = true
	}
	return expressions
}

func (d *decoder) profiles(n *yaml.Node) (profiles []usage.Profile) {
	for name, states := range d.pairs(n, "profiles") {
		profile := usage.Profile{Name: name.Value, Pos: d.pos(name)}
		for state, arcs := range d.pairs(states, "a profile") {
			profile.States = append(profile.States, usage.StateWeights{State: state.Value, Arcs: d.namedWeights(arcs), Pos: d.pos(state)})
		}
		profiles = append(profiles, profile)
	}
	return profiles
}

func (d *decoder) mixes(n *yaml.Node) (mixes []usage.Profile) {
	for name, parts := range d.pairs(n, "mixes") {
		mix := usage.Profile{Name: name.Value, Mix: d.namedWeights(parts), Pos: d.pos(name)}
		if len(mix.Mix) == 0 {
			d.errorf(name, "mix %q is empty; give each of its profiles a share", name.Value)
		}
		mixes = append(mixes, mix)
	}
	return mixes
}

func (d *decoder) namedWeights(n *yaml.Node) (weights []usage.NamedWeight) {
	for name, weight := range d.pairs(n, "a set of weights") {
		weights = append(weights, usage.NamedWeight{Name: name.Value, Weight: d.weight(weight), Pos: d.pos(name)})
	}
	return weights
}

func (d *decoder) weight(n *yaml.Node) usage.Weight {
	w, err := usage.ParseWeight(d.text(n))
	if err != nil {
		d.errorf(n, "%v", err)
		return usage.Weigh(1)
	}
	return w
}

// ParseValue reads one value as it would be read in a model: 3, true, abc, [1, 2].
func ParseValue(text string) (any, error) {
	if strings.TrimSpace(text) == "" {
		return text, nil
	}
	d, root, err := parse(strings.NewReader(text), "value")
	if err != nil {
		return nil, err
	}
	v := d.value(root)
	return v, errors.Join(d.problems.Err(), d.exhausted)
}

func ensure[T any](p **T) *T {
	if *p == nil {
		*p = new(T)
	}
	return *p
}
