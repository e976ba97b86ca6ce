package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/sojourn/sojourn/export/text"
	"github.com/sojourn/sojourn/usage"
)

func checkCommand() *cobra.Command {
	var model modelFlags
	var result resultFlags
	cmd := &cobra.Command{
		Use:     "check MODEL...",
		Short:   "List every problem in a model, with its place and its remedy",
		Example: "  sojourn check shop.yaml",
		Args:    cobra.MinimumNArgs(1),
	}
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		var all usage.Findings
		each := make([]usage.Findings, len(paths))
		for i, path := range paths {
			m, err := model.load([]string{path})
			if err == nil {
				if each[i], err = usage.Check(cmd.Context(), m, usage.Options{Profile: model.profile}); err != nil {
					return err
				}
			} else if problems, located := errors.AsType[usage.Problems](err); located {
				each[i].Problems = problems
			} else {
				each[i].Problems.Errorf(usage.InFile(path), "%v", err)
			}
			all.States, all.Arcs, all.Unfolded = all.States+each[i].States, all.Arcs+each[i].Arcs, all.Unfolded+each[i].Unfolded
			all.Problems = append(all.Problems, each[i].Problems...)
		}
		err := result.show(cmd, all, func(p *text.Printer) {
			for i, path := range paths {
				p.Findings(path, each[i])
			}
		})
		if err == nil && all.Problems.Err() != nil {
			return exitStatus(exitBadInput)
		}
		return err
	}
	model.add(cmd)
	result.add(cmd)
	return cmd
}
