package table

import (
	"slices"
	"strings"

	"github.com/sojourn/sojourn/internal/suggest"
	"github.com/sojourn/sojourn/internal/textin"
	"github.com/sojourn/sojourn/usage"
)

// corner returns the index of the column that holds the rows' names: the first with text under the header.
func corner(first []string) int {
	return slices.IndexFunc(first, func(cell string) bool { return cell != "" })
}

func isMatrix(header, first []string) bool {
	c := corner(first)
	return len(header) > c+1 && !isNumber(header[c]) && slices.ContainsFunc(header[c+1:], func(name string) bool { return strings.EqualFold(name, first[c]) }) &&
		slices.ContainsFunc(first[c+1:], func(cell string) bool { return strings.ContainsAny(cell, "0123456789") })
}

// matrixLayout returns what adds a row that is one state.
func matrixLayout(b *builder, header textin.Row) func(textin.Row) {
	b.kind = matrixCells
	side, named := -1, map[string]bool{}
	return func(row textin.Row) {
		if side < 0 {
			side = corner(row.Cells)
			for _, name := range header.Cells[side+1:] {
				if _, twice := named[name]; twice && name != "" {
					b.model.Problems.Errorf(b.model.Pos.At(header.Line, 0), "the matrix has two columns for %q; merge them", name)
				} else if isTotal(name) {
					b.model.Problems.Errorf(b.model.Pos.At(header.Line, 0), "the column %q looks like a sum, not a state; remove it, or rename the state", name)
				}
				named[name] = false
			}
		}
		from := row.Cell(side)
		if done, known := named[from]; !known || from == "" {
			b.model.Problems.Errorf(b.pos(row, 0), "the matrix has a row for %q but no column%s", from, suggest.Hint(from, slices.Values(header.Cells[side+1:]), ""))
			return
		} else if done {
			b.model.Problems.Errorf(b.pos(row, 0), "the matrix has two rows for %q; merge them", from)
		}
		named[from] = true
		for i := side + 1; i < min(len(row.Cells), len(header.Cells)); i++ {
			if strings.TrimLeft(row.Cells[i], "0.,%- E+") == "" { // Blank, a dash or zero, even as 0.00E+00: no arc.
				continue
			}
			if header.Cells[i] == "" {
				b.model.Problems.Errorf(b.pos(row, i), "this cell's column has no state's name above it")
				continue
			}
			b.add(from, usage.Arc{To: header.Cells[i], Pos: b.pos(row, i)}, row.Cells[i])
		}
	}
}

func isNumber(cell string) bool { return cell != "" && strings.Trim(cell, "0123456789.,%") == "" }

func isTotal(name string) bool {
	return slices.Contains([]string{"total", "grandtotal", "sum", "rowtotal"}, textin.HeaderKey(name))
}
