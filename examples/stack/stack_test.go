// Package stack shows a usage test of a Go value, here the standard library's list.
package stack

import (
	"container/list"
	"testing"

	"github.com/sojourn/sojourn/executor"
	"github.com/sojourn/sojourn/sojourntest"
)

func TestStack(t *testing.T) {
	sojourntest.Run(t, "stack.yaml", sojourntest.Options{Target: 0.99}, func() sojourntest.Step {
		stack := list.New()
		return func(step executor.Step) (any, error) {
			if step.Do == "push" {
				return stack.PushBack(step.Int("value")).Value, nil
			}
			return stack.Remove(stack.Back()), nil
		}
	})
}
