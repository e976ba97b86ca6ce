//go:build !linux

package sparse

// large returns n zeros.
func large(n int) []float64 { return make([]float64, n) }
