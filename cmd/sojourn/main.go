// Command sojourn tests a system the way that it is used, and says how reliable it is.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/sojourn/sojourn/usage"
)

// The exit statuses.
const (
	exitFailed       = 1
	exitBadInput     = 2
	exitInconclusive = 3
	exitInterrupted  = 130
)

// exitStatus ends a command that has said all there is to say.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

func main() {
	interrupts := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // It is under nohup.
		interrupts = append(interrupts, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), interrupts...)
	context.AfterFunc(ctx, stop) // A second Ctrl-C ends it at once.
	root := rootCommand()
	os.Exit(statusOf(ctx, root, root.ExecuteContext(ctx)))
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "sojourn",
		Short: "Test a system the way that it is used, and say how reliable it is",
		Example: `  sojourn init demo
  sojourn run demo/model.yaml --cases 2000 -- python3 demo/adapter.py`,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.AddCommand(
		initCommand(),
		checkCommand(),
		analyzeCommand(),
		simulateCommand(),
		generateCommand(),
		runCommand(),
		recordCommand(),
		reportCommand(),
		planCommand(),
		replayCommand(),
		drawCommand(),
		learnCommand(),
		fitCommand(),
		compareCommand(),
		convertCommand(),
		layoutCommand(),
	)
	return root
}

func statusOf(ctx context.Context, root *cobra.Command, err error) int {
	status, said := errors.AsType[exitStatus](err)
	problems, located := errors.AsType[usage.Problems](err)
	switch {
	case ctx.Err() != nil:
		return exitInterrupted
	case err == nil || said:
		return int(status)
	case located:
		notes(root).Problems(problems)
	default:
		notes(root).Lines("", "sojourn: "+err.Error())
	}
	return exitBadInput
}
