//go:build linux

package hugepage

import "golang.org/x/sys/unix"

func advise(memory []byte) {
	_ = unix.Madvise(memory, unix.MADV_HUGEPAGE) // It is only a hint.
}
