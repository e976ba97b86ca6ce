// Package values chooses the inputs worth testing: boundary values for each
// input, and covering arrays that combine them in few rows.
package values

import (
	"fmt"
	"strings"
)

// Level says how many values stand for a range (Zhang, Thangarajah and Padgham).
type Level int

// Each level holds the values of the one before it.
const (
	Minimal       Level = iota // the two ends
	Normal                     // and their neighbours, inside and outside
	Comprehensive              // and the middle
)

// ParseLevel returns the level with the given name, in any letter case.
func ParseLevel(name string) (Level, error) {
	for level := Minimal; level <= Comprehensive; level++ {
		if strings.EqualFold(strings.TrimSpace(name), level.String()) {
			return level, nil
		}
	}
	return 0, fmt.Errorf("%q is not a level; use minimal, normal or comprehensive", name)
}

// String returns the level's name.
func (l Level) String() string {
	switch l {
	case Minimal:
		return "minimal"
	case Normal:
		return "normal"
	case Comprehensive:
		return "comprehensive"
	}
	return fmt.Sprintf("Level(%d)", int(l))
}

// MarshalText writes the level's name.
func (l Level) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText reads a name as [ParseLevel] does.
func (l *Level) UnmarshalText(text []byte) error {
	level, err := ParseLevel(string(text))
	if err == nil {
		*l = level
	}
	return err
}
