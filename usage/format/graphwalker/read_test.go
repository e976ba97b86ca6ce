package graphwalker_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/graphwalker"
	"github.com/sojourn/sojourn/walk"
)

// model makes a model's JSON. A vertex is "NAME FIELDS" and an edge is
// "FROM NAME TO FIELDS", where - is none and the fields are JSON.
func model(fields string, vertices []string, edges ...string) string {
	var vs, es []string
	for _, v := range vertices {
		name, more, _ := strings.Cut(v, " ")
		vs = append(vs, fmt.Sprintf(`{"id": %q, "name": %[1]q, %s}`, name, more))
	}
	for i, e := range edges {
		words := append(strings.SplitN(e, " ", 4), "")
		es = append(es, strings.ReplaceAll(fmt.Sprintf("\n"+`{"id": "e%d", "sourceVertexId": %q, "name": %q, "targetVertexId": %q, %s}`,
			i, words[0], words[1], words[2], words[3]), `"-"`, "null"))
	}
	return fmt.Sprintf(`{%s, "vertices": [%s], "edges": [%s]}`, fields, strings.Join(vs, ", "), strings.Join(es, ", "))
}

const fromA = `"name": "M", "startElementId": "A"`

func joinJSON(text string, options graphwalker.Options) (*usage.Model, error) {
	file, err := graphwalker.ReadJSON([]byte(text), "m.json")
	if err != nil {
		return nil, err
	}
	return graphwalker.Join([]*graphwalker.File{file}, options)
}

func file(models ...string) string { return `{"models": [` + strings.Join(models, ", ") + `]}` }

func load(t *testing.T, models ...string) *usage.Model {
	t.Helper()
	m, err := joinJSON(file(models...), graphwalker.Options{})
	require.NoError(t, err)
	return m
}

func check(t *testing.T, m *usage.Model) string {
	t.Helper()
	findings, err := usage.Check(t.Context(), m, usage.Options{})
	require.NoError(t, err)
	require.NoError(t, findings.Problems.Err())
	return findings.Problems.Error()
}

// shares walks, and returns each stimulus's share of the steps.
func shares(t *testing.T, m *usage.Model, cases int) map[string]float64 {
	t.Helper()
	chain := testmodel.Chain(t, m)
	counts, steps := map[string]float64{}, 0.0
	for c, err := range walk.New(chain, walk.Options{Seed: 1}).Cases(t.Context(), cases) {
		require.NoError(t, err)
		for _, arc := range c.Path {
			if do := chain.Do(arc); do != "" {
				counts[do]++
				steps++
			}
		}
	}
	for do := range counts {
		counts[do] /= steps
	}
	return counts
}

func TestWeights(t *testing.T) {
	for name, c := range map[string]struct {
		fields []string
		want   []float64
		said   string
	}{
		"a rare edge is not rounded":    {[]string{`"weight": 0.9995`, `"weight": 0.0005`}, []float64{0.9995, 0.0005}, ""},
		"a sum off by rounding is 1":    {[]string{`"weight": 0.2`, `"weight": 0.4`, `"weight": 0.3`, `"weight": 0.1`}, []float64{0.2, 0.4, 0.3, 0.1}, ""},
		"a sum under 1 is scaled":       {[]string{`"weight": 0.1`, `"weight": "0.3"`}, []float64{0.25, 0.75}, "add up to 0.4, not 1, so they are scaled"},
		"no weight shares the rest":     {[]string{`"weight": 0.6`, `"weight": 0`, ``}, []float64{0.6, 0.2, 0.2}, ""},
		"nothing can be left":           {[]string{`"weight": 1`, ``}, []float64{1, 0}, "never drawn"},
		"a guard leaves the others":     {[]string{`"weight": 0.3`, `"weight": 0.3`, `"weight": 0.4, "guard": "1 > 2"`}, []float64{0.5, 0.5, 0}, `arc "x2" of "A" can never be taken`},
		"a guard leaves the rest too":   {[]string{`"weight": 0.3`, ``, `"weight": 0.5, "guard": "1 > 2"`}, []float64{0.6, 0.4, 0}, "keep their proportions"},
		"guarded weights can alternate": {[]string{`"weight": 0.9, "guard": "true"`, `"weight": 0.9, "guard": "false"`, ``}, []float64{0.9, 0, 0.1}, "can never be taken"},
	} {
		t.Run(name, func(t *testing.T) {
			var edges []string
			for i, fields := range c.fields {
				edges = append(edges, fmt.Sprintf("A x%d A %s", i, fields))
			}
			m := load(t, model(fromA, []string{"A"}, edges...))
			got := shares(t, m, 3000)
			for i, p := range c.want { // Four standard errors of 300,000 steps.
				require.LessOrEqual(t, (got[fmt.Sprint("x", i)]-p)*(got[fmt.Sprint("x", i)]-p), 16*p*(1-p)/300_000, "x%d in %v", i, got)
			}
			if said := check(t, m); c.said == "" {
				require.NotContains(t, said, "weights")
			} else {
				require.Contains(t, said, c.said)
			}
		})
	}
}

func TestWeightsCountWhateverTheGenerator(t *testing.T) {
	for _, generator := range []string{"random(never)", "quick_random(edge_coverage(100))", "weighted_random(never)", ""} {
		m := load(t, model(fromA+`, "generator": "`+generator+`"`, []string{"A"}, `A go A "weight": 0.9`, `A go A`))
		require.InDeltaSlice(t, []float64{0.9, 0.1}, testmodel.Chain(t, m).Shares(), 1e-12)
		require.Equal(t, generator != "" && generator[0] != 'w', strings.Contains(check(t, m), "GraphWalker ignores them"), generator)
		text, _ := write(t, m)
		require.Contains(t, string(text), "weighted_random")
	}
}

func TestTheStartThatIsSuggestedReachesTheRest(t *testing.T) {
	_, err := joinJSON(file(model(`"name": "M"`, []string{"A", "B"}, "A loop A", "B load A")), graphwalker.Options{})
	require.ErrorContains(t, err, "as in --start B")
}

// Arriving at A, a use leaves by its edges with p = 1/2 + 1/4 p, which is 2/3.
func TestAtASharedStateStayingAndEachJumpAreEquallyLikely(t *testing.T) {
	m := load(t, model(fromA, []string{`A "sharedState": "S"`, "Z"}, `A one Z "weight": 0.75`, "A two Z"),
		model(`"name": "N", "startElementId": "e9"`, []string{`A "sharedState": "S"`, "Y"}, "A other Y"))
	require.Equal(t, "M.A", m.Start)
	require.InDeltaMapValues(t, map[string]float64{"one": 1.0 / 2, "two": 1.0 / 6, "other": 1.0 / 3}, shares(t, m, 100_000), 0.007)
}

func TestAWalkComesBackFromASharedStateThatIsGuardedOff(t *testing.T) {
	m := load(t, model(fromA, []string{`A "sharedState": "S"`}, "A loop A"),
		model(`"name": "N"`, []string{`X "sharedState": "S"`}, `X shut X "guard": "false"`))
	require.Equal(t, map[string]float64{"loop": 1}, shares(t, m, 100))
	require.Contains(t, check(t, m), `arc "shut" of "X" can never be taken`)
}

func TestACaseEndsWhereTheGuardsLeaveNoWayOut(t *testing.T) {
	const once = `"guard": "global.n < 1", "actions": ["global.n++"]`
	first := model(fromA+`, "actions": ["global.n = 0"]`, []string{`A "sharedState": "S"`}, "A go A "+once)
	for _, m := range []*usage.Model{load(t, first), load(t, first, model(`"name": "N"`, []string{`X "sharedState": "S"`}, "X go X "+once))} {
		require.Contains(t, check(t, m), `no edge is enabled in "A" with n = 1, so a case ends there`)
		simulation, err := walk.New(testmodel.Chain(t, m), walk.Options{}).Simulate(t.Context(), 100)
		require.NoError(t, err)
		require.Equal(t, 100, simulation.Steps)
	}
}

func TestAModelGetsAMeanLengthOnlyIfAUseCanGoOnForEver(t *testing.T) {
	for guard, want := range map[string]float64{"true": 0, "false": usage.DefaultMeanLength} {
		m := load(t, model(fromA, []string{"A", "Z"}, "A loop A", `A quit Z "guard": "`+guard+`"`))
		check(t, m)
		require.Equal(t, want, m.MeanLength)
	}
}

func TestVariablesBelongToTheirModels(t *testing.T) {
	m := load(t, model(fromA+`, "actions": ["n = 1;", "global.limit = 2;"]`, []string{`A "actions": ["n *= 10"]`},
		`A go A "guard": "global.limit < n;", "actions": ["n = 5; fresh = 'x'"]`),
		model(`"name": "N 2", "actions": ["n = true"]`, []string{"X"}))
	var got []string
	for _, v := range m.Vars {
		got = append(got, v.Name+"="+value.JSON(v.Initial.Data))
	}
	require.Equal(t, []string{"M_n=10.0", "limit=2", "N_2_n=true", `fresh=""`}, got)
	arc := m.States[0].Arcs[0].Detail
	require.Equal(t, "limit < M_n", arc.When.Source)
	require.Equal(t, "M_n * 10.0", arc.Set[2].Value.Source, "the vertex's actions follow the edge's")
}

func TestAGivenVariableWinsAndTheActionsSeeIt(t *testing.T) {
	m, err := joinJSON(file(model(fromA+`, "actions": ["a = 1; b = a + 1"]`, []string{"A"}, `A go A "guard": "user == 'ann'"`)),
		graphwalker.Options{Vars: map[string]any{"a": 5, "user": "ann"}})
	require.NoError(t, err)
	require.Equal(t, 6, m.Vars[1].Initial.Data)
	require.Equal(t, map[string]float64{"go": 1}, shares(t, m, 1))
}

func TestStarts(t *testing.T) {
	text := file(model(`"name": "M"`, []string{"A", "B"}, `- init A`, `A go B "guard": "false"`, "A go A", "B back A"))
	for start, want := range map[string]string{"B": "back", "init": "init", "e1": "go", "M.back": "back"} {
		m, err := joinJSON(text, graphwalker.Options{Start: start})
		require.NoError(t, err)
		for c, err := range walk.New(testmodel.Chain(t, m), walk.Options{}).Cases(t.Context(), 1) {
			require.NoError(t, err)
			require.Equal(t, want, testmodel.Chain(t, m).Do(c.Path[0]))
		}
	}
	for start, want := range map[string]string{"": "as in --start init", "go": "give one of their ids: e1, e2", "backk": `did you mean "back"?`} {
		_, err := joinJSON(text, graphwalker.Options{Start: start})
		require.ErrorContains(t, err, want)
	}
}

func TestGenerators(t *testing.T) {
	for generator, want := range map[string]struct {
		graphwalker.Defaults
		length float64
		said   string
	}{
		"QuickRandomPath(VertexCoverage(100))":                {graphwalker.Defaults{Cover: true}, 100, ""},
		"random(length(24) OR time_duration(90))":             {graphwalker.Defaults{Duration: 90 * time.Second}, 12, "12 steps on average"},
		"random(length(1000000))":                             {graphwalker.Defaults{}, 10_000, ""},
		"random(reached_vertex(B))":                           {graphwalker.Defaults{}, 0, `cases end at "B"`},
		"random(reached_vertex(B) && edge_coverage(50))":      {graphwalker.Defaults{Cover: true}, 100, "reached_vertex(B) has no counterpart"},
		"random(edge_covrage(100))":                           {graphwalker.Defaults{}, 100, "edge_covrage(100) has no counterpart"},
		"radnom(edge_coverage(100))":                          {graphwalker.Defaults{Cover: true}, 100, `did you mean "random"?`},
		"random(never and length(1) or edge_coverage(100))":   {graphwalker.Defaults{}, 100, "is ignored"},
		"a_star(reached_vertex(B)) new_york_street_sweeper()": {graphwalker.Defaults{Cover: true}, 100, "a_star has no counterpart"},
	} {
		m := load(t, model(fmt.Sprintf(`%s, "generator": %q`, fromA, generator), []string{"A", "B"}, "A go B", "B back A"))
		require.Equal(t, want.Defaults, graphwalker.DefaultsOf(m), generator)
		require.Equal(t, want.length, m.MeanLength, generator)
		require.Contains(t, check(t, m), want.said)
	}
}

func TestBrokenJSONIsReportedWithItsPlace(t *testing.T) {
	for text, want := range map[string]string{
		file(model(fromA, []string{"A"}, "Aa go A")):                     `m.json:2:32: edge "go" comes from "Aa", which is no vertex's id; did you mean "A"?`,
		file(model(fromA, []string{"A"}, `A go A "guard": "f()"`)):       `m.json:2:83: the guard "f()" has a function call`,
		file(model(fromA, []string{"A"}, `A go A "weight": "a lot"`)):    `m.json:2:84: the weight "a lot" is not a number`,
		file(model(fromA, []string{"A", "A"})):                           `the id "A" belongs to the vertex at line 1 already`,
		"/* é */\n{\"models\": [{\"é\" 1}]}":                             "m.json:2:18: this is not valid JSON",
		`{"models": [{"vertices": [3`:                                    "m.json:1:28: the file ends before its JSON does",
		`{"models": []} }`:                                               "m.json:1:16: there is more after the JSON ends",
		`{"models": [], "x": ` + strings.Repeat("[", 20_000):             "nested past the limit of 100",
		`{"models": [{"name": "empty", "vertices": null, "edges": []}]}`: "m.json:1:1: the model has no vertices",
	} {
		require.True(t, graphwalker.IsJSON([]byte(text)), text)
		_, err := joinJSON(text, graphwalker.Options{})
		require.ErrorContains(t, err, want)
	}
	require.False(t, graphwalker.IsJSON([]byte(`{"name": "models", "meta": {"models": 1}, "states": {}}`)))
}

func TestBrokenGraphMLIsReportedWithItsPlace(t *testing.T) {
	for text, want := range map[string]string{
		`<!DOCTYPE g [<!ENTITY a "b">]><graphml>&a;</graphml>`: "m.graphml:1:1: the file declares XML entities",
		"<graphml>\n<graph></graphml>":                         "m.graphml:2:18: this is not valid XML",
		strings.Repeat("<graphml>", 200):                       "nested past the limit of 100",
		"<svg/>":                                               "there is no <graphml> element",
	} {
		_, err := graphwalker.ReadGraphML([]byte(text), "m.graphml")
		require.ErrorContains(t, err, want)
	}
}

func FuzzJSON(f *testing.F) {
	f.Add(file(model(fromA+`, "actions": ["n = 0"], "generator": "random(length(4))"`, []string{`A "sharedState": "S"`, "B"},
		`A go B "guard": "n < 1", "actions": ["n++"], "weight": 0.5`, "B - A"), model(`"name": "N"`, []string{`X "sharedState": "S"`})))
	f.Fuzz(func(t *testing.T, text string) {
		m, err := joinJSON(text, graphwalker.Options{})
		if err == nil {
			_, err = usage.Compile(m, usage.Options{})
		}
		if err != nil {
			require.Regexp(t, `^m\.json:\d+:\d+: `, err.Error())
		}
	})
}

func ExampleJoin() {
	file, _ := graphwalker.ReadGraphML([]byte(`<graphml xmlns:y="y"><graph>
		<node id="n0"><y:NodeLabel>Start</y:NodeLabel></node>
		<node id="n1"><y:NodeLabel>v_Door REQTAG=R1 INIT:knocks = 0;</y:NodeLabel></node>
		<edge id="e0" source="n0" target="n1"><y:EdgeLabel>e_Arrive</y:EdgeLabel></edge>
		<edge id="e1" source="n1" target="n1"><y:EdgeLabel>e_Knock [knocks &lt; 3] / knocks++;</y:EdgeLabel></edge>
		<edge id="e2" source="n1" target="n1"><y:EdgeLabel>e_Kick BLOCKED</y:EdgeLabel></edge>
	</graph></graphml>`), "door.graphml")
	m, _ := graphwalker.Join([]*graphwalker.File{file}, graphwalker.Options{})
	for _, state := range m.States {
		for _, arc := range state.Arcs {
			origin, _ := graphwalker.OriginOf(arc.Detail.Meta.Data)
			fmt.Printf("%s -%s-> %s [%s] %q\n", state.Name, arc.Do, arc.To, arc.Detail.When.Source, origin.ID)
		}
	}
	// Output:
	// Start -e_Arrive-> v_Door [] "e0"
	// v_Door -e_Knock-> v_Door [knocks < 3] "e1"
	// v_Door --> Dead end [!(knocks < 3)] ""
}
