package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/sojourn/sojourn/executor"
	"github.com/sojourn/sojourn/export/text"
	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/walk"
)

type runFlags struct {
	walkFlags
	strategy  strategyFlags
	suite     *walk.Suite // nil for random cases
	stored    storedFlags
	system    systemFlags
	result    resultFlags
	config    executor.Config
	out, keep string
	resume    string
}

func runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run MODEL... (-- COMMAND... | --url URL | --rest URL)",
		Short: "Run cases against a system, and say how reliable it is",
		Long: `Run cases against a system, and say how reliable it is.

The exit status is 1 if a case failed, else 3 if one was inconclusive, else 0.
With --target it is 0 if the target is shown, 3 if it is undecided and some
cases were inconclusive, and else 1. A waived failure does not set it; a
critical one always makes it 1.`,
		Example: `  sojourn run shop.yaml --cases 2000 -- python3 adapter.py
  sojourn run shop.yaml --strategy cover -- python3 adapter.py
  sojourn run shop.yaml --target 0.999 --workers 4 --url http://localhost:8080/
  sojourn run notes.yaml --rest http://localhost:8080/api
  sojourn run shop.yaml --suite suite.csv -- python3 adapter.py
  sojourn run shop.yaml --resume sojourn-runs/2027-01-02-150405 -- python3 adapter.py`,
		RunE: f.run,
	}
	f.add(cmd, "how many cases to run; with --target or --duration, the most (default 1000, or the whole of a planned suite)")
	f.strategy.add(cmd)
	f.stored.add(cmd)
	f.system.add(cmd, &f.config)
	f.result.add(cmd)
	rule, flags := &f.config.Rule, cmd.Flags()
	rule.Confidence = reliability.DefaultConfidence
	flags.Var((*probability)(&rule.Target), "target", "stop when this reliability is shown or refuted")
	flags.Var((*probability)(&rule.Confidence), "confidence", "the confidence of the bound")
	flags.Var((*duration)(&rule.Duration), "duration", "begin no case after this time")
	flags.BoolVar(&rule.FailFast, "fail-fast", false, "stop at the first case that fails")
	addRecordFlags(flags, &f.config.Build, &f.out)
	flags.StringVar(&f.keep, "keep", "failures", "the cases whose inputs and replies are recorded: `failures|all`")
	f.addResume(flags)
	f.addFailures(flags)
	return cmd
}

func addRecordFlags(flags *pflag.FlagSet, build, out *string) {
	flags.StringVar(build, "build", "", "a `LABEL` for what is tested; runs with the same one can be pooled")
	flags.StringVar(out, "out", "", "the `FOLDER` for the record and the report (default: a new one under "+reliability.RunsFolder+")")
}

// pageBeside is where the page of a record goes.
func pageBeside(record *os.File) outputFlags {
	return outputFlags{path: filepath.Join(filepath.Dir(record.Name()), "report.html"), replace: true}
}

func (f *runFlags) run(cmd *cobra.Command, args []string) error {
	paths, err := f.configure(cmd, args)
	if err != nil {
		return err
	}
	record, err := f.record(cmd)
	if err != nil {
		return err
	}
	progress := newProgress(cmd, f.config.Rule)
	f.config.Record, f.config.Progress = record, progress.show
	if err := f.prepareFailures(cmd, paths, filepath.Dir(record.Name()), progress); err != nil {
		return errors.Join(err, record.Close())
	}
	report, err := executor.Run(cmd.Context(), f.config)
	progress.clear()
	printRemarks(cmd, f.suite)
	f.stored.printRemarks(cmd)
	f.system.printRemarks(cmd)
	if err := errors.Join(err, record.Close()); err != nil {
		return err
	}
	f.addReplays(cmd, args, report)
	return conclude(cmd, report, f.result, pageBeside(record), paths)
}

// record returns the file that a configured run writes to.
func (f *runFlags) record(cmd *cobra.Command) (*os.File, error) {
	if f.config.Options = f.options(cmd.Flags()); f.config.Resume != nil {
		return f.config.Resume.File, f.checkResumed()
	}
	return reliability.Create(f.out)
}

// configure checks all that it can before a record is made, and returns the model's files.
func (f *runFlags) configure(cmd *cobra.Command, args []string) (paths []string, err error) {
	const mostWorkers = 10_000
	paths, command := splitAtDash(cmd, args)
	c := &f.config
	if cmd.Flags().Changed("resume") {
		if paths, err = f.reopen(cmd, paths); err != nil {
			return nil, err
		}
	}
	if err := f.system.check(command); err != nil {
		return nil, err
	} else if err := oneModel(cmd, paths); err != nil {
		return nil, err
	} else if c.KeepAll = f.keep == "all"; !c.KeepAll && f.keep != "failures" {
		return nil, fmt.Errorf("--keep is failures or all, not %q", f.keep)
	} else if c.Workers > mostWorkers {
		return nil, fmt.Errorf("--workers is past the limit of %d", mostWorkers)
	} else if err := f.stored.load(cmd, f.modelFlags.options.Encoding); err != nil {
		return nil, err
	}
	if c.Model, c.Generator, err = f.generator(cmd, paths); err != nil {
		return nil, err
	}
	model := c.Model // A system may change what is recorded of it.
	if err := f.system.connect(cmd, command, c); err != nil {
		return nil, err
	}
	c.Rule.Cases = int(f.cases)
	request := planRequest{generator: c.Generator, cases: c.Rule.Cases, usual: executor.DefaultCases, target: c.Rule.Target > 0}
	if f.suite, err = f.strategy.plan(cmd, request); err != nil {
		return nil, err
	} else if f.stored.suite != nil {
		return paths, f.stored.use(cmd, model, c)
	} else if f.suite != nil {
		f.useSuite()
		return paths, nil
	}
	if c.Rule = executor.CompleteRule(c.Rule); c.Rule.Target > 0 && c.Rule.Cases > 0 {
		notes(cmd).Line("Showing %v takes %s if none fails; the run stops at %s at the latest (--cases).", c.Rule.Target,
			text.Counted(reliability.CasesToShow(c.Rule.Target, c.Rule.Confidence), "case"), text.Count(c.Rule.Cases))
	}
	return paths, nil
}

func (f *runFlags) useSuite() {
	rule := &f.config.Rule
	if size := f.suite.Size; size > 0 && (rule.Cases == 0 || size < rule.Cases) {
		rule.Cases = size
	}
	f.config.Cases = executor.Planned(f.suite)
}
