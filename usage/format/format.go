// Package format loads a model from a file in any format that Sojourn reads.
// Each format is a package under this one.
package format

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sojourn/sojourn/internal/suggest"
	"github.com/sojourn/sojourn/internal/textin"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/dot"
	"github.com/sojourn/sojourn/usage/format/table"
	"github.com/sojourn/sojourn/usage/format/tml"
	"github.com/sojourn/sojourn/usage/format/tra"
	"github.com/sojourn/sojourn/usage/format/workbook"
	"github.com/sojourn/sojourn/usage/format/yamlfile"
)

// Options says how to read a model, and what to change in it. The zero value changes nothing.
type Options struct {
	Encoding   string // of a text file with no byte-order mark; UTF-8 if ""
	Start      string
	Ends       []string
	MeanLength float64
	Vars       map[string]any // initial values
}

// Load reads a model and those that it calls. Problems in a file that can be
// read at all are left for [usage.Compile], so that all are reported at once.
func Load(path string, options Options) (*usage.Model, error) {
	return LoadAll([]string{path}, options)
}

// LoadAll is [Load] for a model that may be spread over several files, as GraphWalker's can be.
func LoadAll(paths []string, options Options) (*usage.Model, error) {
	m, err := options.readAll(paths)
	if err != nil {
		return nil, err
	}
	m.Link(func(path string) (*usage.Model, error) {
		return Options{Encoding: options.Encoding, Vars: options.Vars}.readAll([]string{path})
	})
	options.apply(m)
	m.AssumeLength()
	return m, nil
}

// reader reads one format from text. The name is the file's, for messages.
type reader func(text io.Reader, name string) (*usage.Model, error)

func (o Options) readerFor(path string) (reader, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".yaml", ".yml", ".json":
		return yamlfile.Read, nil
	case ".csv", ".tsv", ".txt":
		return table.Read, nil
	case ".tml":
		return o.besides(tml.Read), nil
	case ".dot", ".gv":
		return dot.Read, nil
	case ".tra":
		return o.besides(tra.Read), nil
	}
	return nil, usage.Errorf(usage.InFile(path), "the extension does not say what format this is; a model is .yaml, .json, .graphml, .csv, .tsv, .xlsx, .tml, .dot or .tra")
}

func (o Options) read(path string) (*usage.Model, error) {
	file, err := open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if extension := strings.ToLower(filepath.Ext(path)); extension == ".xlsx" || extension == ".xlsm" {
		return workbook.Read(file, path) // It is no text.
	}
	read, err := o.readerFor(path)
	if err != nil {
		return nil, err
	}
	text, err := textin.Decode(file, o.Encoding)
	if err != nil {
		return nil, err
	}
	return read(text, path)
}

// open opens only a plain file: a call must not block on a pipe or a device.
func open(path string) (*os.File, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", path, fs.ErrNotExist)
	} else if err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a plain file; name a model's file", path)
	}
	return os.Open(path)
}

func (o Options) apply(m *usage.Model) {
	if len(o.Ends) > 0 {
		o.applyEnds(m)
	}
	if o.MeanLength != 0 {
		m.MeanLength = o.MeanLength
	}
	for name, initial := range o.Vars {
		var names []string
		for _, model := range append([]*usage.Model{m}, m.Called...) {
			for i, v := range model.Vars {
				if names = append(names, v.Name); v.Name == name {
					model.Vars[i].Initial.Data = initial
				}
			}
		}
		if !slices.Contains(names, name) {
			m.Problems.Errorf(m.Pos, "--var names %q, which is not a variable%s", name, suggest.Hint(name, slices.Values(names), ""))
		}
	}
}

// applyEnds makes the named states the ends. A former end with no arcs can only stay one.
func (o Options) applyEnds(m *usage.Model) {
	hasArcs, names := map[string]bool{}, slices.Clone(m.Ends)
	for _, state := range m.States {
		hasArcs[state.Name], names = len(state.Arcs) > 0, append(names, state.Name)
	}
	m.Ends = slices.DeleteFunc(m.Ends, func(end string) bool { return hasArcs[end] })
	for _, end := range o.Ends {
		if !slices.Contains(names, end) && !isTarget(m, end) {
			m.Problems.Errorf(m.Pos, "--end names %q, which is not a state%s", end, suggest.Hint(end, slices.Values(names), ""))
		} else if !slices.Contains(m.Ends, end) {
			m.Ends = append(m.Ends, end)
		}
	}
}

func isTarget(m *usage.Model, name string) bool {
	return slices.ContainsFunc(m.States, func(state usage.State) bool {
		return slices.ContainsFunc(state.Arcs, func(arc usage.Arc) bool { return arc.To == name })
	})
}
