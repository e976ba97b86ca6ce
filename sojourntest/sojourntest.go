// Package sojourntest runs a usage model against a Go value, inside go test.
package sojourntest

import (
	"context"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/sojourn/sojourn/executor"
	"github.com/sojourn/sojourn/export/text"
	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format"
	"github.com/sojourn/sojourn/walk"
)

// SeedVariable names the environment variable that repeats a run.
const SeedVariable = "SOJOURN_SEED"

// Options says how to run. The zero value runs 1,000 cases from a new seed.
type Options struct {
	Cases   int
	Target  float64 // if set, the test passes when this reliability is shown
	Seed    uint64
	Profile string
	Workers int
}

// Step applies one stimulus, and returns the model's out. An error fails the case.
type Step func(executor.Step) (out any, err error)

// Run runs random cases of the model in a file, and fails the test unless they
// pass, showing each failure shrunk. It calls begin at the start of each case, for a fresh system.
func Run(t testing.TB, modelFile string, options Options, begin func() Step) *reliability.Report {
	t.Helper()
	model, err := format.Load(modelFile, format.Options{})
	var chain *usage.Chain
	if err == nil {
		chain, err = usage.Compile(model, usage.Options{Profile: options.Profile})
	}
	if err == nil {
		options.Seed, err = seed(options.Seed)
	}
	var report *reliability.Report
	if err == nil {
		report, err = executor.Run(t.Context(), executor.Config{
			Model: model, Generator: walk.New(chain, walk.Options{Seed: options.Seed}), Workers: options.Workers,
			Rule:      reliability.Rule{Cases: options.Cases, Target: options.Target},
			Shrinking: executor.Shrinking{Time: executor.DefaultShrinkTime},
			Launch:    func(context.Context, int) (executor.System, error) { return &fresh{begin: begin}, nil },
		})
	}
	if err != nil {
		t.Fatal(err)
		return nil
	}
	var summary strings.Builder
	text.NewPrinter(&summary, false).Report(report)
	if report.Outcome() == reliability.Pass {
		t.Logf("\n%s", &summary)
	} else {
		t.Errorf("\n%s\nTo run the same cases again, set %s=%d.", &summary, SeedVariable, options.Seed)
	}
	return report
}

func seed(given uint64) (uint64, error) {
	if text := os.Getenv(SeedVariable); text != "" {
		return strconv.ParseUint(text, 10, 64)
	} else if given == 0 {
		return walk.NewSeed(), nil
	}
	return given, nil
}

// fresh is a system that is made anew for each case.
type fresh struct {
	begin func() Step
	step  Step
}

func (f *fresh) Reset(context.Context, executor.Start) error {
	f.step = f.begin()
	return nil
}

func (f *fresh) Step(_ context.Context, step executor.Step) (any, error) { return f.step(step) }
