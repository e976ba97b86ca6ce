package usage_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/internal/benchchain"
	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format"
	"github.com/sojourn/sojourn/usage/format/table"
	"github.com/sojourn/sojourn/usage/format/yamlfile"
)

func ExampleCompile() {
	model, _ := yamlfile.Read(strings.NewReader(`
start: Home
end: Left
states:
  Home:
    arcs:
      - {do: read, to: Home, weight: 1/4}
      - {do: search, to: Home, weight: 25%}
      - {do: leave, to: Left, weight: rest}`), "site.yaml")
	chain, _ := usage.Compile(model, usage.Options{})
	for arc, share := range chain.Shares() {
		fmt.Println(chain.Describe(int32(arc)), share)
	}
	// Output:
	// Home -read-> Home 0.25
	// Home -search-> Home 0.25
	// Home -leave-> Left 0.5
}

func TestAProfileReplacesTheWeightsOfTheStatesItNames(t *testing.T) {
	chain, err := usage.Compile(testmodel.YAML(t, `
start: A
end: Z
states:
  A: {arcs: [{do: x, name: first, to: B}, {do: x, name: second, to: B}, {to: Z}]}
  B: {arcs: [{do: y, to: A, weight: 3}, {do: z, to: Z, weight: 1}]}
profiles:
  other: {A: {second: 7, first: 2, Z: 1}}`), usage.Options{Profile: "other"})
	require.NoError(t, err)
	assert.Equal(t, []float64{0.2, 0.7, 0.1, 0.75, 0.25}, chain.Shares())
}

func TestCallsThatMultiplyPastTheLimitAreRefused(t *testing.T) {
	var called []string
	level := func(i int) string {
		return fmt.Sprintf("{start: A, end: Z, states: {A: {arcs: [{do: a, call: %d.yaml, to: Z}, {do: b, call: %[1]d.yaml, to: Z}]}}}", i)
	}
	for i := range 40 {
		called = append(called, fmt.Sprint(i, ".yaml"), level(i+1))
	}
	called = append(called, "40.yaml", "{start: A, end: Z, states: {A: {arcs: [{do: a, to: Z}]}}}")
	_, err := usage.Compile(testmodel.YAML(t, level(0), called...), usage.Options{})
	assert.ErrorContains(t, err, "passes the limit of 2000000 states")
}

func TestUnfoldingLeavesOutWhatOnlyFeedsExpectations(t *testing.T) {
	unfolded, err := testmodel.Chain(t, testmodel.YAML(t, `
start: A
end: Z
vars: {clicks: 0, ids: []}
states:
  A:
    arcs:
      - {do: add, to: A, when: len(ids) < 3, set: {clicks: clicks + 1, ids: "concat(ids, [out.id])"}, expect: out.clicks == clicks}
      - {do: drop, to: A, input: {id: {pick: ids}}, set: {ids: "filter(ids, # != input.id)"}}
      - {do: leave, to: Z}`)).Unfold(t.Context())
	require.NoError(t, err)
	assert.Equal(t, 5, unfolded.Nodes(), "A with 0 to 3 ids, and Z")
}

func TestAModelSurvivesItsEncoding(t *testing.T) {
	for _, path := range []string{"../examples/shop/shop.yaml", "../examples/sqlite/sqlite.yaml"} {
		model, err := format.Load(path, format.Options{})
		require.NoError(t, err)
		var text bytes.Buffer
		hash, err := model.Encode(&text)
		require.NoError(t, err)
		var again usage.Model
		require.NoError(t, json.Unmarshal(text.Bytes(), &again, value.Lenient))
		hashAgain, err := again.Encode(&text)
		require.NoError(t, err)
		assert.Equal(t, hash, hashAgain)
		assert.Equal(t, testmodel.Chain(t, model).P, testmodel.Chain(t, &again).P)
	}
}

func TestSecretsWrittenInAModelAreNeitherStoredNorShown(t *testing.T) {
	model := testmodel.YAML(t, `
start: A
end: Z
vars: {key: swordfish, user: ada}
secret: [input.password, 'input["auth"].key', input.pin]
states:
  A:
    arcs:
      - do: login
        input: {user: {expr: user}, password: {one_of: [hunter2, password, {expr: '"letmein"'}]}, auth: {key: {expr: key}}, pin: 4711}
        expect: input["password"] matches "^(hunter2|x)$" && input.pin == 4711
        expected: Log in with hunter2
        branch: [{if: input.password == "hunter2", to: Z}, {to: A}]`)
	var text bytes.Buffer
	_, err := model.Encode(&text)
	require.NoError(t, err)
	arc := testmodel.Chain(t, model).Arcs[0]
	assert.NotRegexp(t, "swordfish|hunter2|letmein|4711", text.String()+arc.If+arc.Expected)
	assert.Contains(t, text.String(), `"ada"`)

	var stored usage.Model
	require.NoError(t, json.Unmarshal(text.Bytes(), &stored, value.Lenient))
	assert.Equal(t, arc.If, testmodel.Chain(t, &stored).Arcs[0].If, "the masked model still compiles")
}

func TestAMaskHidesASecretHoweverItIsSpelt(t *testing.T) {
	mask := testmodel.Chain(t, testmodel.YAML(t, `{start: A, end: Z, secret: ["out.keys[0]"], states: {A: {arcs: [{do: a, to: Z}]}}}`)).Mask()
	mask.Learn(nil, map[string]any{"keys": []any{`pä "w"`}})
	assert.Equal(t, "***, ***, ***, ***", mask.Text(`pä "w", pä \"w\", p\u00e4 \"w\", p%C3%A4+%22w%22`))
}

func BenchmarkLoadMillionArcs(b *testing.B) {
	for _, name := range []string{"random-125k", "modular-125k"} {
		b.Run(name, func(b *testing.B) {
			csv := benchchain.CSV(name, 1)
			for b.Loop() {
				model, err := table.Read(bytes.NewReader(csv), name)
				require.NoError(b, err)
				testmodel.Chain(b, model)
			}
		})
	}
}
