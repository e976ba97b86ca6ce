package table

import (
	"maps"
	"slices"
	"strings"

	"github.com/sojourn/sojourn/internal/suggest"
	"github.com/sojourn/sojourn/internal/textin"
	"github.com/sojourn/sojourn/usage"
)

type column int

const (
	unknownColumn column = iota
	fromColumn
	toColumn
	stimulusColumn
	weightColumn
	countColumn
	probabilityColumn
	expectedColumn
	coversColumn
	remarkColumn // for people only
	columns
)

func columnNames() map[string]column {
	names := map[string]column{}
	for c, synonyms := range map[column]string{
		fromColumn:        "from fromstate source sourcestate",
		toColumn:          "to tostate target targetstate nextstate destination",
		stimulusColumn:    "stimulus stimuli do action event",
		weightColumn:      "weight weights",
		countColumn:       "count counts frequency",
		probabilityColumn: "probability probabilities prob p percent",
		expectedColumn:    "expected expectedresult",
		coversColumn:      "covers requirement requirements",
		remarkColumn:      "id no nr row note notes comment comments description",
	} {
		for name := range strings.FieldsSeq(synonyms) {
			names[name] = c
		}
	}
	return names
}

func isList(header []string) bool {
	names, found := columnNames(), [columns]bool{}
	for _, cell := range header {
		found[names[textin.HeaderKey(cell)]] = true
	}
	return found[fromColumn] && found[toColumn]
}

// listLayout returns what adds a row that is one arc.
func listLayout(b *builder, header textin.Row) func(textin.Row) {
	at := b.locateColumns(header)
	return func(row textin.Row) {
		from, to := unguard(row.Cell(at[fromColumn])), unguard(row.Cell(at[toColumn]))
		if from == "" || to == "" {
			b.model.Problems.Errorf(b.pos(row, 0), "the row needs both a from and a to state; fill them in, or remove the row")
			return
		}
		arc := usage.Arc{Do: unguard(row.Cell(at[stimulusColumn])), To: to, Pos: b.pos(row, at[toColumn])}
		if expected, covers := unguard(row.Cell(at[expectedColumn])), unguard(row.Cell(at[coversColumn])); expected != "" || covers != "" {
			arc.Detail = &usage.Detail{}
			arc.Detail.Expected, arc.Detail.Covers = expected, requirements(covers)
		}
		weight := row.Cell(at[weightColumn])
		if weight == "" && at[weightColumn] >= 0 && b.kind != weights {
			b.model.Problems.Errorf(b.pos(row, 0), "the row has no %s; fill it in, with 0 if the arc is never taken", header.Cells[at[weightColumn]])
		}
		b.add(from, arc, weight)
	}
}

// locateColumns returns where each column is, or -1. Counts and probabilities are in weightColumn's place.
func (b *builder) locateColumns(header textin.Row) (at [columns]int) {
	for c := range at {
		at[c] = -1
	}
	names, pos := columnNames(), b.model.Pos.At(header.Line, 0)
	var unknown []string
	for i, cell := range header.Cells {
		c := names[textin.HeaderKey(cell)]
		if kind, ok := map[column]numberKind{weightColumn: weights, countColumn: counts, probabilityColumn: probabilities}[c]; ok {
			c, b.kind = weightColumn, kind
		}
		switch {
		case c == unknownColumn && cell != "" && cell != "#":
			unknown = append(unknown, cell)
		case c == unknownColumn || c == remarkColumn:
		case at[c] >= 0:
			b.model.Problems.Errorf(pos, "the columns %q and %q say the same thing; keep one", header.Cells[at[c]], cell)
		default:
			at[c] = i
		}
	}
	for _, cell := range unknown {
		const known = "the columns are from, to, stimulus, weight (or count or probability), expected, covers and notes"
		// Ignoring a column that was meant to be the weights would make them all equal, unseen.
		meant, near := suggest.Nearest(textin.HeaderKey(cell), maps.Keys(names))
		if at[weightColumn] < 0 || near && names[meant] != remarkColumn && at[names[meant]] < 0 {
			b.model.Problems.Errorf(pos, "there is no column %q%s", cell, suggest.Hint(textin.HeaderKey(cell), maps.Keys(names), known))
		} else {
			b.model.Problems.Warnf(pos, "the column %q is ignored; %s", cell, known)
		}
	}
	return at
}

func requirements(cell string) []string {
	names := strings.FieldsFunc(cell, func(r rune) bool { return r == ',' || r == ';' || r == '\n' })
	textin.Trim(names)
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}
