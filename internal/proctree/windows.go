//go:build windows

package proctree

import (
	"os/exec"
	"strconv"
)

func start(command *exec.Cmd) (kill func(), err error) {
	return func() {
		_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(command.Process.Pid)).Run() // It fails only if the tree is gone.
	}, command.Start()
}
