package main

import (
	"github.com/spf13/cobra"

	"github.com/sojourn/sojourn/export/text"
)

func simulateCommand() *cobra.Command {
	flags := walkFlags{cases: 10_000}
	var result resultFlags
	cmd := &cobra.Command{
		Use:     "simulate MODEL...",
		Short:   "Walk with no system: how long cases are, and what coverage to expect",
		Example: "  sojourn simulate shop.yaml --cases 100000",
		Args:    oneModel,
	}
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		_, g, err := flags.generator(cmd, paths)
		if err != nil {
			return err
		} else if _, err := g.CheckLength(cmd.Context()); err != nil {
			return err
		}
		simulation, err := g.Simulate(cmd.Context(), int(flags.cases))
		if err != nil {
			return err
		}
		return result.show(cmd, simulation, func(p *text.Printer) { p.Simulation(g.Chain.Outline, simulation) })
	}
	flags.add(cmd, "how many cases to walk")
	result.add(cmd)
	return cmd
}
