// Package rest tests a web service with no adapter: a stimulus such as
// GET /orders/{id} is the request, and out is its status, headers and body.
package rest

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/sojourn/sojourn/executor"
	"github.com/sojourn/sojourn/executor/adapter"
	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/usage"
)

// MaxBody is the most that the body of a request or a reply may hold.
const MaxBody = adapter.MaxReply

const maxRedirects = 10

// Service is a web service with the requests that a model makes of it.
type Service struct {
	// Notes is warnings about the model's inputs.
	Notes usage.Problems

	base     *url.URL // with no user, and no slash at its end
	header   http.Header
	secrets  []string // of the URL and the header
	outline  *usage.Outline
	routes   map[string]*route // by stimulus
	answered atomic.Bool       // some request has had a reply
	// How many steps had a reply, and how many of those a 4xx that their arc does not read.
	replies, refusals atomic.Int64
}

// New returns the service at an address, to which each stimulus's path is added.
// Each of the headers, written "Name: value", goes with every request. If the
// model's arcs are not all requests, the error is [usage.Problems].
func New(address string, headers []string, o *usage.Outline) (*Service, error) {
	base, err := url.Parse(address)
	if err != nil || base.Hostname() == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, errors.New("the URL must begin with http:// or https:// and name a host, as in http://localhost:8080/api")
	}
	s := &Service{base: base, header: http.Header{}, outline: o, secrets: executor.SecretsOfURL(base)}
	for i, line := range headers {
		name, text, ok := strings.Cut(line, ":")
		if !ok { // The line is not shown, as it may be a token.
			return nil, fmt.Errorf("header %d has no colon; write it as 'Name: value'", i+1)
		} else if err := checkHeader(name, text); err != nil {
			return nil, err
		}
		s.header.Add(name, strings.TrimSpace(text))
	}
	if password, _ := base.User.Password(); base.User != nil {
		if s.header["Authorization"] != nil {
			return nil, errors.New("there is both a user in the URL and an Authorization header; leave out one of the two")
		}
		s.header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(base.User.Username()+":"+password)))
	}
	s.secrets = append(s.secrets, secretsOfGiven(s.header)...)
	if s.header["User-Agent"] == nil {
		s.header.Set("User-Agent", "sojourn")
	}
	base.RawPath = strings.TrimRight(base.EscapedPath(), "/")
	base.Path, base.User, base.Fragment = strings.TrimRight(base.Path, "/"), nil, ""
	s.routes, s.Notes = routesOf(o)
	return s, s.Notes.Err()
}

// Launch is an [executor.Launch]: each worker has a connection and cookies of its own.
func (s *Service) Launch(context.Context, int) (executor.System, error) {
	u := &user{Service: s, line: newLine(s.base), seen: map[string]bool{}}
	u.client = http.Client{Transport: u, CheckRedirect: u.checkRedirect}
	return u, nil
}

// user is one visitor to the service at a time.
type user struct {
	*Service
	line   *line
	client http.Client
	seen   map[string]bool // the secrets of this case
	body   bytes.Buffer
}

// Reset forgets the cookies. Until the service has answered once, it connects
// too, so that a wrong address makes cases inconclusive and fails none.
func (u *user) Reset(ctx context.Context, _ executor.Start) (err error) {
	clear(u.seen)
	if u.client.Jar, err = cookiejar.New(nil); err != nil || u.answered.Load() {
		return err
	}
	if err := u.line.open(ctx); err != nil {
		return u.lost(ctx, err)
	}
	return nil
}

func (u *user) Step(ctx context.Context, step executor.Step) (any, error) {
	u.learnInput(step.Input)
	request, err := u.request(ctx, step)
	if err != nil {
		return nil, executor.Inconclusive(fmt.Errorf("the request cannot be made: %w", err))
	}
	response, err := u.client.Do(request)
	if err != nil {
		return nil, u.lost(ctx, err)
	}
	defer response.Body.Close()
	u.body.Reset()
	if n, err := u.body.ReadFrom(io.LimitReader(response.Body, MaxBody+1)); err != nil {
		return nil, u.lost(ctx, err)
	} else if n > MaxBody {
		return nil, executor.Inconclusive(fmt.Errorf("the reply's body is past the limit of %d MiB", MaxBody>>20))
	}
	out := outOf(response, u.body.Bytes())
	u.replies.Add(1)
	switch status := response.StatusCode; {
	case status < 400 || step.Arc != usage.None && u.outline.Examines(step.Arc, "status"):
	case status < 500:
		u.refusals.Add(1)
	default:
		return out, &executor.Error{Message: strings.TrimSpace(fmt.Sprintf("the service answered %d %s", status, http.StatusText(status))),
			Hint: "If that is allowed here, let the arc's own expect, or a branch's if, read out.status."}
	}
	return out, nil
}

// Remarks says what the verdicts so far may hide: a service that answers 404 to everything fails no case.
func (s *Service) Remarks() []string {
	if s.refusals.Load() == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%d of %d replies had a 4xx status, such as 404, which fails a case only if the model says so, as in expect: out.status < 400.",
		s.refusals.Load(), s.replies.Load())}
}

// RoundTrip sees every request and reply, those of redirects too.
func (u *user) RoundTrip(request *http.Request) (*http.Response, error) {
	u.learn(request.Header)
	response, err := u.line.send(request)
	if err == nil {
		u.answered.Store(true)
		u.learn(response.Header)
	}
	return response, err
}

var errRedirects = fmt.Errorf("the service redirected more than %d times in a row", maxRedirects)

func (u *user) checkRedirect(next *http.Request, before []*http.Request) error {
	if next.URL.Scheme != u.base.Scheme || !strings.EqualFold(hostAndPort(next.URL), u.line.address) {
		return http.ErrUseLastResponse
	} else if len(before) > maxRedirects {
		return errRedirects
	}
	return nil
}

// lost gives its verdict to a request that got no whole reply.
func (u *user) lost(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // The address can hold a token.
	}
	if errors.Is(err, errNoConnection) {
		return &executor.Error{Message: err.Error(), Hint: "Is the service running at that address?", Inconclusive: !u.answered.Load()}
	} else if errors.Is(err, errRedirects) {
		return err
	}
	return fmt.Errorf("no whole reply came: %w", err)
}

func (u *user) Close() error { return u.line.close() }

func outOf(response *http.Response, body []byte) map[string]any {
	headers := make(map[string]any, len(response.Header))
	for name, values := range response.Header {
		headers[strings.ToLower(name)] = strings.Join(values, ", ")
	}
	return map[string]any{"status": response.StatusCode, "headers": headers, "body": bodyOf(response.Header.Get("Content-Type"), body)}
}

// bodyOf parses what is called JSON, and any JSON object or list: many services forget to say.
func bodyOf(contentType string, body []byte) any {
	text := bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\ufeff")))
	if len(text) > 0 && (text[0] == '{' || text[0] == '[' || strings.Contains(strings.ToLower(contentType), "json")) {
		if parsed, err := value.Parse(text); err == nil {
			return parsed
		}
	}
	return string(body)
}
