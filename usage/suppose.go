package usage

import (
	"slices"
	"strings"

	"github.com/sojourn/sojourn/internal/expression"
)

// Values returns the values of the variables that steer guards. They must not be changed.
func (x *Explorer) Values(s Situation) []any { return x.values[s.values] }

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
	u, to := x.cursor, Situation{Node: x.chain.To[move]}
	if x.chain.Ends(to.Node) {
		return to, nil
	}
	x.restore(s)
	slice := x.slices[u.rule(move)]
	if slice.input != nil {
		input, err := drawing{Cursor: u, preset: preset}.draw(slice.input)
		if err != nil {
			return to, err
		}
		u.scope.Values[expression.Input] = input
	}
	if err := u.assign(slice.sets); err != nil {
		return to, err
	}
	to.values = x.save()
	return to, nil
}
