package main

import (
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sojourn/sojourn/export/text"
	"github.com/sojourn/sojourn/internal/textin"
	"github.com/sojourn/sojourn/profiles/fit"
	"github.com/sojourn/sojourn/usage/format/yamlfile"
	"github.com/sojourn/sojourn/usage/markov"
)

type fitFlags struct {
	model      modelFlags
	output     outputFlags
	result     resultFlags
	given      []string
	file       string
	rarest     bool
	confidence probability
}

func fitCommand() *cobra.Command {
	f := fitFlags{confidence: markov.DefaultConfidence}
	cmd := &cobra.Command{
		Use:   "fit MODEL",
		Short: "Find weights from what you know, or for the rarest arc",
		Long: `Fit writes the profile that meets some constraints and otherwise keeps each state's weights as even as it can
(maximum entropy). With --rarest, it makes the rarest arc as likely as it can be instead. A constraint reads as in

  Cart: pay is at least twice cancel      Cart: pay <= 30%            mean length 12
  at least 5% of cases reach Checkout     mean visits of search <= 3`,
		Example: `  sojourn fit shop.yaml --given 'pay >= 2 * cancel' --given 'mean length 12' -o expert.yaml
  sojourn fit shop.yaml --rarest -o thorough.yaml
  sojourn analyze shop.yaml --profile expert.yaml`,
		Args: oneModel,
		RunE: f.run,
	}
	f.model.add(cmd)
	f.output.addGuarded(cmd, "write the profile to this YAML `FILE` (default: stdout)")
	f.result.add(cmd)
	flags := cmd.Flags()
	flags.StringArrayVar(&f.given, "given", nil, "a `CONSTRAINT`; repeat it for several")
	flags.StringVar(&f.file, "constraints", "", "a `FILE` with a constraint on each line")
	flags.BoolVar(&f.rarest, "rarest", false, "make greatest the least probability that a case takes an arc")
	flags.Var(&f.confidence, "confidence", "with --rarest, the confidence of the cases needed")
	flags.Lookup("profile").Usage = "with --rarest, the `PROFILE` to improve on (default: the weights on the arcs)"
	return cmd
}

func (f *fitFlags) run(cmd *cobra.Command, paths []string) error {
	if f.model.profile != "" && !f.rarest {
		return errors.New("fit starts from equal weights, so --profile goes only with --rarest")
	}
	constraints, err := f.constraints()
	if err != nil {
		return err
	}
	m, _, err := f.model.compile(cmd, paths)
	if err != nil {
		return err
	}
	var result *fit.Result
	if f.rarest {
		result, err = fit.Rarest(cmd.Context(), m, f.model.profile, constraints, float64(f.confidence))
	} else {
		result, err = fit.MaxEntropy(cmd.Context(), m, constraints)
	}
	if err != nil {
		return err
	}
	toStdout := f.output.path == "" || f.output.path == "-"
	if !toStdout || !f.result.json {
		if err := f.output.write(cmd, append(paths, f.file), func(w io.Writer) error { return yamlfile.WriteProfile(w, result.Profile) }); err != nil {
			return err
		}
	}
	if toStdout && !f.result.json {
		notes(cmd).Fitted(result)
		return nil
	}
	return f.result.show(cmd, result, func(p *text.Printer) { p.Fitted(result) })
}

func (f *fitFlags) constraints() ([]fit.Constraint, error) {
	given, err := fit.Parse(strings.Join(f.given, "\n"), "--given")
	if err != nil || f.file == "" {
		return given, err
	}
	lines, err := textin.ReadFile(f.file, f.model.options.Encoding)
	if err != nil {
		return nil, err
	}
	written, err := fit.Parse(string(lines), f.file)
	return append(written, given...), err
}
