package workbook_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/workbook"
)

func addSheet(t *testing.T, book *excelize.File, name string, rows ...[]any) {
	t.Helper()
	_, err := book.NewSheet(name)
	require.NoError(t, err)
	for i, row := range rows {
		require.NoError(t, book.SetSheetRow(name, fmt.Sprint("B", i+1), &row))
	}
}

func read(t *testing.T, book *excelize.File) (*usage.Model, error) {
	t.Helper()
	packed, err := book.WriteToBuffer()
	require.NoError(t, err)
	return workbook.Read(packed, "m.xlsx")
}

func TestATableAsPeopleLayItOut(t *testing.T) {
	book := excelize.NewFile()
	addSheet(t, book, "Notes", []any{"Nothing here"})
	addSheet(t, book, "Arcs", []any{"Our model"}, nil, []any{"From", "To", "Probability"},
		[]any{"A", "B", 0.124}, []any{nil, "C", 0.876}, nil, []any{"B", "A", 0.33}, []any{nil, "B", 0.33}, []any{nil, "C"})
	percent, err := book.NewStyle(&excelize.Style{NumFmt: 9}) // shows 12% and 88%
	require.NoError(t, err)
	require.NoError(t, book.SetCellStyle("Arcs", "D4", "D9", percent))
	require.NoError(t, book.SetCellDefault("Arcs", "D9", "0.33000000000000002"))
	for _, corners := range [][2]string{{"B7", "B9"}, {"B1", "D1"}, {"B4", "B5"}} {
		require.NoError(t, book.MergeCell("Arcs", corners[0], corners[1]))
	}
	m, err := read(t, book)
	require.NoError(t, err)
	require.InDeltaSlice(t, []float64{0.124, 0.876, 1.0 / 3, 1.0 / 3, 1.0 / 3}, testmodel.Chain(t, m).Shares(), 1e-15)
	require.Equal(t, "m.xlsx:5:3", m.States[0].Arcs[1].Pos.String())
}

func TestTruthValuesAreNamesAsInCSV(t *testing.T) {
	book := excelize.NewFile()
	addSheet(t, book, "Arcs", []any{"from", "to", "stimulus"}, []any{"A", "B", true}, []any{"A", "B", false}, []any{"A", "B", 1})
	m, err := read(t, book)
	require.NoError(t, err)
	require.Equal(t, []string{"TRUE", "FALSE", "1"}, testmodel.Chain(t, m).Stimuli)
}

func TestTheSheetIsNeverGuessed(t *testing.T) {
	book := excelize.NewFile()
	addSheet(t, book, "Old", []any{"from", "to"}, []any{"old", "B"})
	addSheet(t, book, "New", []any{nil, "new", "B"}, []any{"new", 0.5, 0.5})
	_, err := read(t, book)
	require.ErrorContains(t, err, `the sheets ["Old" "New"] each have such a table`)

	require.NoError(t, book.SetSheetVisible("Old", false))
	m, err := read(t, book)
	require.NoError(t, err)
	require.Equal(t, "new", m.Start)

	addSheet(t, book, "Model", []any{"from", "to"}, []any{"named", "B"})
	m, err = read(t, book)
	require.NoError(t, err)
	require.Equal(t, "named", m.Start)
}

func TestAFormulaWithNoSavedValueIsNoBlank(t *testing.T) {
	book := excelize.NewFile()
	addSheet(t, book, "Arcs", []any{"from", "to", "weight"}, []any{"A", "B"})
	require.NoError(t, book.SetCellFormula("Arcs", "D2", "1+2"))
	_, err := read(t, book)
	require.ErrorContains(t, err, "m.xlsx:2:4: the formula in D2 has no saved value")
}

func ExampleRead() {
	_, err := workbook.Read(strings.NewReader("from,to\nA,B\n"), "renamed.xlsx")
	fmt.Println(err)
	// Output: renamed.xlsx: this is not an .xlsx workbook, or it has a password; save it as .xlsx without one, or as .csv
}
