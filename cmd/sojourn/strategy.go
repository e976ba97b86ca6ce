package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/sojourn/sojourn/walk"
)

const randomStrategy = "random"

// strategy is a way to choose cases, with the flags that only it takes.
type strategy interface {
	add(flags *pflag.FlagSet)
	// plan returns the suite, or nil for the random cases of the profile.
	plan(cmd *cobra.Command, request planRequest) (*walk.Suite, error)
}

// planRequest is what a command asks of a strategy.
type planRequest struct {
	generator *walk.Generator
	cases     int  // as --cases has it: 0 if it was not given
	usual     int  // the command's number of cases, for a strategy that has no end of its own
	offline   bool // there is no system
	target    bool // the cases are to show a reliability
}

// strategyFlags says how cases are chosen.
type strategyFlags struct {
	name       string
	strategies map[string]strategy
	owners     map[string]string // the strategy that each flag belongs to
}

func (f *strategyFlags) add(cmd *cobra.Command) {
	f.strategies = map[string]strategy{
		randomStrategy: &byChance{},
		"likely":       &mostLikely{},
		"uniform":      &evenly{},
		"cover":        &covering{},
	}
	f.owners = map[string]string{}
	for name, s := range f.strategies {
		own := pflag.NewFlagSet(name, pflag.ContinueOnError)
		s.add(own)
		own.VisitAll(func(flag *pflag.Flag) { f.owners[flag.Name] = name })
		cmd.Flags().AddFlagSet(own)
	}
	cmd.Flags().StringVar(&f.name, "strategy", randomStrategy, "how cases are chosen: `"+strings.Join(f.names(), "|")+"`")
}

func (f *strategyFlags) names() []string { return slices.Sorted(maps.Keys(f.strategies)) }

// plan returns the chosen strategy's suite, or nil for random cases, and prints its notes.
func (f *strategyFlags) plan(cmd *cobra.Command, request planRequest) (*walk.Suite, error) {
	f.name = strings.ToLower(f.name)
	s, known := f.strategies[f.name]
	if !known {
		return nil, fmt.Errorf("--strategy is one of %s, not %q", strings.Join(f.names(), ", "), f.name)
	}
	for _, flag := range slices.Sorted(maps.Keys(f.owners)) {
		if owner := f.owners[flag]; owner != f.name && cmd.Flags().Changed(flag) {
			return nil, fmt.Errorf("--%s goes with --strategy %s, not %s", flag, owner, f.name)
		}
	}
	if request.target && (f.name != randomStrategy || cmd.Flags().Changed("through")) {
		return nil, errors.New("--target needs cases drawn from the profile, and those of --strategy and --through are not; leave out one of the two")
	}
	suite, err := s.plan(cmd, request)
	if err != nil || suite == nil {
		return nil, err
	}
	printNotes(cmd, suite.Notes)
	return suite, nil
}

// printRemarks prints what a suite, if there is one, has to say once it is walked.
func printRemarks(cmd *cobra.Command, suite *walk.Suite) {
	if suite != nil && suite.Remarks != nil {
		printNotes(cmd, suite.Remarks())
	}
}

func printNotes(cmd *cobra.Command, lines []string) {
	for _, line := range lines {
		notes(cmd).Line("%s", line)
	}
}
