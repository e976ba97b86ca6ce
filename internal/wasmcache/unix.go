//go:build unix

package wasmcache

import (
	"os"
	"syscall"
)

const tempVariable = "TMPDIR"

// private reports whether only this user can write in a folder.
func private(info os.FileInfo) bool {
	return int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid() && info.Mode().Perm()&0o022 == 0
}
