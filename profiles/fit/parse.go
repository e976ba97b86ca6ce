package fit

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/sojourn/sojourn/usage"
)

// Constraint is one thing that is known about usage. [Parse] makes them.
type Constraint struct {
	Text string
	Pos  usage.Pos

	state       string // whose arcs it speaks of; "" for every state that has them
	left, right term
	relation    relation
}

// relation is the sign that left − right may have, besides 0.
type relation int

const (
	atMost relation = iota - 1
	equal
	atLeast
)

type quantity int

const (
	one   quantity = iota
	share          // an arc's probability in its state
	reach          // the probability of at least one visit
	visits
	length
)

// term is a multiple of a quantity.
type term struct {
	times             float64
	quantity          quantity
	kind, state, name string // of the element; only the name is needed
}

const (
	numberPattern   = `(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?(?:\s*%|/\d+)?`
	relationPattern = `[<>=]?=|≤|≥|\b(?:is\s+)?(?:at least|at most|exactly)\b|\bis\b`
	examples        = `write it as in "Cart: pay >= 2 * cancel", "5% of cases reach Checkout", "mean visits of Cart <= 3" or "mean length 12"`
)

// Parse reads constraints, one to a line. The name is for messages.
func Parse(text, name string) (constraints []Constraint, err error) {
	pattern := func(s string) *regexp.Regexp { return regexp.MustCompile(`(?i)^(?:` + s + `)$`) }
	const relation, number = `(` + relationPattern + `)`, `(` + numberPattern + `)`
	p := parser{
		quoted:     regexp.MustCompile(`"[^"]*"`),
		comment:    pattern(`(.*?)(?:(?:^|\s)#(?:\D.*)?)?`),
		cases:      pattern(relation + `?\s*` + number + `\s+of (?:all |the )?cases (?:reach|visit|take|cover)\s+(.+)`),
		comparison: pattern(`(.+?)\s*` + relation + `\s*(.+)`),
		bare:       pattern(`(mean\s.+?):?\s+()` + number),
		number:     pattern(number),
		multiple:   pattern(`(` + numberPattern + `|twice|half)(?:\s*\*\s*|\s+times\s+|\s+)(.+)`),
		mean:       pattern(`(?:mean\s+)?visits (?:of|to)\s+(.+)|mean[\s_]length`),
		element:    pattern(`(?:(state|arc|stimulus|requirement)\s+)?(.+)`),
		inState:    pattern(`(?:(.+?):\s+)?(.+)`),
	}
	var problems usage.Problems
	file := usage.InFile(name)
	for i, line := range strings.Split(text, "\n") {
		if line = p.match(p.comment, strings.TrimSpace(line))[1]; line == "" {
			continue
		}
		c, ok := p.constraint(line)
		if c.Text, c.Pos = line, file.At(i+1, 0); !ok {
			problems.Errorf(c.Pos, "%q is not a constraint; %s", line, examples)
		}
		constraints = append(constraints, c)
	}
	return constraints, problems.Err()
}

type parser struct {
	quoted, comment, cases, comparison, bare, number, multiple, mean, element, inState *regexp.Regexp
}

// match returns a pattern's groups, or nil. What is in quotes matches no keyword.
func (p parser) match(pattern *regexp.Regexp, text string) (groups []string) {
	at := pattern.FindStringSubmatchIndex(p.quoted.ReplaceAllStringFunc(text, func(s string) string { return strings.Repeat("_", len(s)) }))
	for i := 0; i < len(at); i += 2 {
		groups = append(groups, strings.TrimSpace(text[max(at[i], 0):max(at[i+1], 0)]))
	}
	return groups
}

func (p parser) constraint(line string) (c Constraint, ok bool) {
	if g := p.match(p.cases, line); g != nil {
		c = Constraint{left: p.named(reach, g[3]), relation: relationOf(g[1]), right: p.term(g[2])}
		return c, c.right.times >= 0
	}
	g := p.match(p.comparison, line)
	if g == nil {
		g = p.match(p.bare, line)
	}
	if g == nil || g[1] == "" || g[3] == "" {
		return c, false
	}
	if in := p.match(p.inState, g[1]); p.term(g[1]).quantity == share {
		c.state, g[1] = unquote(in[1]), in[2]
	}
	if c.left, c.relation, c.right = p.term(g[1]), relationOf(g[2]), p.term(g[3]); c.left.quantity == one {
		c.left, c.relation, c.right = c.right, -c.relation, c.left
	}
	alike := (c.left.quantity == share) == (c.right.quantity == share)
	return c, c.left.quantity != one && c.left.times > 0 && c.right.times >= 0 && (alike || c.right.quantity == one)
}

func relationOf(text string) relation {
	switch text = strings.ToLower(text); {
	case strings.ContainsAny(text, ">≥") || strings.HasSuffix(text, "least"):
		return atLeast
	case strings.ContainsAny(text, "<≤") || strings.HasSuffix(text, "most"):
		return atMost
	}
	return equal
}

func (p parser) term(text string) term {
	if p.match(p.number, text) != nil {
		return term{times: valueOf(text)}
	}
	times := 1.0
	if g := p.match(p.multiple, text); g != nil {
		times, text = valueOf(g[1]), g[2]
	}
	t := term{quantity: share, name: unquote(text)}
	if g := p.match(p.mean, text); g != nil && g[1] == "" {
		t = term{quantity: length}
	} else if g != nil {
		t = p.named(visits, g[1])
	}
	t.times = times
	return t
}

// named reads an element, as in Cart, stimulus pay or Cart: pay.
func (p parser) named(q quantity, text string) term {
	g := p.match(p.element, cmp.Or(text, `""`))
	in := p.match(p.inState, cmp.Or(g[2], `""`))
	return term{1, q, strings.ToLower(g[1]), unquote(in[1]), unquote(in[2])}
}

// valueOf is negative for what is no number, such as 1/0.
func valueOf(text string) float64 {
	w, err := usage.ParseWeight(strings.NewReplacer("twice", "2", "half", "0.5").Replace(strings.ToLower(text)))
	if err != nil {
		return -1
	}
	return w.Value
}

func unquote(name string) string { return strings.Trim(name, `"`) }
