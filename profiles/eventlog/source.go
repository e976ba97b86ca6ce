package eventlog

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"github.com/sojourn/sojourn/internal/sheetin"
	"github.com/sojourn/sojourn/internal/textin"
	"github.com/sojourn/sojourn/usage"
)

// MaxLine is the longest line of JSON or of an access log.
const MaxLine = 16 << 20

const headBytes = 256 << 10

// read tells a format by its content, since logs are called anything: access.log.2.gz, or nothing at all.
func (c *collector) read(source Source) error {
	file, err := source.Open()
	if err != nil {
		return err
	}
	defer file.Close()
	c.file = Layout{File: source.Name}
	raw := bufio.NewReaderSize(file, 64<<10)
	if magic, _ := raw.Peek(2); string(magic) == "\x1f\x8b" {
		unzipped, err := gzip.NewReader(raw)
		if err != nil {
			return err
		}
		raw = bufio.NewReaderSize(unzipped, 64<<10)
	}
	if magic, _ := raw.Peek(4); string(magic) == "PK\x03\x04" || string(magic) == "\xd0\xcf\x11\xe0" { // Or an older workbook, for its message.
		err = c.readTable(Workbook, func(find textin.FindHeader) (*textin.Table, error) { return sheetin.ReadTable(raw, find, "log") })
	} else {
		err = c.readText(raw)
	}
	c.summary.Files = append(c.summary.Files, c.file)
	return err
}

func (c *collector) readText(raw io.Reader) error {
	decoded, err := textin.Decode(raw, c.Encoding)
	if err != nil {
		return err
	}
	text := bufio.NewReaderSize(textin.LineFeeds(decoded), headBytes)
	head, err := text.Peek(headBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	switch head = bytes.TrimSpace(head); {
	case len(head) == 0: // A log that has just been rotated.
		c.file.Format = Empty
		return nil
	case head[0] == '<':
		return c.readXES(text)
	case head[0] == '[' && bytes.HasPrefix(bytes.TrimSpace(head[1:]), []byte("{")):
		return c.readJSON(text, head, arrayItems)
	case opensWith(head, func(line string) bool { return parseAccess(line, &entry{}) }):
		return c.readAccess(text)
	case opensWith(head, func(line string) bool { return len(line) > 1 && line[0] == '{' && (line[1] == '"' || line[1] == ' ') }):
		return c.readJSON(text, head, lines)
	}
	return c.readTable(Table, func(find textin.FindHeader) (*textin.Table, error) { return textin.ReadTable(text, find) })
}

// opensWith reports whether one of the first lines passes a test. The very first may be cut, or a banner.
func opensWith(head []byte, test func(line string) bool) bool {
	const most = 10
	first := bytes.SplitN(head, []byte("\n"), most+1)
	return slices.ContainsFunc(first[:min(len(first), most)], func(line []byte) bool { return test(string(line)) })
}

// items calls use with each piece of a text, and the number of its line.
type items func(text io.Reader, use func(line int, item []byte) error) error

// lines is the items of a text with one to a line.
func lines(text io.Reader, use func(line int, item []byte) error) error {
	scanner := bufio.NewScanner(text)
	scanner.Buffer(make([]byte, 64<<10), MaxLine)
	line := 1
	for ; scanner.Scan(); line++ {
		if item := bytes.TrimSpace(scanner.Bytes()); len(item) > 0 {
			if err := use(line, item); err != nil {
				return err
			}
		}
	}
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		return &textin.LineError{Line: line, Message: fmt.Sprintf("the line is past the limit of %d MiB", MaxLine>>20)}
	}
	return scanner.Err()
}

func located(name string, err error) error {
	if at, ok := errors.AsType[*textin.LineError](err); ok {
		return usage.Errorf(usage.InFile(name).At(at.Line, at.Column), "%s", at.Message)
	} else if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Path == name {
		err = failed.Err
	} else if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the file is cut short; copy it again")
	}
	return fmt.Errorf("%s: %w", name, err)
}
