package results

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/usage"
)

// test is a testcase element.
type test struct {
	Name   string `xml:"name,attr"`
	Class  string `xml:"classname,attr"`
	Status string `xml:"status,attr"`
	Time   string `xml:"time,attr"`
	Out    string `xml:"system-out"`
	Parts  []struct {
		XMLName xml.Name
		Message string `xml:"message,attr"`
		Text    string `xml:",chardata"`
		Stack   string `xml:"stackTrace"`
	} `xml:",any"`

	line  int
	again bool // pytest has run it before, and writes no word of what went wrong then
}

// AddJUnit takes the verdicts in JUnit XML, as UTF-8, for the sheets added so far. The error is [usage.Problems].
func (r *Results) AddJUnit(in io.Reader, name string) error {
	file := usage.InFile(name)
	tests, err := readTests(in)
	if err != nil {
		return usage.Errorf(file, "this is not JUnit XML: %v", err)
	}
	byNumber := map[int][]*entry{}
	for id, e := range r.cases {
		if e.Fitted != nil {
			byNumber[e.Case.Number] = append(byNumber[e.Case.Number], e)
		} else if byNumber[id.Number] == nil {
			byNumber[id.Number] = []*entry{} // It is lost, whatever its test says.
		}
	}
	var problems usage.Problems
	var unmatched []*test
	numbers, stepNamed := numbering(tests), stepPattern()
	for _, t := range tests {
		at, found := file.At(t.line, 0), numbers(t)
		if len(found) == 0 {
			unmatched = append(unmatched, t)
		} else if len(found) > 1 {
			problems.Errorf(at, `the test %q has several numbers; name it after its case, as in "case 12"`, t.Name)
		} else if byNumber[found[0]] == nil {
			problems.Errorf(at, "the test %q is of case %d, which the suite does not have; cases are numbered as in the suite, from 0", t.Name, found[0])
		} else {
			for _, e := range byNumber[found[0]] {
				o := t.outcome()
				o.step = cmp.Or(min(t.failingWhen(), len(e.Steps)), stepIn(stepNamed, t.Name+" "+o.message, e.Fitted))
				e.worsen(o)
			}
		}
	}
	if len(unmatched) > 0 {
		r.Notes.Notef(file.At(unmatched[0].line, 0), "tests that name no case are left out: %d, of which the first is %q", len(unmatched), unmatched[0].Name)
	}
	return problems.Err()
}

func readTests(in io.Reader) (tests []*test, err error) {
	decoder := xml.NewDecoder(in)
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	var tried map[[2]string]bool // nil outside a suite of pytest's
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) && len(tests) == 0 {
			return nil, errors.New("it has no testcase")
		} else if errors.Is(err, io.EOF) {
			return tests, nil
		} else if err != nil {
			return nil, err
		}
		if start, _ := token.(xml.StartElement); start.Name.Local == "testsuite" {
			if tried = nil; slices.Contains(start.Attr, xml.Attr{Name: xml.Name{Local: "name"}, Value: "pytest"}) {
				tried = map[[2]string]bool{}
			}
		} else if start.Name.Local == "testcase" {
			t := new(test)
			t.line, _ = decoder.InputPos()
			if err := decoder.DecodeElement(t, &start); err != nil {
				return nil, err
			}
			if tests = append(tests, t); tried != nil {
				key := [2]string{t.Class, t.Name}
				t.again, tried[key] = tried[key], true
			}
		}
	}
}

// numbering returns what finds the numbers that may be a test's case. If any
// test says "case 12", only such tests count; otherwise any number in a name does.
func numbering(tests []*test) func(*test) []int {
	pattern, classes := regexp.MustCompile(`(?i)cases?[\s_\-#:=/\[(]*(\d+)`), true
	if !slices.ContainsFunc(tests, func(t *test) bool { return pattern.MatchString(t.Name + "\x00" + t.Class) }) {
		pattern, classes = regexp.MustCompile(`(\d+)(?:[^a-zA-Z\d]|$)`), false
	}
	parents := map[string]bool{} // In Go, a test fails with any of its subtests.
	for _, t := range tests {
		if i := strings.LastIndexByte(t.Name, '/'); i >= 0 {
			parents[t.Name[:i]] = true
		}
	}
	return func(t *test) (numbers []int) {
		name := t.Name
		if !classes && parents[name] {
			return nil
		} else if !classes {
			name = name[strings.LastIndexByte(name, '/')+1:]
		}
		matches := pattern.FindAllStringSubmatch(name, -1)
		if matches == nil && classes {
			matches = pattern.FindAllStringSubmatch(t.Class, -1)
		}
		for _, match := range matches {
			number, _ := strconv.Atoi(match[1]) // One that is too large comes out as the largest, which no suite has.
			numbers = append(numbers, number)
		}
		return slices.Compact(numbers)
	}
}

// failingWhen returns the step that failed, if the output is Cucumber's list of a scenario's steps, or 0.
func (t *test) failingWhen() (step int) {
	for line := range strings.Lines(t.Out) {
		if strings.HasPrefix(line, "When ") {
			step++
		}
		if strings.HasSuffix(strings.TrimSpace(line), "..failed") {
			return step
		}
	}
	return 0
}

// outcome takes an error for the test's own trouble, as the adapters' protocol does, and a rerun for what it was.
func (t *test) outcome() outcome {
	o := outcome{verdict: reliability.Pass}
	switch status := strings.ToLower(t.Status); status {
	case "", "run", "pass", "passed", "success", "ok":
	case "fail", "failed", "failure":
		o.verdict = reliability.Fail
	default:
		o = outcome{verdict: reliability.Inconclusive, message: "its status is " + status}
	}
	for _, part := range t.Parts {
		body := strings.TrimSpace(part.Text + part.Stack)
		message, _, _ := strings.Cut(body, "\n")
		if said := strings.TrimSpace(part.Message); said != "" && (message == "" || !slices.Contains([]string{"failed", "skipped", "error"}, strings.ToLower(said))) {
			message = said
		}
		switch kind := part.XMLName.Local; kind {
		case "failure", "flakyFailure", "rerunFailure", "rerun":
			o.worsen(outcome{verdict: reliability.Fail, message: message, output: body})
		case "error", "flakyError", "rerunError", "skipped":
			o.worsen(outcome{verdict: reliability.Inconclusive, message: strings.TrimSuffix(kind+": "+message, ": "), output: body})
		}
	}
	if t.again {
		o.worsen(outcome{verdict: reliability.Inconclusive, message: "it passed only when pytest ran it again"})
	}
	o.message = cmp.Or(o.message, "the test failed, with no message")
	if took, err := time.ParseDuration(t.Time + "s"); err == nil && took > 0 {
		o.took = took
	}
	return o
}
