package tml

import (
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sojourn/sojourn/usage"
)

// source is a file's text, with what is wrong in it.
type source struct {
	text     string
	file     usage.Pos
	lines    []int // where each begins
	problems usage.Problems
}

func newSource(text, name string) *source {
	s := &source{text: strings.ReplaceAll(text, "\r\n", "\n"), file: usage.InFile(name), lines: []int{0}}
	for i := range len(s.text) {
		if s.text[i] == '\n' {
			s.lines = append(s.lines, i+1)
		}
	}
	return s
}

// pos returns the place of an offset. Columns count bytes.
func (s *source) pos(offset int) usage.Pos {
	line := sort.SearchInts(s.lines, offset+1)
	return s.file.At(line, offset-s.lines[line-1]+1)
}

func (s *source) errorf(offset int, format string, args ...any) {
	s.problems.Errorf(s.pos(offset), format, args...)
}

type tokenKind uint8

const (
	endOfFile tokenKind = iota
	identifier
	key // an identifier and its colon
	stateName
	stimulus
	constraintText
	labelText
	dot
)

// token's text is without its delimiters.
type token struct {
	kind   tokenKind
	text   string
	offset int
}

// cursor is a place in a source, before a limit.
type cursor struct {
	*source
	at, end int
}

func (c *cursor) rest() string { return c.text[c.at:c.end] }

// skip passes white space and comments.
func (c *cursor) skip() {
	for {
		c.at = c.end - len(strings.TrimLeftFunc(c.rest(), unicode.IsSpace))
		switch rest := c.rest(); {
		case strings.HasPrefix(rest, "//"):
			c.restOfLine()
		case strings.HasPrefix(rest, "/*"):
			c.enclosed("comment", "*/")
		default:
			return
		}
	}
}

// restOfLine passes and returns the rest of the line, with its end.
func (c *cursor) restOfLine() string {
	line, _, ended := strings.Cut(c.rest(), "\n")
	if ended {
		line = c.rest()[:len(line)+1]
	}
	c.at += len(line)
	return line
}

// enclosed passes an opening of two characters, and returns the text up to the closing.
func (c *cursor) enclosed(what, closing string) string {
	inside, after, closed := strings.Cut(c.rest()[2:], closing)
	if !closed {
		c.errorf(c.at, "this %s is never closed; end it with %s", what, closing)
	}
	c.at = c.end - len(after)
	return inside
}

// word passes letters, digits and underscores.
func (c *cursor) word() string {
	begin := c.at
	for c.at < c.end && isWordByte(c.text[c.at]) {
		c.at++
	}
	return c.text[begin:c.at]
}

func isWordByte(b byte) bool {
	return b == '_' || b >= '0' && b <= '9' || b|0x20 >= 'a' && b|0x20 <= 'z'
}

// next returns the next token, after reporting whatever is none.
func (c *cursor) next() token {
	for {
		c.skip()
		rest, offset := c.rest(), c.at
		switch {
		case rest == "" || len(c.problems) > maxProblems:
			return token{endOfFile, "", offset}
		case rest[0] == '[':
			return token{stateName, c.onOneLine("state's name", ']'), offset}
		case rest[0] == '"':
			return token{stimulus, strings.ReplaceAll(c.onOneLine("stimulus", '"'), `\"`, `"`), offset}
		case strings.HasPrefix(rest, "($"):
			return token{constraintText, c.constraint(), offset}
		case strings.HasPrefix(rest, "{$"):
			return token{labelText, c.enclosed("label", "$}"), offset}
		case strings.HasPrefix(rest, "|$"):
			return token{labelText, c.restOfLine()[2:], offset}
		case rest[0] == '.':
			c.at++
			return token{dot, ".", offset}
		case isWordByte(rest[0]):
			word := c.word()
			if c.skip(); strings.HasPrefix(c.rest(), ":") {
				c.at++
				return token{key, word, offset}
			}
			return token{identifier, word, offset}
		}
		r, _ := utf8.DecodeRuneInString(rest)
		c.errorf(offset, `%q has no meaning here; write a state as [Name], a stimulus as "name", a weight as ($ 2 $) and a comment after //`, r)
		c.restOfLine()
	}
}

const maxProblems = 200

func (c *cursor) onOneLine(what string, closing byte) string {
	rest := c.rest()
	i := 1
	for ; i < len(rest) && rest[i] != closing && rest[i] != '\n'; i++ {
		if closing == '"' && strings.HasPrefix(rest[i:], `\"`) {
			i++
		}
	}
	if i == len(rest) || rest[i] != closing {
		c.errorf(c.at, "this %s is not closed on its line; end it with %c", what, closing)
		c.at--
	}
	c.at += i + 1
	return rest[1:i]
}

// constraint passes a constraint, whose comments may have $) in them.
func (c *cursor) constraint() string {
	begin := c.at + 2
	for c.at = begin; ; c.at++ {
		c.skip()
		if rest := c.rest(); strings.HasPrefix(rest, "$)") {
			c.at += 2
			return c.text[begin : c.at-2]
		} else if rest == "" || rest[0] == '"' || rest[0] == '[' {
			c.errorf(begin-2, "this constraint is not closed; end it with $)")
			return ""
		}
	}
}
