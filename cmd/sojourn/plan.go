package main

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/sojourn/sojourn/executor"
	"github.com/sojourn/sojourn/export/text"
	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/walk"
)

type planFlags struct {
	model    modelFlags
	result   resultFlags
	aim      reliability.Aim
	perCase  time.Duration
	failures uint16
}

func planCommand() *cobra.Command {
	f := planFlags{aim: reliability.Aim{Confidence: reliability.DefaultConfidence, Workers: 1}}
	cmd := &cobra.Command{
		Use:   "plan [MODEL...] --target R",
		Short: "Say how many cases and hours it takes to show a target",
		Example: `  sojourn plan --target 0.999 --assume 0.9998 --per-case 2s
  sojourn plan shop.yaml --target 0.9999 --workers 8`,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.Var((*probability)(&f.aim.Target), "target", "the reliability to show")
	flags.Var((*probability)(&f.aim.Confidence), "confidence", "the confidence of the bound")
	flags.Var((*probability)(&f.aim.Assumed), "assume", "give the chance of showing it, if this is the true reliability")
	flags.Var((*duration)(&f.perCase), "per-case", "how long a case takes (default: by the model's takes)")
	flags.Var((*count)(&f.aim.Workers), "workers", "how many cases run at once")
	flags.Uint16Var(&f.failures, "failures", 5, "plan for up to `N` failures")
	f.model.add(cmd)
	f.result.add(cmd)
	return cmd
}

func (f *planFlags) run(cmd *cobra.Command, paths []string) error {
	aim := f.aim
	if aim.Target == 0 {
		return errors.New("plan needs the reliability to show, as in --target 0.999")
	}
	aim.Failures, aim.PerCase = int(f.failures), f.perCase.Seconds()
	aim.Cap = executor.CompleteRule(reliability.Rule{Target: aim.Target, Confidence: aim.Confidence}).Cases
	if len(paths) > 0 {
		_, chain, err := f.model.compile(cmd, paths)
		if err != nil {
			return err
		}
		if aim.PerCase == 0 {
			mean, err := reliability.SecondsPerCase(cmd.Context(), chain, walk.New(chain, walk.Options{Seed: 1}))
			if aim.PerCase = mean.Value; err != nil {
				return err
			} else if mean.Value == 0 {
				notes(cmd).Line("No arc says how long it takes, so there are no hours; add takes: to the model, or give --per-case.")
			} else if mean.Estimated() {
				notes(cmd).Line("The time of a case is estimated by simulation: %s s.", text.Figure(mean))
			}
		}
	}
	plan, err := aim.Plan()
	if err != nil {
		return err
	}
	return f.result.show(cmd, plan, func(p *text.Printer) { p.Plan(plan) })
}
