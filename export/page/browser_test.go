package page_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/export/layout"
	"github.com/sojourn/sojourn/reliability"
)

// TestMain is also the child that lays out graphs.
func TestMain(m *testing.M) {
	if len(os.Args) != 3 || os.Args[1] != "lay-out" {
		m.Run()
	} else if err := layout.Serve(os.Args[2], os.Stdin, os.Stdout); err != nil {
		panic(err)
	}
}

// browse opens a page from a file. Incidents lists errors, console messages and requests for anything else.
func browse(t *testing.T, source string) (ctx context.Context, incidents func() []string) {
	chromium, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("there is no chromium")
	}
	require.NoError(t, err)
	file := filepath.Join(t.TempDir(), "report.html")
	require.NoError(t, os.WriteFile(file, []byte(source), 0o600))
	url := "file://" + filepath.ToSlash(file)

	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	t.Cleanup(cancel)
	// These turn off background networking. chromedp adds --no-sandbox for root alone.
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(chromium), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.WSURLReadTimeout(3*time.Minute))...)
	t.Cleanup(cancel)
	var lock sync.Mutex
	var seen []string
	ctx, cancel = chromedp.NewContext(ctx, chromedp.WithListener(func(event any) {
		lock.Lock()
		defer lock.Unlock()
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			if e.Request.URL != url && e.Request.URL != "data:," {
				seen = append(seen, "request for "+e.Request.URL)
			}
		case *log.EventEntryAdded: // such as what the page's policy refused
			seen = append(seen, "log: "+e.Entry.Text)
		case *runtime.EventExceptionThrown, *runtime.EventConsoleAPICalled:
			seen = append(seen, fmt.Sprintf("%T", e))
		}
	}))
	t.Cleanup(cancel)
	require.NoError(t, chromedp.Do(ctx, chromedp.Navigate(url)))
	return ctx, func() []string {
		lock.Lock()
		defer lock.Unlock()
		return seen
	}
}

func TestAReaderCanUseThePageInABrowser(t *testing.T) {
	const hostile = "<script>"
	r := reportOf(door(hostile), append(passes(10), knocks(reliability.Fail, 2, "knock"+hostile, hostile))...)
	ctx, incidents := browse(t, render(t, r, layout.Program{Command: []string{os.Args[0], "lay-out"}, Limit: 3 * time.Minute}.SVG))
	click := func(selector string) { require.NoError(t, chromedp.Do(ctx, chromedp.Click(chromedp.CSS(selector)))) }
	// each evaluates an expression for each element e that a selector finds.
	each := func(selector, expression string) []string {
		values, err := chromedp.Run(ctx, chromedp.Evaluate[[]string](fmt.Sprintf("[...document.querySelectorAll(%q)].map(e => String(%s))", selector, expression)))
		require.NoError(t, err)
		return values
	}
	texts := func(selector string) []string { return each(selector, "e.textContent") }
	const readings, arcs = ".edge:not(.start) text:last-of-type", ".edge:not(.start)"

	assert.Equal(t, []string{"Out" + hostile}, texts(".node.s0 text"))
	assert.Equal(t, []string{`"reply <script>"`}, texts(".wrong td:last-child"))
	assert.Len(t, texts("script"), 1)
	assert.Equal(t, []string{"2 times", "10 times", "not taken"}, texts(readings))

	click("#failures-1 > button")
	assert.Equal(t, []string{"1", "0.35", "0.35"}, each(arcs, "getComputedStyle(e).opacity"), "only knock is lit")
	assert.Equal(t, []string{"failure 1", "", ""}, texts(readings))
	asFailures := each(arcs+" path", "getComputedStyle(e).stroke")

	click(".views [value=use]")
	assert.Equal(t, []string{"1", "1", "1"}, each(arcs, "getComputedStyle(e).opacity"))
	assert.Equal(t, []string{"0.5 a case", "0.5 a case", "0.5 a case"}, texts(readings)) // a third of 1.5 visits
	assert.NotEqual(t, asFailures, each(arcs+" path", "getComputedStyle(e).stroke"))

	whole := each(".canvas svg", "e.getAttribute('viewBox')")
	click("[data-zoom]")
	assert.NotEqual(t, whole, each(".canvas svg", "e.getAttribute('viewBox')"))

	click("#arcs th:last-child")
	click("#arcs th:last-child")
	assert.Equal(t, []string{"10", "2", "0"}, texts("#arcs td:last-child"), "by number, descending")
	assert.Empty(t, incidents())

	// The watch itself works: it sees an image that the page's policy refuses.
	each("body", `e.append(Object.assign(new Image(), {src: "missing.png"}))`)
	assert.Eventually(t, func() bool { return len(incidents()) > 0 }, time.Minute, 20*time.Millisecond)
}
