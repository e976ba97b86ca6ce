package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sojourn/sojourn/executor/results"
	"github.com/sojourn/sojourn/internal/textin"
	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
	"github.com/sojourn/sojourn/walk/stored"
)

type recordFlags struct {
	modelFlags
	header     reliability.Header
	result     resultFlags
	suite, out string
}

func recordCommand() *cobra.Command {
	var f recordFlags
	cmd := &cobra.Command{
		Use:   "record MODEL RESULTS...",
		Short: "Take the verdicts of a suite that was run by hand or elsewhere",
		Long: `Take the verdicts of a suite that was run by hand or elsewhere, and give the
record, the report and the exit status that run would have.

RESULTS are the generated CSV or workbook with its verdict and note columns
filled in, or JUnit XML (.xml) whose tests are named after their cases.`,
		Example: `  sojourn record shop.yaml suite.xlsx --build 1.4
  sojourn record shop.yaml junit.xml --suite suite.jsonl --target 0.99`,
		RunE: f.run,
	}
	f.add(cmd)
	f.result.add(cmd)
	rule, flags := &f.header.Rule, cmd.Flags()
	rule.Confidence = reliability.DefaultConfidence
	flags.StringVar(&f.suite, "suite", "", "the generated suite's `FILE`, which JUnit XML needs beside it")
	flags.Var((*probability)(&rule.Target), "target", "decide whether the results show this reliability")
	flags.Var((*probability)(&rule.Confidence), "confidence", "the confidence of the bound")
	addWaive(flags, &f.header.Waivers)
	addRecordFlags(flags, &f.header.Build, &f.out)
	return cmd
}

func (f *recordFlags) run(cmd *cobra.Command, args []string) error {
	if len(args) < 2 {
		return errors.New("record needs a model's file and then the results; see sojourn record --help")
	}
	f.header.Results = args[1:]
	all, err := f.gather(cmd, args[:1])
	if err != nil {
		return err
	}
	notes(cmd).Problems(all.Notes)
	if err := all.Check(f.header.Rule.Target); err != nil {
		return err
	}
	record, err := reliability.Create(f.out)
	if err != nil {
		return err
	}
	report, err := all.Record(record, &f.header)
	if err := errors.Join(err, record.Close()); err != nil {
		return err
	}
	addReplays(report, filepath.Dir(record.Name()))
	return conclude(cmd, report, f.result, pageBeside(record), args)
}

func isXML(path string) bool { return strings.EqualFold(filepath.Ext(path), ".xml") }

func (f *recordFlags) gather(cmd *cobra.Command, model []string) (*results.Results, error) {
	var all *results.Results
	var first *stored.Suite
	var g *walk.Generator
	for _, path := range slices.DeleteFunc(append([]string{f.suite}, f.header.Results...), func(path string) bool { return path == "" || isXML(path) }) {
		suite, err := loadSuite(path, f.options.Encoding)
		if err != nil {
			return nil, err
		} else if first == nil {
			if g, err = f.generator(cmd, model, suite.Stamp); err != nil {
				return nil, err
			}
			first, all = suite, results.New(g)
		} else if !suite.SameAs(first) {
			return nil, fmt.Errorf("%s is of another suite than %s; record each apart with the same --build, and report on both", path, first.Pos)
		}
		checked, err := suite.Check(cmd.Context(), f.header.Model, g)
		if err != nil {
			return nil, err
		} else if err := all.AddSheet(checked); err != nil {
			return nil, err
		} else if len(f.header.Results) == 1 || len(checked.Drawn) == 0 { // Otherwise what one sheet lacks may be in another.
			notes(cmd).Problems(checked.Notes)
		}
	}
	if all == nil {
		return nil, errors.New("JUnit XML does not say what its cases were; name the file that generate wrote with --suite")
	}
	for _, path := range f.header.Results {
		if isXML(path) {
			if err := f.addJUnit(all, path); err != nil {
				return nil, err
			}
		}
	}
	return all, nil
}

// generator compiles the model with the profile and the seed of a suite's stamp, if it has one.
func (f *recordFlags) generator(cmd *cobra.Command, paths []string, stamp *stored.Stamp) (*walk.Generator, error) {
	options := walk.Options{MaxSteps: walk.DefaultMaxSteps}
	if stamp != nil {
		if options.Seed = stamp.Seed; f.profile == "" && stamp.Profile != usage.DefaultProfile {
			f.profile = stamp.Profile
		}
	}
	model, chain, err := f.compile(cmd, paths)
	if err != nil {
		return nil, err
	}
	f.header.Model = model
	f.header.Files, err = filesToReplay(model, paths)
	return walk.New(chain, options), err
}

func (f *recordFlags) addJUnit(all *results.Results, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	text, err := textin.Decode(file, f.options.Encoding)
	if err != nil {
		return err
	}
	return all.AddJUnit(text, path)
}
