package suite_test

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/export/suite"
	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format"
	"github.com/sojourn/sojourn/walk"
)

func load(t testing.TB, name string) *usage.Model {
	m, err := format.Load(filepath.Join("testdata", name), format.Options{})
	require.NoError(t, err)
	return m
}

func cases(t testing.TB, m *usage.Model, planned *walk.Suite, n int) *suite.Suite {
	s, err := suite.New(m, walk.New(testmodel.Chain(t, m), walk.Options{Seed: 1}), planned, n)
	require.NoError(t, err)
	return s
}

func written(t testing.TB, s *suite.Suite, name string) string {
	write, err := suite.WriterFor(name, "")
	require.NoError(t, err)
	var text strings.Builder
	_, err = write(t.Context(), &text, s)
	require.NoError(t, err)
	return text.String()
}

func executed(t *testing.T, s *suite.Suite, source string) (string, error) {
	write, err := suite.Template("t", source)
	require.NoError(t, err)
	var text strings.Builder
	_, err = write(t.Context(), &text, s)
	return text.String(), err
}

// byChance is a planned suite that has the random cases, as far as their first arc.
func byChance() *walk.Suite { return always(walk.Choice{Move: walk.Chance}) }

func always(route ...walk.Choice) *walk.Suite {
	return &walk.Suite{Strategy: "random", Guide: func() walk.Guide {
		return walk.Follow(func(int) ([]walk.Choice, bool) { return route, true })
	}}
}

func TestUsersTextStaysText(t *testing.T) {
	s := cases(t, load(t, "awkward.yaml"), nil, 1)
	for _, extension := range []string{"md", "feature", "csv"} {
		want, err := os.ReadFile("testdata/awkward." + extension)
		require.NoError(t, err)
		assert.Equal(t, string(want), regexp.MustCompile(`[0-9a-f]{32}`).ReplaceAllString(written(t, s, extension), "HASH"))
	}
	rows, err := csv.NewReader(strings.NewReader(written(t, s, "csv"))).ReadAll()
	require.NoError(t, err)
	assert.Equal(t, "'=1+1", rows[1][2])
}

func TestNoFormatShowsASecretOrAnEscape(t *testing.T) {
	s := cases(t, load(t, "awkward.yaml"), nil, 1)
	script, err := executed(t, s, `{{range .Cases}}{{range .Steps}}{{json .Input}}{{end}}{{end}}`)
	require.NoError(t, err)
	assert.Contains(t, script, `"password":"***"`)
	for _, name := range slices.DeleteFunc(suite.Formats(), func(name string) bool { return name == "xlsx" }) { // That is the CSV, zipped.
		assert.NotRegexp(t, "hunter2|\x1b", written(t, s, name), name)
	}
}

func TestAPlannedSuiteIsWrittenAsARandomOneIs(t *testing.T) {
	m := testmodel.YAML(t, "{start: A, end: Z, states: {A: {arcs: [{do: x, to: Z}, {do: y, to: Z}, {to: Z}]}}}")
	for _, name := range suite.Formats() { // Enough cases for many batches.
		assert.True(t, written(t, cases(t, m, nil, 5000), name) == written(t, cases(t, m, byChance(), 5000), name), name)
	}
	assert.True(t, json.Valid([]byte(written(t, cases(t, m, nil, 5000), "altwalker"))))
}

func TestGraphWalkersPathHasItsOwnElementsAlone(t *testing.T) {
	m := load(t, "shared.json")
	var straight []walk.Choice // by each state's first arc, which never jumps back
	chain := testmodel.Chain(t, m)
	for node := chain.Begin; !chain.Ends(node); node = chain.To[chain.First[node]] {
		straight = append(straight, walk.Choice{Move: chain.First[node]})
	}
	s := cases(t, m, always(straight...), 1)
	assert.Equal(t, `{"currentElementName":"e_Begin"}
{"currentElementName":"v_Gate"}
{"currentElementName":"v_Gate"}
{"currentElementName":""}
{"currentElementName":"v_End"}
`, written(t, s, "graphwalker"))
	assert.JSONEq(t, `[{"id":"e0","name":"e_Begin","modelName":"One"}, {"id":"n0","name":"v_Gate","modelName":"One"}, {"id":"n1","name":"v_Gate","modelName":"Two"},
		{"id":"e1","name":"","modelName":"Two"}, {"id":"n2","name":"v_End","modelName":"Two"}]`, written(t, s, "altwalker"))
}

func TestAShellReadsBackWhatATemplateQuotes(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no sh")
	}
	m := load(t, "awkward.yaml")
	script, err := executed(t, cases(t, m, nil, 1), `{{range .Cases}}{{range .Steps}}printf %s {{shell .Do}} {{shell .To}} {{get .Meta "key" | shell}};{{end}}{{end}}`)
	require.NoError(t, err)
	echoed, err := exec.Command("sh", "-c", script).Output()
	require.NoError(t, err)
	first, second := m.States[0].Arcs[0], m.States[1].Arcs[0]
	assert.Equal(t, first.Do+first.To+"it's $(echo no)"+second.Do+second.Detail.Branches[0].To, string(echoed))
}

func TestATemplateThatGoesWrongIsAnError(t *testing.T) {
	m := load(t, "awkward.yaml")
	_, err := executed(t, cases(t, m, nil, 1), `{{range .Cases}}{{range .Steps}}{{.Meta.kee}}{{end}}{{end}}`)
	assert.ErrorContains(t, err, `no entry for key "kee"`)
	_, err = executed(t, cases(t, m, byChance(), 1), `{{range .Cases}}{{end}}{{range .Cases}}{{end}}`)
	assert.ErrorContains(t, err, "twice")
	short, err := suite.New(m, walk.New(testmodel.Chain(t, m), walk.Options{MaxSteps: 1}), nil, 1)
	require.NoError(t, err)
	_, err = executed(t, short, `{{range .Cases}}{{end}}`)
	assert.ErrorIs(t, err, walk.ErrTooLong)
}

func BenchmarkFormats(b *testing.B) {
	s := cases(b, testmodel.Bench(b, "random-1k"), nil, 2000)
	for _, name := range suite.Formats() {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(written(b, s, name))))
			write, _ := suite.WriterFor(name, "")
			for b.Loop() {
				_, _ = write(b.Context(), io.Discard, s)
			}
		})
	}
}

func ExampleTemplate() {
	model := &usage.Model{Start: "Shut", Ends: []string{"In"}, States: []usage.State{{Name: "Shut", Arcs: []usage.Arc{{Do: "walk in", To: "In"}}}}}
	chain, _ := usage.Compile(model, usage.Options{})
	cases, _ := suite.New(model, walk.New(chain, walk.Options{}), nil, 2)
	write, _ := suite.Template("script", "{{range .Cases}}{{range .Steps}}door {{shell .Do}} # to {{.To}}\n{{end}}{{end}}")
	_, _ = write(context.Background(), os.Stdout, cases)
	// Output:
	// door 'walk in' # to In
	// door 'walk in' # to In
}

func ExampleWriterFor() {
	model := &usage.Model{Start: "Shut", Ends: []string{"In"}, States: []usage.State{{Name: "Shut", Arcs: []usage.Arc{{Do: "enter", To: "In"}}}}}
	chain, _ := usage.Compile(model, usage.Options{})
	cases, _ := suite.New(model, walk.New(chain, walk.Options{}), nil, 1)
	write, _ := suite.WriterFor("graphwalker", "")
	_, _ = write(context.Background(), os.Stdout, cases)
	// Output:
	// {"currentElementName":"Shut"}
	// {"currentElementName":"enter"}
	// {"currentElementName":"In"}
}
