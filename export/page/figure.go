package page

import (
	"context"
	"html/template"

	"github.com/go-json-experiment/json"

	"github.com/sojourn/sojourn/export/graph"
)

// view is a way to colour the graph. All have the same layout.
type view string

const (
	useView      view = "use"
	coverageView view = "coverage"
	failuresView view = "failures"
)

// Name is what the view's button says.
func (v view) Name() string {
	return map[view]string{useView: "Expected use", coverageView: "Coverage", failuresView: "Failures"}[v]
}

// figure is a graph, or the sentence in its place.
type figure struct {
	SVG        template.HTML
	Notes, Key []string
	Readings   string // as JSON
	First      view
	Views      []view // if there is a choice
}

func figureOf(ctx context.Context, picture *graph.Picture, layout Layout, first view, views ...view) figure {
	svg, note, err := layout(ctx, picture.DOT)
	if err != nil {
		return figure{Notes: []string{"The graph could not be drawn: " + line(err.Error(), mostSentence) + ". The tables below have its figures."}}
	}
	f := figure{SVG: template.HTML(svg), Notes: picture.Omissions, Key: picture.Key, First: first}
	if note != "" {
		f.Notes = append(f.Notes, note)
	}
	if len(views) > 1 {
		readings, _ := json.Marshal(picture.Readings, json.Deterministic(true)) // They are plain words.
		f.Views, f.Readings = views, string(readings)
	}
	return f
}
