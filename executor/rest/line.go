package rest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
)

var errNoConnection = errors.New("cannot connect")

// line is one connection at a time, to one address and through no proxy. A
// Transport's own pool would send a request again when a kept connection drops,
// and so hide a crash.
type line struct {
	scheme, address string
	transport       http.Transport
	conn            *http.ClientConn
}

func newLine(base *url.URL) *line {
	l := &line{scheme: base.Scheme, address: hostAndPort(base)}
	// HTTP/2 retires a connection by refusing requests in flight, which would then need a retry.
	l.transport.Protocols = new(http.Protocols)
	l.transport.Protocols.SetHTTP1(true)
	return l
}

func hostAndPort(u *url.URL) string {
	usual := "80"
	if u.Scheme == "https" {
		usual = "443"
	}
	return net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), usual))
}

// open connects, unless the last connection is ready for another request.
func (l *line) open(ctx context.Context) (err error) {
	if l.conn != nil && l.conn.Reserve() == nil {
		l.conn.Release()
		return nil
	}
	_ = l.close() // It is of no more use either way.
	if l.conn, err = l.transport.NewClientConn(ctx, l.scheme, l.address); err != nil {
		return fmt.Errorf("%w: %w", errNoConnection, err)
	}
	return nil
}

func (l *line) send(request *http.Request) (*http.Response, error) {
	if err := l.open(request.Context()); err != nil {
		return nil, err
	}
	return l.conn.RoundTrip(request)
}

func (l *line) close() error {
	if l.conn == nil {
		return nil
	}
	return l.conn.Close()
}
