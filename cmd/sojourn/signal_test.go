//go:build linux

package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/reliability"
)

func TestASignalLeavesARecordAndNoProcess(t *testing.T) {
	// It answers five cases, starts a grandchild, and then takes no notice of its stdin.
	const adapter = `for id in 1 2 3 4 5 6 7 8 9 10 11; do read -r _; echo "{\"id\":$id}"; done; setsid sleep 600 & echo $$ $! >pids; wait`
	for signal, want := range map[syscall.Signal]struct {
		status int
		stop   reliability.Stop
	}{syscall.SIGINT: {exitInterrupted, reliability.StopInterrupt}, syscall.SIGKILL: {-1, reliability.StopUnknown}} {
		folder := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(folder, "m.csv"), []byte("from,to\nA,Z\n"), 0o600))
		run := exec.Command("sojourn", "run", "m.csv", "--out", ".", "--", "sh", "-c", adapter)
		run.Dir = folder
		require.NoError(t, run.Start())
		var pids []byte
		require.Eventually(t, func() bool {
			record, _ := os.ReadFile(filepath.Join(folder, reliability.RecordName))
			pids, _ = os.ReadFile(filepath.Join(folder, "pids"))
			return bytes.Count(record, []byte("\n")) == 1+5 && len(pids) > 0
		}, time.Minute, 10*time.Millisecond)

		require.NoError(t, run.Process.Signal(signal))
		require.Error(t, run.Wait())
		assert.Equal(t, want.status, run.ProcessState.ExitCode())
		ledger, err := reliability.Open(folder)
		require.NoError(t, err)
		report := ledger.Report(reliability.Question{})
		assert.Equal(t, []any{5, want.stop, reliability.Anytime}, []any{report.Cases.Total, report.Stopped, report.Reliability.Method})
		for pid := range strings.FieldsSeq(string(pids)) {
			assert.Eventually(t, func() bool {
				status, err := os.ReadFile("/proc/" + pid + "/stat")
				return err != nil || bytes.Contains(status, []byte(") Z "))
			}, 10*time.Second, 10*time.Millisecond)
		}
	}
}
