//go:build !amd64 || purego

package sparse

// multiply adds a·b to c. It has no use for the buffer.
func multiply(c, a, b matrix, packed []float64) []float64 {
	multiplyPortably(c, a, b)
	return packed
}
