package rest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/sojourn/sojourn/executor"
	"github.com/sojourn/sojourn/internal/value"
)

// request makes a step's request. Its host is the base's, whatever the step holds.
func (s *Service) request(ctx context.Context, step executor.Step) (*http.Request, error) {
	r := s.routes[step.Do]
	if r == nil {
		return nil, fmt.Errorf("%q is no stimulus of the model", step.Do)
	}
	input, isMap := value.Fields(step.Input)
	if !isMap && step.Input != nil {
		return nil, errors.New("its input must be a map of path, query, headers and body")
	}
	values := r.pathValues(input)
	part := func(key string) any {
		if values.atTop[key] { // As in GET /search/{query}.
			return nil
		}
		return input[key]
	}
	header, err := s.headerWith(part(headersKey))
	if err != nil {
		return nil, err
	}
	body, err := encodeBody(part(bodyKey), header)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, r.method, "", bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header, request.Host = header, s.base.Host
	request.URL, err = s.locate(r, values.byName, part(queryKey))
	return request, err
}

type pathValues struct {
	byName map[string]any
	atTop  map[string]bool // those that are not under path
}

func (r *route) pathValues(input map[string]any) (v pathValues) {
	names := slices.Concat(r.path.names, r.query.names)
	if len(names) == 0 {
		return v
	}
	v = pathValues{map[string]any{}, map[string]bool{}}
	under, _ := value.Fields(input[pathKey])
	for _, name := range names {
		var found bool
		if v.byName[name], found = under[name]; !found {
			v.byName[name], v.atTop[name] = input[name], true
		}
	}
	return v
}

func (s *Service) locate(r *route, values map[string]any, query any) (*url.URL, error) {
	for _, name := range r.path.names {
		if values[name] == "" { // DELETE /orders/{id} must not become DELETE /orders/.
			return nil, fmt.Errorf("the value for {%s} is empty, which would name another resource", name)
		}
	}
	path, err := r.path.fill(values, url.PathEscape)
	if err != nil {
		return nil, err
	} else if climbs(path) {
		return nil, fmt.Errorf("the path %s has . or .. in it, which could lead out of the base path", path)
	}
	written, err := r.query.fill(values, url.QueryEscape)
	if err != nil {
		return nil, err
	}
	given, err := encodeForm(query, queryKey)
	if err != nil {
		return nil, err
	}
	target := *s.base
	target.RawPath += path
	target.RawQuery = strings.Join(slices.DeleteFunc([]string{target.RawQuery, written, given}, func(part string) bool { return part == "" }), "&")
	target.Path, err = url.PathUnescape(target.RawPath)
	return &target, err
}

func (p pattern) fill(values map[string]any, escape func(string) string) (string, error) {
	var text strings.Builder
	for i, piece := range p.pieces {
		if text.WriteString(piece); i < len(p.names) {
			v := values[p.names[i]]
			if !isScalar(v) {
				return "", fmt.Errorf("the value for {%s} is %s, not a text or a number", p.names[i], value.JSON(v))
			}
			text.WriteString(escape(value.Text(v)))
		}
	}
	return text.String(), nil
}

func isScalar(v any) bool {
	switch v.(type) {
	case string, int, float64, bool, value.BigInt:
		return true
	}
	return false
}

// multimap returns a map with the texts of each field: one for each item of a list, and none for null.
func multimap(v any, what string) (map[string][]string, error) {
	if v == nil {
		return nil, nil
	}
	fields, ok := value.Fields(v)
	if !ok {
		return nil, fmt.Errorf("its %s must be a map of names and values", what)
	}
	texts := make(map[string][]string, len(fields))
	for name, field := range fields {
		items, isList := value.List(field)
		if !isList && field != nil {
			items = []any{field}
		}
		texts[name] = nil
		for _, item := range items {
			texts[name] = append(texts[name], value.Text(item))
		}
	}
	return texts, nil
}

func encodeForm(v any, what string) (string, error) {
	fields, err := multimap(v, what)
	return url.Values(fields).Encode(), err
}

// headerWith returns the service's headers, with those of an input in their place.
func (s *Service) headerWith(v any) (http.Header, error) {
	given, err := multimap(v, headersKey)
	header := maps.Clone(s.header)
	for name, values := range given {
		if err := checkHeader(name, strings.Join(values, "")); err != nil {
			return nil, err
		}
		header[http.CanonicalHeaderKey(name)] = values
	}
	return header, err
}

func checkHeader(name, text string) error {
	notInName := func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, r) }
	switch {
	case name == "" || strings.ContainsFunc(name, notInName):
		return errors.New("a header's name must be letters, digits and hyphens, with no space")
	case strings.ContainsFunc(text, func(r rune) bool { return r < ' ' && r != '\t' || r == 0x7f }):
		return fmt.Errorf("the header %s has a line break or another control character in its value", name)
	}
	switch http.CanonicalHeaderKey(name) {
	case "Host", "Content-Length", "Transfer-Encoding", "Upgrade":
		return fmt.Errorf("the header %s cannot be set, as it follows from the URL and the body; leave it out", name)
	}
	return nil
}

// encodeBody sends a text as it is, a map as a form if the header says so, and
// anything else as JSON. It adds a Content-Type if there is none.
func encodeBody(v any, header http.Header) (body []byte, err error) {
	contentType := "application/json"
	switch text, isText := v.(string); {
	case v == nil:
		return nil, nil
	case isText:
		body, contentType = []byte(text), "text/plain; charset=utf-8"
	case strings.HasPrefix(strings.ToLower(header.Get("Content-Type")), "application/x-www-form-urlencoded"):
		text, err = encodeForm(v, bodyKey)
		body = []byte(text)
	default:
		body = value.Append(nil, v)
	}
	if _, given := header["Content-Type"]; !given {
		header.Set("Content-Type", contentType)
	}
	if len(body) > MaxBody {
		return nil, fmt.Errorf("its body is past the limit of %d MiB", MaxBody>>20)
	}
	return body, err
}
