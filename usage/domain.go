package usage

import (
	"fmt"
	"iter"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"
)

// Domain is the values that an input, or a part of one, is drawn from.
type Domain struct {
	Kind DomainKind `json:"kind"`

	Value        Value     `json:"value,omitzero"`         // constant
	Items        []*Domain `json:"items,omitempty"`        // list, map, one_of
	Names        []string  `json:"names,omitempty"`        // map: one for each item, in the order of drawing
	Weights      []Weight  `json:"weights,omitempty"`      // one_of: one for each item, or none
	Low          int       `json:"low,omitzero"`           // int, included
	High         int       `json:"high,omitzero"`          // int, included
	Distribution string    `json:"distribution,omitempty"` // distribution: see [Distributions]
	Parameters   []float64 `json:"parameters,omitempty"`   // distribution; float: low and high
	Expr         Expr      `json:"expr,omitzero"`          // pick, expr

	Pos Pos `json:"-"`
}

// DomainKind says which fields of a [Domain] count.
type DomainKind string

// The kinds of domain.
const (
	ConstantDomain     DomainKind = "value"
	ListDomain         DomainKind = "list"
	MapDomain          DomainKind = "map"
	OneOfDomain        DomainKind = "one_of"
	IntDomain          DomainKind = "int"
	FloatDomain        DomainKind = "float"
	DistributionDomain DomainKind = "distribution"
	PickDomain         DomainKind = "pick"
	ExprDomain         DomainKind = "expr"
)

// Constant returns the domain of one value.
func Constant(v any) *Domain { return &Domain{Kind: ConstantDomain, Value: Value{v}} }

// Parts yields a domain and all within it, each with its path: "" for the
// whole, "body.items.0" through maps and lists, and "size|1" for the second
// option of a one_of.
func (d *Domain) Parts() iter.Seq2[string, *Domain] {
	return func(yield func(string, *Domain) bool) { d.parts("", yield) }
}

func (d *Domain) parts(path string, yield func(string, *Domain) bool) bool {
	if d == nil {
		return true
	}
	more := yield(path, d)
	for i := 0; more && i < len(d.Items); i++ {
		more = d.Items[i].parts(d.pathOf(path, i), yield)
	}
	return more
}

func (d *Domain) pathOf(path string, item int) string {
	if d.Kind == OneOfDomain {
		return fmt.Sprintf("%s|%d", path, item)
	}
	if path != "" {
		path += "."
	}
	if d.Kind == MapDomain && item < len(d.Names) {
		return path + d.Names[item]
	}
	return fmt.Sprint(path, item)
}

// Distributions returns the named distributions, with the names of their parameters in order.
func Distributions() map[string][]string {
	parameters := map[string][]string{}
	for name, d := range distributions() {
		parameters[name] = d.parameters
	}
	return parameters
}

type distribution struct {
	parameters []string
	needs      string
	valid      func(p []float64) bool
	sample     func(p []float64, source rand.Source) any
}

func distributions() map[string]distribution {
	allPositive := func(p []float64) bool { return slices.Min(p) > 0 }
	secondPositive := func(p []float64) bool { return p[1] > 0 }
	return map[string]distribution{
		"normal": {[]string{"mean", "sd"}, "sd above 0", secondPositive,
			func(p []float64, s rand.Source) any { return distuv.Normal{Mu: p[0], Sigma: p[1], Src: s}.Rand() }},
		"lognormal": {[]string{"mu", "sigma"}, "sigma above 0", secondPositive,
			func(p []float64, s rand.Source) any { return distuv.LogNormal{Mu: p[0], Sigma: p[1], Src: s}.Rand() }},
		"exponential": {[]string{"mean"}, "a mean above 0", allPositive,
			func(p []float64, s rand.Source) any { return distuv.Exponential{Rate: 1 / p[0], Src: s}.Rand() }},
		"weibull": {[]string{"shape", "scale"}, "both above 0", allPositive,
			func(p []float64, s rand.Source) any { return distuv.Weibull{K: p[0], Lambda: p[1], Src: s}.Rand() }},
		"gamma": {[]string{"shape", "scale"}, "both above 0", allPositive,
			func(p []float64, s rand.Source) any { return distuv.Gamma{Alpha: p[0], Beta: 1 / p[1], Src: s}.Rand() }},
		"beta": {[]string{"alpha", "beta"}, "both above 0", allPositive,
			func(p []float64, s rand.Source) any { return distuv.Beta{Alpha: p[0], Beta: p[1], Src: s}.Rand() }},
		"pareto": {[]string{"min", "shape"}, "both above 0", allPositive,
			func(p []float64, s rand.Source) any { return distuv.Pareto{Xm: p[0], Alpha: p[1], Src: s}.Rand() }},
		"poisson": {[]string{"mean"}, "a mean above 0 and up to 1e15", func(p []float64) bool { return p[0] > 0 && p[0] <= 1e15 },
			func(p []float64, s rand.Source) any { return int(distuv.Poisson{Lambda: p[0], Src: s}.Rand()) }},
		"binomial": {[]string{"n", "p"}, "a whole n from 1 to 1e15, and p between 0 and 1",
			func(p []float64) bool {
				return p[0] >= 1 && p[0] <= 1e15 && p[0] == math.Trunc(p[0]) && p[1] > 0 && p[1] < 1
			},
			func(p []float64, s rand.Source) any { return int(distuv.Binomial{N: p[0], P: p[1], Src: s}.Rand()) }},
	}
}

// draw is a checked and compiled [Domain].
type draw struct {
	*Domain
	path   string
	items  []*draw
	shares []float64 // one_of, if weighted
	term   *term
	sample func(p []float64, source rand.Source) any
}

// draw compiles a domain, and adds to the guard each list that must not be empty.
func (c *compiler) draw(domain *Domain, path string, g *guard) *draw {
	d := &draw{Domain: domain, path: path}
	for i, item := range d.Items {
		d.items = append(d.items, c.draw(item, d.pathOf(path, i), g))
	}
	require := func(holds bool, format string, args ...any) {
		if !holds {
			c.problems.Errorf(d.Pos, format, args...)
		}
	}
	finite := !slices.ContainsFunc(d.Parameters, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) })
	switch d.Kind {
	case ConstantDomain, ListDomain:
	case MapDomain:
		if require(len(d.Names) == len(d.Items), "a map needs a name for each item"); path == "" && len(d.Names) == len(d.Items) {
			c.checkFieldOrder(d)
		}
	case OneOfDomain:
		require(len(d.Items) > 0, "one_of has nothing to choose from; list its values")
		require(len(d.Weights) == 0 || len(d.Weights) == len(d.Items), "one_of needs a weight for each value, or none")
		if len(d.Weights) > 0 {
			d.shares = c.choice(d.Weights, d.Pos, "one_of")
		}
	case IntDomain:
		require(d.Low <= d.High, "int: [%d, %d] is empty; put the lower bound first", d.Low, d.High)
	case FloatDomain:
		require(len(d.Parameters) == 2 && finite && d.Parameters[0] <= d.Parameters[1], "float needs two finite bounds, the lower first")
	case DistributionDomain:
		named, ok := distributions()[d.Distribution]
		require(ok, "there is no distribution %q%s", d.Distribution, c.problems.hint(d.Distribution, maps.Keys(distributions()), ""))
		require(!ok || len(d.Parameters) == len(named.parameters) && finite && named.valid(d.Parameters),
			"%s needs %v, with %s", d.Distribution, named.parameters, named.needs)
		d.sample = named.sample
	case PickDomain, ExprDomain:
		d.term = c.term(d.Expr, string(d.Kind), nil)
		c.refuse(d.Expr, d.term.online, string(d.Kind), false)
		// A list that depends on the fields before it is not known until the arc is chosen.
		if d.Kind == PickDomain && d.term.online != nil && !d.term.online.Uses.Input {
			g.picks = append(g.picks, d.term)
		}
	default:
		require(false, "there is no kind of input %q", d.Kind)
	}
	return d
}

// checkFieldOrder finds a field that reads one which is not drawn before it.
func (c *compiler) checkFieldOrder(input *draw) {
	for i, field := range input.items {
		for d := range field.all() {
			if d.term == nil || d.term.online == nil || strings.Contains(d.Expr.Source, "?.") {
				continue
			}
			for _, name := range d.term.online.Uses.Fields {
				if !slices.Contains(input.Names[:i], name) && (name != input.Names[i] || field.Kind != MapDomain) {
					c.problems.Errorf(d.Expr.Pos, "%s: there is no input %q before this field%s", d.Kind, name,
						c.problems.hint(name, slices.Values(input.Names[:i]), "fields are drawn in the order written"))
				}
			}
		}
	}
}

// all yields a draw and all within it.
func (d *draw) all() iter.Seq[*draw] {
	return func(yield func(*draw) bool) {
		if d == nil || !yield(d) {
			return
		}
		for _, item := range d.items {
			for inner := range item.all() {
				if !yield(inner) {
					return
				}
			}
		}
	}
}
