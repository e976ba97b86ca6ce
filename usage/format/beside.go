package format

import (
	"io"

	"github.com/sojourn/sojourn/internal/textin"
	"github.com/sojourn/sojourn/usage"
)

// besides makes a reader of a format whose models go on in other files, which are opened as the first was.
func (o Options) besides(read func(io.Reader, string, func(string) (io.ReadCloser, error)) (*usage.Model, error)) reader {
	return func(text io.Reader, name string) (*usage.Model, error) { return read(text, name, o.openText) }
}

func (o Options) openText(path string) (io.ReadCloser, error) {
	file, err := open(path)
	if err != nil {
		return nil, err
	}
	text, err := textin.Decode(file, o.Encoding)
	if err != nil {
		file.Close()
		return nil, err
	}
	return struct {
		io.Reader
		io.Closer
	}{text, file}, nil
}
