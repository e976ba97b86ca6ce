package rest_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/executor"
	"github.com/sojourn/sojourn/executor/rest"
	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
)

// row returns a model that takes these arcs one after another.
func row(arcs ...string) string {
	text := fmt.Sprintf("start: S0\nend: S%d\nstates:\n", len(arcs))
	for i, arc := range arcs {
		if !strings.Contains(arc, "branch:") {
			arc += fmt.Sprintf(", to: S%d", i+1)
		}
		text += fmt.Sprintf("  S%d: {arcs: [{%s}]}\n", i, arc)
	}
	return text
}

func serve(t testing.TB, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

type result struct {
	*reliability.Report
	record string
}

func run(t testing.TB, text, address string, config executor.Config, headers ...string) result {
	t.Helper()
	model := testmodel.YAML(t, text)
	chain := testmodel.Chain(t, model)
	service, err := rest.New(address, headers, chain.Outline)
	require.NoError(t, err)
	var record strings.Builder
	config.Model, config.Generator, config.Launch = service.ForRecord(model), walk.New(chain, walk.Options{Seed: 1}), service.Launch
	config.Rule.Cases, config.Record = max(config.Rule.Cases, 1), &record
	report, err := executor.Run(context.Background(), config)
	require.NoError(t, err)
	_, err = reliability.Read(strings.NewReader(record.String()), "record")
	require.NoError(t, err)
	return result{report, record.String()}
}

func once(t testing.TB, text, address string, headers ...string) result {
	t.Helper()
	return run(t, text, address, executor.Config{KeepAll: true}, headers...)
}

func cases(n int) executor.Config { return executor.Config{Rule: reliability.Rule{Cases: n}} }

// spy is a service that notes what it is sent.
func spy(t *testing.T) (address string, heard func() []string) {
	var mutex sync.Mutex
	var requests []string
	address = serve(t, func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		mutex.Lock()
		defer mutex.Unlock()
		requests = append(requests, strings.Join(strings.Fields(fmt.Sprintln(r.Method, r.RequestURI, r.Header.Get("Content-Type"), r.Header.Get("X-A"), string(body))), " "))
	})
	return address, func() []string { mutex.Lock(); defer mutex.Unlock(); return requests }
}

func TestAStimulusAndItsInputMakeTheRequest(t *testing.T) {
	for arc, want := range map[string]string{
		`do: "GET /orders/{id}", input: {path: {id: 7}}`:                                                   "GET /api/orders/7",
		`do: "GET /orders/{id}", input: {id: "a/b c?d#e%"}`:                                                "GET /api/orders/a%2Fb%20c%3Fd%23e%25",
		`do: "GET /{a}/{b}.txt", input: {a: "//elsewhere.invalid", path: {b: é}}`:                          "GET /api/%2F%2Felsewhere.invalid/%C3%A9.txt",
		`do: "GET /files/{path}/{query}", input: {path: p, query: q}`:                                      "GET /api/files/p/q",
		`do: "GET //elsewhere.invalid/é%20%zz"`:                                                            "GET /api//elsewhere.invalid/%C3%A9%20%25zz",
		`do: "GET /s?q={term}&n=1", input: {term: "a&b", query: {tag: [x, y z], none: null}}`:              "GET /api/s?q=a%26b&n=1&tag=x&tag=y+z",
		`do: POST /orders, input: {body: {n: 2}, headers: {x-a: 5}}`:                                       `POST /api/orders application/json 5 {"n":2}`,
		`do: PUT /motto, input: {body: so be it}`:                                                          "PUT /api/motto text/plain; charset=utf-8 so be it",
		`do: POST /f, input: {body: {a: b c}, headers: {content-type: application/x-www-form-urlencoded}}`: "POST /api/f application/x-www-form-urlencoded a=b+c",
	} {
		address, heard := spy(t)
		once(t, row(arc), address+"/api/")
		assert.Equal(t, []string{want}, heard(), arc)
	}
}

func TestAnInputReplacesOrRemovesAGivenHeader(t *testing.T) {
	address, heard := spy(t)
	once(t, row(`do: GET /1`, `do: GET /2, input: {headers: {x-a: own}}`, `do: GET /3, input: {headers: {x-a: null}}`, `do: GET /4`), address+"?v=1", "X-A: given")
	assert.Equal(t, []string{"GET /1?v=1 given", "GET /2?v=1 own", "GET /3?v=1", "GET /4?v=1 given"}, heard())
}

func TestWhatWouldLeaveTheBaseOrSplitAHeaderIsNeverSent(t *testing.T) {
	address, heard := spy(t)
	for _, input := range []string{
		`id: ".."`, `id: "."`, `id: "../admin"`, `id: "%2e%2e"`, `id: '..\admin'`, `id: "..;x"`, `id: ""`, `id: null`, `id: [1]`,
		`id: 1, headers: {x-a: {expr: '"a\r\nX-B: b"'}}`, `id: 1, headers: {expr: '{"Host": "elsewhere.invalid"}'}`, `id: 1, query: text`,
	} {
		r := once(t, row(`do: "GET /orders/{id}", input: {`+input+`}`), address+"/api")
		assert.Equal(t, 1, r.Cases.Inconclusive, input)
	}
	assert.Empty(t, heard())
}

func TestAModelThatIsNoSetOfRequestsIsRefusedWithEveryLine(t *testing.T) {
	chain := testmodel.Chain(t, testmodel.YAML(t, row(
		`do: search`, `do: GET http://elsewhere.invalid/`, `do: GET /a/%2e%2e/b`, `do: "GET /orders/{id}"`,
		`do: "GET /a/{id}", input: {one_of: [{id: 1}, {path: {di: 1}}]}`, `do: GET /, input: {headers: {x-a: "a\nb"}}`, `do: POST /, input: {boddy: 1}`)))
	_, err := rest.New("http://localhost", nil, chain.Outline)
	var problems usage.Problems
	require.ErrorAs(t, err, &problems)
	want := []string{"is no request", "is no request", "out of the base path", "no value for {id}", "no value for {id}", "line break", `did you mean "body"`}
	require.Len(t, problems, len(want))
	for i, problem := range problems {
		assert.EqualValues(t, 4+i, problem.Pos.Line)
		assert.Contains(t, problem.Message, want[i])
	}
}

func TestOutHasStatusHeadersAndBody(t *testing.T) {
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", r.FormValue("type"))
		w.Header()["X-Many"] = []string{"a", "b"}
		w.WriteHeader(http.StatusNotFound)
		fmt.Fprint(w, r.FormValue("body"))
	})
	ask := func(kind, body, expect string) string {
		return fmt.Sprintf(`do: GET /, input: {query: {type: %s, body: '%s'}}, expect: '%s'`, kind, body, expect)
	}
	r := once(t, row(
		ask("text/plain", `{"id": 9007199254740993}`, `out.body.id == 9007199254740993 && out.status == 404 && out.headers["x-many"] == "a, b"`),
		ask("application/problem+json", `7`, `out.body == 7`), ask("text/plain", `7`, `out.body == "7"`),
		ask("application/json", `{broken`, `out.body == "{broken"`), ask("application/json", ``, `out.body == ""`)), address)
	assert.Empty(t, r.Failures)
	assert.Equal(t, 5, r.Steps)
}

func TestOnlyTheArcItselfCanAllowAServerError(t *testing.T) {
	address := serve(t, func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "busy", http.StatusServiceUnavailable) })
	for model, passes := range map[string]bool{
		row(`do: GET /`): false,
		row(`do: GET /, expect: out.body != "status"`):                                               false,
		row(`do: GET /`) + "expect: out.status != 404":                                               false,
		row(`do: GET /`) + "  S1: {expect: out.status != 404}":                                       false,
		row(`do: GET /, branch: [{if: out.body == 1, to: S1, expect: out.status == 200}, {to: S1}]`): false,
		row(`do: GET /, expect: out.status == 200`):                                                  false,
		row(`do: GET /, expect: 'out["status"] == 503'`):                                             true,
		row(`do: GET /, branch: [{if: out.status == 200, to: S1}, {to: S1}]`):                        true,
	} {
		r := once(t, model, address)
		assert.Equal(t, passes, r.Cases.Passed == 1, model)
		assert.Equal(t, !passes, r.Cases.Failed == 1, model)
	}
}

func TestRedirectsStayWithTheHost(t *testing.T) {
	other, heard := spy(t)
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		to := map[string]string{"/near": "/here", "/port": other, "/scheme": "https://" + r.Host, "/loop": "/loop",
			"/name": strings.Replace("http://"+r.Host, "127.0.0.1", "localhost", 1)}[r.URL.Path]
		if to != "" {
			http.Redirect(w, r, to, http.StatusFound)
		}
	})
	r := once(t, row(`do: GET /near, expect: out.status == 200`, `do: GET /port, expect: out.status == 302`,
		`do: GET /scheme, expect: out.status == 302`, `do: GET /name, expect: out.status == 302`, `do: GET /loop`), address)
	require.Len(t, r.Failures, 1)
	assert.Equal(t, "the service redirected more than 10 times in a row", r.Failures[0].Message)
	assert.Empty(t, heard())
}

func TestCookiesLastForOneCase(t *testing.T) {
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "seen", Value: "yes"})
		fmt.Fprint(w, r.Header.Get("Cookie"))
	})
	r := run(t, row(`do: GET /, expect: out.body == ""`, `do: GET /, expect: out.body == "seen=yes"`), address, cases(3))
	assert.Equal(t, 3, r.Cases.Passed)
}

func TestADroppedConnectionFailsAndIsNotRetried(t *testing.T) {
	var drops atomic.Int32
	address := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/drop" {
			drops.Add(1)
			panic(http.ErrAbortHandler)
		}
	})
	r := run(t, row(`do: GET /`, `do: GET /drop`), address, cases(5))
	assert.Equal(t, 5, r.Cases.Failed)
	assert.EqualValues(t, 5, drops.Load())
}

func TestAServiceMayCloseTheConnectionAfterEachReply(t *testing.T) {
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Connection", "close")
		fmt.Fprint(w, r.URL.RawQuery)
	})
	assert.Equal(t, 100, run(t, row(`do: GET /`, `do: "GET /?body"`), address, cases(100)).Cases.Passed)
}

func TestARefusedConnectionFailsOnlyOnceTheServiceHasAnswered(t *testing.T) {
	var server *httptest.Server
	server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Connection", "close")
		server.Listener.Close()
	}))
	defer server.Close()
	assert.Equal(t, reliability.Tally{Total: 3, Passed: 1, Failed: 2}, run(t, row(`do: GET /`), server.URL, cases(3)).Cases)
	assert.Equal(t, reliability.Tally{Total: 3, Inconclusive: 3}, run(t, row(`do: GET /`), server.URL, cases(3)).Cases)
}

func TestASlowReplyFails(t *testing.T) {
	address := serve(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	r := run(t, row(`do: GET /`), address, executor.Config{Timeout: 30 * time.Millisecond})
	require.Len(t, r.Failures, 1)
	assert.Contains(t, r.Failures[0].Message, "timed out")
}

func TestNoCredentialIsRecorded(t *testing.T) {
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/login" {
			http.SetCookie(w, &http.Cookie{Name: "sid", Value: "SECRET-cookie", HttpOnly: true})
			http.Redirect(w, r, "/home", http.StatusSeeOther)
			return
		}
		http.SetCookie(w, &http.Cookie{Name: "consent", Value: "1"})
		user, password, _ := r.BasicAuth()
		fmt.Fprintln(w, "page 1", user, password, r.URL, r.Header, strings.Fields(r.Header.Get("Authorization"))[1])
	})
	r := once(t, row(`do: POST /login`, `do: GET /, input: {headers: {authorization: Bearer SECRET-written, cookie: a=SECRET-too}}`, `do: GET /, expect: out == 0`),
		strings.Replace(address, "//", "//ada:SECRET-password@", 1)+"?key=SECRET%2Fquery", "X-Key: SECRET-flag")
	require.Len(t, r.Failures, 1)
	assert.Contains(t, r.record, "page 1 ada ***")
	assert.NotContains(t, r.record, "SECRET")
	assert.NotContains(t, r.record, "YWRhOlNFQ1JFVC1wYXNzd29yZA", "the user and the password, in base 64")
}

func TestLongBodiesAreJudgedWholeAndRecordedShort(t *testing.T) {
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, strings.Repeat("x", map[string]int{"/page": 1e6, "/film": rest.MaxBody + 1}[r.URL.Path]))
	})
	r := once(t, row(`do: GET /page, expect: len(out.body) == 1000000`, `do: GET /film`), address)
	require.Len(t, r.Troubles, 1)
	assert.Equal(t, "the reply's body is past the limit of 16 MiB", r.Troubles[0].Message)
	assert.Less(t, len(r.record), 5000)
}
