package format

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/sojourn/sojourn/internal/textin"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/dot"
	"github.com/sojourn/sojourn/usage/format/table"
	"github.com/sojourn/sojourn/usage/format/tml"
	"github.com/sojourn/sojourn/usage/format/tra"
	"github.com/sojourn/sojourn/usage/format/workbook"
	"github.com/sojourn/sojourn/usage/format/yamlfile"
)

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// reader reads one format. The name is the file's, for messages.
type reader func(r io.Reader, name string) (*usage.Model, error)

// read reads a file in any format but GraphWalker's.
func (o Options) read(path string) (*usage.Model, error) {
	var read reader
	opener := o.openText
	switch extension(path) {
	case ".yaml", ".yml", ".json":
		read = yamlfile.Read
	case ".csv", ".tsv", ".txt":
		read = table.Read
	case ".xlsx", ".xlsm":
		read, opener = workbook.Read, open
	case ".tml":
		read = func(r io.Reader, name string) (*usage.Model, error) { return tml.Read(r, name, o.openText) }
	case ".dot", ".gv":
		read = dot.Read
	case ".tra":
		read = func(r io.Reader, name string) (*usage.Model, error) { return tra.Read(r, name, o.openText) }
	}
	file, err := opener(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if read == nil {
		return nil, unknownFormat(path)
	}
	return read(file, path)
}

func unknownFormat(path string) error {
	switch extension(path) {
	case ".xls", ".xlsb", ".ods", ".numbers":
		return usage.Errorf(usage.InFile(path), "this kind of workbook cannot be read; save it as .xlsx or .csv")
	}
	return usage.Errorf(usage.InFile(path), "the extension does not say what format this is; a model is .yaml, .json, .graphml, .csv, .tsv, .xlsx, .tml, .dot or .tra")
}

// open opens only a plain file: a call must not block on a pipe or a device.
func open(path string) (io.ReadCloser, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", path, fs.ErrNotExist)
	} else if err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a plain file; name a model's file", path)
	}
	return os.Open(path)
}

// openText opens a file as UTF-8, whatever its encoding and its line ends.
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
	}{textin.LineFeeds(text), file}, nil
}
