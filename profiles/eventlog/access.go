package eventlog

import (
	"errors"
	"io"
	"strings"
)

// readAccess reads a web server's log, in common or combined format.
func (c *collector) readAccess(text io.Reader) error {
	if c.Case != "" || c.Event != "" || c.Time != "" {
		return errors.New("an access log has no named columns; leave out --case, --event and --time")
	}
	c.file = Layout{File: c.file.File, Format: AccessLog, Visitor: "address and agent", Event: "request", Time: "time"}
	var e entry
	return lines(text, func(line int, item []byte) error {
		if !parseAccess(string(item), &e) {
			return c.skip(NotRequest, line, "")
		} else if r, ok := parseRequest("", e.event); !ok || r.method == "" {
			return c.skip(NotRequest, line, "")
		}
		e.line, e.owner = line, e.address+" "+e.agent
		return c.add(&e)
	})
}

// parseAccess reads: address identity user [time] "request" status size "referrer" "agent".
// A virtual host can come first, and anything last.
func parseAccess(line string, e *entry) bool {
	who, rest, _ := strings.Cut(line, " [")
	when, rest, ok := strings.Cut(rest, `] "`)
	before, user := cutLastWord(who)
	address, _ := cutLastWord(before)
	if !ok || address == "" || strings.ContainsAny(address, "\"\t;") {
		return false
	}
	if user == "-" {
		user = ""
	}
	e.address, e.user, e.time = address, user, when
	e.event, rest, ok = cutQuoted(rest)
	_, rest, _ = strings.Cut(rest, `"`)
	_, rest, _ = cutQuoted(rest)
	_, rest, _ = strings.Cut(rest, `"`)
	e.agent, _, _ = cutQuoted(rest)
	return ok
}

func cutLastWord(text string) (before, word string) {
	space := strings.LastIndexByte(text, ' ')
	return text[:max(space, 0)], text[space+1:]
}

// cutQuoted cuts at the first quote that no backslash escapes.
func cutQuoted(text string) (inside, rest string, closed bool) {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return text[:i], text[i+1:], true
		}
	}
	return text, "", false
}
