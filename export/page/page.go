// Package page writes a run's report, or a model's analysis, as one HTML file
// that needs no network.
//
// A page is a list of sections. Each is a template in the folder assets, with
// the data that a function here makes for it; another kind of page is another list.
package page

import (
	"bytes"
	"context"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"strings"

	"github.com/sojourn/sojourn/export/graph"
	"github.com/sojourn/sojourn/export/text"
	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/markov"
)

var (
	//go:embed assets/*.html
	templates embed.FS
	//go:embed assets/page.css
	style string
	//go:embed assets/page.js
	script string
)

// Layout turns DOT into an svg element, perhaps with a sentence about it, as
// layout.Program's SVG does. The page trusts that it keeps labels as text.
type Layout func(ctx context.Context, dot []byte) (svg []byte, note string, err error)

// Report writes a run's page. If the layout fails, a sentence takes the graph's place.
func Report(ctx context.Context, w io.Writer, r *reliability.Report, layout Layout) error {
	expected, views := expectedUse(ctx, r.Chain), []view{coverageView}
	if expected != nil {
		views = []view{useView, coverageView}
	}
	if len(r.Failures) > 0 {
		views = append(views, failuresView)
	}
	picture := graph.OfReport(r, expected)
	sections := []section{{ID: "summary", template: "summary", data: summaryOf(r)}}
	sections = append(sections, groupSections(r, picture)...)
	sections = append(sections, section{"graph", "Graph", "graph", figureOf(ctx, picture, layout, coverageView, views...)})
	sections = append(sections, evidenceSections(r)...)
	sections = append(sections, tableSections(r, expected)...)
	sections = append(sections, dataSections(r.Coverage.Summary)...)
	sections = append(sections, section{"method", "Method", "method", methodOf(r)})
	return write(w, line(r.Model, mostName)+": reliability report", sections)
}

// expectedUse is nil for a chain whose guards would take long to unfold.
func expectedUse(ctx context.Context, chain *usage.Chain) *markov.Means {
	const mostNodes = 20_000
	if chain = chain.UnfoldQuickly(mostNodes); chain.Guarded() {
		return nil
	}
	return graph.ExpectedUse(ctx, chain)
}

// section is a part of a page. One with a heading is listed in the page's bar.
type section struct {
	ID, Heading string
	template    string
	data        any
}

func write(w io.Writer, title string, sections []section) error {
	t := template.New("")
	_, err := t.Funcs(template.FuncMap{
		"count": text.Count,
		"body": func(s section) (template.HTML, error) {
			var html bytes.Buffer
			err := t.ExecuteTemplate(&html, s.template, s.data)
			return template.HTML(html.String()), err
		},
	}).ParseFS(templates, "assets/*.html")
	if err != nil {
		return err
	}
	// A browser hashes the script with plain line ends, whatever a checkout made of them.
	code := strings.ReplaceAll(script, "\r", "")
	hash := sha256.Sum256([]byte(code))
	return t.ExecuteTemplate(w, "page", struct {
		Title, ScriptHash string
		Style             template.CSS
		Script            template.JS
		Sections          []section
	}{title, base64.StdEncoding.EncodeToString(hash[:]), template.CSS(style), template.JS(code), sections})
}

// Limits on users' text, in characters.
const (
	mostName     = 100
	mostSentence = 500
)

// line returns a user's text with control characters spelled out, and clipped.
func line(s string, most int) string {
	const longestRune = 4
	return text.Clip(text.Safe(s[:min(len(s), longestRune*(most+1))]), most)
}

// block is line for a text whose line breaks are kept.
func block(s string, most int) string {
	var lines []string
	for l := range strings.Lines(text.Clip(s, most)) {
		lines = append(lines, text.Safe(strings.ReplaceAll(strings.TrimRight(l, "\r\n"), "\t", "    ")))
	}
	return text.Clip(strings.Join(lines, "\n"), most)
}
