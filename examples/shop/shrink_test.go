package main

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/executor"
	"github.com/sojourn/sojourn/export/text"
	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format"
	"github.com/sojourn/sojourn/walk"
)

// firstFailure tries every case, with every input, by length and then by inputs, and returns the steps of the first that fails.
func firstFailure(t *testing.T, chain *usage.Chain) []string {
	source, oracles := executor.Random(walk.New(chain, walk.Options{}))
	mask := chain.Mask()
	for queue := []walk.Script{{}}; ; queue = queue[1:] {
		system := &inProcess{faulty: true}
		require.NoError(t, system.Reset(t.Context(), source.(executor.Replayer).Play(0, queue[0])))
		var steps []string
		var step executor.Step
		more, err := source.Next(&step)
		for ; more; more, err = source.Next(&step) {
			out, err := system.Step(t.Context(), step)
			require.NoError(t, err)
			out, _ = value.Plain(out)
			require.NoError(t, source.Answer(executor.Reply{Out: out}))
			mask.Learn(step.Input, out)
			steps = append(steps, text.Exchange(reliability.Exchange{Do: step.Do, Input: usage.Value{Data: mask.Value(step.Input)}}, 100))
			if oracles[0].Judge(&step, executor.Reply{Out: out}) != nil {
				return steps
			}
		}
		played := source.(executor.Replayer).Script()
		if err != nil || !slices.Equal(played.Append(nil, nil), queue[0].Append(nil, nil)) {
			continue // It is over, not allowed, or the same as another.
		}
		for arc := range chain.Arcs {
			for _, draws := range [][]uint64{{}, {0}, {1}, {2}, {0, 0}, {0, 1}, {0, 2}, {1, 0}, {1, 1}, {1, 2}, {2, 0}, {2, 1}, {2, 2}} {
				if at := chain.Start; len(played) == 0 && chain.Arcs[arc].From == at || len(played) > 0 && chain.Arcs[arc].From == chain.Arcs[played[len(played)-1].Arc].To {
					queue = append(queue, append(slices.Clip(played), walk.Frame{Arc: int32(arc), Draws: draws}))
				}
			}
		}
	}
}

func TestTheSeededFaultShrinksToItsTrueMinimum(t *testing.T) {
	model, err := format.Load("shop.yaml", format.Options{})
	require.NoError(t, err)
	chain := testmodel.Chain(t, model)
	minimum, minimal := firstFailure(t, chain), 0
	for seed := range uint64(100) {
		report, err := executor.Run(t.Context(), executor.Config{
			Model: model, Generator: walk.New(chain, walk.Options{Seed: seed}), Rule: reliability.Rule{Cases: 10_000, FailFast: true},
			Launch:    func(context.Context, int) (executor.System, error) { return &inProcess{faulty: true}, nil },
			Shrinking: executor.Shrinking{Time: time.Hour, Repeats: 2},
		})
		require.NoError(t, err)
		var steps []string
		for _, step := range report.Failures[0].Shrunk {
			steps = append(steps, text.Exchange(reliability.Exchange{Do: step.Do, Input: step.Input}, 100))
		}
		if slices.Equal(steps, minimum) {
			minimal++
		}
	}
	t.Logf("%d of 100 shrink to %q", minimal, minimum)
	assert.GreaterOrEqual(t, minimal, 95)
}
