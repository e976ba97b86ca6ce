package main

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/sojourn/sojourn/walk/stored"
)

func TestASuiteCanBeAWorkbook(t *testing.T) {
	book, path := excelize.NewFile(), filepath.Join(t.TempDir(), "suite.xlsx")
	require.NoError(t, book.SetSheetRow("Sheet1", "A1", &[]any{"Case", "Stimulus", "Verdict"}))
	require.NoError(t, book.SetSheetRow("Sheet1", "A2", &[]any{4, "open", "pass"}))
	require.NoError(t, book.SaveAs(path))
	suite, err := loadSuite(path, "")
	require.NoError(t, err)
	require.Equal(t, []stored.Step{{Do: "open", Line: 2}}, suite.Cases[0].Steps)
	require.Equal(t, []stored.Result{{Step: 1, Verdict: "pass", Line: 2}}, suite.Cases[0].Results)
}
