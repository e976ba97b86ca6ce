package stored

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/sojourn/sojourn/internal/csvout"
)

// Cell returns a text as a table of steps has it: no formula, and nothing that acts on a terminal.
func Cell(text string) string {
	return csvout.Text(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && !unicode.IsSpace(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text))
}

// worn returns what is left of a cell after any spreadsheet, which may take
// the apostrophe, change the spaces and line ends, and write 007 as 7 and true as TRUE.
func worn(cell string) string {
	cell = strings.Join(strings.Fields(strings.TrimPrefix(cell, "'")), " ")
	if x, err := strconv.ParseFloat(cell, 64); err == nil {
		return strconv.FormatFloat(x, 'g', -1, 64)
	} else if strings.EqualFold(cell, "true") || strings.EqualFold(cell, "false") {
		return strings.ToLower(cell)
	}
	return cell
}

// names is a model's stimuli or its states, to look up by what a file has for them.
type names struct {
	all   []string
	table bool // the file's have been through cells

	exact  map[string]bool
	byWear map[string][]string
}

func (n *names) index() {
	if n.exact != nil {
		return
	}
	n.exact, n.byWear = make(map[string]bool, len(n.all)), map[string][]string{}
	for _, name := range n.all {
		if n.exact[name] = true; n.table {
			key := worn(Cell(name))
			n.byWear[key] = append(n.byWear[key], name)
		}
	}
}

func (n *names) has(read string) bool {
	n.index()
	return n.exact[read] || n.byWear[worn(read)] != nil
}

// means reports whether what was read stands for a name. Wear is allowed for
// only if it is no name as it is, or 1.1 would pass for 1.10.
func (n *names) means(read, name string) bool {
	if read == name || !n.table {
		return read == name
	}
	n.index()
	return !n.exact[read] && slices.Contains(n.byWear[worn(read)], name)
}
