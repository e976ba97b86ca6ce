package main

import (
	"cmp"
	"io"

	"github.com/spf13/cobra"

	"github.com/sojourn/sojourn/export/suite"
)

const defaultSuiteSize = 100

func generateCommand() *cobra.Command {
	var flags walkFlags
	var strategy strategyFlags
	var output outputFlags
	cmd := &cobra.Command{
		Use:     "generate MODEL",
		Short:   "Write test cases, without running them",
		Example: "  sojourn generate shop.yaml --cases 100 --seed 7 -o suite.jsonl",
		Args:    oneModel,
	}
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		_, g, err := flags.generator(cmd, paths)
		if err != nil {
			return err
		}
		planned, err := strategy.plan(cmd, planRequest{generator: g, cases: int(flags.cases), usual: defaultSuiteSize, offline: true})
		if err != nil {
			return err
		}
		defer printRemarks(cmd, planned)
		return output.write(cmd, paths, func(w io.Writer) error {
			format := suite.JSON(g.Chain.Outline)
			if planned != nil {
				return suite.Write(w, g.Chain.Outline, planned.Cases(cmd.Context(), g, int(flags.cases)), format)
			}
			return suite.WriteRandom(cmd.Context(), w, g, cmp.Or(int(flags.cases), defaultSuiteSize), format)
		})
	}
	flags.add(cmd, "how many cases to write (default 100, or the whole of a planned suite)")
	strategy.add(cmd)
	output.addGuarded(cmd, "the `FILE` to write (default: stdout)")
	cmd.Flags().Bool("json", false, "write JSON lines, as is the default")
	return cmd
}
