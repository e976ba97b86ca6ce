package chart_test

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sojourn/sojourn/export/chart"
)

func labels(svg string) (all []string) {
	for _, m := range regexp.MustCompile(`>([^<]+)</text>`).FindAllStringSubmatch(svg, -1) {
		all = append(all, m[1])
	}
	return all
}

func ExampleChart_SVG() {
	c := chart.Chart{X: chart.Axis{Name: "cases"}, Y: chart.Axis{Name: "failures"}, Lines: []chart.Line{{Points: []chart.Point{{X: 0, Y: 0}, {X: 1700, Y: 2}}}}}
	fmt.Println(labels(c.SVG()))
	// Output: [0 500 1,000 1,500 2,000 0 1 2 cases failures]
}

func TestALowReliabilityHasTicksThatShowItsScale(t *testing.T) {
	svg := chart.Chart{Y: chart.Axis{Scale: chart.Nines}, Lines: []chart.Line{{Points: []chart.Point{{X: 1, Y: 0.6}}}}}.SVG()
	assert.Equal(t, []string{"0", "1", "0", "0.5", "0.7", "0.8", "0.9"}, labels(svg))
}

func TestPointsLieWhereTheirScalesSay(t *testing.T) {
	svg := chart.Chart{Title: `"><b>`, X: chart.Axis{Name: "<b>", Scale: chart.Powers}, Y: chart.Axis{Scale: chart.Nines}, Lines: []chart.Line{
		{Points: []chart.Point{{X: 0, Y: 0.5}, {X: 1, Y: 0}, {X: 10, Y: 0.9}, {X: 50, Y: 1}, {X: 100, Y: 0.99}}},
	}}.SVG()
	// The plot goes from 62,198 to 320,12. Neither 0 cases nor a reliability of 1 has a place.
	assert.Contains(t, svg, `d="M62.0 198.0L191.0 105.0L320.0 12.0"`)
	assert.Equal(t, []string{"1", "10", "100", "0", "0.9", "0.99", "&lt;b&gt;"}, labels(svg))
	assert.NotContains(t, svg, "<b>")
}
