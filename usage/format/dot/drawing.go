package dot

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/sojourn/sojourn/usage"
)

// undraw reads the conventions of Sojourn's own drawings, whose caption says what
// they leave out. It refuses one that would be another model, beyond rounding.
func (g *graph) undraw(m *usage.Model) {
	const remedy = "for the model itself, write DOT with sojourn convert"
	caption, pos := g.attributes["label"], g.nodes[0].pos
	isPartial := regexp.MustCompile(`Only what is within |are drawn: the |Calls are folded: |\[Guard\]: |Varies: `).MatchString(caption)
	if isPartial || slices.ContainsFunc(g.edges, func(e *edge) bool { return e.attributes["arrowhead"] == "empty" }) {
		m.Problems.Errorf(pos, "a drawing with guards, calls or a mix, or of only a part, cannot be read back; %s", remedy)
	} else {
		m.Problems.Warnf(pos, "this is a drawing, which rounds probabilities and shortens names; %s", remedy)
	}
	if leaving := regexp.MustCompile(`the use ends with probability (\S+)\.`).FindStringSubmatch(caption); leaving != nil {
		if p, err := strconv.ParseFloat(leaving[1], 64); err == nil && p > 0 {
			m.MeanLength = 1 / p
		}
	}
	g.attributes["labels"] = asWeights
	for _, e := range g.edges {
		if e.attributes["style"] == "dashed" || e.from.attributes["shape"] == "diamond" {
			e.attributes = e.with(attributes{"stimulus": ""})
		}
	}
}
