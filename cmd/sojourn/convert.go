package main

import (
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format"
)

func convertCommand() *cobra.Command {
	var model modelFlags
	var output outputFlags
	var to format.Output
	cmd := &cobra.Command{
		Use:   "convert MODEL... -o FILE",
		Short: "Write a model in another format, and say what that cannot hold",
		Example: `  sojourn convert phone.tml -o phone.yaml
  sojourn convert shop.yaml --profile window-shopper -o shop.csv`,
		Args: oneModel,
	}
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if output.path != "-" {
			to.Path = output.path
		}
		if err := to.Check(); err != nil {
			return err
		}
		m, _, err := model.compile(cmd, paths)
		if err != nil {
			return err
		}
		to.Profile = model.profile
		var lost usage.Problems
		if err = output.write(cmd, append(format.Files(m), paths...), func(w io.Writer) (err error) {
			lost, err = format.Write(cmd.Context(), w, m, to)
			return err
		}); err == nil {
			notes(cmd).Problems(lost)
		}
		return err
	}
	model.add(cmd)
	output.addGuarded(cmd, "the `FILE` to write, whose extension gives the format (default: YAML on stdout)")
	cmd.Flags().StringVar(&to.Format, "format", "", "the `FORMAT` to write, whatever the extension: "+strings.Join(format.Writable(), ", "))
	return cmd
}
