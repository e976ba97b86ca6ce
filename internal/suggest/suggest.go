// Package suggest finds the name that a mistyped one was meant to be.
package suggest

import (
	"fmt"
	"iter"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the name most like typed, if one is near enough to be a slip.
func Nearest(typed string, names iter.Seq[string]) (nearest string, found bool) {
	typed = strings.ToLower(typed)
	best := min(len(typed)/3+1, 3) + 1
	if len(typed) < 2 {
		best = 1
	}
	for name := range names {
		if gap := len(name) - len(typed); gap >= best || -gap >= best {
			continue
		}
		distance := levenshtein.ComputeDistance(typed, strings.ToLower(name))
		if distance < best || found && distance == best && name < nearest {
			nearest, best, found = name, distance, true
		}
	}
	return nearest, found
}

// Hint returns `; did you mean "name"?` to end a message with, or otherwise
// when no name is near.
func Hint(typed string, names iter.Seq[string], otherwise string) string {
	if name, ok := Nearest(typed, names); ok {
		return fmt.Sprintf("; did you mean %q?", name)
	}
	if otherwise == "" {
		return ""
	}
	return "; " + otherwise
}
