package analysis

import (
	"io"
	"strings"

	"github.com/sojourn/sojourn/internal/csvout"
	"github.com/sojourn/sojourn/usage/markov"
)

// CSV writes an analysis as one table, with a row for each figure of a whole
// case and for each element. Unless all is exact, each column x of figures has
// x_error after it, which is filled where x is estimated.
func CSV(w io.Writer, a *markov.Analysis) error {
	var columns []field
	header := "kind,name,from,do,to,branch"
	for f := range fields {
		if f == longRun && a.LongRun == nil || f != longRun && a.Cases == nil {
			continue
		}
		if columns, header = append(columns, f), header+","+f.String(); !a.Exact() {
			header += "," + f.String() + "_error"
		}
	}
	if _, err := io.WriteString(w, header+"\n"); err != nil {
		return err
	}
	for _, t := range append([]table{wholeCase(a)}, tables(a)...) {
		if err := t.write(w, func(dst []byte, r *row, _ int) []byte {
			return appendLine(append(dst, t.kind...), r, columns, !a.Exact())
		}); err != nil {
			return err
		}
	}
	return nil
}

// wholeCase has the means of a case in the column of the mean visits.
func wholeCase(a *markov.Analysis) table {
	var rows []row
	add := func(name string, figures ...markov.Number) {
		rows = append(rows, row{name: name})
		for f, n := range figures {
			rows[len(rows)-1].set(field(f), n)
		}
	}
	if a.Cases != nil {
		if add("length", a.Length.Mean, a.Length.Variance); a.Duration != nil {
			add("duration", a.Duration.Mean, a.Duration.Variance)
		}
		add("entropy", a.Entropy)
		add("entropy_per_step", a.EntropyPerStep)
	}
	return table{kind: "case", size: len(rows), fill: func(r *row, i int) { *r = rows[i] }}
}

func appendLine(dst []byte, r *row, columns []field, withErrors bool) []byte {
	for _, text := range [...]string{r.name, r.from, r.do, r.to, r.branch} {
		// Quotes also keep a cell whole where the spreadsheet expects another separator.
		if text = csvout.Text(text); strings.ContainsAny(text, "\",;\t\r\n") {
			text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
		}
		dst = append(append(dst, ','), text...)
	}
	for _, f := range columns {
		n := r.figures[f]
		if dst = append(dst, ','); r.has[f] {
			dst = appendNumber(dst, n.Value, "")
		}
		if !withErrors {
			continue
		}
		if dst = append(dst, ','); n.Estimated() {
			dst = appendNumber(dst, n.Error, "inf")
		}
	}
	return append(dst, '\n')
}
