//go:build unix

package filelock

import (
	"errors"

	"golang.org/x/sys/unix"
)

func held(file uintptr) bool {
	return errors.Is(unix.Flock(int(file), unix.LOCK_EX|unix.LOCK_NB), unix.EWOULDBLOCK)
}
