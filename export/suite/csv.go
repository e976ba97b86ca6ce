package suite

import (
	"strconv"
	"strings"

	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
	"github.com/sojourn/sojourn/walk/stored"
)

// table has a row for each step. A case with no steps has a row too, or it would seem to be missing.
func table(o *usage.Outline, stamp *stored.Stamp) Format {
	v, end := viewer{o}, append(appendCells(nil, stamp.String()), '\n')
	head := "case,step,from,stimulus,input,to,expected,covers,verdict,note"
	if needsArcs(stamp) {
		head += ",arcs"
	}
	return Format{
		Head: head + ",suite\n",
		AppendCase: func(dst []byte, c walk.Case) []byte {
			view := v.view(c)
			if len(view.Steps) == 0 {
				view.Steps = []Step{{From: v.state(v.Start), Covers: view.Covers, arcs: c.Path}}
			}
			for _, step := range view.Steps {
				input := ""
				if step.Input != nil {
					input = value.JSON(step.Input)
				}
				dst = strconv.AppendInt(append(strconv.AppendInt(dst, int64(c.Number), 10), ','), int64(step.Number), 10)
				dst = appendCells(dst, step.From.Name, step.Do, input, step.To.Name, strings.Join(step.Expected, "\n"), strings.Join(step.Covers, ", "), "", "")
				if needsArcs(stamp) {
					dst = appendCells(dst, stored.ArcsCell(step.arcs))
				}
				dst = append(dst, end...)
			}
			return dst
		},
	}
}

// needsArcs reports whether a case needs its path beside its steps, which do not
// tell which silent or parallel arcs a strategy chose. A random one has its seed.
func needsArcs(stamp *stored.Stamp) bool { return stamp.Strategy != stored.Random }

// appendCells appends each cell after a comma. It quotes those with a semicolon
// or a tab too, since a spreadsheet that splits there would see a new cell, and its formula.
func appendCells(dst []byte, cells ...string) []byte {
	for _, cell := range cells {
		if dst, cell = append(dst, ','), stored.Cell(cell); strings.ContainsAny(cell, "\",;\t\r\n") {
			dst = append(append(append(dst, '"'), strings.ReplaceAll(cell, `"`, `""`)...), '"')
		} else {
			dst = append(dst, cell...)
		}
	}
	return dst
}
