package graphwalker_test

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format"
	"github.com/sojourn/sojourn/usage/format/graphwalker"
	"github.com/sojourn/sojourn/walk"
	"github.com/sojourn/sojourn/walk/cover"
)

// loadWithStart follows the message's advice if the model has no start.
func loadWithStart(path string) (*usage.Model, error) {
	m, err := format.Load(path, format.Options{})
	if err != nil {
		if advice := regexp.MustCompile(`as in --start (.*)`).FindStringSubmatch(err.Error()); advice != nil {
			m, err = format.Load(path, format.Options{Start: advice[1]})
		}
	}
	if err == nil {
		_, err = usage.Compile(m, usage.Options{})
	}
	return m, err
}

func TestEveryRealModel(t *testing.T) {
	index, err := os.ReadFile(testmodel.Corpus(t, "graphwalker/index.tsv"))
	require.NoError(t, err)
	for _, line := range strings.Split(strings.TrimSpace(string(index)), "\n")[1:] {
		row := strings.Split(line, "\t")
		t.Run(row[0], func(t *testing.T) {
			path := testmodel.Corpus(t, "graphwalker/models/"+row[0])
			m, err := loadWithStart(path)
			if name := filepath.Base(path); name == "Guards.graphml" || name == "FunctionAsAction.graphml" {
				require.ErrorContains(t, err, "has a function call")
				return
			} else if row[4] == "yes" {
				require.Regexp(t, `(?m)^`+regexp.QuoteMeta(path)+`:\d+:\d+: (?:[^nw]|no[^t])`, err)
				return
			}
			require.NoError(t, err)
			check(t, m)
			if filepath.Ext(path) == ".graphml" {
				path = testmodel.Corpus(t, "graphwalker/parsed/"+row[0]+".json")
			}
			requireElements(t, m, path, row[1]+" "+row[2])
			_, err = cover.New(t.Context(), walk.New(testmodel.Chain(t, m), walk.Options{}), cover.Options{})
			require.NoError(t, err)
			text, _ := write(t, m)
			back, err := joinJSON(string(text), graphwalker.Options{})
			require.NoError(t, err)
			require.InDeltaMapValues(t, outline(t, m), outline(t, back), 1e-12)
		})
	}
}

// outline is each arc's share, by all that is said of the arc.
func outline(t *testing.T, m *usage.Model) map[string]float64 {
	chain, shares := testmodel.Chain(t, m), map[string]float64{"length": m.MeanLength, "start " + m.Start: 1}
	for arc, share := range chain.Shares() {
		a := chain.Arcs[arc]
		shares[chain.States[a.From].Name+" "+chain.Do(int32(arc))+" "+a.When+" "+chain.States[a.To].Name+strconv.FormatBool(chain.States[a.To].End)] += share
	}
	return shares
}

func isBlocked(written any) bool {
	properties, _ := written.(map[string]any)
	return properties["blocked"] == true
}

// requireElements compares a model with the JSON in which GraphWalker lists what it sees.
func requireElements(t *testing.T, m *usage.Model, path, counts string) {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	if _, rest, commented := bytes.Cut(text, []byte("*/")); commented && bytes.HasPrefix(text, []byte("/*")) {
		text = rest
	}
	var want, got []string
	vertices, edges := 0, 0
	describe := func(id, name string, written any, requirements []string, more ...string) string {
		properties, _ := written.(map[string]any)
		for _, requirement := range slices.Sorted(slices.Values(requirements)) {
			if requirement != "" {
				more = append(more, strings.TrimSpace(requirement))
			}
		}
		maps.DeleteFunc(properties, func(_ string, v any) bool { return v == "" })
		return strings.Join(append(more, id, name, fmt.Sprint(properties)), "|")
	}
	var start graphwalker.Origin
	if m.States[0].Detail == nil {
		start, _ = graphwalker.OriginOf(m.States[0].Arcs[0].Detail.Meta.Data)
		start.Name = m.States[0].Arcs[0].Do
	}
	for _, seen := range decode(t, text).Models {
		vertices, edges = vertices+len(seen.Vertices), edges+len(seen.Edges)
		open := map[string]bool{}
		for _, v := range seen.Vertices {
			if open[v.ID] = !isBlocked(v.Properties); open[v.ID] && (v.ID != m.Start || m.States[0].Detail != nil) {
				want = append(want, describe(v.ID, v.Name, v.Properties, v.Requirements))
			}
		}
		for _, e := range seen.Edges {
			first := e.ID == start.ID && e.Name == start.Name
			if !isBlocked(e.Properties) && open[e.TargetVertexID] && (open[e.SourceVertexID] || first) {
				want = append(want, describe(e.ID, e.Name, e.Properties, e.Requirements, e.TargetVertexID,
					strconv.FormatBool(e.Guard != "" && !first), strconv.Itoa(len(regexp.MustCompile(`\w[^;]*`).FindAllString(strings.Join(e.Actions, ";"), -1)))))
			}
		}
	}
	require.Equal(t, counts, strconv.Itoa(vertices)+" "+strconv.Itoa(edges))
	ids := map[string]string{}
	for _, state := range m.States {
		checks := cmp.Or(state.Detail, &usage.Checks{})
		if o, ok := graphwalker.OriginOf(checks.Meta.Data); ok {
			ids[state.Name], got = o.ID, append(got, describe(o.ID, o.Name, o.Properties, checks.Covers))
		}
	}
	for _, state := range m.States {
		for _, arc := range state.Arcs {
			if o, ok := graphwalker.OriginOf(arc.Detail.Meta.Data); ok {
				got = append(got, describe(o.ID, arc.Do, o.Properties, arc.Detail.Covers, ids[arc.To], strconv.FormatBool(!arc.Detail.When.IsZero()), strconv.Itoa(len(arc.Detail.Set))))
			}
		}
	}
	require.Equal(t, slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got)))
}

func TestCoveringSuitesOfRealModelsAreShort(t *testing.T) {
	for name, most := range map[string]int{"studio/Selftest.json": 34, "studio/Graph178.graphml": 215, "io/SuperLarge.json": 1820, "io/SuperLarge.graphml": 1820} {
		m, err := loadWithStart(testmodel.Corpus(t, "graphwalker/models/"+name))
		require.NoError(t, err)
		plan, err := cover.New(t.Context(), walk.New(testmodel.Chain(t, m), walk.Options{}), cover.Options{})
		require.NoError(t, err)
		require.Empty(t, plan.Gaps, name)
		require.LessOrEqual(t, plan.Steps, most, name)
	}
}

func BenchmarkLoad(b *testing.B) {
	for _, name := range []string{"SuperLarge.json", "SuperLarge.graphml"} {
		b.Run(name, func(b *testing.B) {
			path := testmodel.Corpus(b, "graphwalker/models/io/"+name)
			for b.Loop() {
				_, err := format.Load(path, format.Options{})
				require.NoError(b, err)
			}
		})
	}
}
