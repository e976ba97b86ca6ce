//go:build unix

package proctree

import (
	"crypto/rand"
	"os/exec"
	"syscall"
)

// keep is the script of a shell that leads the command's process group, and kills
// it when its stdin ends. So the group dies with this process, even by kill -9,
// and its number cannot be reused before then. Where there is a /proc, it also
// finds those that left the group, as a browser does, by a mark that they inherit.
const keep = `trap "" INT TERM HUP
read _
for file in $(grep -ls "$0" /proc/[0-9]*/environ); do
	file=${file#/proc/}
	kill -KILL "${file%/environ}"
done
kill -KILL 0`

func start(command *exec.Cmd) (kill func(), err error) {
	mark := "SOJOURN_TREE_" + rand.Text()
	keeper := exec.Command("/bin/sh", "-c", keep, mark)
	keeper.SysProcAttr, command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}, &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := keeper.StdinPipe()
	if err != nil {
		return nil, err
	}
	kept := keeper.Start() == nil // A bare container has no shell.
	if kept {
		command.SysProcAttr.Pgid = keeper.Process.Pid
	}
	command.Env = append(command.Environ(), mark+"=1")
	// Each of these fails only where there is nothing left to end.
	kill = func() {
		if command.Process != nil {
			if _ = command.Process.Kill(); !kept {
				_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL)
			}
		}
		_, _ = lifeline.Close(), keeper.Wait()
	}
	if err = command.Start(); err != nil {
		kill()
	}
	return kill, err
}
