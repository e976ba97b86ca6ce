package suite

import (
	"bytes"
	"context"
	"io"
	"iter"

	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
	"github.com/sojourn/sojourn/walk/stored"
)

// Format turns cases into text.
type Format struct {
	Head, Tail string
	// AppendCase is called on several goroutines at once.
	AppendCase func(dst []byte, c walk.Case) []byte
	// Joint is what a case's text begins with, and is left out of the first.
	Joint string
	// Notes says what the format cannot hold.
	Notes []string
}

// WriteRandom writes a generator's first n cases. It turns them into text on all cores.
func WriteRandom(ctx context.Context, out io.Writer, g *walk.Generator, n int, format Format) error {
	type worker struct {
		masker
		text []byte
	}
	workers := make([]worker, walk.Workers())
	for i := range workers {
		workers[i].mask = g.Chain.Mask()
	}
	d := document{Format: format, out: out}
	err := g.Each(ctx, n, func(ctx context.Context, b *walk.Batch) error {
		w := &workers[b.Worker]
		text := w.text[:0]
		for c := range b.Cases() {
			text = format.AppendCase(text, w.masked(c))
		}
		if w.text = text; b.AwaitTurn(ctx) != nil {
			return ctx.Err()
		}
		return d.write(text)
	})
	if err != nil {
		return err
	}
	return d.finish(nil)
}

// writePlanned writes the cases of a strategy.
func writePlanned(out io.Writer, o *usage.Outline, cases iter.Seq2[walk.Case, error], format Format) error {
	d, m := document{Format: format, out: out}, masker{mask: o.Mask(), marks: o}
	var text []byte
	for c, err := range cases {
		if err != nil {
			return err
		}
		if text = format.AppendCase(text, m.masked(c)); len(text) > 64<<10 {
			if err := d.write(text); err != nil {
				return err
			}
			text = text[:0]
		}
	}
	return d.finish(text)
}

// document puts a format's head and tail round its cases. The head waits for
// them, so that a model that cannot be walked leaves no output.
type document struct {
	Format
	out io.Writer
}

func (d *document) write(text []byte) error {
	if d.Head != "" {
		if _, err := io.WriteString(d.out, d.Head); err != nil {
			return err
		}
	}
	if d.Head = ""; len(text) > 0 {
		text, d.Joint = bytes.TrimPrefix(text, []byte(d.Joint)), ""
	}
	_, err := d.out.Write(text)
	return err
}

func (d *document) finish(text []byte) error { return d.write(append(text, d.Tail...)) }

type masker struct {
	mask   *usage.Mask
	marks  *usage.Outline // of cases that no seed gives again, whose secrets say which option they are
	inputs []any
}

// masked returns a case without its secrets, which is valid until the next.
func (m *masker) masked(c walk.Case) walk.Case {
	if m.mask == nil || c.Inputs == nil {
		return c
	}
	if m.inputs = stored.Masked(m.inputs, m.mask, c.Inputs); m.marks != nil {
		for i, arc := range c.Path {
			m.inputs[i] = stored.Marked(m.marks.Arcs[arc].Input, c.Inputs[i], m.inputs[i])
		}
	}
	c.Inputs = m.inputs
	return c
}
