//go:build windows

package filelock

import (
	"errors"

	"golang.org/x/sys/windows"
)

// A locked byte cannot be read, so it is one far past the end.
func held(file uintptr) bool {
	const flags = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	err := windows.LockFileEx(windows.Handle(file), flags, 0, 1, 0, &windows.Overlapped{OffsetHigh: 1 << 30})
	return errors.Is(err, windows.ERROR_LOCK_VIOLATION)
}
