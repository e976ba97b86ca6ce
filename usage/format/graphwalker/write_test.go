package graphwalker_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/graphwalker"
)

// written is what GraphWalker reads of a file.
type written struct {
	Models []struct {
		StartElementID  string
		Actions         []string
		Vertices, Edges []struct {
			ID, Name, Guard, SharedState, SourceVertexID, TargetVertexID string
			Actions, Requirements                                        []string
			Weight                                                       float64
			Properties                                                   any
		}
	}
}

func decode(t *testing.T, text []byte) (w written) {
	t.Helper()
	require.NoError(t, json.Unmarshal(text, &w, json.MatchCaseInsensitiveNames(true)))
	return w
}

func write(t *testing.T, m *usage.Model) (text []byte, lost string) {
	t.Helper()
	var b bytes.Buffer
	problems, err := graphwalker.Write(t.Context(), &b, m)
	require.NoError(t, err)
	return b.Bytes(), problems.Error()
}

func TestWritingKeepsSimpleScriptsAndNamesWhatItLeavesOut(t *testing.T) {
	text, lost := write(t, testmodel.YAML(t, `
start: A
end: Z
vars: {n: 0, id: nil, copy: 0}
states:
  A:
    arcs:
      - {name: one, do: add, to: A, weight: 4, when: n < 2 and n != 5, set: {n: n + 1, id: out.id, copy: id}, meta: 1}
      - {do: look, to: A, weight: 2, expect: out.ok}
      - {do: ask, to: A, weight: 3}
      - {do: never, to: A, weight: 0}
      - {to: Z, weight: 1}
`))
	m := decode(t, text).Models[0]
	require.Equal(t, []string{"n = 0;"}, m.Actions)
	require.Equal(t, "n < 2 && n !== 5", m.Edges[0].Guard)
	require.Equal(t, []string{"n = n + 1;"}, m.Edges[0].Actions)
	var weights []float64
	for _, e := range m.Edges {
		weights = append(weights, e.Weight)
	}
	require.Equal(t, []float64{0.4, 0.2, 0, 1e-9, 0.1}, weights, "the heaviest edge with no guard takes the rest")
	for _, want := range []string{`the variable "id" (here and 1 more)`, ": expect", ": meta", "names of arcs", "whole percents", "while this guard is false", "where a use ends"} {
		require.Contains(t, lost, want)
	}
}

func TestAGuardOutsideTheSubsetIsUnfolded(t *testing.T) {
	text, lost := write(t, testmodel.YAML(t, `{start: A, end: Z, vars: {l: []}, states: {A: {arcs: [
		{do: add, to: A, when: len(l) < 2, set: {l: "concat(l, [1])"}}, {do: quit, to: Z}]}}}`))
	require.Contains(t, lost, "flat chain")
	require.Len(t, decode(t, text).Models[0].Vertices, 4)
}

func ExampleWrite() {
	lost, _ := graphwalker.Write(context.Background(), io.Discard, &usage.Model{Start: "A", MeanLength: 5, Pos: usage.InFile("m.yaml"),
		States: []usage.State{{Name: "A", Arcs: []usage.Arc{{Do: "ping", To: "A"}}}}})
	fmt.Println(lost)
	// Output:
	// m.yaml: note: only Sojourn reads from the file where a use ends; GraphWalker walks until its stop condition holds, and fails at a vertex with no edge
}
