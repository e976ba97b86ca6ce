package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/usage"
)

const (
	bareResume = "--out"      // what --resume has when it is given no folder
	suiteHash  = "suite-hash" // among a record's options, though no flag
)

// adjustable reports whether a flag carries over to a resumed run, but may be given anew.
func adjustable(flag string) bool {
	return slices.Contains([]string{"suite", "keep", "workers", "timeout", "start-timeout", "shrink", "shrink-steps", "repeats"}, flag)
}

func (f *runFlags) addResume(flags *pflag.FlagSet) {
	flags.StringVar(&f.resume, "resume", "", "go on with the run in this `FOLDER`, as its record has it; --cases can raise its cap")
	flags.Lookup("resume").NoOptDefVal = bareResume
}

// options returns what it takes to resume a run, beyond the rest of its header.
func (f *runFlags) options(flags *pflag.FlagSet) map[string]string {
	options := map[string]string{}
	flags.Visit(func(flag *pflag.Flag) {
		if flag.Name == "strategy" || f.strategy.owners[flag.Name] != "" || adjustable(flag.Name) {
			options[flag.Name] = flag.Value.String()
		}
	})
	if f.choice != "" { // As it was typed: it can be a file or a mix.
		options["profile"] = f.choice
	}
	if f.stored.suite != nil {
		options[suiteHash] = f.stored.suite.Hash()
	}
	return options
}

// reopen opens the record to resume and sets the flags from it. It returns the arguments that do not name the record.
func (f *runFlags) reopen(cmd *cobra.Command, paths []string) (_ []string, err error) {
	folders := slices.DeleteFunc([]string{f.out, f.resume}, func(name string) bool { return name == "" || name == bareResume })
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { // --resume FOLDER leaves the folder among the arguments.
		info, err := os.Stat(path)
		isRecord := err == nil && info.IsDir() || filepath.Base(path) == reliability.RecordName
		if isRecord {
			folders = append(folders, path)
		}
		return isRecord
	})
	if len(folders) == 0 {
		return nil, errors.New("--resume needs the folder of an earlier run, and none that exists is named; give it as in --resume FOLDER")
	} else if folders = slices.CompactFunc(folders, func(a, b string) bool { return filepath.Clean(a) == filepath.Clean(b) }); len(folders) > 1 {
		return nil, fmt.Errorf("a resumed run goes on in its own folder, so name one, not %s and %s", folders[0], folders[1])
	} else if f.config.Resume, err = reliability.Reopen(folders[0]); err != nil {
		return nil, err
	}
	switch h := f.config.Resume.Header; {
	case h.Results != nil:
		return nil, errors.New("this record has results from elsewhere, so there is no run to resume; add to them, and record them again")
	case h.Options["strategy"] == "cover":
		return nil, errors.New("a run of --strategy cover cannot be resumed, as each case depends on how those before it went; " +
			"start a new one, or generate the suite and run it with --suite, which can be")
	}
	return paths, f.adopt(cmd.Flags(), f.config.Resume)
}

// adopt gives the flags a record's values, and refuses those that were given others.
func (f *runFlags) adopt(flags *pflag.FlagSet, record *reliability.Reopened) error {
	h, rule := record.Header, record.Rule
	if f.cases == 0 {
		f.cases = count(rule.Cases)
	} else if rule.Cases == 0 {
		return errors.New("--cases conflicts with the record, which has no cap; leave it out")
	} else if int(f.cases) < rule.Cases {
		return fmt.Errorf("--cases %d conflicts with the record, which has %d; it can only be raised", f.cases, rule.Cases)
	}
	recorded := map[string]string{
		"seed": strconv.FormatUint(h.Seed, 10), "profile": h.Profile, "build": h.Build, "max-steps": strconv.Itoa(h.MaxSteps), "strategy": randomStrategy,
		"target": (*probability)(&rule.Target).String(), "confidence": (*probability)(&rule.Confidence).String(),
		"duration": (*duration)(&rule.Duration).String(), "fail-fast": strconv.FormatBool(rule.FailFast), "suite": "",
	}
	for name := range f.strategy.owners {
		recorded[name] = flags.Lookup(name).DefValue
	}
	maps.Copy(recorded, h.Options)
	for _, name := range slices.Sorted(maps.Keys(recorded)) {
		switch flag, was := flags.Lookup(name), recorded[name]; {
		case flag == nil, flag.Changed && adjustable(name) && was != "":
		case flag.Changed && flag.Value.String() != was:
			return fmt.Errorf("--%s %s conflicts with the record, which has %q; leave it out, or start a new run", name, flag.Value, was)
		case name == "seed" || was != flag.DefValue && (name != "profile" || was != usage.DefaultProfile):
			if err := flags.Set(name, was); err != nil {
				return fmt.Errorf("%s: %w", record.Name(), err)
			}
		}
	}
	flags.Lookup("cases").Changed = true // Or a model's file could choose the strategy or the duration.
	return nil
}

// checkResumed makes sure that a configured run has the record's suite, and takes from its time what was used.
func (f *runFlags) checkResumed() error {
	c := &f.config
	was := c.Resume.Header.Options
	if c.Options[suiteHash] != was[suiteHash] {
		return fmt.Errorf("--suite %s does not have the cases that the run began with; give that suite, or start a new run", f.stored.path)
	}
	if workers, _ := strconv.Atoi(was["workers"]); c.Rule.Duration > 0 {
		c.Rule.Duration = max(c.Rule.Duration-c.Resume.Took/time.Duration(max(workers, 1)), 1)
	}
	return nil
}
