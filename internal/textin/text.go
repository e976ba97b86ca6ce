// Package textin reads users' files as text, and separated text as tables.
package textin

import (
	"errors"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxDocument is the most that is read whole: a YAML, JSON or XML file.
const MaxDocument = 64 << 20

// Decode returns r as UTF-8. A byte-order mark decides the encoding; without
// one it is the named one, or UTF-8 for "".
func Decode(r io.Reader, name string) (io.Reader, error) {
	var decoder transform.Transformer = validator{}
	if name != "" {
		named, err := htmlindex.Get(name)
		if err != nil {
			return nil, fmt.Errorf("--encoding %s is not known; try windows-1252, utf-16le or shift_jis", name)
		}
		decoder = named.NewDecoder()
	}
	return explained{transform.NewReader(r, unicode.BOMOverride(decoder))}, nil
}

// validator is encoding.UTF8Validator, which goes a byte at a time, behind a test that is ten times as fast.
type validator struct{ transform.NopResetter }

func (validator) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	if len(src) <= len(dst) && utf8.Valid(src) {
		return copy(dst, src), len(src), nil
	}
	return encoding.UTF8Validator.Transform(dst, src, atEOF)
}

type explained struct{ io.Reader }

func (e explained) Read(p []byte) (int, error) {
	n, err := e.Reader.Read(p)
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		err = errors.New("the file is not UTF-8; save it as UTF-8, or name its encoding, as in --encoding windows-1252")
	}
	return n, err
}

// ReadFile is [ReadDocument] of a file, after [Decode]. An error names the file.
func ReadFile(path, encoding string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	decoded, err := Decode(file, encoding)
	if err != nil {
		return nil, err
	}
	text, err := ReadDocument(decoded)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

// ReadDocument reads all of r, up to MaxDocument.
func ReadDocument(r io.Reader) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(r, MaxDocument+1))
	if len(text) > MaxDocument {
		return nil, fmt.Errorf("the file is past the limit of %d MiB; a large model can be a table (.csv)", MaxDocument>>20)
	}
	return text, err
}
