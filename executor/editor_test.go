package executor_test

import (
	"context"
	"iter"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/executor"
	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/walk"
)

// stuckEditor gives a token at login, and never returns from any other step.
type stuckEditor struct{ release <-chan struct{} }

func (stuckEditor) Reset(context.Context, executor.Start) error { return nil }
func (stuckEditor) Secrets() iter.Seq[string]                   { return slices.Values([]string{"the-token"}) }
func (stuckEditor) Abridge(out any) any                         { return out }

func (e stuckEditor) Step(_ context.Context, step executor.Step) (any, error) {
	if step.Do != "login" {
		<-e.release
	}
	return "the-token", nil
}

func TestAnEditorThatIsLeftBehindLeaksNoSecret(t *testing.T) {
	t.Parallel()
	m := testmodel.YAML(t, "{start: A, end: Z, states: {A: {arcs: [{do: login, to: B}]}, B: {arcs: [{do: hang, to: Z}]}}}")
	var record strings.Builder
	report, err := executor.Run(t.Context(), executor.Config{
		Model: m, Generator: walk.New(testmodel.Chain(t, m), walk.Options{}), Rule: reliability.Rule{Cases: 1}, Timeout: 50 * time.Millisecond, Record: &record,
		Launch: func(context.Context, int) (executor.System, error) { return stuckEditor{t.Context().Done()}, nil },
	})
	require.NoError(t, err)
	require.Equal(t, 1, report.Cases.Failed)
	require.NotContains(t, record.String(), "the-token")
}
