// Package tra reads and writes explicit Markov chains, as the model checkers
// PRISM and Storm do: a .tra file of transitions, with a .lab and a .sta beside it.
package tra

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/table"
)

// Silent in the action column makes an arc silent.
const Silent = "_silent"

const maxLine = 64 << 20 // A row has all of a state's transitions.

// Read reads a discrete-time chain. Its absorbing states are the ends. The name
// is the file's, and open opens the files beside it; it may be nil.
func Read(r io.Reader, name string, open func(path string) (io.ReadCloser, error)) (*usage.Model, error) {
	p := parser{file: usage.InFile(name), states: -1, promised: -1, actions: map[string]int32{}}
	if err := eachLine(r, p.file, p.line); err != nil {
		return nil, err
	}
	if len(p.transitions) == 0 {
		p.problems.Errorf(p.file, "the file has no transitions")
	}
	if p.problems.Err() != nil {
		return nil, p.problems
	}
	if p.listed < p.promised {
		p.problems.Errorf(p.file, "the header promises %d transitions, and there are %d; the file may be cut short, or else mend the header", p.promised, p.listed)
	}
	return p.model(open)
}

type transition struct {
	from, to     int32
	action, line int32 // The action is None if there is none.
	p            float64
}

type parser struct {
	file     usage.Pos
	problems usage.Problems

	headed           bool
	states, promised int // as the header says, or -1
	listed, highest  int
	transitions      []transition
	actions          map[string]int32
	actionNames      []string
}

// eachLine passes on the fields of each line that has any, until visit returns an error.
func eachLine(r io.Reader, file usage.Pos, visit func(pos usage.Pos, fields [][]byte) error) error {
	lines := bufio.NewScanner(r)
	lines.Buffer(make([]byte, 64<<10), maxLine)
	var fields [][]byte
	for line := 1; lines.Scan(); line++ {
		fields = fields[:0]
		for field := range bytes.FieldsSeq(lines.Bytes()) {
			fields = append(fields, field)
		}
		if len(fields) == 0 {
			continue
		}
		if err := visit(file.At(line, 0), fields); err != nil {
			return err
		}
	}
	if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		return usage.Errorf(file, "a line is past the limit of %d MiB", maxLine>>20)
	} else if err != nil {
		return usage.Errorf(file, "%v", err)
	}
	return nil
}

func joined(fields [][]byte) string { return string(bytes.Join(fields, []byte(" "))) }

func (p *parser) line(pos usage.Pos, fields [][]byte) error {
	first := fields[0][0]
	switch {
	case first == '#' && p.headed:
	case !p.headed || len(p.transitions) == 0 && first > '9':
		return p.header(pos, strings.ToUpper(joined(fields)))
	case len(fields) > 1 && bytes.IndexByte(fields[1], ':') >= 0: // from p:to p:to
		for _, field := range fields[1:] {
			probability, to, _ := bytes.Cut(field, []byte(":"))
			to, action, _ := bytes.Cut(to, []byte(":"))
			p.add(pos, fields[0], to, probability, action)
		}
	case len(fields) == 3:
		p.add(pos, fields[0], fields[1], fields[2], nil)
	case len(fields) == 4 && fields[3][0] > '9':
		p.add(pos, fields[0], fields[1], fields[2], fields[3])
	case len(fields) > 1: // A state alone is a row with no transitions.
		p.problems.Errorf(pos, "a transition is two states, a probability and perhaps an action's name, as in 0 1 0.5 send; "+
			"a line with a choice in it belongs to an MDP, which cannot be read")
	}
	if p.listed > table.MaxArcs {
		return usage.Errorf(pos, "the chain is past the limit of %d transitions", table.MaxArcs)
	} else if len(p.problems) > 200 {
		return p.problems
	}
	return nil
}

// header reads a line above the transitions, in capitals.
func (p *parser) header(pos usage.Pos, text string) error {
	if text[0] == '#' {
		if kind, ok := strings.CutPrefix(text, "# TRANSITIONS ("); ok {
			return refuse(pos, strings.TrimSuffix(kind, ")"))
		}
		return nil
	}
	p.headed = true
	numbers := regexp.MustCompile(`^(?:(\d+) (\d+)( \d+)?( \d+)?|STATES \d+|TRANSITIONS (\d+))$`).FindStringSubmatch(text)
	switch {
	case numbers == nil && regexp.MustCompile(`^(DTMC|CTMC|MDP|CTMDP|POMDP|MA)$`).MatchString(text):
		return refuse(pos, text)
	case numbers == nil:
		return usage.Errorf(pos, "the file must begin with dtmc, or with the numbers of its states and its transitions, as in 13 20")
	case numbers[4] != "":
		return refuse(pos, "POMDP")
	case numbers[3] != "":
		return usage.Errorf(pos, "three numbers are the header of an MDP, whose choices have no probabilities; export a DTMC. "+
			"If this line is a transition, put the line dtmc above it")
	case numbers[1] != "":
		p.states, _ = strconv.Atoi(numbers[1])
	}
	if count := numbers[2] + numbers[5]; count != "" {
		p.promised, _ = strconv.Atoi(count)
	}
	return nil
}

// refuse names what keeps any kind of model but a DTMC from being a usage model.
func refuse(pos usage.Pos, kind string) error {
	why := "it has choices without probabilities; export the DTMC that a strategy makes of it"
	switch kind {
	case "DTMC":
		return nil
	case "CTMC":
		why = "its numbers are rates; export its embedded DTMC"
	case "IDTMC":
		why = "its probabilities are intervals; give each one value"
	}
	return usage.Errorf(pos, "the model's type is %.20s, and only a DTMC can be read: %s", kind, why)
}

func (p *parser) add(pos usage.Pos, from, to, probability, action []byte) {
	p.listed++
	t := transition{from: p.state(pos, from), to: p.state(pos, to), action: usage.None, line: pos.Line}
	var err error
	if t.p, err = strconv.ParseFloat(string(probability), 64); err != nil || !(t.p >= 0 && t.p <= 1) {
		w, err := usage.ParseWeight(string(probability))
		if t.p = w.Value; err != nil || w.Form != usage.Relative {
			p.problems.Errorf(pos, "%.40q is not a probability; write one such as 0.5 or 1/2", probability)
		}
	}
	if len(action) > 0 {
		var known bool
		if t.action, known = p.actions[string(action)]; !known {
			t.action = int32(len(p.actionNames))
			p.actions[string(action)], p.actionNames = t.action, append(p.actionNames, string(action))
		}
	}
	if t.p > 0 {
		p.transitions = append(p.transitions, t)
	}
}

func (p *parser) state(pos usage.Pos, field []byte) int32 {
	n, err := strconv.ParseUint(string(field), 10, 31)
	if err != nil {
		p.problems.Errorf(pos, "%.40q is not a state's number", field)
	} else if p.states >= 0 && int(n) >= p.states {
		p.problems.Errorf(pos, "there is no state %d: the header says that there are %d, numbered from 0", n, p.states)
	}
	p.highest = max(p.highest, int(n))
	return int32(n)
}
