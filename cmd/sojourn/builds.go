package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sojourn/sojourn/export/text"
	"github.com/sojourn/sojourn/reliability"
)

// alsoCompareRuns lets the compare command take two runs in place of models.
func alsoCompareRuns(cmd *cobra.Command, result *resultFlags) {
	confidence, models := probability(reliability.DefaultConfidence), cmd.RunE
	cmd.Flags().Var(&confidence, "confidence", "of two runs: how sure it must be that one is worse")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if !slices.ContainsFunc(paths, reliability.IsRun) {
			return models(cmd, paths)
		} else if len(paths) != 2 || cmd.Flags().Changed("profile") {
			return errors.New("to compare runs, name just the old one's folder and then the new one's")
		}
		var ledgers [2]*reliability.Ledger
		for i, path := range paths {
			var err error
			if ledgers[i], err = reliability.Open(path); err != nil {
				return err
			}
		}
		c, err := reliability.Compare(ledgers[0], ledgers[1], float64(confidence))
		if err != nil {
			return err
		} else if err := result.show(cmd, c, func(p *text.Printer) { p.Builds(c) }); err != nil {
			return err
		}
		return map[reliability.Change]error{reliability.Worse: exitStatus(exitFailed), reliability.Unclear: exitStatus(exitInconclusive)}[c.Change]
	}
}
