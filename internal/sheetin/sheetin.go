// Package sheetin reads a table from a workbook (.xlsx), as package textin does
// from separated text. It is apart from that one because its library is large.
package sheetin

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/sojourn/sojourn/internal/textin"
)

// MaxUnpacked is the most that a workbook can hold once it is unzipped: about 350,000 rows of five cells.
const MaxUnpacked = 96 << 20

// ReadTable reads the visible sheet in which find sees a header. If there are
// several, it is the one with the preferred name. A cell is its value, not what
// its format shows: 70% is 0.7, and a date is a number of days.
func ReadTable(r io.Reader, find textin.FindHeader, preferred string) (*textin.Table, error) {
	book, err := open(r)
	if err != nil {
		return nil, err
	}
	var found []string
	for _, name := range book.GetSheetList() {
		if visible, _ := book.GetSheetVisible(name); visible && (sheet{book, name}).header(find).Cells != nil {
			found = append(found, name)
		}
	}
	if i := slices.IndexFunc(found, func(name string) bool { return strings.EqualFold(name, preferred) }); i >= 0 {
		found = found[i : i+1]
	}
	if len(found) == 0 {
		return nil, textin.ErrNoHeader
	} else if len(found) > 1 {
		return nil, fmt.Errorf("the sheets %q each have such a table; name the right one %q, or hide the others", found, preferred)
	}
	s := sheet{book, found[0]}
	return s.table(s.header(find))
}

func open(r io.Reader) (*excelize.File, error) {
	packed, err := textin.ReadDocument(r)
	if err != nil {
		return nil, err
	}
	if !bytes.HasPrefix(packed, []byte("PK")) {
		return nil, fmt.Errorf("this is not an .xlsx workbook, or it has a password; save it as .xlsx without one, or as .csv")
	}
	// With equal limits, nothing is unpacked to a temporary file, so there is nothing to close.
	book, err := excelize.OpenReader(bytes.NewReader(packed), excelize.Options{UnzipSizeLimit: MaxUnpacked, UnzipXMLSizeLimit: MaxUnpacked})
	if err != nil {
		return nil, fmt.Errorf("the workbook is damaged, or past the limit of %d MiB unpacked (%w); save it as .csv", MaxUnpacked>>20, err)
	}
	return book, nil
}

type sheet struct {
	book *excelize.File
	name string
}

// rows yields the rows that are not blank.
func (s sheet) rows(yield func(textin.Row, error) bool) {
	rows, err := s.book.Rows(s.name)
	row := textin.Row{Column: func(cell int) int { return cell + 1 }}
	for err == nil && rows.Next() {
		row.Line++
		if row.Cells, err = rows.Columns(excelize.Options{RawCellValue: true}); err == nil && textin.Trim(row.Cells) && !yield(row, nil) {
			return
		}
	}
	if err == nil {
		err = rows.Error()
	}
	if err != nil {
		yield(row, s.damaged(err))
	}
}

func (s sheet) damaged(err error) error {
	return fmt.Errorf("the sheet %q is damaged: %w", s.name, err)
}

// header returns a row with no cells if the sheet has no such table.
func (s sheet) header(find textin.FindHeader) textin.Row {
	var head []textin.Row
	var cells [][]string
	for row, err := range s.rows {
		if err != nil || len(head) == textin.HeadRows {
			break
		}
		head, cells = append(head, row), append(cells, row.Cells)
	}
	if i := find(cells); i >= 0 {
		return head[i]
	}
	return textin.Row{}
}

func (s sheet) table(header textin.Row) (*textin.Table, error) {
	hasTruths := s.hasTruthValues()
	spans, err := s.spans()
	if err != nil {
		return nil, s.damaged(err)
	}
	formulas := s.mayHave("<f>", "<f ", "<f/", ":f>", ":f ", ":f/")
	rows := func(yield func(textin.Row, error) bool) {
		var open []span
		probes := 0
		if formulas {
			probes = 1000 // A program that saves no values saves none at all, so the first blanks tell.
		}
		for row, err := range s.rows {
			if err == nil && row.Line <= header.Line {
				continue
			}
			row.Cells = append(row.Cells, make([]string, max(len(header.Cells)-len(row.Cells), 0))...)
			for ; len(spans) > 0 && spans[0].top <= row.Line; spans = spans[1:] {
				if spans[0].top == row.Line {
					spans[0].text = row.Cell(spans[0].column)
					open = append(open, spans[0])
				}
			}
			open = slices.DeleteFunc(open, func(m span) bool { return m.bottom < row.Line || m.text == "" })
			for _, m := range open {
				if m.column < len(row.Cells) {
					row.Cells[m.column] = m.text
				}
			}
			for i, cell := range row.Cells {
				if hasTruths && (cell == "0" || cell == "1") && s.isTruthValue(row.Line, i+1) {
					cell = strings.ToUpper(strconv.FormatBool(cell == "1"))
				}
				if row.Cells[i] = shortest(cell); cell == "" && err == nil && probes > 0 && header.Cell(i) != "" {
					probes, err = s.probe(row.Line, i+1, probes)
				}
			}
			if !yield(row, err) || err != nil {
				return
			}
		}
	}
	return &textin.Table{Header: header, Rows: rows, DecimalPoint: true}, nil
}

// mayHave reports whether any of some markup is in the workbook. Asking the library for merged
// cells or a formula makes it build the whole sheet, which takes several times as long as reading its rows.
func (s sheet) mayHave(markup ...string) (found bool) {
	for _, part := range s.book.Pkg.Range {
		text, _ := part.([]byte)
		found = found || slices.ContainsFunc(markup, func(m string) bool { return bytes.Contains(text, []byte(m)) })
	}
	return found
}

// span is a cell that is merged down over several rows, each of which it belongs to.
type span struct {
	top, bottom int // lines
	column      int // from 0
	text        string
}

// spans returns the merged cells from the top down.
func (s sheet) spans() (spans []span, err error) {
	if !s.mayHave("mergeCell") {
		return nil, nil
	}
	merged, err := s.book.GetMergeCells(s.name, true)
	for _, m := range merged {
		column, top, errTop := excelize.CellNameToCoordinates(m.GetStartAxis())
		_, bottom, errBottom := excelize.CellNameToCoordinates(m.GetEndAxis())
		if errTop == nil && errBottom == nil && bottom > top {
			spans = append(spans, span{top: top, bottom: bottom, column: column - 1})
		}
	}
	slices.SortFunc(spans, func(a, b span) int { return a.top - b.top })
	return spans, err
}

// probe refuses a blank that is a formula whose value was never saved, and returns how many more blanks to probe.
func (s sheet) probe(line, column, probes int) (int, error) {
	name, _ := excelize.CoordinatesToCellName(column, line)
	if formula, _ := s.book.GetCellFormula(s.name, name); formula == "" {
		return probes - 1, nil
	}
	if kind, _ := s.book.GetCellType(s.name, name); kind == excelize.CellTypeFormula { // Its value is a text, perhaps really the empty one.
		if text, err := s.book.CalcCellValue(s.name, name); text == "" || err != nil {
			return 0, nil
		}
	}
	return 0, &textin.LineError{Line: line, Column: column, Message: fmt.Sprintf("the formula in %s has no saved value; open the workbook in a spreadsheet, and save it again", name)}
}

// hasTruthValues spares most workbooks the search for each cell's type.
func (s sheet) hasTruthValues() (found bool) {
	for _, part := range s.book.Pkg.Range {
		xml, _ := part.([]byte)
		found = found || bytes.Contains(xml, []byte(` t="b"`))
	}
	return found
}

// isTruthValue tells TRUE and FALSE from the 1 and 0 that they are stored as.
func (s sheet) isTruthValue(line, column int) bool {
	name, _ := excelize.CoordinatesToCellName(column, line)
	kind, _ := s.book.GetCellType(s.name, name)
	return kind == excelize.CellTypeBool
}

// shortest gives back 0.33 for what a spreadsheet stores, 0.33000000000000002, since its digits say how it was rounded.
func shortest(cell string) string {
	if len(cell) > 16 && len(cell) < 26 && strings.Contains(cell, ".") {
		if x, err := strconv.ParseFloat(cell, 64); err == nil {
			return strconv.FormatFloat(x, 'f', -1, 64)
		}
	}
	return cell
}
