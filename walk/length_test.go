package walk_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
)

func TestAMeanLengthPastTheLimitIsRefused(t *testing.T) {
	loop := func(more string) *usage.Model { // of mean length 100
		return testmodel.YAML(t, `{start: A, end: Z, vars: {n: 0}, states: {A: {arcs: [{do: z, to: Z, weight: 1}, {do: a, to: A, weight: 99`+more+`}]}}}`)
	}
	unbounded := `, when: n >= 0, set: {n: n + 1}`
	rarelyLong := testmodel.Bench(t, "random-5k") // One case in a million stays for 1e13 steps.
	trap := testmodel.YAML(t, `{start: S, end: end, states: {S: {arcs: [{do: a, to: s0, weight: 999999}, {do: b, to: T, weight: 1}]},
		T: {arcs: [{do: a, to: T, weight: 1e13}, {do: b, to: end, weight: 1}]}}}`)
	rarelyLong.Start, rarelyLong.States = trap.Start, append(rarelyLong.States, trap.States[:2]...)
	for _, c := range []struct {
		model    *usage.Model
		maxSteps int
		refusal  string
	}{
		{loop(""), 100, ""},
		{loop(""), 99, "the mean length is 100 steps, past the limit of 99; raise --max-steps"},
		{loop(unbounded), 100, ""},
		{loop(unbounded), 50, "trial cases, past the limit of 50"},
		{loop(`, when: 'out?.more != false'`), 5, ""},
		{testmodel.Bench(t, "modular-5k"), 1000, ""},
		{rarelyLong, 0, "the mean length is 1.00001e+07 steps"},
		{testmodel.Bench(t, "stiffmodular-5k"), 0, "the mean length is 1.1e+10 steps"},
	} {
		warnings, err := walk.New(testmodel.Chain(t, c.model), walk.Options{MaxSteps: c.maxSteps}).CheckLength(t.Context())
		if require.Empty(t, warnings); c.refusal == "" {
			require.NoError(t, err)
		} else {
			require.ErrorIs(t, err, walk.ErrTooLong)
			require.ErrorContains(t, err, c.refusal)
		}
	}
}
