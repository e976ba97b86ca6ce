// Package chart draws line charts as SVG for a page. It sets no colours: every
// part has a class, so that the page's style sheet can follow dark mode.
package chart

import (
	"fmt"
	"html"
	"math"
	"strings"
)

// Chart is some lines over two axes.
type Chart struct {
	Title string
	X, Y  Axis
	Lines []Line
}

// Line is a series of points, in order of X. Those that a scale cannot place are left out.
type Line struct {
	Name, Class string
	Points      []Point
	// Steps holds each value until the next point. Dot marks the last one.
	Steps, Dot bool
}

// Point is a place in the axes' own units.
type Point struct{ X, Y float64 }

// The size of a chart, and the edges of its plot.
const (
	width, height            = 340, 240
	left, right, top, bottom = 62, 320, 12, 198
)

// SVG returns an svg element, in which all words are escaped.
func (c Chart) SVG() string {
	var xs, ys []float64
	for _, l := range c.Lines {
		for _, p := range l.Points {
			xs, ys = append(xs, p.X), append(ys, p.Y)
		}
	}
	x, y := c.X.fit(xs, left, right), c.Y.fit(ys, bottom, top)
	var b strings.Builder
	fmt.Fprintf(&b, `<svg viewBox="0 0 %d %d" role="img" aria-label="%s">`, width, height, html.EscapeString(c.Title))
	label := func(x, y float64, attributes, words string) {
		fmt.Fprintf(&b, `<text x="%.1f" y="%.1f" %s>%s</text>`, x, y, attributes, html.EscapeString(words))
	}
	for _, tick := range x.ticks {
		fmt.Fprintf(&b, `<path class="grid" d="M%.1f %dV%d"/>`, x.place(tick), top, bottom)
		label(x.place(tick), bottom+17, `text-anchor="middle"`, c.X.label(tick))
	}
	for _, tick := range y.ticks {
		fmt.Fprintf(&b, `<path class="grid" d="M%d %.1fH%d"/>`, left, y.place(tick), right)
		label(left-6, y.place(tick)+4, `text-anchor="end"`, c.Y.label(tick))
	}
	label((left+right)/2, height-6, `text-anchor="middle"`, c.X.Name)
	label(-(top+bottom)/2, 11, `text-anchor="middle" transform="rotate(-90)"`, c.Y.Name)
	for _, l := range c.Lines {
		l.draw(&b, x, y)
	}
	return b.String() + "</svg>"
}

func (l Line) draw(b *strings.Builder, x, y ruler) {
	var path strings.Builder
	var last Point
	for _, p := range l.Points {
		at := Point{x.place(p.X), y.place(p.Y)}
		if !finite(at.X + at.Y) {
			continue
		}
		format := "L%.1f %.1f"
		if path.Len() == 0 {
			format = "M%.1f %.1f"
		} else if l.Steps {
			format = "H%.1fV%.1f"
		}
		fmt.Fprintf(&path, format, at.X, at.Y)
		last = at
	}
	fmt.Fprintf(b, `<path class="line %s" d="%s"/>`, html.EscapeString(l.Class), &path)
	if l.Dot && path.Len() > 0 {
		fmt.Fprintf(b, `<circle class="%s" cx="%.1f" cy="%.1f" r="3.5"/>`, html.EscapeString(l.Class), last.X, last.Y)
	}
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
