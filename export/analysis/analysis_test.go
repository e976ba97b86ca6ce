package analysis_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"io"
	"math/big"
	"os"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/export/analysis"
	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format"
	"github.com/sojourn/sojourn/usage/markov"
)

func written(t *testing.T, m *usage.Model, write func(io.Writer, *markov.Analysis) error) []byte {
	a, err := markov.Analyze(t.Context(), testmodel.Chain(t, m), markov.Options{Budget: 1e6})
	require.NoError(t, err)
	var out bytes.Buffer
	require.NoError(t, write(&out, a))
	return out.Bytes()
}

func TestProwellsExampleHasItsExactFractions(t *testing.T) {
	m, err := format.Load(testmodel.Corpus(t, "chains/five-states.csv"), format.Options{})
	require.NoError(t, err)
	reference, err := os.ReadFile(testmodel.Corpus(t, "reference/five-states.json"))
	require.NoError(t, err)
	var want, got map[string]any
	require.NoError(t, json.Unmarshal(reference, &want))
	require.NoError(t, json.Unmarshal(written(t, m, analysis.JSON), &got))
	numbers := 0
	var compare func(want, got any)
	compare = func(want, got any) {
		switch want := want.(type) {
		case map[string]any:
			for key := range want {
				compare(want[key], got.(map[string]any)[key])
			}
		case []any:
			for i := range want {
				compare(want[i], got.([]any)[i])
			}
		case string:
			if fraction, ok := new(big.Rat).SetString(want); ok {
				x, _ := fraction.Float64()
				require.InDelta(t, x, got, 1e-12*x)
				numbers++
			} else {
				require.Equal(t, want, got)
			}
		}
	}
	for _, key := range []string{"length", "entropy", "states", "arcs", "stimuli"} {
		compare(want[key], got[key])
	}
	require.Equal(t, 70, numbers)
}

func TestManyRowsComeInOrderAndUnknownFiguresAreLeftOut(t *testing.T) {
	m := testmodel.Bench(t, "modular-5k")
	var object struct {
		Exact bool
		Arcs  []struct {
			From   string
			Visits float64
		}
		Stimuli []struct{ Occurrence *float64 }
	}
	require.NoError(t, json.Unmarshal(written(t, m, analysis.JSON), &object))
	require.False(t, object.Exact)
	require.Nil(t, object.Stimuli[1].Occurrence)
	rows, err := csv.NewReader(bytes.NewReader(written(t, m, analysis.CSV))).ReadAll()
	require.NoError(t, err)
	o := testmodel.Chain(t, m).Outline
	require.Len(t, object.Arcs, o.Written)
	for i, arc := range object.Arcs {
		row := rows[4+len(o.States)+i]
		visits, _ := strconv.ParseFloat(row[6], 64)
		if from := o.States[o.Arcs[i].From].Name; arc.From != from || row[2] != from || visits != arc.Visits {
			t.Fatalf("arc %d from %s is %v and %v", i, from, arc, row)
		}
	}
}
