package eventlog

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/internal/testmodel"
)

func accessLine(visitor, minute int, request, agent string) string {
	return fmt.Sprintf("192.0.2.%d - - [17/May/2015:%02d:%02d:00 +0000] \"%s HTTP/1.1\" 200 5 \"-\" \"%s\"\n", visitor, 10+minute/60, minute%60, request, agent)
}

func TestAnAccessLogLosesAssetsAndCrawlers(t *testing.T) {
	text := accessLine(1, 1, "GET /orders/17?token=secret", "Firefox") + accessLine(1, 0, "GET /", "Firefox") + accessLine(1, 0, "GET /a.CSS?v=1", "Firefox") +
		accessLine(1, 2, "POST /login", "curl") + accessLine(1, 45, "GET /", "Firefox") + accessLine(2, 0, "GET /", "Googlebot/2.1") +
		accessLine(3, 0, "GET /", "shy") + accessLine(3, 1, "GET /robots.txt", "shy") + accessLine(4, 0, `\x16\x03`, "-") +
		"192.0.2.5 - ann [17/May/2015:10:00:00 +0000] \"GET /ann/cart HTTP/1.0\" 200 5\n"
	cases, summary := casesOf(t, Options{}, text)
	assert.Equal(t, []string{"GET /", "GET /,GET /orders/{id}", "GET /{name}/cart", "POST /login"}, cases)
	assert.Equal(t, []LeftOut{{NotRequest, 1, "a.log:9"}, {Asset, 1, ""}, {Crawler, 3, ""}}, summary.LeftOut)
	_, summary = casesOf(t, Options{KeepAssets: true, KeepCrawlers: true}, text)
	assert.Equal(t, 9, summary.Events)
}

// kindsOf returns the stimuli and their inputs when each of 200 visitors makes one request.
func kindsOf(t *testing.T, options Options, request func(visitor int) string) (names []string, values string) {
	t.Helper()
	var text strings.Builder
	for v := range 200 {
		text.WriteString(accessLine(v, 0, request(v), "Firefox"))
	}
	log, err := Read(t.Context(), sourcesOf([]string{text.String()}), options)
	require.NoError(t, err)
	for _, kind := range log.Kinds {
		if names = append(names, kind.Name); kind.Input != nil {
			last := kind.Input.Items[0].Items[len(kind.Input.Items[0].Items)-1]
			if values = fmt.Sprint(last.Low); len(last.Items) > 0 {
				values = last.Items[0].Value.Data.(string)
			}
		}
	}
	return names, values
}

func TestWhatCouldIdentifySomeoneIsFoldedAndMadeUpInItsShape(t *testing.T) {
	name := func(n int) string { return "mx" + string(rune('a'+n%26)) + string(rune('a'+n/26)) }
	for _, c := range []struct {
		path         func(v int) string
		want, madeUp string
	}{
		{func(v int) string { return fmt.Sprintf("/orders/%d/lines/%d.json", v, v) }, "/orders/{id}/lines/{id2}.json", "^1$"},
		{func(int) string { return "/carts/123e4567-e89b-12d3-a456-426614174000" }, "/carts/{id}", `^\w{8}(-\w{4}){3}-\w{12}$`},
		{func(int) string { return "/invite/ann%40mail.test" }, "/invite/{id}", "@example.com$"},
		{func(int) string { return "/day/2015-05-17/" }, "/day/{id}/", `^\d{4}-\d\d-\d\d$`},
		{func(int) string { return "/hosts/198.51.100.7" }, "/hosts/{id}", "."},
		{func(int) string { return "/reset/eyJhbGciOiJIUzI1NiJ9.eyJzdWI;jsessionid=1" }, "/reset/{id}", "."},
		{func(v int) string { return "/" + name(v) + "/wall" }, "/{name}/wall", "example"},
		{func(v int) string { return "/" + name(v/4) }, "/{name}", "example"},
		{func(v int) string { return "/users/" + name(v%2) + "/wall" }, "/users/{name}/wall", "example"},
		{func(int) string { return "/~ann/" }, "/{name}/", "example"},
	} {
		names, value := kindsOf(t, Options{}, func(v int) string { return "GET " + c.path(v) })
		assert.Equal(t, []string{"GET " + c.want}, names)
		assert.Regexp(t, c.madeUp, value)
	}
	names, _ := kindsOf(t, Options{MinVisitors: 2, MaxPages: 1000}, func(v int) string { return "GET /" + name(v/2) })
	assert.Equal(t, []string{"GET /{name}"}, names, "one of very many")
}

func TestTheRarestPagesAreFoldedToKeepToTheLimit(t *testing.T) {
	paths := []string{"/news/big", "/news/big", "/news/big", "/news/big", "/news/big", "/news/big", "/news/a", "/news/b/c", "/x", "/y"}
	names, _ := kindsOf(t, Options{MaxPages: 3}, func(v int) string { return "GET " + paths[v%10] })
	assert.Equal(t, []string{"GET /news/big", "GET /news/{rest}", "GET /{name}"}, names)
}

func TestRequestsFitTheStimuliOfAModel(t *testing.T) {
	known := []string{"GET /v/{number}", "GET /v/new", "GET /docs/{rest}", "GET /logo.png"}
	paths := []string{"/v/ann", "/v/new/", "/docs/a/b", "/logo.png", "/v/1/more"}
	names, _ := kindsOf(t, Options{Known: known}, func(v int) string { return "GET " + paths[v%5] })
	assert.ElementsMatch(t, append(known, "GET /v/{id}/more"), names)
}

func TestOtherLogsAreAsDiscreet(t *testing.T) {
	cases, summary := casesOf(t, Options{}, "session,method,url\ns1,get,https://shop.test/orders/9?mail=a\ns2,,invite ann@mail.test from 198.51.100.7\n")
	assert.Equal(t, []string{"GET /orders/{id}", "invite {id} from {id}"}, cases)
	assert.Equal(t, 1, summary.Masked)
}

func TestARealSiteIsSmallAndRecognisable(t *testing.T) {
	log, err := Read(t.Context(), []Source{File(testmodel.Corpus(t, "logs/access.log"))}, Options{})
	require.NoError(t, err)
	var names []string
	for _, kind := range log.Kinds {
		names = append(names, kind.Name)
		assert.NotRegexp(t, regexp.MustCompile(`[?@%=]|\d{3}|\.(png|css|js)$`), kind.Name)
	}
	assert.LessOrEqual(t, len(names), DefaultMaxPages)
	assert.Subset(t, names, []string{"GET /", "GET /projects/xdotool/", "GET /blog/geekery/{name}", "GET /blog/tags/{name}"})
	_, summary := casesIn(t, log)
	assert.Equal(t, 10_000, summary.Rows)
}

func FuzzEveryFoldedPartOfARequestHasAValue(f *testing.F) {
	f.Add(accessLine(1, 0, "GET /users/ann/orders/12.json?a=b", "curl") + accessLine(2, 0, "POST http://x/a//{id}/7/", `a\"b`) + accessLine(3, 0, "GET /a/b/c", "-"))
	braces := regexp.MustCompile(`\{([^}]*)\}`)
	f.Fuzz(func(t *testing.T, text string) {
		s := newSite(Options{MaxPages: 1 + len(text)%4, MinVisitors: len(text) % 3, Known: strings.Fields(text)})
		var pages []*page
		for line := range strings.Lines(text) {
			var e entry
			parseAccess(line, &e)
			if r, ok := parseRequest("", e.event); ok {
				s.match(r)
				p, fresh := s.visit(r, e.address, e.user)
				if p.requests++; fresh {
					pages = append(pages, p)
				}
			}
		}
		s.fold(pages)
		for _, p := range pages {
			var parts, values []string
			for _, part := range braces.FindAllStringSubmatch(p.kind.Name, -1) {
				parts = append(parts, part[1])
			}
			if p.kind.Input != nil {
				values = p.kind.Input.Items[0].Names
			}
			require.Equal(t, parts, values, p.kind.Name)
			require.NotContains(t, p.kind.Name, "?")
		}
	})
}
