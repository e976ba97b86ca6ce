package stored

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/sojourn/sojourn/internal/textin"
	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/yamlfile"
)

// OpenTable opens the rows under the header that find picks.
type OpenTable func(find textin.FindHeader) (*textin.Table, error)

// ReadWith is [Read] for a table from elsewhere, such as a workbook, whose library is too large to import here.
func ReadWith(name string, open OpenTable) (*Suite, error) {
	s := &Suite{Pos: usage.InFile(name)}
	return s.finish(s.readTable(open))
}

// columns says where each is, or -1.
type columns struct{ label, step, do, to, input, verdict, note, arcs, suite int }

func columnsOf(header []string) columns {
	find := func(names ...string) int {
		for _, name := range names {
			if i := slices.IndexFunc(header, func(cell string) bool { return textin.HeaderKey(cell) == name }); i >= 0 {
				return i
			}
		}
		return -1
	}
	return columns{
		label: find("case", "caseid", "testcase", "test"), step: find("step"), do: find("stimulus", "do", "action"), to: find("to"),
		input: find("input"), verdict: find("verdict"), note: find("note", "notes"), arcs: find("arcs"), suite: find("suite"),
	}
}

// row is a row of a table, with what it takes to put it in its place.
type row struct {
	Step
	order         float64
	verdict, note string
	arcs          []int32
}

type tableReader struct {
	*Suite
	columns
	byLabel   map[string]*Case
	rows      map[*Case][]row
	last      *Case
	lastStamp string
}

func (s *Suite) readTable(open OpenTable) error {
	table, err := open(func(rows [][]string) int {
		return slices.IndexFunc(rows, func(cells []string) bool { return columnsOf(cells).do >= 0 })
	})
	if errors.Is(err, textin.ErrNoHeader) {
		return errors.New("a suite is JSON lines, or CSV with a column named stimulus and, for several cases, one named case")
	} else if err != nil {
		return err
	}
	s.table = true
	t := tableReader{Suite: s, columns: columnsOf(table.Header.Cells), byLabel: map[string]*Case{}, rows: map[*Case][]row{}}
	for row, err := range table.Rows {
		if err != nil {
			return err
		}
		t.read(row)
	}
	for _, c := range s.Cases {
		c.arrange(t.rows[c])
		delete(t.rows, c)
	}
	return nil
}

func (t *tableReader) read(cells textin.Row) {
	c := t.caseOf(cells.Cell(t.label), cells.Line)
	if stamp := cells.Cell(t.suite); strings.HasPrefix(stamp, "strategy ") { // People have columns named suite too.
		if c.Stamped = true; stamp != t.lastStamp {
			t.stampWith(parseStamp(stamp), cells.Line)
			t.lastStamp = stamp
		}
	}
	// A cell holds on to its whole row, which is mostly the stamp.
	keep := func(column int) string { return strings.Clone(cells.Cell(column)) }
	r := row{Step: Step{Do: keep(t.do), To: keep(t.to), Line: cells.Line}, verdict: keep(t.verdict), note: keep(t.note), arcs: parseArcs(cells.Cell(t.arcs))}
	var err error
	if r.order, err = strconv.ParseFloat(cells.Cell(t.step), 64); err != nil && len(t.rows[c]) > 0 {
		r.order = t.rows[c][len(t.rows[c])-1].order // It stays after the row above it.
	}
	if r.Input, err = asJSON(keep(t.input)); err != nil {
		t.complain(cells.Line, `the input is not JSON; write it as in {"quantity": 2}`)
	} else if r.Do == "" && (r.Input != "" || r.order > 0) {
		t.complain(cells.Line, "the step has no stimulus; give it one, or delete the row")
	}
	t.rows[c] = append(t.rows[c], r)
}

// caseOf returns the case with a label. A row with none belongs to that above it.
func (t *tableReader) caseOf(label string, line int) *Case {
	if label != "" {
		t.last = t.byLabel[label]
	}
	if t.last == nil {
		t.last = &Case{Number: usage.None, Pos: t.Pos.At(line, 0)}
		if x, err := strconv.ParseFloat(label, 64); err == nil {
			t.last.Number = caseNumber(x)
		}
		t.Cases, t.byLabel[strings.Clone(label)] = append(t.Cases, t.last), t.last
	}
	return t.last
}

// asJSON takes JSON, or what a model's file would take in its place, such as {quantity: 2}.
func asJSON(cell string) (string, error) {
	if text := strings.TrimPrefix(cell, "'"); text == "" || jsontext.Value(text).IsValid() {
		return text, nil
	}
	v, err := yamlfile.ParseValue(cell)
	return value.JSON(v), err
}

// ArcsCell returns a part of a path as a table has it, as in "a3 a7": no spreadsheet takes that for a number.
func ArcsCell(arcs []int32) string {
	words := make([]string, len(arcs))
	for i, arc := range arcs {
		words[i] = "a" + strconv.Itoa(int(arc))
	}
	return strings.Join(words, " ")
}

// parseArcs skips what is damaged: a path is only the first thing to try.
func parseArcs(cell string) (arcs []int32) {
	for word := range strings.FieldsSeq(cell) {
		if arc, err := strconv.ParseInt(strings.TrimPrefix(word, "a"), 10, 32); err == nil {
			arcs = append(arcs, int32(arc))
		}
	}
	return arcs
}

// arrange makes a case's steps of its rows, however the sheet was sorted.
func (c *Case) arrange(rows []row) {
	slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(a.order, b.order) })
	c.Steps = make([]Step, 0, len(rows))
	for _, r := range rows {
		c.arcs = append(c.arcs, r.arcs...)
		result := Result{Verdict: r.verdict, Note: r.note, Line: r.Line}
		if r.Do != "" {
			c.Steps = append(c.Steps, r.Step)
			result.Step, c.gapped = len(c.Steps), c.gapped || r.order > float64(len(c.Steps))
		}
		if r.verdict != "" || r.note != "" {
			c.Results = append(c.Results, result)
		}
	}
}
