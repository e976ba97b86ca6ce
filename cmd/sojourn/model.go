package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sojourn/sojourn/profiles"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format"
	"github.com/sojourn/sojourn/usage/format/yamlfile"
	"github.com/sojourn/sojourn/walk"
)

// modelFlags says how to read a model and which profile to use.
type modelFlags struct {
	options format.Options
	vars    []string
	profile string // as typed, until load makes it a name in the model
	choice  string // as typed
}

func (f *modelFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.profile, "profile", "", "the `PROFILE` to use: a name, a file, or a mix such as a=70%,b.yaml=30% (default: the weights on the arcs)")
	flags.StringVar(&f.options.Start, "start", "", "the `STATE` where a case begins; in GraphWalker's files, a vertex's or an edge's name or id")
	flags.StringArrayVar(&f.options.Ends, "end", nil, "a `STATE` where a case ends; repeat it for several")
	flags.Float64Var(&f.options.MeanLength, "mean-length", 0, "let the user leave after each step with probability 1/`N`")
	flags.StringArrayVar(&f.vars, "var", nil, "give a variable another first value, as `NAME=VALUE`")
	flags.StringVar(&f.options.Encoding, "encoding", "", "the `NAME` of the file's encoding, such as windows-1252 (default: UTF-8)")
}

// load reads the model in the files that a command was given.
func (f *modelFlags) load(paths []string) (*usage.Model, error) {
	f.options.Vars = map[string]any{}
	for _, assignment := range f.vars {
		name, text, ok := strings.Cut(assignment, "=")
		if !ok {
			return nil, fmt.Errorf("--var %s needs a value, as in --var %[1]s=3", assignment)
		}
		v, err := yamlfile.ParseValue(text)
		if err != nil {
			return nil, fmt.Errorf("--var %s: the value is not valid YAML; put quotes round a text, as in --var %[1]s='\"a: b\"'", name)
		}
		f.options.Vars[name] = v
	}
	model, err := format.LoadAll(paths, f.options)
	if err == nil {
		f.choice = cmp.Or(f.choice, f.profile)
		f.profile, err = profiles.Choose(model, f.choice)
	}
	return model, err
}

// compile loads and compiles the model, and prints its warnings and notes.
func (f *modelFlags) compile(cmd *cobra.Command, paths []string) (*usage.Model, *usage.Chain, error) {
	model, err := f.load(paths)
	if err != nil {
		return nil, nil, err
	}
	chain, err := usage.Compile(model, usage.Options{Profile: f.profile})
	if err != nil {
		return nil, nil, err
	}
	printModelNotes(cmd, chain.Notes)
	return model, chain, nil
}

func printModelNotes(cmd *cobra.Command, all usage.Problems) {
	const most = 10
	if notes(cmd).Problems(all[:min(len(all), most)]); len(all) > most {
		notes(cmd).Line("sojourn check lists the other warnings.")
	}
}

// oneModel accepts the arguments of a command that takes one model, which can be several files.
func oneModel(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return fmt.Errorf("%s needs a model's file; see %s --help", cmd.Name(), cmd.CommandPath())
	}
	return nil
}

// walkFlags says which cases to make.
type walkFlags struct {
	modelFlags
	options walk.Options
	cases   count
}

func (f *walkFlags) add(cmd *cobra.Command, casesHelp string) {
	f.modelFlags.add(cmd)
	f.options.MaxSteps = walk.DefaultMaxSteps
	cmd.Flags().VarP(&f.cases, "cases", "n", casesHelp)
	cmd.Flags().Uint64Var(&f.options.Seed, "seed", 0, "the seed `N`, which fixes the cases (default: drawn and printed)")
	cmd.Flags().Var((*count)(&f.options.MaxSteps), "max-steps", "the most steps in one case")
}

// generator compiles the model, and draws a seed if none was given.
func (f *walkFlags) generator(cmd *cobra.Command, paths []string) (*usage.Model, *walk.Generator, error) {
	model, chain, err := f.compile(cmd, paths)
	if err != nil {
		return nil, nil, err
	}
	if err := useFileDefaults(cmd, model); err != nil {
		return nil, nil, err
	}
	if !cmd.Flags().Changed("seed") {
		f.options.Seed = walk.NewSeed()
		notes(cmd).Line("seed %d", f.options.Seed)
	}
	return model, walk.New(chain, f.options), nil
}
