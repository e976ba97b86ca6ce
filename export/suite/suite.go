// Package suite writes cases for other programs and for people.
package suite

import (
	"context"
	"io"
	"iter"

	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
)

// Format turns cases into text. It is safe to share between goroutines.
type Format interface {
	AppendCase(dst []byte, c walk.Case) []byte
}

// WriteRandom writes a generator's first n cases. It turns them into text on all cores.
func WriteRandom(ctx context.Context, out io.Writer, g *walk.Generator, n int, format Format) error {
	encoders := make([]encoder, walk.Workers())
	for i := range encoders {
		encoders[i] = encoder{format: format, mask: g.Chain.Mask()}
	}
	return g.Each(ctx, n, func(ctx context.Context, b *walk.Batch) error {
		e := &encoders[b.Worker]
		text := e.text[:0]
		for c := range b.Cases() {
			text = e.append(text, c)
		}
		if e.text = text; b.AwaitTurn(ctx) != nil {
			return ctx.Err()
		}
		_, err := out.Write(text)
		return err
	})
}

// Write writes cases of an outline, however they were come by.
func Write(out io.Writer, o *usage.Outline, cases iter.Seq2[walk.Case, error], format Format) error {
	e := encoder{format: format, mask: o.Mask()}
	for c, err := range cases {
		if err != nil {
			return err
		}
		if e.text = e.append(e.text, c); len(e.text) > 64<<10 {
			if _, err := out.Write(e.text); err != nil {
				return err
			}
			e.text = e.text[:0]
		}
	}
	_, err := out.Write(e.text)
	return err
}

type encoder struct {
	format Format
	mask   *usage.Mask
	text   []byte
	masked []any
}

func (e *encoder) append(dst []byte, c walk.Case) []byte {
	if e.mask != nil {
		e.mask.Clear() // A case's text must not depend on which came before it.
		for _, input := range c.Inputs {
			e.mask.Learn(input, nil)
		}
		e.masked = e.masked[:0]
		for _, input := range c.Inputs {
			e.masked = append(e.masked, e.mask.Value(input))
		}
		c.Inputs = e.masked
	}
	return e.format.AppendCase(dst, c)
}
