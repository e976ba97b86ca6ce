package format_test

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/usage/format"
	"github.com/sojourn/sojourn/usage/markov"
)

func save(t *testing.T, folder, name, text string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
	return path
}

func meanLength(t *testing.T, path string) float64 {
	t.Helper()
	m, err := format.Load(path, format.Options{})
	require.NoError(t, err, path)
	means, err := markov.MeanVisits(t.Context(), testmodel.Chain(t, m))
	require.NoError(t, err)
	return means.Length
}

// Each model goes round with probability 3/4, so it has 4 steps.
func TestEveryFormatTakesEveryLineEndAndCanBeCalled(t *testing.T) {
	for name, text := range map[string]string{
		"m.yaml": "# A loop.\nstart: A\nend: B\nstates: {A: {arcs: [{do: x, to: A, weight: 3}, {do: y, to: B, weight: 1}]}}\n",
		"m.csv":  "from,to,weight\nA,A,3\nA,B,1\n",
		"m.tml":  "// A loop.\nmodel m\n[Enter] ($3$) \"x\" [Enter] ($1$) \"y\" [Exit]\nend\n",
		"m.dot":  "// A loop.\ndigraph {\nA -> A [label=0.75]\nA -> B [label=0.25]\n}\n",
		"m.tra":  "2 3\n0 0 0.75\n0 1 0.25\n1 1 1\n",
		"m.json": `// A loop.
			{"models": [{"startElementId": "A", "vertices": [{"id": "A"}, {"id": "B"}], "edges": [
			{"name": "x", "sourceVertexId": "A", "targetVertexId": "A", "weight": 0.75}, {"name": "y", "sourceVertexId": "A", "targetVertexId": "B"}]}]}`,
	} {
		for _, end := range []string{"\n", "\r\n", "\r"} {
			folder := t.TempDir()
			require.InDelta(t, 4, meanLength(t, save(t, folder, name, strings.ReplaceAll(text, "\n", end))), 1e-12, "%s %q", name, end)
			require.InDelta(t, 5, meanLength(t, save(t, folder, "top.yaml", "{start: S, end: E, states: {S: {arcs: [{do: go, call: "+name+", to: E}]}}}")), 1e-12)
		}
	}
}

const counter = "{start: In, end: Out, vars: {n: 0}, states: {In: {arcs: [{do: up, to: In, when: n < 3, set: {n: n + 1}}, {to: Out, when: n == 3}]}}}"

func TestAFirstValueForACalledModelIsWritten(t *testing.T) {
	folder := t.TempDir()
	save(t, folder, "counter.yaml", counter)
	m, err := format.Load(save(t, folder, "top.yaml", "{start: S, end: E, states: {S: {arcs: [{call: counter.yaml, to: E}]}}}"), format.Options{Vars: map[string]any{"n": 2}})
	require.NoError(t, err)
	var text bytes.Buffer
	_, err = format.Write(t.Context(), &text, m, format.Output{Path: filepath.Join(folder, "out.yaml")})
	require.NoError(t, err)
	require.InDelta(t, 1, meanLength(t, save(t, folder, "out.yaml", text.String())), 1e-12)
}

func TestWritingStopsWhenItIsCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var text bytes.Buffer
	_, err := format.Write(ctx, &text, testmodel.YAML(t, counter), format.Output{Format: "csv"})
	require.ErrorIs(t, err, context.Canceled)
	require.Empty(t, text.String(), "it would lack the guards")
}
