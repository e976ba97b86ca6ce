// Package stored reads suites that were generated earlier or written by hand.
// [Suite.Check] fits one to a model, and says which of its cases are still a
// sample of the profile.
package stored

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/sojourn/sojourn/internal/textin"
	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/usage"
)

// MaxSize is the most bytes of a suite, which is held in memory so that its rows can be in any order.
const MaxSize = 256 << 20

// Suite is a file of cases, as it was read.
type Suite struct {
	Stamp *Stamp // nil if it was written by hand
	Cases []*Case
	Pos   usage.Pos

	table    bool // its names have been through spreadsheets' cells
	stampPos usage.Pos
	problems usage.Problems // found in reading, and reported by Check with its own
}

// Case is a case as a file has it.
type Case struct {
	Number  int  // usage.None if it has none
	Stamped bool // it has the suite's stamp
	Steps   []Step
	Results []Result
	Pos     usage.Pos

	arcs   []int32 // its path, if that was stored
	gapped bool    // its steps' numbers show that some are missing
}

// Step is a stimulus, with the state that it leads to and its input if those are given.
type Step struct {
	Do, To string
	Input  string // as JSON, which takes a tenth of the memory of its maps
	Line   int
}

func (s *Step) parseInput() (any, error) {
	if s.Input == "" {
		return nil, nil
	}
	return value.Parse([]byte(s.Input))
}

// Result is the verdict and the note that a tester filled in on a row of a table.
type Result struct {
	Step          int // from 1; 0 for a row with no stimulus
	Verdict, Note string
	Line          int
}

// Load reads a file. The encoding is "" for UTF-8.
func Load(path, encoding string) (*Suite, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	tooLarge := usage.Errorf(usage.InFile(path), "the suite is past the limit of %d MiB; to run its cases, give run its --seed and --cases instead", MaxSize>>20)
	if info, err := file.Stat(); err == nil && info.Size() > MaxSize {
		return nil, tooLarge
	}
	limited := &io.LimitedReader{R: file, N: MaxSize + 1} // A pipe has no size.
	text, err := textin.Decode(limited, encoding)
	if err != nil {
		return nil, err
	}
	s, err := Read(text, path)
	if limited.N == 0 {
		return nil, tooLarge
	}
	return s, err
}

// Read reads JSON lines or separated text, whichever r holds. The name is for
// messages. What is wrong with single lines is left for [Suite.Check] to report.
func Read(r io.Reader, name string) (*Suite, error) {
	s := &Suite{Pos: usage.InFile(name)}
	input := bufio.NewReader(textin.LineFeeds(r))
	head, err := input.Peek(input.Size())
	switch head = bytes.TrimSpace(head); {
	case err != nil && !errors.Is(err, io.EOF):
	case len(head) == 0:
		err = nil
	case head[0] == '{' || head[0] == '[':
		err = s.readLines(input)
	default:
		err = s.readTable(func(find textin.FindHeader) (*textin.Table, error) { return textin.ReadTable(input, find) })
	}
	return s.finish(err)
}

// finish returns the suite, or else the error that ended its reading, with its position.
func (s *Suite) finish(err error) (*Suite, error) {
	if located, ok := errors.AsType[*textin.LineError](err); ok {
		return nil, usage.Errorf(s.Pos.At(located.Line, located.Column), "%s", located.Message)
	} else if err != nil {
		return nil, usage.Errorf(s.Pos, "%v", err)
	} else if len(s.Cases)+len(s.problems) == 0 {
		return nil, usage.Errorf(s.Pos, "the suite has no cases")
	}
	return s, nil
}

func (s *Suite) complain(line int, format string, args ...any) {
	s.problems.Errorf(s.Pos.At(line, 0), format, args...)
}

// stampWith takes the stamp on a line, which must be that of the others.
func (s *Suite) stampWith(stamp Stamp, line int) {
	switch {
	case s.Stamp != nil && stamp == *s.Stamp:
	case stamp.Model == "" || stamp.Strategy == "" || stamp.Profile == "" || stamp.Cases < 0 || stamp.Strategy == Random && stamp.Cases == 0:
		s.complain(line, "what the case says of its suite is damaged; copy it from another case, or delete it")
	case s.Stamp == nil:
		s.Stamp, s.stampPos = &stamp, s.Pos.At(line, 0)
	default:
		s.complain(line, "this case is of another suite than that on line %d; keep each suite in a file of its own", s.stampPos.Line)
	}
}

func listed(names []string) string {
	const most = 8
	if len(names) == 0 {
		return "none"
	}
	quoted := make([]string, min(len(names), most))
	for i := range quoted {
		quoted[i] = strconv.Quote(names[i])
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(quoted, ", ")
}
