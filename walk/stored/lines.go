package stored

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/usage"
)

// jsonCase is a line. Other fields are left to the programs that added them.
type jsonCase struct {
	Case  any        `json:"case"`
	Steps []jsonStep `json:"steps"`
	Arcs  []int32    `json:"arcs"`
	Suite *Stamp     `json:"suite"`
}

// jsonStep is a step, or its stimulus alone.
type jsonStep Step

func (s *jsonStep) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() != '{' {
		return json.UnmarshalDecode(decoder, &s.Do)
	}
	_, err := decoder.ReadToken()
	for err == nil && decoder.PeekKind() != '}' {
		var key jsontext.Token
		if key, err = decoder.ReadToken(); err != nil {
			break
		}
		switch name := key.String(); name {
		case "do":
			err = json.UnmarshalDecode(decoder, &s.Do)
		case "to":
			err = json.UnmarshalDecode(decoder, &s.To)
		case "input":
			var text jsontext.Value
			text, err = decoder.ReadValue()
			s.Input = string(text)
		default: // Left out, a misspelt input would be drawn at random.
			err = fmt.Errorf("a step has do, to and input, but no %q", name)
		}
	}
	if err == nil {
		_, err = decoder.ReadToken()
	}
	return err
}

func (s *Suite) readLines(r io.Reader) error {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, math.MaxInt)
	for line := 1; lines.Scan(); line++ {
		if text := bytes.TrimSpace(lines.Bytes()); len(text) > 0 {
			s.readLine(text, line)
		}
	}
	return lines.Err()
}

func (s *Suite) readLine(text []byte, line int) {
	var read jsonCase
	var into any = &read
	if text[0] == '[' {
		into = &read.Steps
	}
	err := json.Unmarshal(text, into, value.Lenient)
	if err == nil && read.Steps == nil {
		err = errors.New("it has no steps")
	}
	if err != nil {
		s.complain(line, `this line is no case: %s; write each on one line, as in {"steps":[{"do":"add","input":{"n":2}},"pay"]}`, causeOf(err))
		return
	}
	c := &Case{Number: usage.None, Stamped: read.Suite != nil, Steps: make([]Step, len(read.Steps)), Pos: s.Pos.At(line, 0), arcs: read.Arcs}
	if number, ok := read.Case.(float64); ok {
		c.Number = caseNumber(number)
	}
	for i, step := range read.Steps {
		c.Steps[i], c.Steps[i].Line = Step(step), line
	}
	if s.Cases = append(s.Cases, c); c.Stamped {
		s.stampWith(*read.Suite, line)
	}
}

func caseNumber(x float64) int {
	if x >= 0 && x <= math.MaxInt32 && x == math.Trunc(x) {
		return int(x)
	}
	return usage.None
}

// causeOf says what is wrong with JSON, without the names of Go's types.
func causeOf(err error) string {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Sprintf("%v at byte %d", syntax.Err, syntax.ByteOffset+1)
	} else if meaning, ok := errors.AsType[*json.SemanticError](err); ok && meaning.Err == nil {
		return fmt.Sprintf("the value at byte %d is of the wrong kind", meaning.ByteOffset+1)
	} else if ok {
		return meaning.Err.Error()
	}
	return err.Error()
}
