package stored

import (
	"crypto/sha256"
	"fmt"
)

// Hash tells whether two files have the same cases, in the same order.
func (s *Suite) Hash() string {
	sum := sha256.New()
	for _, c := range s.Cases {
		fmt.Fprintln(sum, c.Number, c.Stamped)
		for _, step := range c.Steps {
			fmt.Fprintf(sum, "%q %q %q\n", step.Do, step.To, step.Input)
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil)[:16])
}

// SameAs reports whether two files are copies or parts of one suite.
func (s *Suite) SameAs(other *Suite) bool {
	if s.Stamp != nil && other.Stamp != nil {
		return *s.Stamp == *other.Stamp
	}
	return s.Stamp == other.Stamp && s.Hash() == other.Hash()
}
