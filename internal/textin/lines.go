package textin

import (
	"bufio"
	"bytes"
	"io"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// headBytes is how much of a text decides how it is read.
const headBytes = 1 << 20

// LineFeeds returns a text with line feeds for its line ends, if those are bare
// carriage returns, as in "CSV (Macintosh)". It leaves any other as it is.
func LineFeeds(r io.Reader) io.Reader {
	text := bufio.NewReaderSize(r, headBytes)
	head, _ := text.Peek(headBytes) // Reading on meets the error again.
	if bytes.IndexByte(head, '\r') < 0 || bytes.IndexByte(head, '\n') >= 0 {
		return text
	}
	return transform.NewReader(text, runes.If(runes.Predicate(func(r rune) bool { return r == '\r' }), runes.Map(func(rune) rune { return '\n' }), nil))
}
