package main

import (
	"github.com/spf13/cobra"

	"github.com/sojourn/sojourn/internal/starter"
)

func initCommand() *cobra.Command {
	var language string
	var replace bool
	cmd := &cobra.Command{
		Use:     "init FOLDER",
		Short:   "Write a starter model and adapter that run at once",
		Example: "  sojourn init demo --lang node",
		Args:    cobra.ExactArgs(1),
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s, err := starter.Write(args[0], language, replace)
		if err != nil {
			return err
		}
		p := printerOn(cmd.OutOrStdout())
		p.Line("Wrote %s and %s. To run them:", s.Model, s.Command[len(s.Command)-1])
		p.Line("")
		p.Line("  %s", commandLine(append([]string{"sojourn", "run", s.Model, "--"}, s.Command...)))
		return p.Err()
	}
	cmd.Flags().StringVar(&language, "lang", "python", "the adapter's language: `python|node|go`")
	cmd.Flags().BoolVar(&replace, "force", false, "replace the files if they exist")
	return cmd
}
