package adapter

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"net/url"
	"slices"

	"github.com/sojourn/sojourn/executor"
)

// HTTP returns systems that post each request to an address. Each request names
// its worker, so that one server can keep a system for each.
func HTTP(address string) (executor.Launch, error) {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("the URL must begin with http:// or https:// and name a host, as in http://localhost:8080/")
	}
	secrets := executor.SecretsOfURL(u)
	return func(_ context.Context, worker int) (executor.System, error) {
		s := &server{address: address, http: http.Client{
			Transport: http.DefaultTransport.(*http.Transport).Clone(),
			// A redirect would send inputs to a host that nobody named.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		}}
		if s.client = (client{exchange: s.post, worker: worker}); len(secrets) > 0 {
			return discreet{s, secrets}, nil
		}
		return s, nil
	}, nil
}

type server struct {
	client
	parser
	address string
	http    http.Client
	body    bytes.Buffer
	noReply []byte // a body that was no reply
}

// discreet is a server whose address has credentials, which its pages of errors may echo.
type discreet struct {
	*server
	secrets []string
}

// Secrets implements [executor.Editor].
func (d discreet) Secrets() iter.Seq[string] { return slices.Values(d.secrets) }

// Abridge implements [executor.Editor].
func (discreet) Abridge(out any) any { return out }

func (s *server) post(ctx context.Context, request []byte, id int) (*reply, error) {
	s.noReply = nil
	// The transport may still read the body after it has returned, so it gets a copy.
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, s.address, bytes.NewReader(bytes.Clone(request)))
	if err != nil {
		return nil, err
	}
	post.Header.Set("Content-Type", "application/json")
	response, err := s.http.Do(post)
	if err != nil {
		return nil, lost(ctx, err)
	}
	defer response.Body.Close()
	s.body.Reset()
	if n, err := s.body.ReadFrom(io.LimitReader(response.Body, MaxReply+1)); err != nil {
		return nil, lost(ctx, err)
	} else if n > MaxReply {
		return nil, errReplyTooLong()
	}
	r, err := s.parse(s.body.Bytes())
	if err == nil && r.answers(id) && (response.StatusCode < 300 || r.err() != nil) {
		return r, nil
	}
	s.noReply = s.body.Bytes()
	if response.StatusCode >= 500 { // An exception in a server is what a crash is in a child.
		return nil, &executor.Error{Message: "the adapter answered " + response.Status, Broken: true}
	}
	return nil, &executor.Error{Message: fmt.Sprintf("the adapter's answer (%s) is not the reply to the request", response.Status),
		Hint: `Answer each POST with status 200 and a JSON object that has the request's "id".`, Inconclusive: true}
}

func lost(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // The address can hold a token.
	}
	return &executor.Error{Message: "the adapter did not answer: " + err.Error(), Hint: "Is the server running at that address?", Broken: true}
}

func (s *server) Output() string {
	var t tail
	t.add(s.noReply)
	return t.String()
}

func (s *server) Close() error {
	s.http.CloseIdleConnections()
	return nil
}
