package suite

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/xuri/excelize/v2"
)

// With more rows, a workbook could be past the size that is read back.
const mostRows = 100_000

// asWorkbook turns a writer of the table into one of a workbook.
func asWorkbook(table Writer) Writer {
	return func(ctx context.Context, out io.Writer, s *Suite) ([]string, error) {
		rows, text := io.Pipe()
		defer rows.Close()
		go func() {
			_, err := table(ctx, text, s)
			text.CloseWithError(err)
		}()
		return nil, writeWorkbook(out, csv.NewReader(rows))
	}
}

func writeWorkbook(out io.Writer, rows *csv.Reader) error {
	book := excelize.NewFile()
	defer book.Close()
	renaming := book.SetSheetName("Sheet1", "suite")
	sheet, err := book.NewStreamWriter("suite")
	if err := errors.Join(renaming, err); err != nil {
		return err
	}
	err = errors.Join(sheet.SetColWidth(3, 8, 24), sheet.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}))
	for line := 1; err == nil; line++ {
		var cells []string
		if cells, err = rows.Read(); err != nil {
			break
		}
		row := make([]any, len(cells))
		for i, cell := range cells {
			if line > mostRows || len(cell) > excelize.TotalCellChars {
				return fmt.Errorf("the suite is past a workbook's limit of %d rows, or %d characters in a cell; write it as .csv", mostRows, excelize.TotalCellChars)
			} else if number, err := strconv.Atoi(cell); err == nil && i < 2 { // The case and the step, so that they sort.
				row[i] = number
			} else if cell != "" {
				row[i] = cell
			}
		}
		err = sheet.SetRow("A"+strconv.Itoa(line), row)
	}
	if !errors.Is(err, io.EOF) {
		return err
	} else if err := sheet.Flush(); err != nil {
		return err
	}
	return book.Write(out)
}
