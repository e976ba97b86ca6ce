package usage

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"github.com/sojourn/sojourn/internal/suggest"
	"github.com/sojourn/sojourn/internal/value"
)

// Pos is a place in a file. Line and Column count from 1, and are 0 if unknown.
type Pos struct {
	File         *string // shared, to keep a million arcs small
	Line, Column int32
}

// InFile returns the position of a whole file.
func InFile(name string) Pos { return Pos{File: &name} }

// At returns a position in the same file.
func (p Pos) At(line, column int) Pos { return Pos{p.File, int32(line), int32(column)} }

// After returns the position that follows a text which begins here. Columns count characters.
func (p Pos) After(text string) Pos {
	if last := strings.LastIndexByte(text, '\n'); last >= 0 {
		p.Line, p.Column, text = p.Line+int32(strings.Count(text, "\n")), 1, text[last+1:]
	}
	p.Column += int32(utf8.RuneCountInString(text))
	return p
}

// Filename returns the file's name, or "".
func (p Pos) Filename() string {
	if p.File == nil {
		return ""
	}
	return *p.File
}

func (p Pos) String() string {
	text := cmp.Or(p.Filename(), "model")
	for _, n := range []int32{p.Line, p.Column} {
		if n == 0 {
			break
		}
		text += fmt.Sprintf(":%d", n)
	}
	return text
}

// Severity is how much a problem matters.
type Severity string

// Only an error keeps a model from being used.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// Problem is something to mend in, or to know about, a file.
type Problem struct {
	Severity Severity
	Pos      Pos
	Message  string // the cause and the remedy
}

func (p Problem) String() string {
	if p.Severity == Error {
		return fmt.Sprintf("%s: %s", p.Pos, p.Message)
	}
	return fmt.Sprintf("%s: %s: %s", p.Pos, p.Severity, p.Message)
}

// MarshalJSON implements [json.Marshaler].
func (p Problem) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Severity Severity `json:"severity"`
		File     string   `json:"file"`
		Line     int32    `json:"line"`
		Column   int32    `json:"column"`
		Message  string   `json:"message"`
	}{p.Severity, p.Pos.Filename(), p.Pos.Line, p.Pos.Column, p.Message}, value.Lenient)
}

// Problems is a list of problems. As an error, it prints one to a line.
type Problems []Problem

// A broken table could have millions of problems, and each suggestion reads every name.
const (
	maxProblems    = 200
	maxSuggestions = 30
)

// Add adds a problem, unless there are very many of its severity already.
func (ps *Problems) Add(severity Severity, pos Pos, format string, args ...any) {
	switch n := ps.count(severity); {
	case n < maxProblems:
		*ps = append(*ps, Problem{severity, pos, fmt.Sprintf(format, args...)})
	case n == maxProblems:
		*ps = append(*ps, Problem{severity, pos, fmt.Sprintf("only the first %d %ss are listed", maxProblems, severity)})
	}
}

// Errorf adds an error.
func (ps *Problems) Errorf(pos Pos, format string, args ...any) { ps.Add(Error, pos, format, args...) }

// Warnf adds a warning.
func (ps *Problems) Warnf(pos Pos, format string, args ...any) { ps.Add(Warning, pos, format, args...) }

// Notef adds a note.
func (ps *Problems) Notef(pos Pos, format string, args ...any) { ps.Add(Note, pos, format, args...) }

// Errorf returns one error at a position, as [Problems].
func Errorf(pos Pos, format string, args ...any) error {
	return Problems{{Error, pos, fmt.Sprintf(format, args...)}}
}

func (ps Problems) count(severity Severity) (n int) {
	for i := range ps {
		if ps[i].Severity == severity {
			n++
		}
	}
	return n
}

// Err returns the problems if any is an error, and otherwise nil.
func (ps Problems) Err() error {
	if ps.count(Error) == 0 {
		return nil
	}
	return ps
}

func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.String()
	}
	return strings.Join(lines, "\n")
}

// Sorted returns the problems in the order of their positions, each once.
func (ps Problems) Sorted() Problems {
	order := func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.Pos.Filename(), b.Pos.Filename()), cmp.Compare(a.Pos.Line, b.Pos.Line),
			cmp.Compare(a.Pos.Column, b.Pos.Column), cmp.Compare(a.Message, b.Message))
	}
	return slices.CompactFunc(slices.SortedFunc(slices.Values(ps), order), func(a, b Problem) bool { return order(a, b) == 0 })
}

// hint is suggest.Hint, while suggestions are still worth their cost.
func (ps Problems) hint(typed string, names iter.Seq[string], otherwise string) string {
	if len(ps) >= maxSuggestions {
		names = slices.Values([]string{})
	}
	return suggest.Hint(typed, names, otherwise)
}
