package main

import (
	"fmt"
	"io"
	"path/filepath"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sojourn/sojourn/export/analysis"
	"github.com/sojourn/sojourn/export/page"
	"github.com/sojourn/sojourn/export/text"
	"github.com/sojourn/sojourn/usage/markov"
	"github.com/sojourn/sojourn/walk"
)

type analyzeFlags struct {
	walkFlags
	result     resultFlags
	output     outputFlags
	format     string
	confidence probability
}

func analyzeCommand() *cobra.Command {
	f := analyzeFlags{confidence: markov.DefaultConfidence}
	cmd := &cobra.Command{
		Use:   "analyze MODEL...",
		Short: "Work out what follows from a model: lengths, visits, and the cases needed to see each part",
		Example: `  sojourn analyze shop.yaml
  sojourn analyze shop.yaml --confidence 0.99 -o shop.csv
  sojourn analyze shop.yaml -o shop.html`,
		Args: oneModel,
		RunE: f.run,
	}
	f.add(cmd, "how many cases to simulate for what cannot be solved (default: 100,000, or fewer if they are long)")
	f.result.add(cmd)
	f.output.add(cmd, "the `FILE` to write (default: stdout)")
	cmd.Flags().StringVar(&f.format, "format", "", "`text|json|csv|html` (default: by the file's extension, else text)")
	cmd.Flags().Var(&f.confidence, "confidence", "the confidence of the cases needed, and of errors")
	return cmd
}

func (f *analyzeFlags) run(cmd *cobra.Command, paths []string) error {
	var subject markov.Subject
	write, err := f.writer(func(w io.Writer, a *markov.Analysis) error {
		return page.Analysis(cmd.Context(), w, subject, a, layOut)
	})
	if err != nil {
		return err
	}
	model, err := f.load(paths)
	if err != nil {
		return err
	}
	if subject, err = markov.Prepare(model, f.profile); err != nil {
		return err
	}
	printModelNotes(cmd, subject.Outline().Notes)
	debug.FreeOSMemory() // of the model
	// The large arrays from here on hold no pointers, so collecting often costs little and keeps the peak low.
	debug.SetGCPercent(10)
	drawn := !cmd.Flags().Changed("seed")
	if drawn {
		f.options.Seed = walk.NewSeed()
	}
	options := markov.Options{Confidence: float64(f.confidence), Cases: int(f.cases)}
	if subject.Chain != nil {
		options.Sampler = walk.New(subject.Chain, f.options)
	}
	a, err := subject.Analyze(cmd.Context(), options)
	if err != nil {
		return err
	}
	if drawn && a.Cases != nil && a.Simulated > 0 {
		notes(cmd).Line("seed %d", f.options.Seed)
	}
	if write == nil {
		return f.result.show(cmd, nil, func(p *text.Printer) { p.Analysis(a) })
	}
	return f.output.write(cmd, paths, func(w io.Writer) error { return write(w, a) })
}

type analysisWriter func(io.Writer, *markov.Analysis) error

// writer returns what writes the chosen format, or nil for text on the terminal.
func (f *analyzeFlags) writer(html analysisWriter) (analysisWriter, error) {
	format := strings.ToLower(f.format)
	if f.result.json && format != "" && format != "json" {
		return nil, fmt.Errorf("--json and --format %s disagree; leave one out", f.format)
	} else if f.result.json {
		format = "json"
	} else if format == "" {
		format = strings.ToLower(strings.TrimPrefix(filepath.Ext(f.output.path), "."))
	}
	switch {
	case format == "json":
		return analysis.JSON, nil
	case format == "csv":
		return analysis.CSV, nil
	case format == "html" || format == "htm":
		return html, nil
	case format != "" && format != "text" && format != "txt":
		return nil, fmt.Errorf("an analysis is written as text, json, csv or html, not %q; name one with --format", format)
	case f.output.path == "":
		return nil, nil
	}
	return func(w io.Writer, a *markov.Analysis) error {
		p := printerOn(w)
		p.Analysis(a)
		return p.Err()
	}, nil
}
