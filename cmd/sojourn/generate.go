package main

import (
	"cmp"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sojourn/sojourn/export/suite"
	"github.com/sojourn/sojourn/usage/format"
)

const defaultSuiteSize = 100

func generateCommand() *cobra.Command {
	var flags walkFlags
	var strategy strategyFlags
	var output outputFlags
	var kind suiteFormatFlags
	cmd := &cobra.Command{
		Use:   "generate MODEL...",
		Short: "Write test cases, without running them",
		Example: `  sojourn generate shop.yaml --cases 100 --seed 7 -o suite.jsonl
  sojourn generate shop.yaml --strategy cover -o checklist.md
  sojourn generate shop.yaml --template curl.tmpl -o smoke.sh`,
		Args: oneModel,
	}
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		write, err := kind.writer(output.path)
		if err != nil {
			return err
		}
		model, g, err := flags.generator(cmd, paths)
		if err != nil {
			return err
		}
		planned, err := strategy.plan(cmd, planRequest{generator: g, cases: int(flags.cases), usual: defaultSuiteSize, offline: true})
		if err != nil {
			return err
		}
		if planned == nil {
			flags.cases = cmp.Or(flags.cases, defaultSuiteSize)
		}
		cases, err := suite.New(model, g, planned, int(flags.cases))
		if err != nil {
			return err
		}
		err = output.write(cmd, slices.Concat(paths, format.Files(model), []string{kind.template}), func(w io.Writer) error {
			lost, err := write(cmd.Context(), w, cases)
			printNotes(cmd, lost)
			return err
		})
		if err == nil {
			printRemarks(cmd, planned)
		}
		return err
	}
	flags.add(cmd, "how many cases to write (default 100, or the whole of a planned suite)")
	strategy.add(cmd)
	output.addGuarded(cmd, "the `FILE` to write (default: stdout)")
	kind.add(cmd)
	return cmd
}
