package main

import (
	"cmp"
	"fmt"
	"io"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/sojourn/sojourn/export/text"
	"github.com/sojourn/sojourn/reliability"
)

// progress shows how a run is going: a bar on a terminal, and elsewhere a line now and then.
type progress struct {
	bar      *progressbar.ProgressBar
	terminal io.Writer
	notes    *text.Printer
	nextLine time.Time
}

func newProgress(cmd *cobra.Command, rule reliability.Rule) *progress {
	p := &progress{notes: notes(cmd), nextLine: time.Now().Add(10 * time.Second)}
	if stderr := cmd.ErrOrStderr(); isTerminal(stderr) {
		p.terminal = stderr
		p.bar = progressbar.NewOptions(cmp.Or(rule.Cases, -1), progressbar.OptionSetWriter(stderr), progressbar.OptionSetWidth(20),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish(), progressbar.OptionSetSpinnerChangeInterval(0),
			progressbar.OptionSetPredictTime(rule.Target == 0))
	}
	return p
}

func (p *progress) show(cases reliability.Tally) {
	status := text.Verdicts(cases)
	if cases.Total == 0 {
		status = "waiting for the first case"
	}
	if p.bar != nil {
		p.bar.Describe(status)
		_ = p.bar.Set(cases.Total) // A run does not stop for its bar.
	} else if time.Now().After(p.nextLine) {
		p.notes.Line("%s", status)
		p.nextLine = time.Now().Add(30 * time.Second)
	}
}

func (p *progress) clear() {
	if p.bar != nil {
		fmt.Fprint(p.terminal, "\r\x1b[K") // The whole line, with any ^C after the bar.
	}
}
