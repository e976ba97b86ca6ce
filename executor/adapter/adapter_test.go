package adapter_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/executor"
	"github.com/sojourn/sojourn/executor/adapter"
	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
)

const twoSteps = "{start: A, end: Z, states: {A: {arcs: [{do: one, to: B}]}, B: {arcs: [{do: two, to: Z}]}}}"

func configOf(t testing.TB, model *usage.Model, cases int, launch executor.Launch) executor.Config {
	return executor.Config{Model: model, Generator: walk.New(testmodel.Chain(t, model), walk.Options{Seed: 1}), Rule: reliability.Rule{Cases: cases}, Launch: launch}
}

func run(t testing.TB, config executor.Config) *reliability.Report {
	t.Helper()
	report, err := executor.Run(t.Context(), config)
	require.NoError(t, err)
	return report
}

// shell returns an adapter that runs a command for each request that has the
// trigger in it, and answers the others. The command can call `reply FIELDS`.
func shell(t *testing.T, hello, trigger, command string) executor.Launch {
	if runtime.GOOS == "windows" {
		t.Skip("needs a shell")
	}
	launch, err := adapter.Process([]string{"sh", "-c", `
reply() { echo "{\"id\":$id$1}"; }
while read -r line; do
	id=${line#*:}; id=${id%%,*}
	case $line in
	*'` + trigger + `'*) ` + command + `;;
	*hello*) reply '` + hello + `';;
	*) reply;;
	esac
done`})
	require.NoError(t, err)
	return launch
}

func TestAChildThatMisbehavesGetsItsVerdictAndAHint(t *testing.T) {
	passed, failed := reliability.Tally{Total: 2, Passed: 2}, reliability.Tally{Total: 2, Failed: 2}
	inconclusive := reliability.Tally{Total: 2, Inconclusive: 2}
	for name, c := range map[string]struct {
		trigger, command string
		want             reliability.Tally
		says             string
	}{
		"fails":              {"two", `echo detail >&2; reply ',"fail":"why"'`, failed, "why.*detail"},
		"fails mutely":       {"two", `reply ',"fail":""'`, failed, "no reason"},
		"has trouble":        {"two", `reply ',"error":"no database"'`, inconclusive, "no database"},
		"cannot reset":       {"reset", `reply ',"fail":"dirty"'`, inconclusive, "dirty"},
		"says all is well":   {"two", `reply ',"fail":null,"error":false,"extra":[1]'`, passed, ""},
		"prints noise":       {"two", `echo starting; echo '{"level":"info"}'; echo '[1]'; echo; reply`, passed, ""},
		"prints a huge line": {"two", `head -c 20000000 /dev/zero; echo; reply`, passed, ""},
		"crashes":            {"two", `echo Traceback >&2; exit 7`, failed, `exit status 7.*Traceback`},
		"is killed":          {"two", `kill -9 $$`, failed, "killed"},
		"closes its stdout":  {"two", `exec >&-`, failed, "closed its stdout"},
		"exits at once":      {"hello", `exit 0`, inconclusive, "reads requests from stdin"},
		"never answers":      {"hello", `sleep 600`, reliability.Tally{Total: 1, Inconclusive: 1}, "unflushed stdout.*--start-timeout"},
		"hangs in a step":    {"two", `sleep 600`, failed, "timed out.*unflushed stdout.*--timeout"},
		"forgets a newline":  {"two", `printf '{"id":%d}' $id`, failed, "no newline"},
		"uses the wrong id":  {"two", `id=99; reply`, failed, "id 99, but the request's id was 4"},
		"prints no JSON":     {"two", `echo "{'id': $id}"`, failed, "looks like a reply"},
		"floods stdout":      {"two", `yes noise`, failed, "timed out.*earlier output left out"},
		"floods stderr":      {"two", `yes noise >&2`, failed, "timed out.*noise"},
		"replies at length":  {"two", `printf '{"id":%d,"out":"' $id; yes | tr -d '\n'`, inconclusive, "limit of 16 MiB"},
		"echoes a step":      {"two", `echo "$line"; reply ',"fail":"why"'`, failed, "why"},
		"echoes all":         {"op", `echo "$line"; case $line in *two*) reply ',"fail":"why"';; *) reply;; esac`, failed, "why"},
		"is a mirror":        {"op", `echo "$line"`, passed, ""},
		"answers twice":      {"one", `reply; reply ',"fail":"late"'`, inconclusive, "twice"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			config := configOf(t, testmodel.YAML(t, twoSteps), 2, shell(t, "", c.trigger, c.command))
			if strings.Contains(c.says, "time") || strings.Contains(c.says, "id 99") || name == "forgets a newline" || name == "prints no JSON" {
				config.Timeout = 700 * time.Millisecond
			}
			if name == "never answers" {
				config.StartTimeout = config.Timeout
			}
			report := run(t, config)
			assert.Equal(t, c.want, report.Cases)
			for _, g := range slices.Concat(report.Failures, report.Troubles) {
				assert.Regexp(t, "(?s)"+c.says, g.Message+g.Hint+g.Output)
				assert.Less(t, len(g.Output), 10_000)
			}
		})
	}
}

func TestNoProcessOutlivesARun(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs /proc")
	}
	for name, then := range map[string]string{"answers": "reply", "crashes": "exit 1", "hangs": "wait"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			pids := filepath.Join(t.TempDir(), "pids")
			config := configOf(t, testmodel.YAML(t, twoSteps), 2, shell(t, "", "two", fmt.Sprintf(
				`sleep 600 & echo $! >>%s; setsid sleep 600 & echo $! $$ >>%[1]s; sleep 0.1; %s`, pids, then)))
			config.Timeout = time.Second
			run(t, config)
			listed, err := os.ReadFile(pids)
			require.NoError(t, err)
			require.Len(t, strings.Fields(string(listed)), 6)
			for pid := range strings.FieldsSeq(string(listed)) {
				assert.Eventually(t, func() bool {
					status, err := os.ReadFile("/proc/" + pid + "/stat")
					return err != nil || bytes.Contains(status, []byte(") Z "))
				}, 10*time.Second, 10*time.Millisecond)
			}
		})
	}
}

func TestTheEndOfACaseCanStillFailIt(t *testing.T) {
	report := run(t, configOf(t, testmodel.YAML(t, twoSteps), 2, shell(t, `,"end":true`, `"op":"end"`, `reply ',"fail":"a file was left"'`)))
	assert.Equal(t, 2, report.Cases.Failed)
	assert.Equal(t, 2, run(t, configOf(t, testmodel.YAML(t, twoSteps), 2, shell(t, "", `"op":"end"`, `exit 1`))).Cases.Passed, "it is sent only on request")
}

func TestStepsAreSentAheadOnlyWhereRepliesCannotChangeThem(t *testing.T) {
	// This adapter answers the first step only once it has the second.
	const waits = `read -r line; reply ',"out":1'; id=$((id+1)); reply ',"out":2'`
	for model, sentAhead := range map[string]bool{
		"{do: one, to: B, expect: out == 1}":                 true,
		"{do: one, to: B, set: {n: 5}}":                      true,
		`{do: one, to: B, set: {n: "len([out])"}}`:           false,
		"{do: one, to: B, set: {n: out}}":                    false,
		"{do: one, branch: [{if: out > 0, to: B}]}":          false,
		`{do: one, to: B, expect: elapsed < duration("1h")}`: false,
	} {
		config := configOf(t, testmodel.YAML(t, "{start: A, end: Z, vars: {n: 0}, states: {A: {arcs: ["+model+"]}, B: {arcs: [{do: two, to: Z, input: {n: {expr: n}}}]}}}"),
			1, shell(t, `,"pipeline":true`, "one", waits))
		if !sentAhead {
			config.Timeout = 100 * time.Millisecond
		}
		assert.Equal(t, sentAhead, run(t, config).Cases.Passed == 1, model)
	}
}

func TestPipeliningChangesNoVerdict(t *testing.T) {
	model := testmodel.YAML(t, "{start: A, mean_length: 800, states: {A: {arcs: [{do: fine, to: A, weight: 998}, {do: bad, to: A, weight: 1}, {do: fatal, to: A, weight: 1}]}}}")
	var reports []*reliability.Report
	for _, hello := range []string{"", `,"pipeline":true`} {
		reports = append(reports, run(t, configOf(t, model, 12, shell(t, hello, `"bad"'*|*'"fatal"`, `case $line in *bad*) reply ',"fail":"bad"';; *) exit 1;; esac`))))
	}
	require.Len(t, reports[0].Failures, 2)
	require.NotZero(t, reports[0].Cases.Passed)
	assert.Equal(t, []any{reports[0].Cases, reports[0].Steps, reports[0].Failures}, []any{reports[1].Cases, reports[1].Steps, reports[1].Failures})
}

func serve(t *testing.T, handle func(w http.ResponseWriter, request map[string]any) (answered bool)) executor.Launch {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request map[string]any
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&request))
		if !handle(w, request) {
			fmt.Fprintf(w, `{"id":%v}`, request["id"])
		}
	}))
	t.Cleanup(server.Close)
	launch, err := adapter.HTTP(server.URL)
	require.NoError(t, err)
	return launch
}

func TestRequestsAreAsTheProtocolHasThem(t *testing.T) {
	var requests []map[string]any
	run(t, configOf(t, testmodel.YAML(t, "{start: A, end: Z, states: {A: {arcs: [{do: add, to: Z, input: {n: 2}, meta: {path: /x}}]}}}"), 1,
		serve(t, func(_ http.ResponseWriter, request map[string]any) bool {
			requests = append(requests, request)
			return false
		})))
	got, err := json.Marshal(requests)
	require.NoError(t, err)
	assert.JSONEq(t, fmt.Sprintf(`[{"id":1,"op":"hello","protocol":1,"worker":0}, {"id":2,"op":"reset","case":0,"seed":"%d","worker":0},
		{"id":3,"op":"step","do":"add","input":{"n":2},"from":"A","to":"Z","meta":{"path":"/x"},"worker":0}]`, walk.SystemSeed(1, 0)), string(got))
}

func TestEachWorkerNamesItselfToTheServer(t *testing.T) {
	var allIn sync.WaitGroup
	var workers sync.Map
	allIn.Add(3)
	config := configOf(t, testmodel.YAML(t, twoSteps), 30, serve(t, func(_ http.ResponseWriter, request map[string]any) bool {
		if _, known := workers.LoadOrStore(request["worker"], true); !known {
			allIn.Done()
			allIn.Wait()
		}
		return false
	}))
	config.Workers = 3
	assert.Equal(t, 30, run(t, config).Cases.Passed)
}

func TestAServerThatMisbehavesGetsItsVerdict(t *testing.T) {
	for says, c := range map[string]struct {
		answer  func(w http.ResponseWriter)
		verdict reliability.Verdict
	}{
		"500.*NullPointer": {func(w http.ResponseWriter) { http.Error(w, "NullPointer", 500) }, reliability.Fail},
		"did not answer":   {func(http.ResponseWriter) { panic(http.ErrAbortHandler) }, reliability.Fail},
		"timed out":        {func(http.ResponseWriter) { time.Sleep(1500 * time.Millisecond) }, reliability.Fail},
		"404":              {func(w http.ResponseWriter) { w.WriteHeader(404) }, reliability.Inconclusive},
		"307":              {func(w http.ResponseWriter) { w.Header().Set("Location", "/other"); w.WriteHeader(307) }, reliability.Inconclusive},
		"not the reply":    {func(w http.ResponseWriter) { fmt.Fprint(w, `{"id":77}`) }, reliability.Inconclusive},
	} {
		config := configOf(t, testmodel.YAML(t, twoSteps), 1, serve(t, func(w http.ResponseWriter, request map[string]any) bool {
			if request["do"] == "two" {
				c.answer(w)
			}
			return request["do"] == "two"
		}))
		config.Timeout = 700 * time.Millisecond
		report := run(t, config)
		assert.Equal(t, c.verdict, report.Outcome(), says)
		g := slices.Concat(report.Failures, report.Troubles)[0]
		assert.Regexp(t, says, g.Message+g.Output)
	}
}

func TestCredentialsThatAServerEchoesAreMasked(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"id":77,"url":%q,"header":%q}`, r.URL, r.Header.Get("Authorization"))
	}))
	defer server.Close()
	launch, err := adapter.HTTP(strings.Replace(server.URL, "//", "//ann:hunter2@", 1) + "/?key=sesame77")
	require.NoError(t, err)
	g := run(t, configOf(t, testmodel.YAML(t, twoSteps), 1, launch)).Troubles[0]
	assert.Contains(t, g.Output, `"url":"/?***","header":"Basic ***"`)
}

// BenchmarkChild times a child that costs next to nothing, beside a bare exchange of one line with it.
func BenchmarkChild(b *testing.B) {
	const steps = 200_000
	echo := func(mode string) []string { return []string{os.Args[0], "echo", mode} }
	for b.Loop() {
		child := exec.Command(echo("")[0], echo("")[1:]...)
		in, err := child.StdinPipe()
		require.NoError(b, err)
		out, err := child.StdoutPipe()
		require.NoError(b, err)
		require.NoError(b, child.Start())
		began, replies := time.Now(), bufio.NewReader(out)
		for range steps {
			_, _ = io.WriteString(in, `{"id":12345,"op":"step","do":"a1","input":{},"from":"s123","to":"s456"}`+"\n")
			_, err = replies.ReadSlice('\n')
		}
		bare := steps / time.Since(began).Seconds()
		require.NoError(b, errors.Join(err, in.Close(), child.Wait()))
		b.ReportMetric(bare, "bare-steps/s")
		for mode, cases := range map[string]int{"lock-step": steps / 100, "pipeline": steps / 20} {
			launch, err := adapter.Process(echo(mode))
			require.NoError(b, err)
			config := configOf(b, testmodel.Bench(b, "random-1k"), cases, launch)
			config.Record, err = reliability.Create(b.TempDir())
			require.NoError(b, err)
			began := time.Now()
			b.ReportMetric(float64(run(b, config).Steps)/time.Since(began).Seconds()/bare, mode+"/bare")
		}
	}
}

func TestMain(m *testing.M) {
	if len(os.Args) != 3 || os.Args[1] != "echo" {
		os.Exit(m.Run())
	}
	requests, replies := bufio.NewReaderSize(os.Stdin, 64<<10), bufio.NewWriter(os.Stdout)
	for line, err := requests.ReadSlice('\n'); err == nil; line, err = requests.ReadSlice('\n') {
		_, _ = replies.Write(line[:bytes.IndexByte(line, ',')])
		if os.Args[2] == "pipeline" && bytes.Contains(line, []byte("hello")) {
			_, _ = replies.WriteString(`,"pipeline":true`)
		}
		if _, _ = replies.WriteString("}\n"); requests.Buffered() == 0 {
			_ = replies.Flush()
		}
	}
}
