package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/sojourn/sojourn/executor"
	"github.com/sojourn/sojourn/executor/adapter"
)

// systemFlags names the system under test, and how patient to be with it.
type systemFlags struct {
	url string
}

func (f *systemFlags) add(cmd *cobra.Command, config *executor.Config) {
	config.Workers, config.Timeout = 1, executor.DefaultTimeout
	flags := cmd.Flags()
	flags.StringVar(&f.url, "url", "", "post each request to an adapter at this `URL`")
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

func (f *systemFlags) launch(command []string) (executor.Launch, error) {
	switch {
	case f.url != "" && len(command) > 0:
		return nil, errors.New("name one system: either --url or a command after --")
	case f.url != "":
		return adapter.HTTP(f.url)
	case len(command) > 0:
		return adapter.Process(command)
	}
	return nil, errors.New("there is no system to test; give the adapter's command after --, as in -- python3 adapter.py, or its --url")
}
