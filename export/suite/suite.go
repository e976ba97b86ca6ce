// Package suite writes cases for other programs and for people. Every format is
// streamed, and has the model's secrets masked.
package suite

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sojourn/sojourn/internal/suggest"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
	"github.com/sojourn/sojourn/walk/stored"
)

// Suite is the cases to write. A planned one can be written once.
type Suite struct {
	stamp     stored.Stamp
	generator *walk.Generator
	planned   *walk.Suite
}

// New returns the first n cases of a planned suite, or all of them for 0. If
// planned is nil, it returns the generator's first n random cases.
func New(m *usage.Model, g *walk.Generator, planned *walk.Suite, n int) (*Suite, error) {
	strategy := stored.Random
	if planned != nil {
		if strategy = planned.Strategy; n == 0 || planned.Size > 0 && planned.Size < n {
			n = planned.Size
		}
	}
	stamp, err := stored.NewStamp(m, g, strategy, n)
	return &Suite{stamp, g, planned}, err
}

func (s *Suite) cases(ctx context.Context) iter.Seq2[walk.Case, error] {
	if s.planned == nil {
		return s.generator.Cases(ctx, s.stamp.Cases)
	}
	return s.planned.Cases(ctx, s.generator, s.stamp.Cases)
}

// Writer writes a suite in one format, and returns notes on what that cannot hold.
type Writer func(ctx context.Context, out io.Writer, s *Suite) (notes []string, err error)

type named struct {
	name       string
	extensions []string
	format     func(*usage.Outline, *stored.Stamp) Format
}

func formats() []named {
	return []named{
		{"jsonl", []string{"", ".jsonl", ".ndjson", ".json", ".txt"}, jsonLines},
		{"csv", []string{".csv"}, table},
		{"xlsx", []string{".xlsx"}, table},
		{"markdown", []string{".md", ".markdown"}, checklist},
		{"gherkin", []string{".feature"}, gherkin},
		{"graphwalker", nil, graphWalkerLines},
		{"altwalker", nil, altWalkerSteps},
	}
}

// Formats returns the names that [WriterFor] knows.
func Formats() (names []string) {
	for _, f := range formats() {
		names = append(names, f.name)
	}
	return names
}

// WriterFor returns the writer of the format with a name, or for "" of that
// which goes with a file's extension. With neither, it is JSON lines.
func WriterFor(name, path string) (Writer, error) {
	extension := strings.ToLower(cmp.Or(name, filepath.Ext(path)))
	if name != "" {
		extension = "." + extension // --format md is as good as --format markdown.
	}
	for _, f := range formats() {
		if strings.EqualFold(name, f.name) || slices.Contains(f.extensions, extension) {
			if f.name == "xlsx" {
				return asWorkbook(f.write), nil
			}
			return f.write, nil
		}
	}
	known := "the formats are " + strings.Join(Formats(), ", ")
	if name != "" {
		return nil, fmt.Errorf("there is no format %q for a suite%s", name, suggest.Hint(name, slices.Values(Formats()), known))
	}
	return nil, fmt.Errorf("the extension of %s names no format for a suite; give a --template, or choose one with --format: %s", path, known)
}

func (f named) write(ctx context.Context, out io.Writer, s *Suite) ([]string, error) {
	o := s.generator.Chain.Outline
	format := f.format(o, &s.stamp)
	if s.planned == nil {
		return format.Notes, WriteRandom(ctx, out, s.generator, s.stamp.Cases, format)
	}
	return format.Notes, writePlanned(out, o, s.cases(ctx), format)
}
