package textin

import (
	"bufio"
	"bytes"
	"iter"
	"math/bits"
	"strings"
)

// Pick is Rows for a reader that needs only some columns, of which a negative
// one is none. The other cells may be empty, unless the row is longer than the
// header. A cell that is kept must be cloned.
//
// It cuts plain lines itself, several times as fast as package csv, and leaves that the rest.
func (t *Table) Pick(columns ...int) iter.Seq2[Row, error] {
	if t.text == nil {
		return t.Rows
	}
	p := picker{separator: t.separator, width: len(t.Header.Cells)}
	for _, column := range columns {
		if column >= 0 {
			p.columns = append(p.columns, column)
		}
	}
	return func(yield func(Row, error) bool) {
		reader := newReader(t.text, rune(t.separator)) // It shares the buffer.
		reader.ReuseRecord = true
		cutAt, readAt := p.column, func(cell int) int { _, column := reader.FieldPos(cell); return column }
		chunk, above, parsed := "", t.Header.Line, 0 // parsed is the lines that the reader has had, and above all others
		for {
			if chunk == "" {
				chunk = wholeLines(t.text)
			}
			line, rest, whole := strings.Cut(chunk, "\n")
			if whole && p.cut(line) {
				_, _ = t.text.Discard(len(line) + 1) // It is in the buffer.
				if chunk, above = rest, above+1; p.filled && !yield(Row{Line: above + parsed, Cells: p.cells, Column: cutAt}, nil) {
					return
				}
				continue
			}
			before := reader.InputOffset()
			cells, err := reader.Read()
			if err != nil {
				if err = readError(err, above); err != nil {
					yield(Row{}, err)
				}
				return
			}
			chunk = chunk[min(int(reader.InputOffset()-before), len(chunk)):]
			first, _ := reader.FieldPos(0)
			parsed, _ = reader.FieldPos(len(cells) - 1)
			if parsed += strings.Count(cells[len(cells)-1], "\n"); Trim(cells) && !yield(Row{Line: above + first, Cells: cells, Column: readAt}, nil) {
				return
			}
		}
	}
}

// wholeLines returns some of the lines that are in a buffer, and leaves them there.
// When there are none, package csv reads the next, and so meets any error.
func wholeLines(text *bufio.Reader) string {
	buffered, _ := text.Peek(min(text.Buffered(), 32<<10))
	return string(buffered[:bytes.LastIndexByte(buffered, '\n')+1])
}

type picker struct {
	separator byte
	columns   []int
	width     int
	ends      []int // of each cell in the line
	cells     []string
	filled    bool
}

// cut reports whether a line is plain: no longer than the header, with text
// in a picked cell or in none, and with quotes only round whole cells.
func (p *picker) cut(line string) (plain bool) {
	line = strings.TrimSuffix(line, "\r")
	p.findEnds(line)
	quotes := strings.Count(line, `"`)
	if len(p.ends) > p.width || quotes > 0 && quotes != 2*p.quotedCells(line) {
		return false
	}
	if p.filled = false; p.cells == nil {
		p.cells = make([]string, p.width)
	}
	for _, column := range p.columns {
		cell := p.cell(line, column)
		if quotes > 0 && cell != "" && cell[0] == '"' {
			cell = cell[1 : len(cell)-1]
		}
		p.cells[column] = strings.TrimSpace(cell)
		p.filled = p.filled || p.cells[column] != ""
	}
	return p.filled || len(line) == len(p.ends)-1
}

func (p *picker) cell(line string, column int) string {
	if column >= len(p.ends) {
		return ""
	} else if column == 0 {
		return line[:p.ends[0]]
	}
	return line[p.ends[column-1]+1 : p.ends[column]]
}

func (p *picker) column(cell int) int {
	if cell == 0 {
		return 1
	}
	return p.ends[min(cell, len(p.ends))-1] + 2
}

func (p *picker) quotedCells(line string) (n int) {
	for column := range p.ends {
		if cell := p.cell(line, column); len(cell) > 1 && cell[0] == '"' && cell[len(cell)-1] == '"' {
			n++
		}
	}
	return n
}

// findEnds looks for the separator in eight bytes at once.
func (p *picker) findEnds(line string) {
	const ones, low = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	ends, pattern, i := p.ends[:0], ones*uint64(p.separator), 0
	for ; i+8 <= len(line); i += 8 {
		s := line[i : i+8]
		x := pattern ^ (uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 | uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56)
		for zeros := ^(x&low + low | x | low); zeros != 0; zeros &= zeros - 1 {
			ends = append(ends, i+bits.TrailingZeros64(zeros)/8)
		}
	}
	for ; i < len(line); i++ {
		if line[i] == p.separator {
			ends = append(ends, i)
		}
	}
	ends = append(ends, len(line))
	p.ends = ends
}
