package sojourntest_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sojourn/sojourn/executor"
	"github.com/sojourn/sojourn/sojourntest"
)

// recorder keeps the failure that it is told of.
type recorder struct {
	testing.TB
	failure string
}

func (r *recorder) Errorf(format string, args ...any) { r.failure = fmt.Sprintf(format, args...) }
func (r *recorder) Fatal(args ...any)                 { r.failure = fmt.Sprint(args...) }

// queue is no stack.
func queue() sojourntest.Step {
	var items []int
	return func(step executor.Step) (any, error) {
		if step.Do == "push" {
			items = append(items, step.Int("value"))
			return nil, nil
		}
		first := items[0]
		items = items[1:]
		return first, nil
	}
}

func TestAFailureShowsItsStepsAndHowToRepeatIt(t *testing.T) {
	t.Setenv(sojourntest.SeedVariable, "42")
	r := &recorder{TB: t}
	sojourntest.Run(r, "../examples/stack/stack.yaml", sojourntest.Options{Cases: 20}, queue)
	assert.Regexp(t, `(?s)shrunk to 3 steps.*expected out == last\(old.items\), but out = \d+, old.items = \[.*push \{"value":.*SOJOURN_SEED=42`, r.failure)
}

func TestAMissingModelFailsTheTest(t *testing.T) {
	r := &recorder{TB: t}
	sojourntest.Run(r, "missing.yaml", sojourntest.Options{}, queue)
	assert.Contains(t, r.failure, "missing.yaml")
}
