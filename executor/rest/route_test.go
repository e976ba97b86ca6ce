package rest

import (
	"net/url"
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzARequestStaysUnderItsBase(f *testing.F) {
	f.Add("GET /orders/{id}", "7")
	f.Add("GET /.{id}/%2E?a={id}", ".")
	f.Add("GET //{id}@x/%", "%2e%2e/")
	base, _ := url.Parse("http://localhost:1/api")
	base.RawPath = base.Path
	f.Fuzz(func(t *testing.T, stimulus, id string) {
		r, err := parseRoute(stimulus)
		if err != nil {
			return
		}
		target, err := (&Service{base: base}).locate(r, map[string]any{"id": id}, nil)
		if err != nil {
			return
		}
		sent, err := url.Parse(target.String())
		require.NoError(t, err)
		require.Equal(t, base.Host, sent.Host)
		require.Equal(t, target.RawPath, sent.EscapedPath())
		require.True(t, strings.HasPrefix(path.Clean(sent.Path)+"/", "/api/"), sent.Path)
	})
}
