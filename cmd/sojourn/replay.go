package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/sojourn/sojourn/executor"
	"github.com/sojourn/sojourn/export/text"
	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
)

type replayFlags struct {
	model  modelFlags
	files  []string
	system systemFlags
	result resultFlags
	config executor.Config
	number int
	shrunk bool
}

func replayCommand() *cobra.Command {
	var f replayFlags
	cmd := &cobra.Command{
		Use:   "replay FOLDER --case N (-- COMMAND... | --url URL | --rest URL)",
		Short: "Run a recorded case again, and show each step with its reply",
		Long: `Run a recorded case again, and show each step with its reply.

The exit status is 1 if it fails, 3 if it is inconclusive or passes on another
path than the recorded one, and else 0. The record is not changed.`,
		Example: "  sojourn replay sojourn-runs/2027-01-02-150405 --case 17 --shrunk -- python3 adapter.py",
		RunE:    f.run,
	}
	flags := cmd.Flags()
	flags.IntVar(&f.number, "case", -1, "the case's number `N`")
	flags.Lookup("case").DefValue = "0" // So that help shows no default.
	flags.BoolVar(&f.shrunk, "shrunk", false, "replay what the case was shrunk to")
	flags.StringArrayVar(&f.files, "model", nil, "the model's `FILE`, for the secrets that the record lacks (default: where the run found it)")
	flags.StringVar(&f.config.Folder, "out", "", "the `FOLDER` for attached files (default: none is kept)")
	f.model.add(cmd)
	f.system.add(cmd, &f.config)
	f.result.add(cmd)
	flags.Lookup("workers").Hidden = true
	return cmd
}

func (f *replayFlags) run(cmd *cobra.Command, args []string) error {
	folders, command := splitAtDash(cmd, args)
	if len(folders) != 1 || f.number < 0 {
		return errors.New("replay needs one run's folder and --case N; see sojourn replay --help")
	} else if err := f.system.check(command); err != nil {
		return err
	}
	recalled, err := reliability.Recall(folders[0], f.number)
	if err != nil {
		return err
	} else if err := f.configure(cmd, recalled.Header, command); err != nil {
		return err
	}
	replay, err := executor.Replay(cmd.Context(), f.config, recalled, f.shrunk)
	if err == nil {
		err = f.result.show(cmd, replay, func(p *text.Printer) { p.Replay(replay) })
	}
	if err != nil {
		return err
	}
	return map[reliability.Verdict]error{reliability.Fail: exitStatus(exitFailed), reliability.Inconclusive: exitStatus(exitInconclusive)}[replay.Verdict]
}

// configure takes the record's model, or if that lacks its secrets the files that it came from.
func (f *replayFlags) configure(cmd *cobra.Command, h *reliability.Header, command []string) (err error) {
	c, files := &f.config, f.files
	if files == nil && h.Model.HoldsSecrets() {
		if files = h.Files; files == nil {
			return errors.New("the record has the model's secrets masked; name the model's file with --model")
		}
		notes(cmd).Line("The record has the model's secrets masked, so they are taken from %s.", files[0])
	}
	var chain *usage.Chain
	if c.Model = h.Model; files == nil {
		chain, err = usage.Compile(c.Model, usage.Options{Profile: h.Profile})
	} else {
		f.model.choice = cmp.Or(f.model.choice, h.Options["profile"], h.Profile)
		if c.Model, chain, err = f.model.compile(cmd, files); err != nil && f.files == nil {
			return fmt.Errorf("%v; if the model is elsewhere now, name it with --model", err) //nolint:errorlint // As problems, it would lose the remedy.
		}
	}
	if err != nil {
		return err
	}
	c.Generator = walk.New(chain, walk.Options{Seed: h.Seed, MaxSteps: h.MaxSteps})
	model := c.Model
	if err := f.system.connect(cmd, command, c); err != nil || files == nil {
		return err
	}
	for _, m := range []*usage.Model{model, c.Model} { // A system may change what is recorded of it.
		if hash, err := m.Encode(io.Discard); err != nil || hash == h.Hash && chain.Profile == h.Profile {
			return err
		}
	}
	return fmt.Errorf("%s is not the model that was run; name that with --model, and give the same --profile, --var, --start, --end and --mean-length", files[0])
}
