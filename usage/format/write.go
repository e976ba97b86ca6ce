package format

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sojourn/sojourn/internal/suggest"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/dot"
	"github.com/sojourn/sojourn/usage/format/fit"
	"github.com/sojourn/sojourn/usage/format/graphwalker"
	"github.com/sojourn/sojourn/usage/format/table"
	"github.com/sojourn/sojourn/usage/format/tml"
	"github.com/sojourn/sojourn/usage/format/tra"
	"github.com/sojourn/sojourn/usage/format/yamlfile"
)

// Output says where a model is going.
type Output struct {
	// Path is the file that the text will be, which calls are made relative to. It is "" for none.
	Path string
	// Format is one of [Writable]. If "", it follows the path's extension, and is YAML with no path.
	Format string
	// Profile, if not "", is written as the model's own weights.
	Profile string
}

// writer writes one format.
type writer struct {
	name       string
	extensions []string
	write      writeFunc
}

type writeFunc func(context.Context, io.Writer, *usage.Model) (lost usage.Problems, err error)

// whole adapts the writer of a format that holds everything, and so never has to unfold a model.
func whole(write func(io.Writer, *usage.Model) (usage.Problems, error)) writeFunc {
	return func(_ context.Context, w io.Writer, m *usage.Model) (usage.Problems, error) { return write(w, m) }
}

func writers() []writer {
	return []writer{
		{"yaml", []string{".yaml", ".yml"}, whole(yamlfile.Write)},
		{"json", nil, whole(yamlfile.WriteJSON)},
		{"graphwalker", []string{".json", ".gw3"}, graphwalker.Write},
		{"csv", []string{".csv"}, table.Write},
		{"tsv", []string{".tsv"}, table.WriteTSV},
		{"dot", []string{".dot", ".gv"}, dot.Write},
		{"tml", []string{".tml"}, tml.Write},
		{"tra", []string{".tra"}, tra.Write},
	}
}

// Writable returns the names of the formats that [Write] knows.
func Writable() (names []string) {
	for _, w := range writers() {
		names = append(names, w.name)
	}
	return names
}

// Write writes a model, and returns what the format could not hold. Where the
// format has calls, the called models stay in their own files, and the paths to them are kept right.
func Write(ctx context.Context, w io.Writer, m *usage.Model, to Output) (lost usage.Problems, err error) {
	format, err := to.writer()
	if err != nil {
		return nil, err
	}
	m, chosen, err := fit.Profile(ctx, m, to.Profile)
	if err != nil {
		return nil, err
	}
	if m, err = movedTo(m, filepath.Dir(to.Path)); err != nil {
		return nil, err
	}
	lost, err = format.write(ctx, w, m)
	return append(chosen, lost...), cmp.Or(err, ctx.Err())
}

// Files returns the files of a model and of those that it calls.
func Files(m *usage.Model) []string {
	files := []string{m.Pos.Filename()}
	for _, called := range m.Called {
		files = append(files, called.Pos.Filename())
	}
	return files
}

// Check returns the error that [Write] would give if it cannot tell the format.
func (o Output) Check() error {
	_, err := o.writer()
	return err
}

// HoldsProfiles reports whether the format has room for more weights than the model's own.
func (o Output) HoldsProfiles() bool {
	w, _ := o.writer()
	return w.name == "yaml" || w.name == "json" || w.name == "tml"
}

func (o Output) writer() (writer, error) {
	for _, w := range writers() {
		if strings.EqualFold(o.Format, w.name) || o.Format == "" && (o.Path == "" || slices.Contains(w.extensions, extension(o.Path))) {
			return w, nil
		}
	}
	known := strings.Join(Writable(), ", ")
	if o.Format != "" {
		return writer{}, fmt.Errorf("there is no format %q to write%s", o.Format, suggest.Hint(o.Format, slices.Values(Writable()), "the formats are "+known))
	}
	return writer{}, fmt.Errorf("the extension of %s names no format that can be written; choose one with --format: %s", o.Path, known)
}

// movedTo returns a model whose calls are relative to another folder.
func movedTo(m *usage.Model, folder string) (*usage.Model, error) {
	if len(m.Called) == 0 {
		return m, nil
	}
	folder, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	moved := *m
	moved.States = slices.Clone(m.States)
	for s := range moved.States {
		arcs := slices.Clone(m.States[s].Arcs)
		moved.States[s].Arcs = arcs
		for a := range arcs {
			detail := arcs[a].Details()
			if detail.Call == "" || filepath.IsAbs(detail.Call) {
				continue
			}
			if detail.Call, err = filepath.Abs(filepath.Join(filepath.Dir(m.Pos.Filename()), detail.Call)); err != nil {
				return nil, err
			}
			if relative, err := filepath.Rel(folder, detail.Call); err == nil { // There is none to another drive.
				detail.Call = filepath.ToSlash(relative)
			}
			arcs[a].Detail = &detail
		}
	}
	return &moved, nil
}
