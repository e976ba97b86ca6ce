package executor_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/sojourn/sojourn/executor"
	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format"
	"github.com/sojourn/sojourn/walk"
)

// system is a Go value made of a function, which is also told how its case began.
type system struct {
	start executor.Start
	step  stepFunc
}

type stepFunc func(ctx context.Context, start executor.Start, step executor.Step) (any, error)

func (s *system) Reset(_ context.Context, start executor.Start) error { s.start = start; return nil }

func (s *system) Step(ctx context.Context, step executor.Step) (any, error) {
	return s.step(ctx, s.start, step)
}

func launch(step stepFunc) executor.Launch {
	return func(context.Context, int) (executor.System, error) { return &system{step: step}, nil }
}

func passes(context.Context, executor.Start, executor.Step) (any, error) { return nil, nil }

func ExampleRun() {
	model, _ := format.Load("../examples/stack/stack.yaml", format.Options{})
	chain, _ := usage.Compile(model, usage.Options{})
	report, _ := executor.Run(context.Background(), executor.Config{
		Model:     model,
		Generator: walk.New(chain, walk.Options{Seed: 1}),
		Rule:      reliability.Rule{Target: 0.99},
		Launch:    launch(func(context.Context, executor.Start, executor.Step) (any, error) { return -1, nil }),
	})
	fmt.Println(report.Decision, "by", report.Failures[0].Check)
	// Output: refuted by out == last(old.items)
}

func configOf(t testing.TB, model *usage.Model, seed uint64, rule reliability.Rule, step stepFunc) executor.Config {
	return executor.Config{Model: model, Generator: walk.New(testmodel.Chain(t, model), walk.Options{Seed: seed}), Rule: rule, Launch: launch(step)}
}

func run(t testing.TB, config executor.Config) *reliability.Report {
	t.Helper()
	report, err := executor.Run(t.Context(), config)
	require.NoError(t, err)
	return report
}

// A case has the risky step with probability 1/10.
const risky = `
start: A
end: Z
states:
  A: {arcs: [{do: safe, to: A, weight: 10}, {do: risky, to: Z, weight: 1}, {do: leave, to: Z, weight: 9}]}`

func failsAtRisk(delay time.Duration) stepFunc {
	return func(_ context.Context, _ executor.Start, step executor.Step) (any, error) {
		if step.Do != "risky" {
			return nil, nil
		}
		time.Sleep(delay)
		return nil, errors.New("broke")
	}
}

func TestTheBoundKeepsItsConfidence(t *testing.T) {
	const truth = 0.9
	model := testmodel.YAML(t, risky)
	for name, c := range map[string]struct {
		rule          reliability.Rule
		workers, runs int
		delay         time.Duration
	}{
		"fixed number":                 {reliability.Rule{Cases: 100}, 1, 1000, 0},
		"target just above the truth":  {reliability.Rule{Target: 0.901, Cases: 500}, 1, 1000, 0},
		"stop at the first failure":    {reliability.Rule{FailFast: true}, 1, 1000, 0},
		"target, and slow failures":    {reliability.Rule{Target: 0.901, Cases: 150}, 16, 300, 2 * time.Millisecond},
		"time limit and slow failures": {reliability.Rule{Duration: 2 * time.Millisecond}, 16, 300, 5 * time.Millisecond},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wrong, sumOfBounds := 0, 0.0
			for seed := range c.runs {
				config := configOf(t, model, uint64(seed), c.rule, failsAtRisk(c.delay))
				config.Workers = c.workers
				if f := run(t, config).Reliability; f != nil {
					if sumOfBounds += f.Lower; f.Lower > truth {
						wrong++
					}
				}
			}
			tooMany := distuv.Binomial{N: float64(c.runs), P: 0.05}.Survival(float64(wrong) - 1)
			assert.Greater(t, tooMany, 0.001, "the bound was above the truth in %d of %d runs", wrong, c.runs)
			if c.rule.Cases > 0 {
				assert.Greater(t, sumOfBounds/float64(c.runs), 0.7, "a bound of 0 would always hold")
			}
		})
	}
}

func TestAnyNumberOfWorkersRunsTheCasesThatGenerateGives(t *testing.T) {
	model := testmodel.YAML(t, `
start: A
end: Z
vars: {n: 0}
states:
  A:
    arcs:
      - {do: add, to: A, when: n < 20, input: {k: {int: [1, 9]}}, set: {n: n + input.k}, weight: 4}
      - {do: leave, to: Z, weight: 1}`)
	want := make([]string, 500)
	g := walk.New(testmodel.Chain(t, model), walk.Options{Seed: 7})
	for c, err := range g.Cases(t.Context(), len(want)) {
		require.NoError(t, err)
		for i, arc := range c.Path {
			want[c.Number] += g.Chain.Do(arc) + value.JSON(c.Inputs[i])
		}
	}
	for _, workers := range []int{1, 5} {
		got := make([]string, len(want))
		config := configOf(t, model, 7, reliability.Rule{Cases: len(want)}, func(_ context.Context, start executor.Start, step executor.Step) (any, error) {
			got[start.Case] += step.Do + value.JSON(step.Input)
			return nil, nil
		})
		config.Workers = workers
		run(t, config)
		assert.Equal(t, want, got)
	}
}

const oneStep = "{start: A, end: Z, states: {A: {arcs: [{do: go, to: Z}]}}}"

func TestAGoValueThatMisbehavesGetsItsVerdictAndIsReplaced(t *testing.T) {
	release := make(chan struct{})
	defer close(release)
	for message, c := range map[string]struct {
		misbehave func(ctx context.Context) (any, error)
		verdict   reliability.Verdict
		launches  int32
	}{
		"wrong":            {func(context.Context) (any, error) { return nil, errors.New("wrong") }, reliability.Fail, 1},
		"no network":       {func(context.Context) (any, error) { return nil, executor.Inconclusive(errors.New("no network")) }, reliability.Inconclusive, 1},
		"not plain data":   {func(context.Context) (any, error) { return release, nil }, reliability.Inconclusive, 1},
		"panic: boom":      {func(context.Context) (any, error) { panic("boom") }, reliability.Fail, 2},
		"timed out":        {func(ctx context.Context) (any, error) { <-ctx.Done(); return nil, nil }, reliability.Fail, 2},
		"within 300ms":     {func(context.Context) (any, error) { <-release; return nil, nil }, reliability.Fail, 2},
		"as t.Fatal does;": {func(context.Context) (any, error) { new(testing.T).SkipNow(); return nil, nil }, reliability.Fail, 2},
	} {
		config := configOf(t, testmodel.YAML(t, oneStep), 1, reliability.Rule{Cases: 3}, nil)
		var launches atomic.Int32
		config.Timeout, config.Launch = 300*time.Millisecond, func(context.Context, int) (executor.System, error) {
			launches.Add(1)
			return &system{step: func(ctx context.Context, start executor.Start, _ executor.Step) (any, error) {
				if start.Case == 1 {
					return c.misbehave(ctx)
				}
				return nil, nil
			}}, nil
		}
		report := run(t, config)
		assert.Equal(t, []any{2, c.verdict, c.launches}, []any{report.Cases.Passed, report.Outcome(), launches.Load()}, message)
		assert.Contains(t, slices.Concat(report.Failures, report.Troubles)[0].Message, message)
	}
}

func TestACaseStopsAtItsFirstFailureAndKeepsRepliesAsTheyWere(t *testing.T) {
	reused := map[string]any{}
	report := run(t, configOf(t, testmodel.YAML(t, "{start: A, mean_length: 1e9, expect: out.n < 3, states: {A: {arcs: [{do: go, to: A}]}}}"), 1,
		reliability.Rule{Cases: 1}, func(context.Context, executor.Start, executor.Step) (any, error) {
			n, _ := reused["n"].(int)
			reused["n"] = n + 1
			return reused, nil
		}))
	var outs []any
	for _, exchange := range report.Failures[0].Trace {
		outs = append(outs, exchange.Out.Data)
	}
	assert.Equal(t, `[{"n":1},{"n":2},{"n":3}]`, value.JSON(outs))
}

func TestTenInconclusiveCasesInARowEndTheRun(t *testing.T) {
	report := run(t, configOf(t, testmodel.YAML(t, "{start: A, end: Z, vars: {n: 0}, states: {A: {arcs: [{do: go, to: Z, when: n > 0}]}}}"), 1, reliability.Rule{}, passes))
	assert.Equal(t, reliability.Tally{Total: 10, Inconclusive: 10}, report.Cases)
	assert.Equal(t, reliability.StopInconclusive, report.Stopped)
	assert.Contains(t, report.Troubles[0].Message, `no arc is enabled in "A" with n = 0`)
}

func TestAnInterruptDropsTheCaseInFlight(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	report, err := executor.Run(ctx, configOf(t, testmodel.YAML(t, oneStep), 1, reliability.Rule{}, func(ctx context.Context, start executor.Start, _ executor.Step) (any, error) {
		if start.Case == 5 {
			interrupt()
		}
		return nil, ctx.Err()
	}))
	require.NoError(t, err)
	assert.Equal(t, []any{reliability.Tally{Total: 5, Passed: 5}, reliability.StopInterrupt, reliability.Anytime}, []any{report.Cases, report.Stopped, report.Reliability.Method})
}

// disk is a record's file with only so much room.
type disk struct {
	sync.Mutex
	bytes.Buffer
	room int
}

func (d *disk) Write(p []byte) (int, error) {
	d.Lock()
	defer d.Unlock()
	n, _ := d.Buffer.Write(p[:min(len(p), d.room-d.Len())])
	if n < len(p) {
		return n, syscall.ENOSPC
	}
	return n, nil
}

func TestAFullDiskStopsTheRunAndLosesNoRecordedCase(t *testing.T) {
	config := configOf(t, testmodel.YAML(t, risky), 1, reliability.Rule{Cases: 1e9}, passes)
	record := &disk{room: 200_000}
	config.Record = record
	_, err := executor.Run(t.Context(), config)
	require.ErrorIs(t, err, syscall.ENOSPC)
	lines := bytes.Count(record.Bytes(), []byte("\n"))
	ledger, err := reliability.Read(&record.Buffer, "run.jsonl")
	require.NoError(t, err)
	assert.InDelta(t, lines-1, ledger.Cases().Passed, 1)
}

func TestFinishedCasesReachTheRecordWhileAnotherHangs(t *testing.T) {
	record := &disk{room: 1 << 20}
	config := configOf(t, testmodel.YAML(t, oneStep), 1, reliability.Rule{Cases: 4}, func(ctx context.Context, start executor.Start, _ executor.Step) (any, error) {
		for lines := 0; start.Case == 3 && lines < 1+3 && ctx.Err() == nil; time.Sleep(time.Millisecond) {
			record.Lock()
			lines = bytes.Count(record.Bytes(), []byte("\n"))
			record.Unlock()
		}
		return nil, nil
	})
	config.Record = record
	assert.Equal(t, 4, run(t, config).Cases.Passed)
}

func TestASecretFromAReplyIsMaskedWhereverItGoes(t *testing.T) {
	var record strings.Builder
	config := configOf(t, testmodel.YAML(t, `
start: A
end: Z
vars: {token: ""}
secret: [out.token]
states:
  A: {arcs: [{do: login, to: B, set: {token: out.token}}]}
  B: {arcs: [{do: get, to: Z, input: {auth: {expr: '"Bearer " + token'}}, expect: out.echo != input.auth}]}`), 1, reliability.Rule{Cases: 20},
		func(_ context.Context, _ executor.Start, step executor.Step) (any, error) {
			if step.Do == "login" {
				return map[string]any{"token": fmt.Sprint(`s3"cret`, rand.Int())}, nil
			}
			return map[string]any{"echo": step.Text("auth")}, nil
		})
	config.Record = &record
	report := run(t, config)
	assert.Equal(t, `expected out.echo != input.auth, but out.echo = "Bearer ***", input.auth = "Bearer ***"`, report.Failures[0].Message)
	assert.NotRegexp(t, `cret\d`, record.String())
}

func BenchmarkGoValue(b *testing.B) {
	for name, model := range map[string]*usage.Model{"random-1k": testmodel.Bench(b, "random-1k"), "two-step cases": testmodel.YAML(b, risky)} {
		b.Run(name, func(b *testing.B) {
			config, steps := configOf(b, model, 1, reliability.Rule{Cases: 100_000}, passes), 0
			for b.Loop() {
				record, err := reliability.Create(b.TempDir())
				require.NoError(b, err)
				config.Record = record
				steps += run(b, config).Steps
				require.NoError(b, record.Close())
			}
			b.ReportMetric(float64(steps)/b.Elapsed().Seconds()/1e6, "Msteps/s")
		})
	}
}
