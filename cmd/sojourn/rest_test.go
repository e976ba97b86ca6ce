package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestRestScripts runs each file in testdata/rest, with a small site at $SITE and a log of its use in access.log.
func TestRestScripts(t *testing.T) {
	mux := http.NewServeMux()
	for _, page := range []string{"GET /{$}", "GET /orders/{id}", "POST /basket"} {
		mux.HandleFunc(page, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "<p>", r.Header.Get("X-Key")) })
	}
	mux.HandleFunc("GET /broken", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
	site := httptest.NewServer(mux)
	t.Cleanup(site.Close)
	var log strings.Builder
	for visitor := range 60 {
		for second, request := range []string{"GET /", "GET /logo.png", fmt.Sprint("GET /orders/", 1000+visitor), "POST /basket"}[:3+visitor%2] {
			fmt.Fprintf(&log, `192.0.2.%d - - [02/Jan/2027:10:%02d:%02d +0000] "%s HTTP/1.1" 200 5 "-" "Mozilla/5.0 Firefox/140.0"`+"\n", visitor, visitor, second, request)
		}
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/rest",
		Setup: func(env *testscript.Env) error {
			env.Setenv("SITE", site.URL)
			for _, name := range []string{"HOME", "XDG_CACHE_HOME"} { // For Graphviz's cache.
				env.Setenv(name, os.Getenv(name))
			}
			return os.WriteFile(filepath.Join(env.WorkDir, "access.log"), []byte(log.String()), 0o666)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": status},
	})
}
