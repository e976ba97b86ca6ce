package dot

import (
	"bytes"
	"unicode"

	"github.com/sojourn/sojourn/usage"
)

// locator finds where the parser's words are, since its tree has no positions. They must be asked for in order.
type locator struct {
	rest       []byte
	last, next usage.Pos // of the word last found, and of the rest
}

func (l *locator) find(word string) usage.Pos {
	const farthest = 4096 // A word that was continued over lines is never found.
	ahead := l.rest[:min(len(word)+farthest, len(l.rest))]
	for i := 0; i < len(ahead); i++ {
		rest := ahead[i:]
		if closing := commentEnd(rest); closing != "" {
			comment, _, _ := bytes.Cut(rest, []byte(closing))
			i += len(comment)
		} else if bytes.HasPrefix(rest, []byte(word)) && !joins(ahead, i) && !joins(ahead, i+len(word)) {
			l.last = l.next.After(string(ahead[:i]))
			l.next, l.rest = l.last.After(word), l.rest[i+len(word):]
			break
		}
	}
	return l.last
}

func commentEnd(text []byte) string {
	if bytes.HasPrefix(text, []byte("/*")) {
		return "*/"
	} else if text[0] == '#' || bytes.HasPrefix(text, []byte("//")) {
		return "\n"
	}
	return ""
}

func isWordByte(b byte) bool {
	return b == '_' || unicode.IsLetter(rune(b)) || unicode.IsDigit(rune(b))
}

// joins reports whether a place is in the middle of a word.
func joins(text []byte, i int) bool {
	return i > 0 && i < len(text) && isWordByte(text[i-1]) && isWordByte(text[i])
}
