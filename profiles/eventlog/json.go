package eventlog

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/sojourn/sojourn/internal/textin"
)

// readJSON reads objects as the rows of a table, whose columns are the fields
// that those in the head have. A nested field is named as in user.id.
func (c *collector) readJSON(text io.Reader, head []byte, each items) error {
	f := flattener{index: map[string]int{}, learning: true}
	_ = each(bytes.NewReader(head), func(_ int, item []byte) error { f.flatten(item); return nil }) // The head ends anywhere.
	found, err := c.findColumns(f.names)
	if err != nil {
		return err
	}
	c.file.Format, f.learning, f.index = JSON, false, map[string]int{}
	c.take(found)
	for _, i := range found.all() {
		if i >= 0 {
			f.index[f.names[i]] = i
		}
	}
	var e entry
	return each(text, func(line int, item []byte) error {
		if !f.flatten(item) {
			return c.skip(NotJSON, line, "")
		}
		found.fill(&e, &textin.Row{Line: line, Cells: f.cells})
		return c.add(&e)
	})
}

// arrayItems is the items of JSON arrays. Their numbers stand for lines.
func arrayItems(text io.Reader, use func(line int, item []byte) error) error {
	decoder := jsontext.NewDecoder(text, jsontext.AllowDuplicateNames(true))
	for n := 1; ; {
		var item jsontext.Value
		var err error
		if decoder.StackDepth() == 0 || decoder.PeekKind() == ']' {
			_, err = decoder.ReadToken()
		} else if item, err = decoder.ReadValue(); err == nil {
			err = use(n, item)
			n++
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// flattener puts the scalars of an object into cells.
type flattener struct {
	learning bool // a new field gets a column
	names    []string
	index    map[string]int
	cells    []string
	decoder  jsontext.Decoder
	input    bytes.Buffer
	path     []byte
}

func (f *flattener) flatten(item []byte) (ok bool) {
	for _, i := range f.index {
		f.cells[i] = ""
	}
	f.input, f.path = *bytes.NewBuffer(item), f.path[:0]
	f.decoder.Reset(&f.input, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	return f.decoder.PeekKind() == '{' && f.object() == nil && int(f.decoder.InputOffset()) == len(item)
}

func (f *flattener) object() error {
	d, outer := &f.decoder, len(f.path)
	_, err := d.ReadToken()
	for err == nil && d.PeekKind() != '}' {
		var name jsontext.Value
		if name, err = d.ReadValue(); err != nil {
			return err
		}
		const deepest = 8
		if f.path, _ = jsontext.AppendUnquote(f.path[:outer], name); d.PeekKind() == '{' && d.StackDepth() < deepest {
			f.path = append(f.path, '.')
			err = f.object()
		} else {
			err = f.scalar()
		}
	}
	if err == nil {
		_, err = d.ReadToken()
	}
	return err
}

func (f *flattener) scalar() error {
	kind := f.decoder.PeekKind()
	i, wanted := f.index[string(f.path)]
	if kind == '[' || kind == '{' || kind == 'n' || !wanted && !f.learning {
		return f.decoder.SkipValue()
	}
	if !wanted {
		i = len(f.names)
		f.index[string(f.path)], f.names, f.cells = i, append(f.names, string(f.path)), append(f.cells, "")
	}
	token, err := f.decoder.ReadToken()
	if err == nil {
		f.cells[i] = strings.TrimSpace(token.String())
	}
	return err
}
