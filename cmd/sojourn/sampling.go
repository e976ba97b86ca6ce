package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
	"github.com/sojourn/sojourn/walk/sampling"
)

// byChance is the random cases of the profile: any, or those that pass a target.
type byChance struct{ through string }

func (s *byChance) add(flags *pflag.FlagSet) {
	flags.StringVar(&s.through, "through", "", "draw only cases that pass a `TARGET`: a state, an arc's label, or STATE:LABEL")
}

func (s *byChance) plan(cmd *cobra.Command, request planRequest) (*walk.Suite, error) {
	if err := checkLength(cmd, request); err != nil || !cmd.Flags().Changed("through") {
		return nil, err
	}
	target, err := sampling.FindTarget(request.generator.Chain.Outline, s.through)
	if err != nil {
		return nil, fmt.Errorf("--through: %w", err)
	}
	suite, _, err := sampling.Through(cmd.Context(), request.generator, casesToDraw(cmd, request), target)
	return suite, err
}

// checkLength refuses random cases that are too long. A dead end is only a
// warning for a run; off line, the walk itself refuses it.
func checkLength(cmd *cobra.Command, request planRequest) error {
	warnings, err := request.generator.CheckLength(cmd.Context())
	if !request.offline {
		printModelNotes(cmd, warnings)
	}
	return err
}

// mostLikely is the cases in falling probability.
type mostLikely struct{ mass share }

func (s *mostLikely) add(flags *pflag.FlagSet) {
	flags.Var(&s.mass, "mass", "with --strategy likely, stop once the cases hold this much of the probability")
}

func (s *mostLikely) plan(cmd *cobra.Command, request planRequest) (*walk.Suite, error) {
	if s.mass.probability == 0 {
		request.cases = cmp.Or(request.cases, request.usual)
	}
	return sampling.Likely(cmd.Context(), request.generator, request.cases, float64(s.mass.probability))
}

// share is a probability flag that may also be 1.
type share struct{ probability }

func (s *share) Set(text string) error {
	if w, err := usage.ParseWeight(text); err == nil && w.Value == 1 {
		s.probability = 1
	} else if s.probability.Set(text) != nil {
		return errors.New("it must be above 0 and at most 1, as in 0.9 or 90%")
	}
	return nil
}

// evenly is paths that are all equally likely.
type evenly struct{ length count }

func (s *evenly) add(flags *pflag.FlagSet) {
	flags.Var(&s.length, "length", "with --strategy uniform, the most steps in a path (default: --max-steps if given; else enough to take any arc, and at least 10)")
}

func (s *evenly) plan(cmd *cobra.Command, request planRequest) (*walk.Suite, error) {
	if s.length == 0 && cmd.Flags().Changed("max-steps") {
		s.length = count(request.generator.MaxSteps)
	}
	return sampling.Uniform(cmd.Context(), request.generator, casesToDraw(cmd, request), int(s.length))
}

// casesToDraw is the size of a suite that could go on for ever, or 0 if a time ends it.
func casesToDraw(cmd *cobra.Command, request planRequest) int {
	if cmd.Flags().Changed("duration") {
		return request.cases
	}
	return cmp.Or(request.cases, request.usual)
}
