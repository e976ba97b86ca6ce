package executor_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/executor"
	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/reliability"
)

func TestAResumedRunHasTheCasesOfAnUninterruptedOne(t *testing.T) {
	model := testmodel.YAML(t, "{start: A, end: B, states: {A: {arcs: [{do: stay, to: A}, {do: go, to: B}]}}}")
	config := configOf(t, model, 3, reliability.Rule{Cases: 12}, func(_ context.Context, start executor.Start, _ executor.Step) (any, error) {
		if start.Case%5 == 1 {
			return nil, errors.New("broke")
		}
		return nil, nil
	})
	var whole bytes.Buffer
	config.Record = &whole
	want := run(t, config)
	require.Equal(t, reliability.Fixed, want.Reliability.Method)
	casesOf := func(record []byte) (cases []string) {
		for _, m := range regexp.MustCompile(`(?m)^(\{"case":\d+,"origin":"random","verdict":"\w+"),"duration_ns":\d+(.*)`).FindAllSubmatch(record, -1) {
			cases = append(cases, string(m[1])+string(m[2]))
		}
		return slices.Sorted(slices.Values(cases))
	}
	require.Len(t, casesOf(whole.Bytes()), 12)

	// Case 2 was still in flight when the record was cut.
	lines := bytes.SplitAfter(whole.Bytes(), []byte("\n"))
	gapped, path := slices.Concat(slices.Delete(slices.Clone(lines[:6]), 3, 4)...), filepath.Join(t.TempDir(), reliability.RecordName)
	for cut := len(lines[0]) - 1; cut <= len(gapped); cut++ {
		require.NoError(t, os.WriteFile(path, gapped[:cut], 0o600))
		record, err := reliability.Reopen(path)
		require.NoError(t, err)
		_, err = reliability.Reopen(path)
		require.ErrorContains(t, err, "another process is writing")
		config.Resume, config.Workers = record, 2
		got := run(t, config)
		require.NoError(t, record.Close())

		after, err := os.ReadFile(path)
		require.NoError(t, err)
		require.Equal(t, casesOf(whole.Bytes()), casesOf(after), "cut at %d", cut)
		require.True(t, bytes.HasPrefix(after, gapped[:bytes.LastIndexByte(gapped[:cut], '\n')+1]))
		ledger, err := reliability.Open(path)
		require.NoError(t, err)
		for _, r := range []*reliability.Report{got, ledger.Report(reliability.Question{})} {
			require.Equal(t, want.Cases.Figure(reliability.Anytime, 0.95), *r.Reliability)
			require.Equal(t, want.Coverage, r.Coverage)
			require.ElementsMatch(t, want.Caveats, r.Caveats)
		}
	}
}
