package analysis

import (
	"fmt"
	"io"

	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/usage/markov"
)

// JSON writes an analysis as one object. An estimated figure x has x_error
// beside it. A figure that is unknown or infinite is null.
func JSON(w io.Writer, a *markov.Analysis) error {
	text := summary(a)
	for _, t := range tables(a) {
		if _, err := w.Write(fmt.Appendf(text, ",%q:[", t.plural)); err != nil {
			return err
		} else if err := t.write(w, appendObject); err != nil {
			return err
		}
		text = []byte("]")
	}
	_, err := w.Write(append(text, "}\n"...))
	return err
}

func summary(a *markov.Analysis) []byte {
	text := appendText(appendText(fmt.Appendf(nil, `{"exact":%t`, a.Exact()), "name", a.Outline.Name), "profile", a.Outline.Profile)
	text = appendFigure(text, "relative_error", markov.Number{Value: a.RelativeError()})
	if a.LongRun != nil {
		text = fmt.Appendf(text, `,"long_run":{"classes":%d}`, a.LongRun.Classes)
	}
	if a.Cases == nil {
		return text
	}
	text = appendFigure(text, "confidence", markov.Number{Value: a.Confidence})
	if !a.Exact() {
		text = fmt.Appendf(appendText(text, "caveat", a.Caveat), `,"simulated":%d`, a.Simulated)
	}
	pair := func(key, first, second string, x, y markov.Number) {
		text = append(appendFigure(appendFigure(fmt.Appendf(text, ",%q:{", key), first, x), second, y), '}')
	}
	if pair("length", "mean", "variance", a.Length.Mean, a.Length.Variance); a.Duration != nil {
		pair("duration", "mean", "variance", a.Duration.Mean, a.Duration.Variance)
	}
	pair("entropy", "per_case", "per_step", a.Entropy, a.EntropyPerStep)
	return text
}

func appendObject(dst []byte, r *row, i int) []byte {
	if i > 0 {
		dst = append(dst, ',')
	}
	if dst = append(dst, '{'); r.isArc {
		dst = appendText(appendText(appendText(dst, "from", r.from), "do", r.do), "to", r.to)
	}
	if !r.isArc || r.name != "" {
		dst = appendText(dst, "name", r.name)
	}
	if r.branch != "" {
		dst = appendText(dst, "branch", r.branch)
	}
	for f := range fields {
		if r.has[f] {
			dst = appendFigure(dst, f.String(), r.figures[f])
		}
	}
	return append(dst, '}')
}

func appendKey(dst []byte, key, suffix string) []byte {
	if dst[len(dst)-1] != '{' {
		dst = append(dst, ',')
	}
	return append(append(append(append(dst, '"'), key...), suffix...), `":`...)
}

func appendText(dst []byte, key, text string) []byte {
	return value.AppendString(appendKey(dst, key, ""), text)
}

func appendFigure(dst []byte, key string, n markov.Number) []byte {
	if dst = appendNumber(appendKey(dst, key, ""), n.Value, "null"); n.Estimated() {
		dst = appendNumber(appendKey(dst, key, "_error"), n.Error, "null")
	}
	return dst
}
