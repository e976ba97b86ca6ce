package main

import (
	"cmp"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/sojourn/sojourn/executor"
	"github.com/sojourn/sojourn/export/text"
	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/usage"
)

// budget is a flag for a time that can be off.
type budget struct{ *duration }

func (b budget) Set(text string) error {
	if text == "off" || text == "0" || text == "0s" || text == "false" {
		*b.duration = 0
		return nil
	}
	return b.duration.Set(text)
}

// waiverFile is a flag that reads the waivers in a file.
type waiverFile struct{ waivers *[]reliability.Waiver }

func (f waiverFile) Set(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	*f.waivers, err = reliability.ReadWaivers(file, path)
	return err
}

func (waiverFile) String() string { return "" }
func (waiverFile) Type() string   { return "FILE" }

func (f *runFlags) addFailures(flags *pflag.FlagSet) {
	s := &f.config.Shrinking
	*s = executor.Shrinking{Time: executor.DefaultShrinkTime, Steps: executor.DefaultShrinkSteps, Repeats: executor.DefaultRepeats}
	flags.Var(budget{(*duration)(&s.Time)}, "shrink", "the time for repeating and shrinking the failures after the run, or off")
	flags.Var((*count)(&s.Steps), "shrink-steps", "the most steps for that")
	flags.Var((*count)(&s.Repeats), "repeats", "how often to repeat each distinct failure")
	addWaive(flags, &f.config.Waivers)
}

func addWaive(flags *pflag.FlagSet, waivers *[]reliability.Waiver) {
	flags.Var(waiverFile{waivers}, "waive", "the known failures in this YAML file do not set the exit status")
}

// prepareFailures gives a configured run what it needs if cases fail.
func (f *runFlags) prepareFailures(cmd *cobra.Command, paths []string, folder string, progress *progress) (err error) {
	c := &f.config
	if c.Resume != nil && c.Waivers != nil && !slices.Equal(c.Waivers, c.Resume.Header.Waivers) {
		return errors.New("a resumed run keeps its record's waivers; give the new ones to sojourn report --waive")
	}
	c.Folder, c.Shrinking.Begins = folder, func() {
		if progress.clear(); isTerminal(cmd.ErrOrStderr()) {
			notes(cmd).Line("Shrinking the failures for up to %v; Ctrl-C skips that.", c.Shrinking.Time.Round(time.Millisecond))
		}
	}
	c.Files, err = filesToReplay(c.Model, paths)
	return err
}

// filesToReplay returns where a model is, if its record will have secrets masked.
func filesToReplay(model *usage.Model, paths []string) (files []string, err error) {
	if model.HoldsSecrets() {
		files = make([]string, len(paths))
		for i := 0; i < len(paths) && err == nil; i++ {
			files[i], err = filepath.Abs(paths[i])
		}
	}
	return files, err
}

// addReplays gives each failure the command that replays it. The folder is for those that were not read from a record.
func addReplays(report *reliability.Report, folder string, flags ...string) {
	for i := range report.Failures {
		g := &report.Failures[i]
		words := []string{"sojourn", "replay", cmp.Or(g.Record, folder), "--case", strconv.Itoa(g.Case)}
		if g.Shrunk != nil {
			words = append(words, "--shrunk")
		}
		g.Replay = commandLine(append(words, flags...)) + " " + text.AnySystem
	}
}

// addReplays is the function of that name for a run, which knows its system.
func (f *runFlags) addReplays(cmd *cobra.Command, args []string, report *reliability.Report) {
	carried := []string{"timeout", "start-timeout"}
	if f.config.Files != nil {
		carried = append(carried, "var", "start", "end", "mean-length", "encoding")
	}
	var flags []string
	mask := f.config.Generator.Chain.Mask()
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		for i := 0; i < len(values) && slices.Contains(carried, flag.Name); i++ {
			flags = append(flags, "--"+flag.Name, mask.Text(values[i]))
		}
	})
	addReplays(report, f.config.Folder, flags...)
	_, command := splitAtDash(cmd, args)
	report.System = mask.Text(commandLine(f.system.words(command)))
}

// words returns the flags that name the system, without the parts of an address or a header that can hold a token.
func (f *systemFlags) words(command []string) []string {
	words := []string{"--url", f.url}
	if len(command) > 0 {
		return append([]string{"--"}, command...)
	} else if f.rest != "" {
		words = []string{"--rest", f.rest}
	}
	if address, err := url.Parse(words[1]); err != nil || address.User != nil || address.RawQuery != "" {
		words[1] = "URL"
	}
	for _, header := range f.headers {
		name, _, _ := strings.Cut(header, ":")
		words = append(words, "--header", name+": "+usage.Masked)
	}
	return words
}
