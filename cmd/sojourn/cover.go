package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/sojourn/sojourn/export/text"
	"github.com/sojourn/sojourn/walk"
	"github.com/sojourn/sojourn/walk/cover"
	"github.com/sojourn/sojourn/walk/values"
)

// covering is the shortest suite that meets a criterion.
type covering struct {
	criterion, level string
	strength         count
	invalid          bool
}

func (s *covering) add(flags *pflag.FlagSet) {
	flags.StringVar(&s.criterion, "criterion", string(cover.Arcs), "what cover covers: `states|arcs|pairs|stimuli|requirements`")
	flags.StringVar(&s.level, "values", "", "the boundary values that cover sends: `none|minimal|normal|comprehensive` (default: minimal for arcs and pairs, else none)")
	flags.Var(&s.strength, "strength", "cover sends every combination of so many fields of an input (default 2)")
	flags.BoolVar(&s.invalid, "invalid", false, "cover sends invalid values too, one at a time")
}

func (s *covering) options() (cover.Options, error) {
	options := cover.Options{Criterion: cover.Criterion(strings.ToLower(s.criterion))}
	name, tuned := strings.ToLower(s.level), s.strength > 0 || s.invalid
	if name == "none" && tuned {
		return options, errors.New("--strength and --invalid choose among values, so they cannot go with --values none")
	} else if name == "none" || name == "" && !tuned && options.Criterion != cover.Arcs && options.Criterion != cover.Pairs {
		return options, nil
	}
	level, err := values.ParseLevel(cmp.Or(name, values.Minimal.String()))
	if err != nil {
		return options, fmt.Errorf("--values is none, minimal, normal or comprehensive, not %q", s.level)
	}
	options.Inputs = &values.Options{Level: level, Strength: int(s.strength), Invalid: s.invalid}
	return options, nil
}

func (s *covering) plan(cmd *cobra.Command, request planRequest) (*walk.Suite, error) {
	options, err := s.options()
	if err == nil && request.offline {
		err = request.generator.Chain.Offline()
	}
	if err != nil {
		return nil, err
	}
	plan, err := cover.New(cmd.Context(), request.generator, options)
	if err != nil {
		return nil, err
	}
	progress := plan.Start()
	suite := progress.Suite()
	suite.Notes, suite.Remarks = text.CoverPlan(plan), func() []string { return text.CoverGaps(progress.Gaps()) }
	if !request.offline && plan.Blind {
		suite.Notes[0] = "Planned " + suite.Notes[0]
	}
	return suite, nil
}
