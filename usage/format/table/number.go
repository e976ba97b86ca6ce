package table

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/sojourn/sojourn/usage"
)

// numberKind is what a table's numbers are.
type numberKind uint8

const (
	weights numberKind = iota
	counts
	probabilities
	matrixCells // counts if all are whole, else probabilities
)

// numbers reads a table's numbers in whichever way its author writes them.
type numbers struct {
	decimal ['.' + 1]bool // whether some cell shows a mark to be the decimal one
}

// read returns a cell's weight and how many decimals it has. If the cell could
// be either 1.234 or 1234, it returns the mark in doubt, and the former.
func (n *numbers) read(cell string) (w usage.Weight, decimals int, doubt byte, err error) {
	digits := cell
	point, marks, plain := -1, 0, true
	for i := range len(cell) {
		if c := cell[i]; c == '.' || c == ',' {
			point, marks = i, marks+1
		} else if c < '0' || c > '9' {
			plain = false
		}
	}
	if marks > 1 || !plain && strings.ContainsAny(cell, " '\u00a0\u202f\u2019") && !strings.ContainsAny(cell, "/%") {
		if digits, err = n.ungroup(cell); err != nil {
			return w, 0, 0, err
		}
		point = strings.IndexByte(digits, '.')
	} else if marks == 1 {
		if mark := cell[point]; plain && len(cell)-point == 4 && point >= 1 && point <= 3 && cell[0] != '0' {
			doubt = mark
		} else {
			n.decimal[mark] = true
		}
		if cell[point] == ',' {
			digits = strings.Replace(cell, ",", ".", 1)
		}
	}
	for i := point + 1; point >= 0 && i < len(digits) && digits[i]-'0' <= 9; i++ {
		decimals++
	}
	if value, err := strconv.ParseFloat(digits, 64); plain && err == nil { // Saves a third of the time.
		return usage.Weigh(value), decimals, doubt, nil
	}
	if w, err = usage.ParseWeight(digits); w.Form == usage.Percent {
		decimals += 2
	}
	return w, decimals, doubt, err
}

// ungroup takes the marks between thousands out of a number such as 1.234,5 or 1 234.
func (n *numbers) ungroup(cell string) (string, error) {
	whole, fraction := cell, ""
	if last := strings.LastIndexAny(cell, ".,"); last >= 0 && strings.IndexByte(cell, cell[last]) == last {
		whole, fraction = cell[:last], "."+cell[last+1:]
		n.decimal[cell[last]] = true
	} else if last >= 0 {
		n.decimal[otherMark(cell[last])] = true
	}
	groups := strings.FieldsFunc(whole, func(r rune) bool { return strings.ContainsRune("., '\u00a0\u202f\u2019", r) })
	for i, group := range groups {
		if len(group) > 3 || i > 0 && len(group) < 3 || i == 0 && group[0] == '0' {
			return "", fmt.Errorf("%q is not a number", cell)
		}
	}
	return strings.Join(groups, "") + fraction, nil
}

func otherMark(mark byte) byte { return '.' + ',' - mark }

// scale settles a cell in doubt by the rest of the table: 1 if its mark is the
// decimal one, 1000 if it stands between thousands, and 0 if nothing tells.
func (n *numbers) scale(mark byte, kind numberKind, decimalPoint bool) float64 {
	decimal, grouping := n.decimal[mark], n.decimal[otherMark(mark)]
	switch {
	case kind == probabilities || decimal && !grouping:
		return 1
	case grouping && !decimal, kind == counts && !decimal:
		return 1000
	case decimalPoint && mark == '.':
		return 1
	}
	return 0
}
