// Package text writes results for a terminal, and has the wording of figures
// that every kind of report shares.
package text

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"
)

// Printer writes results. Whatever users or systems wrote stays text: no escape
// sequence in a name or a reply reaches the terminal.
type Printer struct {
	out    io.Writer
	colour bool
	err    error
}

// NewPrinter returns a printer, which uses colour if asked to.
func NewPrinter(out io.Writer, colour bool) *Printer { return &Printer{out: out, colour: colour} }

// Err returns the first error in writing.
func (p *Printer) Err() error { return p.err }

// Safe spells out the characters that would act on a terminal, line breaks too.
func Safe(s string) string {
	unsafe := func(r rune) bool {
		return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == unicode.ReplacementChar
	}
	if !strings.ContainsFunc(s, unsafe) {
		return s
	}
	var safe strings.Builder
	for _, r := range s {
		if unsafe(r) && r != unicode.ReplacementChar {
			safe.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

type style string

const (
	plain  style = ""
	bold   style = "1"
	red    style = "1;31"
	green  style = "1;32"
	yellow style = "1;33"
)

// Line writes one line.
func (p *Printer) Line(format string, args ...any) { p.styled(plain, format, args...) }

// Heading writes a line that stands out.
func (p *Printer) Heading(format string, args ...any) { p.styled(bold, format, args...) }

func (p *Printer) styled(s style, format string, args ...any) {
	line := Safe(fmt.Sprintf(format, args...))
	if p.colour && s != plain {
		line = "\x1b[" + string(s) + "m" + line + "\x1b[0m"
	}
	if p.err == nil {
		_, p.err = io.WriteString(p.out, line+"\n")
	}
}

// Lines writes each line of a text after a prefix.
func (p *Printer) Lines(prefix, text string) {
	for line := range strings.Lines(text) {
		p.Line("%s%s", prefix, strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    "))
	}
}

// Table writes rows in aligned columns, indented.
func (p *Printer) Table(rows [][]string) {
	var aligned strings.Builder
	w := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = Safe(cell)
		}
		fmt.Fprintln(w, strings.Join(cells, "\t"))
	}
	_ = w.Flush() // A builder takes all.
	p.Lines("  ", aligned.String())
}

// Clip shortens a text to at most so many characters.
func Clip(s string, most int) string {
	if runes := []rune(s); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return s
}
