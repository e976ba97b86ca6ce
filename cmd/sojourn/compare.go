package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/sojourn/sojourn/export/text"
	"github.com/sojourn/sojourn/profiles/compare"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/markov"
	"github.com/sojourn/sojourn/walk"
)

type compareFlags struct {
	model    modelFlags
	result   resultFlags
	profiles []string
	seed     uint64
}

func compareCommand() *cobra.Command {
	var f compareFlags
	cmd := &cobra.Command{
		Use:   "compare (OLD-RUN NEW-RUN | MODEL MODEL | MODEL --profile A [--profile B])",
		Short: "Say whether a build is worse than another, or where two models or profiles differ most",
		Long: `Say whether a build is worse than another, or where two models or profiles differ most.

For two runs, the exit status is 1 if the new build is shown to be worse, else 3
if inconclusive cases could hide that, else 0.`,
		Example: `  sojourn compare runs/v1 runs/v2
  sojourn compare shop.yaml production.yaml
  sojourn compare shop.yaml --profile browsers --profile buyers.yaml
  sojourn compare shop.yaml may.yaml june.yaml`,
		Args: oneModel,
		RunE: f.models,
	}
	// The model's flags, but with a --profile that can be given twice.
	var shared cobra.Command
	f.model.add(&shared)
	cmd.Flags().StringArrayVar(&f.profiles, "profile", nil, "a `PROFILE` for each side in turn; just one is compared with the weights on the arcs")
	cmd.Flags().AddFlagSet(shared.Flags())
	cmd.Flags().Uint64Var(&f.seed, "seed", 0, "the seed `N`, for a model that has to be simulated (default: drawn and printed)")
	f.result.add(cmd)
	alsoCompareRuns(cmd, &f.result)
	return cmd
}

// sides returns the model and the profile of each side.
func (f *compareFlags) sides(args []string) (paths, profiles [2]string, err error) {
	switch given := len(f.profiles); {
	case len(args) == 1 && given == 1:
		return [2]string{args[0], args[0]}, [2]string{"", f.profiles[0]}, nil
	case len(args) <= 2 && given == 2:
		return [2]string{args[0], args[len(args)-1]}, [2]string(f.profiles), nil
	case len(args) == 2 && given == 0:
		return [2]string(args), profiles, nil
	case len(args) == 3 && given == 0:
		return [2]string{args[0], args[0]}, [2]string(args[1:]), nil
	}
	return paths, profiles, errors.New("compare takes two models, with a --profile for each or for neither, or one model and one or two profiles; see sojourn compare --help")
}

func (f *compareFlags) models(cmd *cobra.Command, args []string) error {
	paths, profiles, err := f.sides(args)
	if err != nil {
		return err
	}
	var chains [2]*usage.Chain
	for side := range chains {
		if chains[side], err = f.chain(cmd, paths[side], profiles[side]); err != nil && side == 1 && profiles[1] == "" && f.noModel(paths[1]) {
			chains[1], err = f.chain(cmd, paths[0], paths[1])
			paths[1] = paths[0]
		}
		if err != nil {
			return err
		}
	}
	drawn := !cmd.Flags().Changed("seed")
	if drawn {
		f.seed = walk.NewSeed()
	}
	c, err := compare.Chains(cmd.Context(), chains[0], chains[1], func(chain *usage.Chain) markov.Sampler {
		return walk.New(chain, walk.Options{Seed: f.seed})
	})
	if err != nil {
		return err
	}
	if drawn && c.A.Simulated+c.B.Simulated > 0 {
		notes(cmd).Line("seed %d", f.seed)
	}
	c.A.Model, c.B.Model = paths[0], paths[1] // Two versions of a model have one name.
	return f.result.show(cmd, c, func(p *text.Printer) { p.Comparison(c) })
}

func (f *compareFlags) chain(cmd *cobra.Command, path, profile string) (*usage.Chain, error) {
	model := f.model
	model.profile = profile
	_, chain, err := model.compile(cmd, []string{path})
	return chain, err
}

// noModel reports whether a file has no states, and so is taken for a profile.
func (f *compareFlags) noModel(path string) bool {
	m, err := f.model.load([]string{path})
	return err == nil && len(m.States) == 0
}
