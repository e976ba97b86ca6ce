package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sojourn/sojourn/executor"
	"github.com/sojourn/sojourn/executor/adapter"
	"github.com/sojourn/sojourn/executor/rest"
)

// systemFlags names the system under test, and how patient to be with it.
type systemFlags struct {
	url, rest string
	headers   []string
	service   *rest.Service // once connected
}

func (f *systemFlags) add(cmd *cobra.Command, config *executor.Config) {
	config.Workers, config.Timeout = 1, executor.DefaultTimeout
	flags := cmd.Flags()
	flags.StringVar(&f.url, "url", "", "post each request to an adapter at this `URL`")
	flags.StringVar(&f.rest, "rest", "", "send each stimulus, such as GET /orders/{id}, to the web service at this `URL`")
	flags.StringArrayVar(&f.headers, "header", nil, "with --rest, add `'NAME: VALUE'` to every request; repeat it for several")
	flags.Var((*count)(&config.Workers), "workers", "how many systems to run at once")
	flags.Var((*duration)(&config.Timeout), "timeout", "the time limit of a step")
	flags.Var((*duration)(&config.StartTimeout), "start-timeout", "the time limit of a start-up or a reset (default: 6 × --timeout, and 30s at least)")
}

// splitAtDash parts a command's own arguments from the adapter's command line.
func splitAtDash(cmd *cobra.Command, args []string) (own, command []string) {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		return args[:dash], args[dash:]
	}
	return args, nil
}

// check makes sure that exactly one system is named.
func (f *systemFlags) check(command []string) error {
	named := slices.DeleteFunc([]bool{f.url != "", f.rest != "", len(command) > 0}, func(given bool) bool { return !given })
	switch {
	case len(named) == 0:
		return errors.New("there is no system to test; give the adapter's command after --, as in -- python3 adapter.py, " +
			"or its --url, or a web service's address with --rest")
	case len(named) > 1:
		return errors.New("name one system: --url, --rest or a command after --")
	case len(f.headers) > 0 && f.rest == "":
		return errors.New("--header goes with --rest")
	}
	return nil
}

// connect gives its system to a configuration that has its model.
func (f *systemFlags) connect(cmd *cobra.Command, command []string, c *executor.Config) (err error) {
	switch {
	case f.rest != "":
		service, err := rest.New(f.rest, f.headers, c.Generator.Chain.Outline)
		if err != nil {
			return err
		}
		notes(cmd).Problems(service.Notes)
		f.service, c.Launch, c.Model = service, service.Launch, service.ForRecord(c.Model)
	case f.url != "":
		c.Launch, err = adapter.HTTP(f.url)
	default:
		c.Launch, err = adapter.Process(command)
	}
	return err
}

func (f *systemFlags) printRemarks(cmd *cobra.Command) {
	if f.service != nil {
		printNotes(cmd, f.service.Remarks())
	}
}
