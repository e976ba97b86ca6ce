package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/graphwalker"
)

// useFileDefaults sets the flags for which a GraphWalker file has its own values.
// Whoever says how many cases, or asks for a figure, gets random cases as from any model.
func useFileDefaults(cmd *cobra.Command, model *usage.Model) error {
	defaults, flags := graphwalker.DefaultsOf(model), cmd.Flags()
	set := func(name string, v any) error {
		if flags.Lookup(name) == nil || flags.Changed(name) {
			return nil
		}
		notes(cmd).Line("--%s %v comes from the model's file", name, v)
		return flags.Set(name, fmt.Sprint(v))
	}
	if defaults.Seed != 0 {
		if err := set("seed", defaults.Seed); err != nil {
			return err
		}
	}
	switch decided := slices.ContainsFunc([]string{"strategy", "suite", "cases", "target", "confidence", "duration", "profile", "shard"}, flags.Changed); {
	case decided || cmd.Name() != "generate" && cmd.Name() != "run":
	case defaults.Cover:
		defer notes(cmd).Line("For random cases, which give a reliability figure, pass --cases N.")
		return set("strategy", "cover")
	case defaults.Duration > 0:
		return set("duration", defaults.Duration)
	}
	return nil
}
