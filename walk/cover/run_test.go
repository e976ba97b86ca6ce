package cover_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/executor"
	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
	"github.com/sojourn/sojourn/walk/cover"
	"github.com/sojourn/sojourn/walk/values"
)

// reply answers a step, given the stimuli of its case so far, its own included.
type reply func(step executor.Step, history string) (any, error)

type system struct {
	reply   reply
	history string
}

func (s *system) Reset(context.Context, executor.Start) error { s.history = ""; return nil }

func (s *system) Step(_ context.Context, step executor.Step) (any, error) {
	s.history += " " + step.Do
	return s.reply(step, s.history)
}

type outcome struct {
	*reliability.Report
	plan *cover.Plan
	gaps []cover.Gap
	sent map[string]int // by stimulus
}

func run(t *testing.T, m *usage.Model, workers int, answer reply) outcome {
	t.Helper()
	const endless = 50_000
	g := walk.New(testmodel.Chain(t, m), walk.Options{Seed: 1})
	plan, err := cover.New(t.Context(), g, cover.Options{Inputs: &values.Options{}})
	require.NoError(t, err)
	var mutex sync.Mutex
	o, progress := outcome{plan: plan, sent: map[string]int{}}, plan.Start()
	counted := func(step executor.Step, history string) (any, error) {
		mutex.Lock()
		defer mutex.Unlock()
		o.sent[step.Do]++
		return answer(step, history)
	}
	o.Report, err = executor.Run(t.Context(), executor.Config{
		Model: m, Generator: g, Cases: executor.Planned(progress.Suite()), Workers: workers, Rule: reliability.Rule{Cases: endless},
		Launch: func(context.Context, int) (executor.System, error) { return &system{reply: counted}, nil },
	})
	require.NoError(t, err)
	require.Less(t, o.Cases.Total, endless/2)
	require.Nil(t, o.Reliability)
	o.gaps = progress.Gaps()
	return o
}

func failing(do string) reply {
	return func(step executor.Step, _ string) (any, error) {
		if step.Do == do {
			return nil, errors.New("broken")
		}
		return nil, nil
	}
}

const till = `
start: Till
end: Left
states:
  Till:
    arcs:
      - do: pay
        branch:
          - {if: out == "paid", to: Till, weight: 95}
          - {to: Declined, weight: 5}
      - {do: leave, to: Left}
  Declined:
    arcs:
      - {do: retry, to: Till}
      - {do: complain, to: Left}
`

func TestARareBranchIsTriedUntilItIsTaken(t *testing.T) {
	for _, workers := range []int{1, 4} {
		payments := 0
		o := run(t, testmodel.YAML(t, till), workers, func(step executor.Step, _ string) (any, error) {
			if step.Do == "pay" {
				payments++
			}
			return map[bool]string{true: "paid"}[payments%20 != 0], nil
		})
		assert.Empty(t, o.gaps)
		assert.Equal(t, usage.Share{Covered: 5, Total: 5}, o.Coverage.Arcs)
		if workers == 1 {
			assert.Equal(t, 40, o.sent["pay"], "once declined for each arc behind it")
		}
	}
}

func TestABranchThatIsNeverTakenIsGivenUpByItsWeight(t *testing.T) {
	o := run(t, testmodel.YAML(t, till), 1, func(executor.Step, string) (any, error) { return "paid", nil })
	assert.InDelta(t, 135, o.sent["pay"], 2, "0.95¹³⁵ is under one in a thousand")
	assert.Equal(t, []cover.Gap{
		{What: "Till -pay-> Declined", Why: cover.NotTaken},
		{What: "Declined -retry-> Till", Why: cover.NotTaken},
		{What: "Declined -complain-> Left", Why: cover.NotTaken},
	}, o.gaps)
	assert.Equal(t, o.Cases.Total, o.Cases.Passed)
}

const house = `
start: Garden
end: Gone
states:
  Garden: {arcs: [{do: door, to: Hall}, {do: ladder, to: Roof}]}
  Roof: {arcs: [{do: skylight, to: Hall}]}
  Hall: {arcs: [{do: left, to: Gone}, {do: right, to: Gone}, {do: down, to: Cellar}]}
  Cellar: {arcs: [{do: hatch, to: Gone}]}
`

func TestWhatLiesBehindAFailureIsCoveredByAnotherRoute(t *testing.T) {
	o := run(t, testmodel.YAML(t, house), 1, failing("door"))
	assert.Empty(t, o.gaps)
	assert.Equal(t, usage.Share{Covered: 7, Total: 7}, o.Coverage.Arcs)
	assert.Equal(t, 1, o.Cases.Failed)
}

func TestWhatLiesOnlyBehindAFailureIsListed(t *testing.T) {
	o := run(t, testmodel.YAML(t, house), 1, failing("down"))
	assert.Equal(t, []cover.Gap{{What: "Cellar -hatch-> Gone", Why: cover.Blocked}}, o.gaps)
	assert.Equal(t, 2, o.Cases.Failed)
}

func TestARowThatFailsDoesNotCostTheOthers(t *testing.T) {
	m := testmodel.YAML(t, `{start: A, end: C, states: {A: {arcs: [{do: set, to: B, input: {k: {one_of: [1, 2, 3, 4, 5, 6]}}}]}, B: {arcs: [{do: end, to: C}]}}}`)
	var sent []int
	o := run(t, m, 1, func(step executor.Step, _ string) (any, error) {
		if step.Do == "set" {
			if sent = append(sent, step.Int("k")); len(sent) < 6 {
				return nil, errors.New("broken")
			}
		}
		return nil, nil
	})
	assert.ElementsMatch(t, []int{1, 2, 3, 4, 5, 6}, sent)
	assert.Empty(t, o.gaps)
	assert.Equal(t, 1, o.sent["end"])
}

func TestGuardsThatNeedRepliesAreTriedAsTheCaseGoes(t *testing.T) {
	m := testmodel.YAML(t, `
start: A
end: Z
vars: {level: 0}
states:
  A:
    arcs:
      - {do: fill, to: A, set: {level: out}}
      - {do: look, to: A}
      - {do: pour, to: B, when: level >= 6}
      - {do: burst, to: A, when: level < 0}
      - {do: leave, to: Z, when: level > 0}
  B: {arcs: [{do: wipe, to: A}, {do: run, to: Z}]}
`)
	for _, workers := range []int{1, 3} {
		o := run(t, m, workers, func(_ executor.Step, history string) (any, error) { return strings.Count(history, "fill"), nil })
		assert.Equal(t, []cover.Gap{{What: "A -burst-> A", Why: cover.StayedShut}}, o.gaps)
		assert.Equal(t, usage.Share{Covered: 6, Total: 7}, o.Coverage.Arcs)
		assert.Equal(t, o.Cases.Total, o.Cases.Passed)
		assert.Less(t, o.Steps, 2000)
	}
}

// randomBranches makes a model in which replies pick branches, and may set the variable that guards read.
func randomBranches(r *rand.Rand) string {
	states := 2 + r.IntN(5)
	text := fmt.Sprintf("start: s0\nend: s%d\nvars: {n: 0}\n%sstates:\n", states, []string{"", "mean_length: 9\n"}[r.IntN(2)])
	set := []string{"", ", set: {n: (n + 1) % 3}", ", set: {n: n + 1}", ", set: {n: out}"}[r.IntN(4)]
	for s := range states {
		text += fmt.Sprintf("  s%d:\n    arcs:\n      - {do: on%[1]d, to: s%d}\n", s, s+1)
		for a := range r.IntN(3) {
			more := []string{"", set, set, ", when: n > 0", ", input: {k: {int: [1, 9]}}"}[r.IntN(5)]
			if r.IntN(2) == 0 {
				text += fmt.Sprintf("      - {do: go%d, to: s%d%s}\n", a, r.IntN(states+1), more)
			} else {
				text += fmt.Sprintf("      - {do: try%d%s, branch: [{if: out == 0, to: s%d}, {to: s%d}]}\n", a, more, r.IntN(states+1), r.IntN(states+1))
			}
		}
	}
	return text
}

func TestEveryRunEndsAndAccountsForEveryArc(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for i := range 60 {
		text, mood := randomBranches(r), rand.New(rand.NewPCG(uint64(i), 9))
		o := run(t, testmodel.YAML(t, text), 1+i%4, func(step executor.Step, _ string) (any, error) {
			switch {
			case i%3 == 1 && (step.Do == "go1" || mood.IntN(8) == 0):
				return nil, errors.New("broken")
			case i%3 == 2:
				return 1, nil
			}
			return mood.IntN(2), nil
		})
		listed := 0
		for _, gap := range append(o.gaps, o.plan.Gaps...) {
			require.NotEqual(t, cover.Stopped, gap.Why, text)
			if !strings.HasPrefix(gap.What, "some rows") {
				listed++
			}
		}
		require.Equal(t, o.Coverage.Arcs.Total, o.Coverage.Arcs.Covered+listed, text)
		require.Zero(t, o.Cases.Inconclusive, text)
		if i%3 == 0 && o.plan.Blind {
			require.Empty(t, o.gaps, text)
		}
	}
}
