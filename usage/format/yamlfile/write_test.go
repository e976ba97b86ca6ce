package yamlfile_test

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/yamlfile"
)

// requireComesBack writes a model as YAML and as JSON, and reads the same model from each.
func requireComesBack(t *testing.T, m *usage.Model) {
	t.Helper()
	says := func(m *usage.Model) string {
		var text strings.Builder
		_, err := m.Encode(&text)
		require.NoError(t, err)
		return text.String()
	}
	for i, write := range []func(io.Writer, *usage.Model) (usage.Problems, error){yamlfile.Write, yamlfile.WriteJSON} {
		var text bytes.Buffer
		lost, err := write(&text, m)
		require.NoError(t, err)
		require.Empty(t, lost)
		require.True(t, i == 0 || jsontext.Value(text.Bytes()).IsValid(), text.String())
		back, err := yamlfile.Read(bytes.NewReader(text.Bytes()), "back.yaml")
		require.NoError(t, err, text.String())
		require.Empty(t, back.Problems, text.String())
		require.Equal(t, says(m), says(back), text.String())
	}
}

func TestTheShopIsWrittenAsItsAuthorWroteIt(t *testing.T) {
	original, err := os.ReadFile("../../../examples/shop/shop.yaml")
	require.NoError(t, err)
	m, err := yamlfile.Read(bytes.NewReader(original), "shop.yaml")
	require.NoError(t, err)
	var text strings.Builder
	_, err = yamlfile.Write(&text, m)
	require.NoError(t, err)
	same := 0
	for line := range strings.Lines(text.String()) {
		if bytes.Contains(original, []byte("\n"+line)) {
			same++
		}
	}
	require.Greater(t, same, strings.Count(text.String(), "\n")*9/10, text.String())
	m.Secret = nil // so that the comparison sees every value
	requireComesBack(t, m)
}

func TestEveryKindOfInputAndNumberComesBack(t *testing.T) {
	m, err := yamlfile.Read(strings.NewReader(`
start: A
end: [B, C]
mean_length: 12.5
vars: {big: 123456789012345678901234567890, two: 2.0, zip: "01234", none: null, tiny: 1e-300, deep: [[1, {a: []}], {}]}
states:
  A:
    arcs:
      - do: send
        call: other.yaml
        to: B
        weight: 1/3
        takes: 1h0m5s
        set: {deep: [], none: nil, zip: '"x"'}
        input:
          value: {value: {int: [1, 2]}}
          list: [1, "1", {float: [0.5, 2]}, {normal: [0, 1]}, {poisson: 3}, {expr: "a ? b : c"}, {only: {pick: deep}}]
      - {to: C, weight: rest, input: 5}
  B: {expected: It is over}
`), "m.yaml")
	require.NoError(t, err)
	require.Empty(t, m.Problems)
	requireComesBack(t, m)
}

func FuzzAnyTextComesBack(f *testing.F) {
	for _, text := range []string{"007", "2024-01-02", "no", "null", "~", "<<", "!done && n > 0", "a, b", "a: b", "a #b", "it's \"x\"", "- a", "-", "---", "x:", "True",
		"two\nlines\n", "a\n  b\n\nc", "\ta", "é😀\u2028\u0085\ufeff", "GET /a/{id}?b", "1e3", "1_0", "[]", "*a", strings.Repeat("long ", 150) + "x"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if text = strings.ToValidUTF8(text, "?"); text == "" || len(text) > 800 || strings.Contains(text, "\x00") && len(text) > 100 {
			t.Skip()
		}
		checks := usage.Checks{Expected: text, Covers: []string{text}, Meta: usage.Value{Data: map[string]any{text: []any{text}, "": text}}}
		if text == strings.TrimSpace(text) {
			checks.Expect = []usage.Expr{{Source: text}}
		}
		requireComesBack(t, &usage.Model{Name: text, Start: text, Ends: []string{text}, States: []usage.State{{Name: text, Arcs: []usage.Arc{
			{Do: text, To: text},
			{To: text, Detail: &usage.Detail{Effect: usage.Effect{Checks: checks, Name: text}, Input: usage.Constant(text)}},
		}}}})
	})
}

func ExampleWrite() {
	m := &usage.Model{Start: "Home", Ends: []string{"Left"}, States: []usage.State{{Name: "Home", Arcs: []usage.Arc{
		{Do: "search, again", To: "Home", Weight: usage.Weigh(2.0 / 3), Detail: &usage.Detail{Effect: usage.Effect{Takes: 2 * time.Minute}}},
		{To: "Left", Weight: usage.Weigh(0.25)},
	}}}}
	if _, err := yamlfile.Write(os.Stdout, m); err != nil {
		fmt.Println(err)
	}
	// Output:
	// start: Home
	// end: Left
	// states:
	//   Home:
	//     arcs:
	//       - {do: "search, again", to: Home, weight: 2/3, takes: 2m}
	//       - {to: Left, weight: 0.25}
}

func BenchmarkWrite100000Arcs(b *testing.B) {
	m := &usage.Model{Start: "s0"}
	for s := range 20_000 {
		state := usage.State{Name: fmt.Sprint("s", s)}
		for a := range 5 {
			state.Arcs = append(state.Arcs, usage.Arc{Do: fmt.Sprint("do", a), To: fmt.Sprint("s", s*a%20_000), Weight: usage.Weigh(1 / float64(s+a+1))})
		}
		m.States = append(m.States, state)
	}
	for b.Loop() {
		_, err := yamlfile.Write(io.Discard, m)
		require.NoError(b, err)
	}
}
