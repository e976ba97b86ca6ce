package graphwalker

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/sojourn/sojourn/usage"
)

const word = `[\pL_$][\pL\pN\pM_$]*`

// The fields of a label, each at the beginning of what is left of it.
var (
	spaceField        = regexp.MustCompile(`^(?:[\s\pZ]|/\*(?s:.*?)\*/|//.*)+`)
	nameField         = regexp.MustCompile(`^` + word + `(?:[.;]` + word + `)*`)
	sharedField       = regexp.MustCompile(`^SHARED\s*:\s*([\pL\pN\pM_$.]+)`)
	initField         = regexp.MustCompile(`^INIT\s*:`)
	requirementsField = regexp.MustCompile(`^REQTAG\s*[=:]((?:.*,\s*)*.*)`)
	numberField       = regexp.MustCompile(`^(?i:(weight|dependency))\s*=\s*([^\s\[/]*)`)
	assignment        = regexp.MustCompile(`^\s*(?:global\.)?` + word + `\s*(?:[-+*/]?=|\+\+|--)`)
	// laterField ends a script or a list of requirements, which would otherwise swallow it.
	laterField = regexp.MustCompile(`\s(?:REQTAG\s*[=:]|SHARED\s*:|INIT\s*:|BLOCKED\b|(?i:weight|dependency)\s*=\s*[\d.]+\s*(?:$|[^\s;\d.]))`)
)

// labelReader reads the fields of a label in yEd, in any order.
type labelReader struct {
	rest     located
	problems *usage.Problems
}

func (r *labelReader) take(n int) located {
	taken := located{Text: r.rest.Text[:n], Pos: r.rest.Pos}
	r.rest = located{Text: r.rest.Text[n:], Pos: r.rest.Pos.After(taken.Text)}
	return taken
}

// match takes a field, and returns its parts or nil.
func (r *labelReader) match(field *regexp.Regexp) []string {
	parts := field.FindStringSubmatch(r.rest.Text)
	if parts != nil {
		r.take(len(parts[0]))
	}
	return parts
}

func (r *labelReader) more() bool {
	const longest = 20_000 // A field can look at all that follows it.
	if len(r.rest.Text) > longest {
		r.fail("the label is past the limit of %d bytes", longest)
	}
	r.match(spaceField)
	return r.rest.Text != ""
}

func (r *labelReader) fail(format string, args ...any) {
	r.problems.Errorf(r.rest.Pos, format, args...)
	r.rest.Text = ""
}

// script takes all up to the last semicolon, and a last assignment that has none.
func (r *labelReader) script() located {
	r.take(len(r.rest.Text) - len(strings.TrimLeftFunc(r.rest.Text, unicode.IsSpace)))
	end := strings.LastIndexByte(r.rest.Text, ';') + 1
	if tail := r.rest.Text[end:]; end == 0 || assignment.MatchString(tail) && beforeField(" "+strings.TrimSpace(tail)) > 0 {
		end += beforeField(tail)
	}
	return r.take(end)
}

func beforeField(text string) int {
	if at := laterField.FindStringIndex(text); at != nil {
		return at[0]
	}
	return len(text)
}

// guard takes what is in the square brackets that come next.
func (r *labelReader) guard() (guard located) {
	depth, quote := 0, rune(0)
	for i, c := range r.rest.Text {
		switch {
		case quote != 0:
			if c == quote && r.rest.Text[i-1] != '\\' {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case c == '[':
			depth++
		case c == ']':
			if depth--; depth == 0 {
				r.take(1)
				guard = r.take(i - 1)
				r.take(1)
				return guard
			}
		}
	}
	r.fail("this guard's [ has no ]")
	return guard
}

// common reads a field that vertices and edges both have. Others lists the rest, for a message.
func (r *labelReader) common(e *element, others string) {
	if at := requirementsField.FindStringSubmatchIndex(r.rest.Text); at != nil {
		r.take(at[2])
		tags := r.take(beforeField(r.rest.Text[:at[3]-at[2]]))
		e.requirements = append(e.requirements, strings.Split(tags.Text, ",")...)
		return
	}
	switch name := nameField.FindString(r.rest.Text); {
	case name == "BLOCKED":
		r.take(len(name))
		e.set(blockedProperty, true)
	case name != "" && e.name == "":
		e.name = r.take(len(name)).Text
	default:
		line, _, _ := strings.Cut(r.rest.Text, "\n")
		r.fail("%.40q does not belong in this label, which can have one name (letters, digits and _, with no digit first and no space), %s, REQTAG=a,b and BLOCKED", line, others)
	}
}

// readVertexLabel reads a label into a vertex, and its INIT into the model. It reports whether the label is Start.
func readVertexLabel(text located, v *vertex, m *model, problems *usage.Problems) (isStart bool) {
	r := labelReader{text, problems}
	for r.more() {
		if parts := r.match(sharedField); parts != nil {
			v.shared = parts[1]
		} else if r.match(initField) != nil {
			m.actions = append(m.actions, r.script())
		} else {
			r.common(&v.element, "SHARED:name, INIT:actions;")
		}
	}
	return strings.EqualFold(v.name, "start")
}

func readEdgeLabel(text located, e *edge, problems *usage.Problems) {
	r := labelReader{text, problems}
	for r.more() {
		pos := r.rest.Pos
		if parts := r.match(numberField); parts != nil {
			x, err := strconv.ParseFloat(parts[2], 64)
			if err != nil || !(x >= 0 && x <= 1e15) {
				problems.Errorf(pos, "the %s %q is not a number such as 0.25 or 80", parts[1], parts[2])
			} else if strings.EqualFold(parts[1], "weight") {
				e.weight = x
			} else {
				e.dependency = int(x)
			}
			continue
		}
		switch first := r.rest.Text[0]; {
		case first == '[' && e.guard.Text != "":
			r.fail("this edge has a guard already; join the two with &&")
		case first == '[':
			e.guard = r.guard()
		case first == '/':
			r.take(1)
			e.actions = append(e.actions, r.script())
		default:
			r.common(&e.element, "[a guard], /actions;, weight=0.25, dependency=80")
		}
	}
}
