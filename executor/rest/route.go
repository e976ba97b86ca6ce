package rest

import (
	"errors"
	"fmt"
	"iter"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/sojourn/sojourn/internal/suggest"
	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/usage"
)

// The parts of an input.
const (
	pathKey    = "path"
	queryKey   = "query"
	headersKey = "headers"
	bodyKey    = "body"
)

// route is a stimulus, read as a request.
type route struct {
	method      string
	path, query pattern
}

// pattern is escaped text with a name between each two pieces.
type pattern struct{ pieces, names []string }

var requestLine = regexp.MustCompile(`^([A-Z][A-Z-]*) +(/[^?#\s]*)(?:\?([^#\s]*))?$`)

func parseRoute(stimulus string) (*route, error) {
	match := requestLine.FindStringSubmatch(stimulus)
	if match == nil || match[1] == "CONNECT" {
		return nil, errors.New("write a method in capitals and a path with no spaces, as in GET /orders/{id}")
	}
	r := &route{method: match[1], path: parsePattern(match[2]), query: parsePattern(match[3])}
	if climbs(strings.Join(r.path.pieces, "x")) {
		return nil, errors.New("its path has . or .. in it, which could lead out of the base path")
	}
	return r, nil
}

var (
	placeholder = regexp.MustCompile(`\{([^{}/]+)\}`)
	unsafeInURL = regexp.MustCompile(`%[0-9A-Fa-f]{2}|[^-\w.~!$&'()*+,;=:@/?\[\]]`)
)

func parsePattern(text string) (p pattern) {
	for _, match := range placeholder.FindAllStringSubmatch(text, -1) {
		p.names = append(p.names, match[1])
	}
	for _, piece := range placeholder.Split(text, -1) {
		p.pieces = append(p.pieces, unsafeInURL.ReplaceAllStringFunc(piece, func(found string) string {
			if len(found) == len("%00") && found[0] == '%' {
				return found // It is escaped already, as a log has it.
			}
			return url.PathEscape(found)
		}))
	}
	return p
}

// climbs reports whether any server could see . or .. as a segment of an escaped
// path. Some unescape it first, or twice; some take \ for /; some drop ;parameters.
func climbs(path string) bool {
	for range 2 {
		if plain, err := url.PathUnescape(path); err == nil {
			path = plain
		}
	}
	for segment := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' || r == '\\' }) {
		if name, _, _ := strings.Cut(segment, ";"); name == "." || name == ".." {
			return true
		}
	}
	return false
}

// routesOf reads every stimulus, and checks each arc's input against it.
func routesOf(o *usage.Outline) (map[string]*route, usage.Problems) {
	routes := make(map[string]*route, len(o.Stimuli))
	var problems usage.Problems
	for i := range o.Arcs[:o.Written] {
		arc, stimulus := &o.Arcs[i], o.Do(int32(i))
		if arc.Silent() || arc.Branch > 0 {
			continue
		}
		pos := arc.Pos
		if pos.Line == 0 {
			pos = o.States[arc.From].Pos
		}
		r, known := routes[stimulus]
		if !known {
			var err error
			if r, err = parseRoute(stimulus); err != nil {
				problems.Errorf(pos, "the stimulus %q is no request: %v", stimulus, err)
			}
			routes[stimulus] = r
		}
		if r != nil {
			r.checkInput(arc.Input, func(severity usage.Severity, message string) {
				problems.Add(severity, pos, "arc %q %s", stimulus, message)
			})
		}
	}
	return routes, problems.Sorted()
}

func (r *route) checkInput(input *usage.Domain, complain func(usage.Severity, string)) {
	names := slices.Concat(r.path.names, r.query.names)
	for _, name := range names {
		if lacks(input, pathKey, name) && lacks(input, name) {
			complain(usage.Error, fmt.Sprintf("has no value for {%s}; give it one, as in input: {path: {%[1]s: 7}}", name))
		}
	}
	known := slices.Concat(names, []string{pathKey, queryKey, headersKey, bodyKey})
	for key, part := range fieldsOf(input) {
		if !slices.Contains(known, key) {
			complain(usage.Warning, fmt.Sprintf("has the input %q, which is not sent%s", key, suggest.Hint(key, slices.Values(known), "put it under query, headers or body")))
		} else if key == headersKey {
			for name, header := range fieldsOf(part) {
				text, _ := header.Value.Data.(string)
				if err := checkHeader(name, text); err != nil {
					complain(usage.Error, "cannot be sent: "+err.Error())
				}
			}
		}
	}
}

// lacks reports whether some draw surely has nothing at a path of keys.
func lacks(d *usage.Domain, keys ...string) bool {
	switch {
	case d == nil:
		return true
	case d.Kind == usage.OneOfDomain:
		return slices.ContainsFunc(d.Items, func(option *usage.Domain) bool { return lacks(option, keys...) })
	case len(keys) == 0 || d.Kind == usage.ExprDomain || d.Kind == usage.PickDomain:
		return false
	}
	for key, part := range fieldsOf(d) {
		if key == keys[0] {
			return lacks(part, keys[1:]...)
		}
	}
	return true
}

// fieldsOf yields the fields that a domain is known to have, in any of its options.
func fieldsOf(d *usage.Domain) iter.Seq2[string, *usage.Domain] {
	return func(yield func(string, *usage.Domain) bool) {
		if d == nil {
			return
		}
		constants, _ := value.Entries(d.Value.Data)
		for _, entry := range constants {
			if !yield(value.Text(entry.Key), usage.Constant(entry.Value)) {
				return
			}
		}
		for i, item := range d.Items {
			if d.Kind == usage.MapDomain && !yield(d.Names[i], item) {
				return
			} else if d.Kind == usage.OneOfDomain {
				for key, part := range fieldsOf(item) {
					if !yield(key, part) {
						return
					}
				}
			}
		}
	}
}
