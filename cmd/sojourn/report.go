package main

import (
	"cmp"
	"io"

	"github.com/spf13/cobra"

	"github.com/sojourn/sojourn/export/text"
	"github.com/sojourn/sojourn/reliability"
)

func reportCommand() *cobra.Command {
	var question reliability.Question
	var result resultFlags
	var output outputFlags
	var evidence evidenceFlags
	var waivers []reliability.Waiver
	cmd := &cobra.Command{
		Use:   "report FOLDER...",
		Short: "Report on runs, from their records alone",
		Example: `  sojourn report sojourn-runs/2027-01-02-150405 --target 0.99
  sojourn report monday tuesday -o both.html
  sojourn report nightly -o junit.xml
  sojourn report monday --details --classical --profile bargain-hunter`,
		Args: cobra.MinimumNArgs(1),
	}
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		ledger, err := reliability.OpenWaiving(waivers, paths...)
		if err != nil {
			return err
		}
		report := ledger.Report(question)
		if err := evidence.fill(cmd.Context(), ledger, report); err != nil {
			return err
		}
		addReplays(report, "")
		return conclude(cmd, report, result, output, paths)
	}
	cmd.Flags().Var((*probability)(&question.Target), "target", "decide whether the records show this reliability (default: the run's)")
	cmd.Flags().Var((*probability)(&question.Confidence), "confidence", "the confidence of the bound (default: the run's)")
	evidence.add(cmd)
	cmd.Flags().BoolVar(&result.details, "details", false, "also print each requirement's and profile's figure, and the use between failures")
	output.add(cmd, "also write the report to a `FILE`: .html, .json, .xml (JUnit) or .md")
	result.addReportFormat(cmd)
	cmd.Flags().Var(waiverFile{&waivers}, "waive", "the known failures in this YAML file do not set the exit status (default: the run's)")
	result.add(cmd)
	return cmd
}

// conclude writes a report's file, if one is named, prints the report, and returns its exit status.
func conclude(cmd *cobra.Command, report *reliability.Report, result resultFlags, file outputFlags, inputs []string) error {
	var writing error
	if file.path != "" || result.format != "" {
		writing = file.write(cmd, inputs, func(w io.Writer) error { return writeReport(cmd.Context(), w, report, result.format, file.path) })
		if file.path == "" || file.path == "-" {
			return cmp.Or(writing, exitOf(report))
		}
	}
	err := result.show(cmd, report, func(p *text.Printer) {
		if p.Report(report); file.path != "" && writing == nil {
			p.Line("report       %s", file.path)
		}
		if result.details {
			p.Details(report)
		}
	})
	if result.json && file.path != "" && writing == nil {
		notes(cmd).Line("report: %s", file.path)
	}
	return cmp.Or(err, writing, exitOf(report))
}

func exitOf(report *reliability.Report) error {
	switch {
	case report.Outcome() == reliability.Fail:
		return exitStatus(exitFailed)
	case report.Outcome() == reliability.Inconclusive:
		return exitStatus(exitInconclusive)
	}
	return nil
}
