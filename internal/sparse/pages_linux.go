package sparse

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// large returns n zeros, in huge pages if they fill some. That saves up to half
// the time of sweeping a million nodes, which goes on translating addresses.
func large(n int) []float64 {
	const hugePage = 2 << 20
	x := make([]float64, n)
	if size := 8 * n; size >= 2*hugePage {
		_ = unix.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(&x[0])), size), unix.MADV_HUGEPAGE) // only a hint
	}
	return x
}
