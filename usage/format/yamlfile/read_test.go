package yamlfile_test

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/yamlfile"
)

func TestJSONIsAModelToo(t *testing.T) {
	model, err := yamlfile.Read(strings.NewReader("{\n\t\"start\": \"A\", \"end\": \"\\ud83d\\ude00\",\n"+
		`"states": {"A": {"arcs": [{"do": "a\/b", "to": "😀", "weight": 1e-3}]}}}`), "m.json")
	require.NoError(t, err)
	chain, err := usage.Compile(model, usage.Options{})
	require.NoError(t, err)
	assert.Equal(t, "A -a/b-> 😀", chain.Describe(0))
}

func TestMergedKeysGiveWayToAnArcsOwn(t *testing.T) {
	model, err := yamlfile.Read(strings.NewReader(`
states:
  A:
    arcs:
      - &first {do: a, to: Z, weight: 3}
      - {<<: *first, do: b}`), "m.yaml")
	require.NoError(t, err)
	require.Empty(t, model.Problems)
	second := model.States[0].Arcs[1]
	assert.Equal(t, []any{"b", "Z", 3.0}, []any{second.Do, second.To, second.Weight.Value})
}

func TestAFilePastALimitOrNoYAMLIsRefused(t *testing.T) {
	aliases := "vars:\n  v0: &v0 [1, 1, 1, 1, 1, 1, 1, 1, 1, 1]\n"
	for i := range 12 {
		aliases += fmt.Sprintf("  v%d: &v%[1]d [%s1]\n", i+1, strings.Repeat(fmt.Sprintf("*v%d, ", i), 10))
	}
	for file, message := range map[string]string{
		aliases: "alias",
		"vars: {v: " + strings.Repeat("[", 200) + strings.Repeat("]", 200) + "}": "limit of 100 deep",
		"vars: &self {v: *self}":    "limit of 100 deep",
		strings.Repeat(" ", 65<<20): "limit of 64 MiB",
		"# nothing\n":               "empty",
		"a: 1\n---\nb: 2\n":         "several YAML documents",
		"start: A\nwhen: a ? b : c": "m.yaml:2:13: this is not valid YAML",
		"states:\n\tA: {}":          "not tabs",
	} {
		_, err := yamlfile.Read(strings.NewReader(file), "m.yaml")
		assert.ErrorContains(t, err, message, "%.60s", file)
	}
}

func FuzzRead(f *testing.F) {
	for _, path := range []string{"../../../examples/shop/shop.yaml", "../../../examples/stack/stack.yaml", "../../testdata/traps.yaml", "../../testdata/shape.yaml"} {
		file, err := os.ReadFile(path)
		require.NoError(f, err)
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		model, err := yamlfile.Read(bytes.NewReader(file), "m.yaml")
		if err == nil {
			_, err = usage.Compile(model, usage.Options{})
		}
		if err != nil {
			require.ErrorContains(t, err, "m.yaml")
			return
		}
		_, err = model.Encode(io.Discard)
		require.NoError(t, err)
	})
}
