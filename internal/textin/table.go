package textin

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode"
)

// Table is rows of cells under a header, from separated text or a workbook.
type Table struct {
	Header Row
	// Rows yields the rows after the header that are not blank, with their cells
	// trimmed. A row is valid until the next.
	Rows iter.Seq2[Row, error]
	// DecimalPoint is set where 1.234 can only be a little over one.
	DecimalPoint bool

	text      *bufio.Reader // what Rows reads, if it is separated text
	separator byte
}

// Row is one row of a [Table].
type Row struct {
	Line  int
	Cells []string
	// Column returns where in its line a cell begins.
	Column func(cell int) int
}

// Cell returns a cell, or "" if the row is too short or the index is negative.
func (r Row) Cell(i int) string {
	if i < 0 || i >= len(r.Cells) {
		return ""
	}
	return r.Cells[i]
}

// FindHeader returns which of a table's first rows is its header, or -1.
type FindHeader func(rows [][]string) int

// HeadRows is how far down a header is looked for.
const HeadRows = 50

// ErrNoHeader means that no row near the top is a header.
var ErrNoHeader = errors.New("no header row")

// LineError is an error in one line of a table.
type LineError struct {
	Line, Column int
	Message      string
}

func (e *LineError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// ReadTable reads separated text. The separator is the one under which find
// sees a header, and whatever is above the header is skipped.
func ReadTable(r io.Reader, find FindHeader) (*Table, error) {
	input := bufio.NewReaderSize(LineFeeds(r), headBytes)
	head, err := input.Peek(headBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if bytes.IndexByte(head[:min(len(head), 4)], 0) >= 0 {
		return nil, errors.New("the file is not UTF-8 text; save it as CSV, or name its encoding, as in --encoding utf-16le")
	}
	for _, separator := range ",;\t|" {
		reader := newReader(bytes.NewReader(head), separator)
		reader.LazyQuotes = true // A title can have any quotes.
		var rows [][]string
		var ends []int64
		for len(rows) < HeadRows {
			cells, err := reader.Read()
			if err != nil {
				break
			}
			if Trim(cells) {
				rows, ends = append(rows, cells), append(ends, reader.InputOffset())
			}
		}
		if i := find(rows); i >= 0 {
			line := bytes.Count(head[:ends[i]-1], []byte("\n")) + 1
			_, err := input.Discard(int(ends[i]))
			header := Row{Line: line, Cells: rows[i], Column: func(int) int { return 0 }}
			return &Table{Header: header, Rows: rowsOf(newReader(input, separator), line), DecimalPoint: separator == ',', text: input, separator: byte(separator)}, err
		}
	}
	return nil, ErrNoHeader
}

func newReader(r io.Reader, separator rune) *csv.Reader {
	reader := csv.NewReader(r)
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	return reader
}

func rowsOf(reader *csv.Reader, linesAbove int) iter.Seq2[Row, error] {
	reader.ReuseRecord = true
	row := Row{Column: func(cell int) int { _, column := reader.FieldPos(cell); return column }}
	return func(yield func(Row, error) bool) {
		for {
			var err error
			if row.Cells, err = reader.Read(); err != nil {
				if err = readError(err, linesAbove); err != nil {
					yield(Row{}, err)
				}
				return
			}
			row.Line, _ = reader.FieldPos(0)
			if row.Line += linesAbove; Trim(row.Cells) && !yield(row, nil) {
				return
			}
		}
	}
}

// readError explains an error of package csv. The end of the text is none.
func readError(err error, linesAbove int) error {
	if parse, ok := errors.AsType[*csv.ParseError](err); ok {
		return &LineError{parse.StartLine + linesAbove, parse.Column, fmt.Sprintf(
			`%v; put a cell that has a quote in quotes, and double the quote, as in "5"" screen"`, parse.Err)}
	} else if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// Trim takes the space off each cell, and reports whether any has text.
func Trim(cells []string) (filled bool) {
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
		filled = filled || cells[i] != ""
	}
	return filled
}

// HeaderKey returns a column's name in lower case, with only its letters and
// digits, so that "Case ID" and case_id are the same.
func HeaderKey(cell string) string {
	return string(slices.DeleteFunc([]rune(strings.ToLower(cell)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }))
}
