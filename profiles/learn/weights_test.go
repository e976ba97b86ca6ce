package learn_test

import (
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/profiles/eventlog"
	"github.com/sojourn/sojourn/profiles/learn"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/yamlfile"
)

func fitted(t testing.TB, m *usage.Model, text string) *learn.Fit {
	t.Helper()
	fit, err := learn.Weights(t.Context(), logOf(t, text), m, 0.95)
	require.NoError(t, err)
	return fit
}

const calledModel = `
start: In
end: Out
states:
  In: {arcs: [{do: try, to: In, weight: 1}, {do: ok, to: Out, weight: 2}, {to: Out, weight: 1}]}`

// Every case of these has an event, since a log cannot show one that has none.
func knownModels() map[string]string {
	return map[string]string{
		"plain": `
  A: {arcs: [{do: a, to: B, weight: 7}, {do: b, to: B, weight: 3}]}
  B: {arcs: [{do: a, to: A, weight: 5}, {do: c, to: B, weight: 1}, {to: E, weight: 4}]}`,
		"guards": `
  A: {arcs: [{do: open, to: B}]}
  B:
    arcs:
      - {do: add, to: B, weight: 6, when: n < 2, set: {n: n + 1}}
      - {do: pay, to: B, weight: 3, when: n > 0, set: {n: 0}}
      - {to: E, weight: 1}`,
		"hidden inputs and an unbounded count": `
  A: {arcs: [{do: open, to: B}]}
  B:
    arcs:
      - {do: add, to: B, weight: 5, input: {k: {int: [1, 2]}}, set: {n: n + input.k}}
      - {do: bulk, to: B, weight: 3, when: n > 2, set: {n: 0}}
      - {to: E, weight: 2}`,
		"one stimulus on two arcs": `
  A: {arcs: [{do: go, to: B, weight: 7}, {do: go, to: C, weight: 3}]}
  B: {arcs: [{do: x, to: B, weight: 6}, {do: b, to: A, weight: 2}, {to: E, weight: 2}]}
  C: {arcs: [{do: x, to: C, weight: 2}, {do: c, to: A, weight: 5}, {do: quit, to: E, weight: 3}]}`,
		"branches and a call": `
  A: {arcs: [{do: go, branch: [{if: out.ok, to: B, weight: 8}, {to: A, weight: 2}]}]}
  B: {arcs: [{call: in.yaml, to: C, weight: 3}, {do: quit, to: E, weight: 1}]}
  C: {arcs: [{do: on, to: A, weight: 2}, {to: E, weight: 1}]}`,
		"a mean length": `
  A: {arcs: [{do: a, to: B, weight: 1}, {do: b, to: A, weight: 3}]}
  B: {arcs: [{do: a, to: A, weight: 4}, {do: c, to: B, weight: 1}, {do: quit, to: E, weight: 1}]}
mean_length: 6`,
	}
}

// known returns a model, and the same with all its weights equal.
func known(t testing.TB, states string) (truth, blank *usage.Model) {
	text, weights := "start: A\nend: E\nvars: {n: 0}\nstates:"+states, regexp.MustCompile(`weight: \d+`)
	return testmodel.YAML(t, text, "in.yaml", calledModel),
		testmodel.YAML(t, weights.ReplaceAllString(text, "weight: 1"), "in.yaml", weights.ReplaceAllString(calledModel, "weight: 1"))
}

func TestKnownWeightsAreRecoveredAndTheirIntervalsAreCalibrated(t *testing.T) {
	for name, states := range knownModels() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			truth, blank := known(t, states)
			text := generated(t, truth, 10_000, 1)
			want, fit := fitted(t, truth, text).Arcs, fitted(t, blank, text)
			assert.Empty(t, fit.Departures)
			assert.Empty(t, fit.Notes)
			for i, e := range fit.Arcs {
				assert.InDelta(t, want[i].Written, e.Probability, 0.02, "%+v", e)
			}
			const trials = 150
			covered, all := make([]float64, len(want)), []float64{}
			for _, text := range generatedLogs(t, truth, trials, 150, 100) {
				for i, e := range fitted(t, blank, text).Arcs {
					if e.Lower <= want[i].Written && want[i].Written <= e.Upper {
						covered[i] += 1.0 / trials
					}
				}
			}
			mean := 0.0
			for i, share := range covered {
				if want[i].Written < 1 {
					all, mean = append(all, share), mean+share
				}
			}
			t.Logf("coverage %.3f, at worst %.3f", mean/float64(len(all)), slices.Min(all))
			assert.Greater(t, slices.Min(all), 0.95-3*math.Sqrt(0.95*0.05/trials))
			assert.InDelta(t, 0.96, mean/float64(len(all)), 0.03, "neither too narrow nor idly wide")
		})
	}
}

func TestPlainCountsAreSmoothedAndGetTheExactInterval(t *testing.T) {
	m := testmodel.YAML(t, `
start: A
end: E
states:
  A: {arcs: [{do: a, to: E, weight: 2}, {do: b, to: E, weight: 1}, {do: unseen, to: B, weight: 1}, {do: never, to: E, weight: 0}]}
  B: {arcs: [{do: a, to: E, weight: 3}, {do: b, to: E, weight: 1}]}`)
	fit := fitted(t, m, written("a", "a", "a", "b", "b", "b", "b", "b", "b", "b"))
	for i, want := range [][3]float64{{3.5 / 11, 0.0667, 0.6525}, {7.25 / 11, 0.3475, 0.9333}, {0.25 / 11, 0, 0.3085}, {0, 0, 0.3085}} { // Published for 3, 7 and 0 of 10.
		e := fit.Arcs[i]
		assert.InDeltaSlice(t, want[:], []float64{e.Probability, e.Lower, e.Upper}, 1e-4)
		assert.True(t, e.Exact)
	}
	assert.Equal(t, []string{"B"}, fit.Unvisited)
	require.NoError(t, fit.AddProfile("learned"))
	chain, err := usage.Compile(m, usage.Options{Profile: "learned"})
	require.NoError(t, err)
	assert.InDeltaSlice(t, []float64{3.5 / 11, 7.25 / 11, 0.25 / 11, 0, 0.75, 0.25}, chain.Shares(), 1e-6)
}

func TestWhatALogCannotTellKeepsItsWrittenRatioAndAWideInterval(t *testing.T) {
	m := testmodel.YAML(t, "start: A\nend: E\nstates:\n  A: {arcs: [{do: a, to: E, weight: 3}, {do: a, to: E, weight: 1}, {do: b, to: E, weight: 1}]}")
	fit := fitted(t, m, written(slices.Repeat([]string{"a", "b"}, 500)...))
	assert.InDelta(t, 3, fit.Arcs[0].Probability/fit.Arcs[1].Probability, 1e-6)
	assert.Less(t, fit.Arcs[0].Lower, 0.01)
	assert.Greater(t, fit.Arcs[1].Upper, 0.5)
	assert.InDelta(t, 0.469, fit.Arcs[2].Lower, 0.002)
	require.NoError(t, fit.AddProfile("learned"))
	_, err := usage.Compile(m, usage.Options{Profile: "learned"})
	assert.NoError(t, err, "the twin arcs were named")
}

func TestALoopOfSilentArcsIsSummed(t *testing.T) {
	// As written, x comes with probability 1/2 + 1/4 × 1/2 + ... = 2/3, and A is visited 4/3 times.
	m := testmodel.YAML(t, "start: A\nend: E\nstates:\n  A: {arcs: [{do: x, to: E}, {to: B}]}\n  B: {arcs: [{do: y, to: E}, {to: A}]}")
	fit := fitted(t, m, written(slices.Repeat([]string{"x", "x", "y"}, 100)...))
	for i, want := range []float64{200, 200, 100, 100} {
		assert.InDelta(t, want, fit.Arcs[i].Count, 0.01)
	}
}

func TestDeparturesSayWhereAndWhy(t *testing.T) {
	m := testmodel.YAML(t, `
start: A
end: E
vars: {n: 0}
states:
  A: {arcs: [{do: add, to: A, set: {n: 1}}, {do: pay, to: B, when: n > 0}]}
  B: {arcs: [{do: bye, to: E}]}`)
	fit := fitted(t, m, written("add,pay,bye", "add,pay", "add,pay", "pay,bye", "add,bye", "add,pay,help,bye", "add,pay,bye,add"))
	assert.Equal(t, []learn.Departure{
		{State: "B", Why: learn.Stopped, Cases: 2}, {State: "A", Event: "bye", Why: learn.NoArc, Cases: 1}, {State: "A", Event: "pay", Why: learn.Disabled, Cases: 1},
		{State: "B", Event: "help", Why: learn.UnknownEvent, Cases: 1}, {State: "E", Event: "add", Why: learn.Ended, Cases: 1},
	}, fit.Departures)
	assert.Equal(t, []float64{1, 6, 6, 5}, []float64{float64(fit.Followed), float64(fit.Unused), fit.Arcs[0].Count, fit.Arcs[1].Count})
	_, err := learn.Weights(t.Context(), logOf(t, written("other")), m, 0.95)
	assert.ErrorContains(t, err, `no case begins as the model does; the log has events such as ["other"]`)
}

func TestAGuardThatNeedsAReplyIsReportedAndTheOthersStillHold(t *testing.T) {
	m := testmodel.YAML(t, `
start: A
end: E
vars: {n: 0, price: 0, size: 0}
states:
  A:
    arcs:
      - {do: ask, to: A, set: {price: out.price}}
      - {do: buy, to: A, when: price > 3}
      - {do: once, to: A, when: n == 0, input: {x: {float: [0, 1]}}, set: {n: 1, size: input.x}}
      - {do: big, to: A, when: size > 0.5}
      - {do: odd, to: A, when: case % 2 == 1}
      - {to: E}`)
	fit := fitted(t, m, written("ask,buy,big,odd", "once,once"))
	require.Len(t, fit.Notes, 3)
	for i, arc := range []string{"buy", "big", "odd"} {
		assert.Contains(t, fit.Notes[i].Message, fmt.Sprintf("the guard of %q cannot be evaluated", arc))
	}
	assert.Equal(t, []learn.Departure{{State: "A", Event: "once", Why: learn.Disabled, Cases: 1}}, fit.Departures)
}

func TestPathsWithoutNumberAreFollowedWithoutGuards(t *testing.T) {
	m := testmodel.YAML(t, `
start: A
end: E
vars: {n: 0}
states:
  A: {arcs: [{name: spin, to: A, set: {n: n + 1}}, {do: go, to: B, when: n > 1}]}
  B: {arcs: [{do: pay, branch: [{if: out.ok, to: E, set: {n: 0}}, {to: B}]}]}`)
	fit := fitted(t, m, written("go,pay"))
	require.Len(t, fit.Notes, 1)
	assert.Contains(t, fit.Notes[0].Message, "no guard was evaluated")
	assert.Equal(t, 1, fit.Followed)
}

func ExampleWeights() {
	ctx, text := context.Background(), "case,event\n1,pay\n2,pay\n3,pay\n"
	m, _ := yamlfile.Read(strings.NewReader("{start: A, end: B, states: {A: {arcs: [{do: pay, to: B}, {do: cancel, to: B}]}}}"), "m.yaml")
	log, _ := eventlog.Read(ctx, []eventlog.Source{eventlog.Stream("example", strings.NewReader(text))}, eventlog.Options{Known: learn.Stimuli(m)})
	defer log.Close()
	fit, _ := learn.Weights(ctx, log, m, 0.95)
	for _, e := range fit.Arcs {
		fmt.Printf("%s %.3f, from %.3f to %.3f\n", e.Arc, e.Probability, e.Lower, e.Upper)
	}
	// Output:
	// pay 0.875, from 0.292 to 1.000
	// cancel 0.125, from 0.000 to 0.708
}
