package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sojourn/sojourn/export/text"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format"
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
		groups := format.Groups(paths, model.options)
		each := make([]usage.Findings, len(groups))
		for i, files := range groups {
			m, err := model.load(files)
			if err == nil {
				if each[i], err = usage.Check(cmd.Context(), m, usage.Options{Profile: model.profile}); err != nil {
					return err
				}
			} else if problems, located := errors.AsType[usage.Problems](err); located {
				each[i].Problems = problems
			} else {
				each[i].Problems.Errorf(usage.InFile(files[0]), "%v", err)
			}
			all.States, all.Arcs, all.Unfolded = all.States+each[i].States, all.Arcs+each[i].Arcs, all.Unfolded+each[i].Unfolded
			all.Problems = append(all.Problems, each[i].Problems...)
		}
		err := result.show(cmd, all, func(p *text.Printer) {
			for i, files := range groups {
				p.Findings(strings.Join(files, " + "), each[i])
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
