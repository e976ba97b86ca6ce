package adapter

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/sojourn/sojourn/internal/proctree"
)

// A child whose stdin is closed has this long to end by itself.
const exitGrace = 2 * time.Second

// child is a running command with its three pipes.
type child struct {
	stdin, stdout *os.File
	output        tail

	command    *exec.Cmd
	tree       *proctree.Tree
	stderr     *os.File
	stderrEnd  *os.File      // the child's end, kept in order to write a marker
	markerRead chan struct{} // gets a value when the marker has come through
	exited     chan struct{} // closed when the child and all that it started are gone
	unwatch    func() bool
}

func startChild(ctx context.Context, argv []string) (*child, error) {
	c := &child{command: exec.Command(argv[0], argv[1:]...), markerRead: make(chan struct{}, 1), exited: make(chan struct{})} // The whole tree is killed, below.
	var stdinEnd, stdoutEnd *os.File
	var errIn, errOut, errErr error
	stdinEnd, c.stdin, errIn = os.Pipe()
	c.stdout, stdoutEnd, errOut = os.Pipe()
	c.stderr, c.stderrEnd, errErr = os.Pipe()
	defer closeAll(stdinEnd, stdoutEnd)
	c.command.Stdin, c.command.Stdout, c.command.Stderr = stdinEnd, stdoutEnd, c.stderrEnd
	err := errors.Join(errIn, errOut, errErr)
	if err == nil {
		c.tree, err = proctree.Start(c.command)
	}
	if err != nil {
		closeAll(c.stdin, c.stdout, c.stderr, c.stderrEnd)
		return nil, fmt.Errorf("cannot start the adapter: %w", err)
	}
	go c.readStderr()
	go func() {
		_ = c.command.Wait() // fate tells how it ended.
		c.tree.Kill()        // A grandchild would keep stdout open, and hide the crash.
		close(c.exited)
	}()
	c.unwatch = context.AfterFunc(ctx, func() {
		c.tree.Kill()
		closeAll(c.stdin, c.stdout)
	})
	return c, nil
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close() // A pipe has nothing to flush, and may be closed twice.
	}
}

const marker = "\x00"

func (c *child) readStderr() {
	buffer := make([]byte, 32<<10)
	for {
		n, err := c.stderr.Read(buffer)
		text := bytes.ReplaceAll(buffer[:n], []byte(marker), nil)
		if c.output.add(text); len(text) < n {
			select {
			case c.markerRead <- struct{}{}:
			default:
			}
		}
		if err != nil {
			return
		}
	}
}

// Output sends a marker through the stderr pipe first, so that nothing the child
// wrote before its last reply is still on its way.
func (c *child) Output() string {
	select {
	case <-c.markerRead:
	default:
	}
	if _, err := c.stderrEnd.WriteString(marker); err == nil {
		<-c.markerRead
	}
	return c.output.String()
}

// fate says what became of a child whose stdout has ended.
func (c *child) fate(ctx context.Context) string {
	select {
	case <-c.exited:
		return "ended (" + c.command.ProcessState.String() + ")"
	case <-ctx.Done():
	case <-time.After(exitGrace / 4):
	}
	c.tree.Kill()
	return "closed its stdout"
}

// Close ends the child by closing its stdin, or else by force.
func (c *child) Close() error {
	closeAll(c.stdin)
	select {
	case <-c.exited:
	case <-time.After(exitGrace):
		c.tree.Kill()
		<-c.exited
	}
	c.unwatch()
	closeAll(c.stdout, c.stderr, c.stderrEnd)
	return nil
}
