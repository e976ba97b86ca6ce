//go:build unix

package proctree

import (
	"bytes"
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
)

// start puts the command in a process group whose leader is a keeper: a shell
// that kills the group when its stdin ends. So the group dies with this process,
// even by kill -9, and its number cannot be reused before it is killed.
func start(command *exec.Cmd) (kill func(), err error) {
	keeper := exec.Command("/bin/sh", "-c", `trap "" INT TERM HUP; read _; kill -KILL 0`) // It ends with the group.
	keeper.SysProcAttr, command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}, &syscall.SysProcAttr{Setpgid: true}
	if _, err := keeper.StdinPipe(); err == nil && keeper.Start() == nil { // A bare container has no shell.
		command.SysProcAttr.Pgid = keeper.Process.Pid
	}
	mark := "SOJOURN_TREE_" + rand.Text() + "=1"
	command.Env = append(command.Environ(), mark)
	err = command.Start()
	kill = func() {
		for _, leader := range []*os.Process{keeper.Process, command.Process} {
			if leader != nil {
				_ = syscall.Kill(-leader.Pid, syscall.SIGKILL) // It fails only if there is no such group.
				break
			}
		}
		if command.Process != nil {
			_ = command.Process.Kill() // It may have left the group.
			killMarked(mark)
		}
		_ = keeper.Wait()
	}
	if err != nil {
		kill()
	}
	return kill, err
}

// killMarked finds, where there is a /proc, the descendants that left the group,
// as a browser does, by the mark that they inherited.
func killMarked(mark string) {
	environments, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, path := range environments {
		if environment, _ := os.ReadFile(path); bytes.Contains(environment, []byte(mark)) {
			if pid, err := strconv.Atoi(filepath.Base(filepath.Dir(path))); err == nil {
				_ = syscall.Kill(pid, syscall.SIGKILL)
			}
		}
	}
}
