// Package proctree starts a command so that it, and all that it starts, can be ended together.
package proctree

import (
	"os/exec"
	"sync"
)

// Tree is a started command and its descendants.
type Tree struct {
	kill func()
}

// Start starts a command. The caller still waits for it.
func Start(command *exec.Cmd) (*Tree, error) {
	kill, err := start(command)
	if err != nil {
		return nil, err
	}
	return &Tree{kill: sync.OnceFunc(kill)}, nil
}

// Kill ends the whole tree. It can be called again, from any goroutine.
func (t *Tree) Kill() { t.kill() }
