package table_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/usage/format/table"
)

func TestAWrittenTableIsSafeInASpreadsheetAndComesBackWhole(t *testing.T) {
	m := testmodel.YAML(t, `{start: "@A", end: "'=B", states: {"@A": {arcs: [
		{do: =1+1, to: "'=B", weight: 1.234, expected: +1 item, covers: [-R1, R2]}, {to: "@A", weight: 1/4}]}}}`)
	var text strings.Builder
	lost, err := table.WriteTSV(t.Context(), &text, m)
	require.NoError(t, err)
	require.Empty(t, lost)
	require.Equal(t, "from\tstimulus\tto\tweight\texpected\tcovers\n'@A\t'=1+1\t''=B\t1.2340\t'+1 item\t'-R1, R2\n'@A\t(silent)\t'@A\t0.25\t\t\n", text.String())
	back, err := table.Read(strings.NewReader(text.String()), "m.tsv")
	require.NoError(t, err)
	var want, got strings.Builder
	_, err = m.Encode(&want)
	require.NoError(t, err)
	_, err = back.Encode(&got)
	require.NoError(t, err)
	require.Equal(t, want.String(), got.String())
}

func TestTheMeanLengthThatTheReaderAssumesNeedsNoFlatChain(t *testing.T) {
	var text strings.Builder
	lost, err := table.Write(t.Context(), &text, testmodel.YAML(t, `{start: A, mean_length: 100, states: {A: {arcs: [{do: on, to: B}]}, B: {arcs: [{do: off, to: A}]}}}`))
	require.NoError(t, err)
	require.Empty(t, lost)
	require.Equal(t, "from,stimulus,to,weight\nA,on,B,\nB,off,A,\n", text.String())
}
