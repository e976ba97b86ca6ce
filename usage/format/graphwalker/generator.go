package graphwalker

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// term is a generator, a stop condition or an argument: a word, perhaps with
// others in brackets. Conditions joined by and or by or are a term of that name.
type term struct {
	word  string
	terms []term
}

// key spells edge_coverage and EdgeCoverage alike.
func (t term) key() string { return strings.ToLower(strings.ReplaceAll(t.word, "_", "")) }

func (t term) String() string {
	var inner []string
	for _, operand := range t.terms {
		inner = append(inner, operand.String())
	}
	switch {
	case t.joins():
		return "(" + strings.Join(inner, " "+t.word+" ") + ")"
	case len(inner) == 1 && t.terms[0].joins():
		return t.word + inner[0]
	case len(inner) > 0:
		return t.word + "(" + strings.Join(inner, ", ") + ")"
	}
	return t.word
}

func (t term) joins() bool { return (t.word == "and" || t.word == "or") && len(t.terms) > 1 }

var generatorToken = regexp.MustCompile(`&&|\|\||[^\s(),&|]+|\S`)

// parseGenerators reads a row of generators, such as random(length(9) or never) a_star(reached_vertex(v)).
func parseGenerators(text string) (generators []term, err error) {
	p := generatorParser{tokens: generatorToken.FindAllString(text, -1)}
	for len(p.tokens) > 0 && p.err == nil {
		generators = append(generators, p.primary(0))
	}
	return generators, p.err
}

type generatorParser struct {
	tokens []string
	err    error
}

func (p *generatorParser) accept(spellings ...string) bool {
	for _, spelling := range spellings {
		if p.err == nil && len(p.tokens) > 0 && strings.EqualFold(p.tokens[0], spelling) {
			p.tokens = p.tokens[1:]
			return true
		}
	}
	return false
}

func (p *generatorParser) close() {
	if !p.accept(")") && p.err == nil {
		p.err = errors.New("a ) is missing, or and is mixed with or")
	}
}

func (p *generatorParser) primary(depth int) (t term) {
	switch {
	case p.err != nil:
	case depth > maxDepth:
		p.err = fmt.Errorf("it is nested past the limit of %d", maxDepth)
	case p.accept("("):
		t = p.condition(depth + 1)
		p.close()
	case len(p.tokens) == 0 || strings.ContainsAny(p.tokens[0], "),&|"):
		p.err = errors.New("a name is missing")
	default:
		if t.word, p.tokens = p.tokens[0], p.tokens[1:]; !p.accept("(") || p.accept(")") {
			return t
		}
		for t.terms = []term{p.condition(depth + 1)}; p.accept(","); {
			t.terms = append(t.terms, p.condition(depth+1))
		}
		p.close()
	}
	return t
}

func (p *generatorParser) condition(depth int) term {
	first := p.primary(depth)
	for _, spellings := range [][]string{{"and", "&&"}, {"or", "||"}} {
		joined := term{spellings[0], []term{first}}
		for p.accept(spellings...) {
			joined.terms = append(joined.terms, p.primary(depth))
		}
		if joined.joins() {
			return joined
		}
	}
	return first
}
