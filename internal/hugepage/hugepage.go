// Package hugepage makes the large arrays that are read at random. Up to half
// the time of that goes on translating addresses, unless the pages are huge.
package hugepage

import "unsafe"

// Make returns n zero values, in huge pages if they fill some and the system has them.
func Make[T any](n int) []T {
	const hugePage = 2 << 20
	x := make([]T, n)
	if size := n * int(unsafe.Sizeof(*new(T))); size >= hugePage {
		advise(unsafe.Slice((*byte)(unsafe.Pointer(&x[0])), size))
	}
	return x
}
