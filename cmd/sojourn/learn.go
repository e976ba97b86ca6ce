package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sojourn/sojourn/export/text"
	"github.com/sojourn/sojourn/profiles/eventlog"
	"github.com/sojourn/sojourn/profiles/learn"
	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format"
	"github.com/sojourn/sojourn/usage/format/yamlfile"
)

// learnFlags says how to read logs, and what to make of them.
type learnFlags struct {
	log        eventlog.Options
	options    learn.Options
	model      modelFlags
	modelPaths []string
	name       string
	confidence float64
	output     outputFlags
	to         format.Output
	result     resultFlags
}

func learnCommand() *cobra.Command {
	var f learnFlags
	cmd := &cobra.Command{
		Use:   "learn LOG... -o MODEL",
		Short: "Make a model from logs of real use, or learn the weights of a written one",
		Long: `Make a model from logs of real use, or learn the weights of a written one.

A log is a table, a workbook, JSON lines, XES or a web server's access log,
plain or gzipped, in any order. - is stdin.`,
		Example: `  sojourn learn events.csv -o model.yaml
  sojourn learn access.log access.log.1.gz --takes -o site.yaml
  sojourn learn events.csv --model shop.yaml --name production -o shop.yaml --force`,
	}
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if err := f.check(cmd, paths); err != nil {
			return err
		} else if len(f.modelPaths) > 0 {
			return f.learnWeights(cmd, paths)
		}
		return f.learnModel(cmd, paths)
	}
	f.add(cmd)
	return cmd
}

func (f *learnFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags, f.log.MaxPages, f.confidence = false, eventlog.DefaultMaxPages, reliability.DefaultConfidence
	f.output.addGuarded(cmd, "the `FILE` to write the model to (default: YAML on stdout)")
	flags.StringVar(&f.to.Format, "format", "", "the `FORMAT` to write, whatever the extension")
	f.result.add(cmd)
	flags.StringVar(&f.log.Case, "case", "", "the `COLUMN` that tells cases apart, or none (default: one with a usual name)")
	flags.StringVar(&f.log.Event, "event", "", "the `COLUMN` that says what was done")
	flags.StringVar(&f.log.Time, "time", "", "the `COLUMN` that says when, or none for the order of the rows")
	flags.StringVar((*string)(&f.log.Dates), "dates", "", "the `ORDER` in 01/02/2024, where no date shows it: day-first or month-first")
	flags.Var((*duration)(&f.log.Gap), "gap", "begin a new case after a longer silence (default: 30m if there is no case column)")
	flags.BoolVar(&f.log.NewestFirst, "newest-first", false, "of events with one time, take the later row as the earlier event")
	flags.Var((*count)(&f.options.Order), "order", "how many events a state remembers (default: by held-out likelihood)")
	flags.BoolVar(&f.options.Takes, "takes", false, "give each arc the mean time since the event before")
	flags.Var((*count)(&f.log.MaxPages), "max-pages", "fold the rarest paths until there are at most so many different requests")
	flags.Var((*count)(&f.log.MinVisitors), "min-visitors", "fold any part of a path that fewer visitors share (default: 2 to 5, by the log's size)")
	flags.BoolVar(&f.log.KeepSpellings, "keep-spellings", false, "keep apart events whose names differ only in letter case, spaces or a full stop")
	flags.BoolVar(&f.log.KeepAssets, "keep-assets", false, "keep requests for images, scripts, styles and fonts")
	flags.BoolVar(&f.log.KeepCrawlers, "keep-crawlers", false, "keep the requests of robots, feed readers and monitors")
	flags.StringArrayVar(&f.modelPaths, "model", nil, "keep the model in this `FILE`, and learn only its weights")
	flags.StringVar(&f.name, "name", "learned", "with --model, the `NAME` of the new profile")
	flags.Var((*probability)(&f.confidence), "confidence", "with --model, the confidence of each interval")
	f.model.add(cmd)
	flags.Lookup("profile").Hidden = true
}

// check refuses what would be ignored, or refused only after a long read.
func (f *learnFlags) check(cmd *cobra.Command, paths []string) error {
	unused, reason := []string{"name", "confidence", "start", "end", "mean-length", "var"}, "needs --model"
	if len(f.modelPaths) > 0 {
		unused, reason = []string{"order", "takes"}, "makes a new model; leave it out, or leave out --model"
	}
	if i := slices.IndexFunc(unused, cmd.Flags().Changed); i >= 0 {
		return fmt.Errorf("--%s %s", unused[i], reason)
	}
	switch {
	case len(paths) == 0:
		return errors.New("learn needs a log's file, or - for stdin; see sojourn learn --help")
	case f.model.profile != "":
		return errors.New("learn makes a profile and uses none; name the new one with --name")
	case f.options.Order > learn.MaxOrder:
		return fmt.Errorf("--order is at most %d", learn.MaxOrder)
	case !slices.Contains([]eventlog.DateOrder{"", eventlog.DayFirst, eventlog.MonthFirst}, f.log.Dates):
		return fmt.Errorf("--dates is %s or %s", eventlog.DayFirst, eventlog.MonthFirst)
	}
	if f.log.Encoding = f.model.options.Encoding; f.output.path != "-" {
		f.to.Path = f.output.path
	}
	if info, err := os.Stat(f.to.Path); err == nil && info.Mode().IsRegular() && !f.output.replace {
		return f.output.write(cmd, paths, nil) // It refuses.
	}
	return f.to.Check()
}

func (f *learnFlags) read(cmd *cobra.Command, paths []string) (*eventlog.Log, error) {
	var sources []eventlog.Source
	for i, path := range paths {
		if slices.ContainsFunc(paths[:i], func(other string) bool { return filepath.Clean(other) == filepath.Clean(path) }) {
			return nil, fmt.Errorf("%s is named twice, which would double its events; name it once", path)
		}
		if sources = append(sources, eventlog.File(path)); path == "-" {
			sources[len(sources)-1] = eventlog.Stream("stdin", cmd.InOrStdin())
		}
	}
	return eventlog.Read(cmd.Context(), sources, f.log)
}

func (f *learnFlags) learnModel(cmd *cobra.Command, paths []string) error {
	log, err := f.read(cmd, paths)
	if err != nil {
		return err
	}
	defer log.Close()
	learned, err := learn.Model(cmd.Context(), log, f.options)
	if err != nil {
		return err
	}
	var written bytes.Buffer
	lost, err := format.Write(cmd.Context(), &written, learned.Model, f.to)
	if err == nil {
		err = f.write(cmd, paths, written.Bytes())
	}
	if err != nil {
		return err
	}
	notes(cmd).Log(learned.Log)
	notes(cmd).Learned(learned)
	notes(cmd).Problems(lost)
	return f.result.show(cmd, learned, func(*text.Printer) {})
}

func (f *learnFlags) learnWeights(cmd *cobra.Command, paths []string) error {
	f.model.options.Encoding = "" // It is the logs'.
	m, _, err := f.model.compile(cmd, f.modelPaths)
	if err != nil {
		return err
	} else if slices.ContainsFunc(m.Profiles, func(p usage.Profile) bool { return p.Name == f.name }) && !f.output.replace {
		return fmt.Errorf("the model has a profile %q; give another --name, or replace it with --force", f.name)
	}
	f.log.Known = learn.Stimuli(m)
	log, err := f.read(cmd, paths)
	if err != nil {
		return err
	}
	defer log.Close()
	fit, err := learn.Weights(cmd.Context(), log, m, f.confidence)
	if err != nil {
		return err
	} else if err := fit.AddProfile(f.name); err != nil {
		return err
	}
	written, lost, err := f.amended(cmd.Context(), m)
	if err != nil {
		return err
	} else if err := f.write(cmd, paths, written); err != nil {
		return err
	}
	notes(cmd).Log(fit.Log)
	notes(cmd).Problems(append(fit.Notes, lost...))
	if f.to.Path == "" && !f.result.json {
		notes(cmd).Fit(fit) // The model has stdout.
		return nil
	}
	return f.result.show(cmd, fit, func(p *text.Printer) { p.Fit(fit) })
}

// amended returns the model's text with the new profile, as it was written if that can be.
func (f *learnFlags) amended(ctx context.Context, m *usage.Model) ([]byte, usage.Problems, error) {
	if !f.to.HoldsProfiles() {
		f.to.Profile = f.name // The new weights take the place of the old.
	}
	var written bytes.Buffer
	lost, err := format.Write(ctx, &written, m, f.to)
	if err != nil {
		return nil, nil, err
	}
	original, err := os.ReadFile(f.modelPaths[0])
	if amended, ok := yamlfile.Amend(original, written.Bytes(), f.name); ok {
		return amended, lost, err
	}
	lost.Notef(m.Pos, "the model was written anew, without its comments or its layout")
	return written.Bytes(), lost, err
}

// write writes the model, unless that is to stdout and the JSON has it.
func (f *learnFlags) write(cmd *cobra.Command, logs []string, model []byte) error {
	if f.to.Path == "" && f.result.json {
		return nil
	}
	return f.output.write(cmd, logs, func(w io.Writer) error {
		_, err := w.Write(model)
		return err
	})
}
