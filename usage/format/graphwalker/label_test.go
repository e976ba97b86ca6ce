package graphwalker

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/usage"
)

func TestEdgeLabels(t *testing.T) {
	for text, want := range map[string]string{
		"e_go [a[0] == ']'] / x=1; y=2;":            `e_go|a[0] == ']'|x=1; y=2;|0|[]`,
		"WEIGHT = .25\n/x++;\n[ok]\ne_größe.b":      `e_größe.b|ok|x++;|0.25|[]`,
		"e /* why */ // note\nREQTAG=R1, R 2":       `e|||0|["R1" " R 2"]`,
		"e\nREQTAG:R1\nweight=0.5":                  `e|||0.5|["R1"]`,
		"e REQTAG=R1,\nR2 weight=0.5":               `e|||0.5|["R1" "\nR2"]`,
		"e / x = 1\nweight=0.5":                     `e||x = 1|0.5|[]`,
		"e / x = 1; weight = 80;":                   `e||x = 1; weight = 80;|0|[]`,
		"e / x = 1; y = 2":                          `e||x = 1; y = 2|0|[]`,
		"e_weight\u00a0dependency=80 weight=1e-3\n": `e_weight|||0.001|[]`,
	} {
		var e edge
		var problems usage.Problems
		readEdgeLabel(located{Text: text}, &e, &problems)
		require.Empty(t, problems, text)
		action := ""
		for _, a := range e.actions {
			action += a.Text
		}
		require.Equal(t, want, fmt.Sprintf("%s|%s|%s|%v|%q", e.name, e.guard.Text, action, e.weight, e.requirements))
	}
}

func TestAWrongLabelIsReportedWhereItGoesWrong(t *testing.T) {
	for text, want := range map[string]string{
		"log in": `m:3:14: "in" does not belong`, "e\n  1st": `m:4:3: "1st" does not belong`, "e [a": "m:3:12: this guard's [ has no ]",
		"e [a] [b]": "m:3:16: this edge has a guard already", "e weight=50%": `m:3:12: the weight "50%" is not a number`,
	} {
		var problems usage.Problems
		readEdgeLabel(located{Text: text, Pos: usage.InFile("m").At(3, 10)}, &edge{}, &problems)
		require.ErrorContains(t, problems.Err(), want)
	}
}

func FuzzLabel(f *testing.F) {
	for _, seed := range []string{"e [a] / x++; weight=0.5 BLOCKED", "v SHARED:s INIT:x=1; REQTAG=a,b", "Start /* c */"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var problems usage.Problems
		e, v, label := &edge{}, &vertex{}, located{Text: text, Pos: usage.InFile("m").At(1, 1)}
		readEdgeLabel(label, e, &problems)
		readVertexLabel(label, v, &model{}, &problems)
		for _, part := range []string{e.name, e.guard.Text, v.name, v.shared} {
			require.Contains(t, text, part)
		}
		for _, p := range problems {
			require.LessOrEqual(t, int(p.Pos.Line), 1+strings.Count(text, "\n"))
		}
	})
}

// What parses must print as something that parses to the same.
func FuzzGenerator(f *testing.F) {
	for _, seed := range []string{"random(length(9) or (never && time_duration(3)))", "a_star(reached_vertex(v)) RandomPath(1, EdgeCoverage(100))"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		p := readPlan(located{Text: text}, new(usage.Problems))
		require.GreaterOrEqual(t, p.duration.Seconds(), 0.0)
		generators, err := parseGenerators(text)
		if err != nil || len(generators) != 1 {
			return
		}
		again, err := parseGenerators(generators[0].String())
		require.NoError(t, err)
		require.Equal(t, generators[0].String(), again[0].String())
	})
}
