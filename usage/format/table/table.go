// Package table reads a model from a table: a row for each arc, or a square
// matrix with the states' names on both edges.
package table

import (
	"errors"
	"io"
	"slices"

	"github.com/sojourn/sojourn/internal/textin"
	"github.com/sojourn/sojourn/usage"
)

// MaxArcs is the most arcs that a table can have.
const MaxArcs = 20_000_000

// Silent in the stimulus column makes an arc silent.
const Silent = "(silent)"

// Read reads separated text, such as CSV or TSV. The name is for messages.
func Read(r io.Reader, name string) (*usage.Model, error) {
	return ReadWith(name, func(find textin.FindHeader) (*textin.Table, error) { return textin.ReadTable(r, find) })
}

// ReadWith reads the table that open finds, wherever its cells come from.
func ReadWith(name string, open func(textin.FindHeader) (*textin.Table, error)) (*usage.Model, error) {
	file := usage.InFile(name)
	t, err := open(findHeader)
	if errors.Is(err, textin.ErrNoHeader) {
		return nil, usage.Errorf(file, "there is no header row; a table needs the columns from and to, "+
			"or else is a square matrix with the states' names along the top and down the side")
	} else if err != nil {
		return nil, usage.Errorf(file, "%v", err)
	}
	b := newBuilder(file, t.DecimalPoint)
	b.openIntake()
	defer b.closeIntake()
	layout := matrixLayout
	if isList(t.Header.Cells) {
		layout = listLayout
	}
	add := layout(b, t.Header)
	all := make([]int, len(t.Header.Cells))
	for column := range all {
		all[column] = column
	}
	for row, err := range t.Pick(all...) {
		if at, ok := errors.AsType[*textin.LineError](err); ok {
			return nil, usage.Errorf(file.At(at.Line, at.Column), "%s", at.Message)
		} else if err != nil {
			return nil, usage.Errorf(file, "%v", err)
		}
		if extra := slices.IndexFunc(row.Cells[min(len(row.Cells), len(t.Header.Cells)):], func(cell string) bool { return cell != "" }); extra >= 0 {
			b.model.Problems.Errorf(b.pos(row, len(t.Header.Cells)+extra),
				"the row has more cells than the header; put quotes round a name or a number that has the separator in it")
		} else if !slices.Equal(row.Cells, t.Header.Cells) { // Pasted tables repeat their header.
			add(row)
		}
		if b.arcs > MaxArcs {
			return nil, usage.Errorf(file.At(row.Line, 0), "the table is past the limit of %d arcs", MaxArcs)
		}
	}
	return b.finish()
}

func findHeader(rows [][]string) int {
	if i := slices.IndexFunc(rows, isList); i >= 0 {
		return i
	}
	for i := 1; i < len(rows); i++ {
		if isMatrix(rows[i-1], rows[i]) {
			return i - 1
		}
	}
	return -1
}
