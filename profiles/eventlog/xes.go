package eventlog

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/sojourn/sojourn/internal/textin"
)

const xesName = "concept:name"

// xesReader reads XES (IEEE 1849), one trace at a time.
type xesReader struct {
	*collector
	timeKey string
	path    []string // the open elements
	trace   string
	entries []entry
	traces  map[string]int // how many of this file have each name
}

func (c *collector) readXES(text io.Reader) error {
	c.file = Layout{File: c.file.File, Format: XES, Case: cmp.Or(c.Case, "trace"), Event: cmp.Or(c.Event, xesName)}
	x := xesReader{collector: c, timeKey: cmp.Or(c.Time, "time:timestamp"), traces: map[string]int{}}
	decoder := xml.NewDecoder(text)
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	for {
		token, err := decoder.Token()
		line, _ := decoder.InputPos()
		switch element := token.(type) {
		case xml.StartElement:
			err = x.begin(element, line)
		case xml.EndElement:
			err = x.end()
		}
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			return &textin.LineError{Line: syntax.Line, Message: "the XML is broken: " + syntax.Msg}
		} else if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func (x *xesReader) within(path ...string) bool { return slices.Equal(x.path, path) }

func (x *xesReader) begin(element xml.StartElement, line int) error {
	var key, value string
	for _, a := range element.Attr {
		switch a.Name.Local {
		case "key":
			key = a.Value
		case "value":
			value = strings.TrimSpace(a.Value)
		}
	}
	const deepest = 100
	switch name := element.Name.Local; {
	case len(x.path) == 0 && name != "log":
		return fmt.Errorf("this is XML but not XES: it begins with <%s>, not <log>", name)
	case len(x.path) == deepest:
		return &textin.LineError{Line: line, Message: fmt.Sprintf("the XML is nested past the limit of %d", deepest)}
	case name == "event" && (x.within("log", "trace") || x.within("log")):
		x.entries = append(x.entries, entry{line: line})
	case x.within("log", "trace") && key == cmp.Or(x.Case, xesName):
		x.trace = value
	case x.within("log", "trace", "event") || x.within("log", "event"):
		x.attribute(&x.entries[len(x.entries)-1], key, value)
	}
	x.path = append(x.path, element.Name.Local)
	return nil
}

func (x *xesReader) attribute(e *entry, key, value string) {
	switch key {
	case "":
	case x.file.Event:
		e.event = value
	case x.timeKey:
		e.time, x.file.Time = value, key
	case x.Case:
		e.owner = value
	case "lifecycle:transition":
		e.stage = value
	}
}

// end hands on a trace's events at its end, as its name can come after them.
func (x *xesReader) end() error {
	isTrace := x.within("log", "trace")
	if x.path = x.path[:len(x.path)-1]; len(x.path) != 1 {
		return nil
	}
	// Traces of one name are one case only across files, or if --case says so.
	owner := x.trace
	if isTrace && x.Case == "" {
		if x.traces[x.trace]++; x.trace == "" {
			owner = fmt.Sprintf("\x00%d\x00%d", len(x.summary.Files), x.traces[""])
		} else if x.traces[x.trace] > 1 {
			owner = fmt.Sprintf("%s\x00%d", x.trace, x.traces[x.trace])
		}
	}
	for i := range x.entries {
		x.entries[i].owner = cmp.Or(x.entries[i].owner, owner)
		if err := x.add(&x.entries[i]); err != nil {
			return err
		}
	}
	x.trace, x.entries = "", x.entries[:0]
	return nil
}
