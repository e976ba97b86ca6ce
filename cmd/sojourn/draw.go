package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sojourn/sojourn/export/graph"
	"github.com/sojourn/sojourn/export/layout"
)

type drawFlags struct {
	modelFlags
	output outputFlags
	part   graph.Options
	all    bool
	format string
}

func drawCommand() *cobra.Command {
	var f drawFlags
	cmd := &cobra.Command{
		Use:   "draw MODEL...",
		Short: "Draw a model, as SVG or DOT",
		Long: fmt.Sprintf(`Draw a model, as SVG or DOT.

Past %d arcs, called models are folded. If that is not enough, the %d most used
arcs are drawn. The picture says what it leaves out.`, graph.WholeArcs, graph.KeptArcs),
		Example: `  sojourn draw shop.yaml -o shop.svg
  sojourn draw site.csv --around /blog --arcs 30 -o blog.svg
  sojourn draw site.csv --all -o site.dot`,
		Args: oneModel,
		RunE: f.draw,
	}
	f.add(cmd)
	f.output.add(cmd, "the `FILE` to write (default: stdout)")
	flags := cmd.Flags()
	flags.StringVar(&f.format, "format", "", "`svg|dot` (default: by the file's extension, else svg)")
	flags.BoolVar(&f.part.Fold, "fold", false, "draw each call as one arc, without the model that it calls")
	flags.Var((*count)(&f.part.Arcs), "arcs", "draw only so many arcs, the most used")
	flags.BoolVar(&f.all, "all", false, "draw every arc, however many there are")
	flags.StringVar(&f.part.Around, "around", "", "draw only the neighbourhood of a `STATE`")
	flags.Var((*count)(&f.part.Depth), "depth", "how many arcs from its state the neighbourhood reaches (default 1)")
	cmd.MarkFlagsMutuallyExclusive("arcs", "all")
	return cmd
}

func (f *drawFlags) draw(cmd *cobra.Command, paths []string) error {
	format := strings.ToLower(cmp.Or(f.format, strings.TrimPrefix(filepath.Ext(f.output.path), "."), "svg"))
	if format != "svg" && format != "dot" && format != "gv" {
		return fmt.Errorf("a drawing is svg or dot, not %s; name the file so, or use --format", format)
	} else if f.part.Depth > 0 && f.part.Around == "" {
		return fmt.Errorf("--depth needs a state to count from, as in --around Home --depth %d", f.part.Depth)
	} else if f.all {
		f.part.Arcs = math.MaxInt
	}
	_, chain, err := f.compile(cmd, paths)
	if err != nil {
		return err
	}
	const remedy = "draw less with --arcs or --around, or write DOT"
	options := f.part
	if format == "svg" {
		options.Refuse = layout.MaxEdges
	}
	picture, err := graph.OfChain(cmd.Context(), chain, options)
	if errors.Is(err, graph.ErrTooLarge) {
		return fmt.Errorf("%w; %s", err, remedy)
	} else if err != nil {
		return err
	}
	notes(cmd).Lines("", strings.Join(picture.Omissions, "\n"))
	if len(picture.Omissions) > 0 && f.part == (graph.Options{}) {
		notes(cmd).Line("--arcs, --around and --all choose what is drawn.")
	}
	return f.output.write(cmd, paths, func(w io.Writer) error {
		product := picture.DOT
		if format == "svg" {
			svg, note, err := layOut(cmd.Context(), picture.DOT)
			if err != nil {
				return fmt.Errorf("%w; %s", err, remedy)
			}
			product = svg
			notes(cmd).Lines("", note)
		}
		_, err := w.Write(product)
		return err
	})
}

const layoutCommandName = "lay-out"

// layOut turns DOT into SVG in another process of this program.
func layOut(ctx context.Context, dot []byte) (svg []byte, note string, err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, "", err
	}
	return layout.Program{Command: []string{self, layoutCommandName}}.SVG(ctx, dot)
}

// layoutCommand is that other process.
func layoutCommand() *cobra.Command {
	return &cobra.Command{
		Use:    layoutCommandName + " METHOD",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return layout.Serve(args[0], cmd.InOrStdin(), cmd.OutOrStdout())
		},
	}
}
