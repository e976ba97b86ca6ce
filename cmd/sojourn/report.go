package main

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sojourn/sojourn/export/page"
	"github.com/sojourn/sojourn/export/text"
	"github.com/sojourn/sojourn/reliability"
)

func reportCommand() *cobra.Command {
	var question reliability.Question
	var result resultFlags
	var output outputFlags
	cmd := &cobra.Command{
		Use:   "report FOLDER...",
		Short: "Report on runs, from their records alone",
		Example: `  sojourn report sojourn-runs/2027-01-02-150405 --target 0.99
  sojourn report monday tuesday -o both.html`,
		Args: cobra.MinimumNArgs(1),
	}
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		ledger, err := reliability.Open(paths...)
		if err != nil {
			return err
		}
		return conclude(cmd, ledger.Report(question), result, output, paths)
	}
	cmd.Flags().Var((*probability)(&question.Target), "target", "decide whether the records show this reliability (default: the run's)")
	cmd.Flags().Var((*probability)(&question.Confidence), "confidence", "the confidence of the bound (default: the run's)")
	output.add(cmd, "also write the report to a `FILE`: .html or .json")
	result.add(cmd)
	return cmd
}

// conclude writes a report's file, if one is named, prints the report, and returns its exit status.
func conclude(cmd *cobra.Command, report *reliability.Report, result resultFlags, file outputFlags, inputs []string) error {
	var writing error
	if file.path != "" {
		writing = file.write(cmd, inputs, func(w io.Writer) error {
			switch strings.ToLower(filepath.Ext(file.path)) {
			case ".html", ".htm":
				// An interrupted run gets its graph too.
				return page.Report(context.WithoutCancel(cmd.Context()), w, report, layOut)
			case ".json":
				return writeJSON(w, report)
			}
			return fmt.Errorf("a report is .html or .json, which %s is not", file.path)
		})
	}
	err := result.show(cmd, report, func(p *text.Printer) {
		if p.Report(report); file.path != "" && writing == nil {
			p.Line("report       %s", file.path)
		}
	})
	if result.json && file.path != "" && writing == nil {
		notes(cmd).Line("report: %s", file.path)
	}
	switch {
	case err != nil:
		return err
	case writing != nil:
		return writing
	case report.Outcome() == reliability.Fail:
		return exitStatus(exitFailed)
	case report.Outcome() == reliability.Inconclusive:
		return exitStatus(exitInconclusive)
	}
	return nil
}
