package usage

import (
	"slices"
	"strings"
)

// Values returns the values of the variables that steer guards. They must not be changed.
func (x *Explorer) Values(s Situation) []any { return x.values[s.values] }

// PerCase reports whether a guard depends on case or seed, so that what the
// explorer finds holds for no case but one.
func (x *Explorer) PerCase() bool { return x.steering.perCase }

// Steers reports whether the part of an arc's input at a path can affect a guard.
func (x *Explorer) Steers(arc int32, path string) bool {
	return slices.ContainsFunc(x.chain.Arcs[arc].input.top(), func(field *draw) bool {
		rest, within := strings.CutPrefix(path, field.path)
		return x.steering.fields[field] && within && (field.path == "" || rest == "" || rest[0] == '.' || rest[0] == '|')
	})
}

// Suppose returns where a move leads with other inputs than a [Successor]'s.
// The preset must fix all that the successor's does.
func (x *Explorer) Suppose(s Situation, move int32, preset Preset) (Situation, error) {
	to := Situation{Node: x.chain.To[move]}
	if x.chain.Ends(to.Node) {
		return to, nil
	}
	x.restore(s)
	return x.apply(x.slices[x.cursor.rule(move)], preset, to.Node)
}
