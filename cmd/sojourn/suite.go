package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sojourn/sojourn/executor"
	"github.com/sojourn/sojourn/export/suite"
	"github.com/sojourn/sojourn/internal/sheetin"
	"github.com/sojourn/sojourn/internal/textin"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk/stored"
)

// suiteFormatFlags says how a suite is written.
type suiteFormatFlags struct {
	format, template string
	json             bool
}

func (f *suiteFormatFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.format, "format", "", "the format: `"+strings.Join(suite.Formats(), "|")+"` (default: by the extension, or jsonl)")
	flags.StringVar(&f.template, "template", "", "write the cases through the Go text/template in this `FILE`")
	flags.BoolVar(&f.json, "json", false, "write JSON lines, as is the default")
	cmd.MarkFlagsMutuallyExclusive("format", "template", "json")
}

// writer returns the writer for an output's path.
func (f *suiteFormatFlags) writer(path string) (suite.Writer, error) {
	if f.json {
		return suite.WriterFor("", "")
	} else if f.template == "" {
		return suite.WriterFor(f.format, path)
	}
	source, err := os.ReadFile(f.template)
	if err != nil {
		return nil, err
	}
	return suite.Template(f.template, string(source))
}

// storedFlags names a stored suite to run.
type storedFlags struct {
	path    string
	suite   *stored.Suite // nil if none is named
	checked *stored.Checked
}

func (f *storedFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.path, "suite", "", "run the cases in this `FILE`, JSON lines, CSV or .xlsx, generated or written by hand")
}

// load reads the suite, if one is named. Its seed and profile stand in for flags that were not given.
func (f *storedFlags) load(cmd *cobra.Command, encoding string) (err error) {
	flags := cmd.Flags()
	if !flags.Changed("suite") {
		return nil
	} else if flags.Changed("strategy") {
		return errors.New("--suite has its cases already; leave out --strategy")
	} else if f.suite, err = loadSuite(f.path, encoding); err != nil || f.suite.Stamp == nil {
		return err
	}
	for name, given := range map[string]string{"seed": strconv.FormatUint(f.suite.Stamp.Seed, 10), "profile": f.suite.Stamp.Profile} {
		if !flags.Changed(name) && (name == "seed" || given != usage.DefaultProfile) {
			if err := flags.Set(name, given); err != nil {
				return fmt.Errorf("%s: %w", f.path, err)
			} else if name == "profile" {
				notes(cmd).Line("--profile %s comes from the suite; if that profile is in a file, pass the file", given)
			}
		}
	}
	return nil
}

func loadSuite(path, encoding string) (*stored.Suite, error) {
	if !strings.EqualFold(filepath.Ext(path), ".xlsx") {
		return stored.Load(path, encoding)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return stored.ReadWith(path, func(find textin.FindHeader) (*textin.Table, error) { return sheetin.ReadTable(file, find, "suite") })
}

// use checks the suite against the model, and makes it the run's cases.
func (f *storedFlags) use(cmd *cobra.Command, model *usage.Model, c *executor.Config) (err error) {
	if f.checked, err = f.suite.Check(cmd.Context(), model, c.Generator); err != nil {
		return err
	}
	notes(cmd).Problems(f.checked.Notes)
	return c.UseStored(f.checked)
}

func (f *storedFlags) printRemarks(cmd *cobra.Command) {
	if f.checked != nil {
		printNotes(cmd, f.checked.Remarks())
	}
}
