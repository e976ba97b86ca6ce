package main

import (
	"bufio"
	"fmt"
	"io"
	"os"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/sojourn/sojourn/export/text"
	"github.com/sojourn/sojourn/internal/fileout"
	"github.com/sojourn/sojourn/internal/value"
)

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func printerOn(w io.Writer) *text.Printer {
	return text.NewPrinter(w, isTerminal(w) && os.Getenv("NO_COLOR") == "")
}

// notes prints on stderr.
func notes(cmd *cobra.Command) *text.Printer { return printerOn(cmd.ErrOrStderr()) }

// resultFlags chooses between a result for people and one for programs.
type resultFlags struct {
	json    bool
	format  string // of a report
	details bool   // likewise
}

func (f *resultFlags) add(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.json, "json", false, "print the result as JSON")
}

// show prints a result on stdout.
func (f *resultFlags) show(cmd *cobra.Command, result any, forPeople func(*text.Printer)) error {
	if f.json {
		return writeJSON(cmd.OutOrStdout(), result)
	}
	p := printerOn(cmd.OutOrStdout())
	forPeople(p)
	return p.Err()
}

func writeJSON(w io.Writer, result any) error {
	if err := json.MarshalWrite(w, result, value.Lenient, json.Deterministic(true)); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}

// outputFlags names where a command's product goes.
type outputFlags struct {
	path    string
	replace bool
}

// add adds -o, for a product that can always be made again.
func (f *outputFlags) add(cmd *cobra.Command, help string) {
	cmd.Flags().StringVarP(&f.path, "output", "o", "", help)
	f.replace = true
}

// addGuarded adds -o and --force, for a product that people go on to edit.
func (f *outputFlags) addGuarded(cmd *cobra.Command, help string) {
	f.add(cmd, help)
	cmd.Flags().BoolVar(&f.replace, "force", false, "replace the file if it exists")
}

// write writes to the file, or to stdout if none was named. It never replaces one of the inputs.
func (f *outputFlags) write(cmd *cobra.Command, inputs []string, write func(io.Writer) error) error {
	if f.path == "" || f.path == "-" {
		out := bufio.NewWriterSize(cmd.OutOrStdout(), 64<<10)
		err := write(out)
		if flushing := out.Flush(); err == nil {
			return flushing
		}
		return err
	}
	if output, err := os.Stat(f.path); err == nil {
		for _, path := range inputs {
			if input, err := os.Stat(path); err == nil && os.SameFile(input, output) {
				return fmt.Errorf("%s is an input too; name another file to write", f.path)
			}
		}
	}
	return fileout.Write(f.path, f.replace, write)
}
