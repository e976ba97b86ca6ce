package walk

import (
	"bytes"
	"context"
	"fmt"
	"iter"

	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/markov"
)

// Samples yields cases 0 to n-1 for [markov.Analyze], each valid until the next.
func (g *Generator) Samples(ctx context.Context, n int, choices bool) iter.Seq2[markov.Sample, error] {
	if choices {
		return g.samplesWithChoices(ctx, n)
	}
	return func(yield func(markov.Sample, error) bool) {
		for c, err := range g.ordered(ctx, n, g.EachPath) {
			if !yield(markov.Sample{Path: c.Path}, err) {
				return
			}
		}
	}
}

func (g *Generator) samplesWithChoices(ctx context.Context, n int) iter.Seq2[markov.Sample, error] {
	return func(yield func(markov.Sample, error) bool) {
		var choices []markov.Choice
		known := map[string][]byte{} // by the walker's key
		w := g.Walker(true)
		w.Visit = func(at *usage.Cursor) {
			_, _ = w.findEnabled() // The draw that follows meets any error again.
			enabled, ok := known[string(w.key)]
			if !ok {
				enabled = bytes.Clone(w.key[nodeBytes:])
				known[string(w.key)] = enabled
			}
			choices = append(choices, markov.Choice{Node: at.Node, Enabled: enabled})
		}
		for number := range n {
			choices = choices[:0]
			w.Begin(number)
			if _, err := w.Finish(nil); err != nil {
				yield(markov.Sample{}, fmt.Errorf("case %d: %w", number, err))
				return
			}
			if !yield(markov.Sample{Path: w.Path, Choices: choices}, ctx.Err()) || ctx.Err() != nil {
				return
			}
		}
	}
}
