package graph

import (
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"github.com/sojourn/sojourn/export/text"
)

// Users' text is broken into lines of lineWidth characters, and clipped at mostText.
const (
	lineWidth = 36
	mostText  = 100
)

// Probability returns a probability with three digits, or as many as keep it
// from reading as 1. NaN, where the profiles of a mix differ, is "varies".
func Probability(p float64) string {
	if math.IsNaN(p) {
		return "varies"
	}
	const roundingError = 1e-12
	for digits := 3; ; digits++ {
		if s := strconv.FormatFloat(p, 'g', digits, 64); s != "1" || p > 1-roundingError {
			return s
		}
	}
}

// wrap returns a user's text as short lines, broken between words where it can be.
func wrap(s string) (lines []string) {
	rest := []rune(text.Clip(s, mostText))
	for len(rest) > lineWidth {
		cut := lineWidth
		for i := lineWidth; i > lineWidth/2; i-- {
			if strings.ContainsRune(" /-_", rest[i-1]) {
				cut = i
				break
			}
		}
		lines, rest = append(lines, string(rest[:cut])), rest[cut:]
	}
	return append(lines, string(rest))
}

// shortfall returns by how many ems Graphviz underrates the width of some lines.
// It has no measures for East Asian characters, and takes each as 0.83 em.
func shortfall(lines []string) (ems float64) {
	for _, line := range lines {
		wide := 0
		for _, r := range line {
			if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
				wide++
			}
		}
		ems = max(ems, 0.17*float64(wide))
	}
	return ems
}

// quote returns lines as a DOT string that Graphviz shows as they are. It would
// otherwise expand \N and &amp;, and copy what XML forbids into its SVG.
func quote(lines ...string) string {
	quoted := make([]string, len(lines))
	for i, line := range lines {
		var b strings.Builder
		for _, r := range text.Safe(line) {
			switch r {
			case '\\', '"':
				b.WriteString(`\` + string(r))
			case '&':
				b.WriteString("&amp;")
			case 0xFFFE, 0xFFFF:
				b.WriteRune('\uFFFD')
			default:
				b.WriteRune(r)
			}
		}
		quoted[i] = b.String()
	}
	return `"` + strings.Join(quoted, `\n`) + `"`
}
