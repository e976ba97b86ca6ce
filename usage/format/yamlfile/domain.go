package yamlfile

import (
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/sojourn/sojourn/internal/suggest"
	"github.com/sojourn/sojourn/usage"
)

// input reads an arc's whole input. There, value is a field like any other.
func (d *decoder) input(n *yaml.Node) *usage.Domain {
	if isNull(n) {
		return nil
	}
	return d.domain(n, true)
}

func (d *decoder) domain(n *yaml.Node, top bool) *usage.Domain {
	domain := &usage.Domain{Pos: d.pos(n)}
	switch n.Kind {
	case yaml.SequenceNode:
		domain.Kind = usage.ListDomain
		for item := range d.children(n) {
			domain.Items = append(domain.Items, d.domain(item, false))
		}
	case yaml.MappingNode:
		domain.Kind = usage.MapDomain
		alone := len(n.Content) == 2
		for key, item := range d.pairs(n, "an input") {
			if alone && (!top || key.Value != "value") && d.keyword(domain, key, item, top) {
				continue
			} else if !alone && !top && (slices.Contains([]string{"one_of", "pick", "expr"}, key.Value) ||
				item.Kind == yaml.SequenceNode && (key.Value == "int" || key.Value == "float" || usage.Distributions()[key.Value] != nil)) {
				d.errorf(key, "%s must be the only key in its map; for weights write one_of: {a: 3, b: 1}, and for a literal map, value:", key.Value)
			}
			domain.Names, domain.Items = append(domain.Names, key.Value), append(domain.Items, d.domain(item, false))
		}
	default:
		domain.Kind, domain.Value.Data = usage.ConstantDomain, d.scalar(n)
	}
	return domain
}

// keyword reads a map's only key as a kind of domain, if it is one.
func (d *decoder) keyword(domain *usage.Domain, key, n *yaml.Node, top bool) bool {
	kind := usage.DomainKind(key.Value)
	switch kind {
	case usage.ConstantDomain:
		domain.Value.Data = d.value(n)
	case usage.OneOfDomain:
		d.oneOf(domain, n)
	case usage.IntDomain:
		d.intRange(domain, n)
	case usage.FloatDomain:
		domain.Parameters = d.parameters(n, key.Value, []string{"low", "high"})
	case usage.PickDomain, usage.ExprDomain:
		domain.Expr = d.expression(n)
	default:
		names, ok := usage.Distributions()[key.Value]
		if !ok {
			if !top && n.Kind != yaml.ScalarNode {
				d.suspect(key)
			}
			return false
		}
		kind, domain.Distribution, domain.Parameters = usage.DistributionDomain, key.Value, d.parameters(n, key.Value, names)
	}
	domain.Kind = kind
	return true
}

// suspect refuses a key that is nearly a kind of domain, since {oneof: [a, b]} would be sent as it stands.
func (d *decoder) suspect(key *yaml.Node) {
	meant, near := map[string]string{"integer": "int", "range": "int", "uniform": "float", "choice": "one_of", "any_of": "one_of", "gaussian": "normal"}[key.Value]
	if !near {
		kinds := slices.AppendSeq([]string{"one_of", "float"}, maps.Keys(usage.Distributions()))
		meant, near = suggest.Nearest(key.Value, slices.Values(kinds))
		near = near && len(key.Value) >= 5 && strings.EqualFold(key.Value[:1], meant[:1]) && len(meant) > 4
	}
	if near {
		d.errorf(key, "there is no kind of input %q; did you mean %q? To send this map as it is, put it under value:", key.Value, meant)
	}
}

func (d *decoder) oneOf(domain *usage.Domain, n *yaml.Node) {
	if n.Kind != yaml.MappingNode {
		for item := range d.items(n, "one_of") {
			domain.Items = append(domain.Items, d.domain(item, false))
		}
		return
	}
	for option, weight := range d.pairs(n, "one_of") {
		domain.Items, domain.Weights = append(domain.Items, d.domain(option, false)), append(domain.Weights, d.weight(weight))
	}
}

func (d *decoder) intRange(domain *usage.Domain, n *yaml.Node) {
	bounds, _ := d.value(n).([]any)
	if len(bounds) == 2 {
		low, lowOK := bounds[0].(int)
		high, highOK := bounds[1].(int)
		if lowOK && highOK {
			domain.Low, domain.High = low, high
			return
		}
	}
	d.errorf(n, "int needs two whole numbers, as in {int: [1, 10]}")
}

// parameters reads numbers in order, or by name, or one alone.
func (d *decoder) parameters(n *yaml.Node, what string, names []string) (numbers []float64) {
	if n.Kind != yaml.MappingNode {
		for item := range d.oneOrMore(n) {
			numbers = append(numbers, d.number(item))
		}
		return numbers
	}
	given := map[string]float64{}
	d.fields(n, what, func(key string, n *yaml.Node) []string {
		if !slices.Contains(names, key) {
			return names
		}
		given[key] = d.number(n)
		return nil
	})
	for _, name := range names {
		if x, ok := given[name]; ok {
			numbers = append(numbers, x)
		}
	}
	return numbers
}
