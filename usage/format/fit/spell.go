package fit

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/sojourn/sojourn/usage"
)

// Respell gives states and stimuli names that the format can spell, and keeps different names different.
func (g *Graph) Respell(to Target, lost *usage.Problems) {
	var states, stimuli speller
	for s := range g.States {
		state := &g.States[s]
		states.see(&state.Name, state.Pos, to.State)
		for a := range state.Arcs {
			if arc := &state.Arcs[a]; arc.Do != "" {
				stimuli.see(&arc.Do, arc.Pos, to.Stimulus)
			}
		}
	}
	states.mend("state", to.Name, to.State, lost)
	stimuli.mend("stimulus", to.Name, to.Stimulus, lost)
}

// speller collects the names of one kind that a format cannot spell.
type speller struct {
	good  Names
	wrong []misspelt
}

type misspelt struct {
	name *string
	pos  usage.Pos
}

func (s *speller) see(name *string, pos usage.Pos, spell func(string) string) {
	switch {
	case spell == nil || s.good.Has(*name):
	case spell(*name) == *name:
		s.good.Unique(*name, "")
	default:
		s.wrong = append(s.wrong, misspelt{name, pos})
	}
}

func (s *speller) mend(kind, format string, spell func(string) string, lost *usage.Problems) {
	var renamed Tally
	mended := map[string]string{}
	for _, w := range s.wrong {
		if mended[*w.name] == "" {
			mended[*w.name] = s.good.Unique(cmp.Or(spell(*w.name), "_"), "%s_%d")
			renamed.Add(w.pos, "%s cannot spell the %s %q, so it is renamed %q", format, kind, *w.name, mended[*w.name])
		}
		*w.name = mended[*w.name]
	}
	renamed.Report(lost)
}

// Names hands out names that differ. The zero value is ready to use.
type Names struct{ uses map[string]int }

// Has reports whether a name is taken.
func (n *Names) Has(name string) bool { return n.uses[name] > 0 }

// Unique takes a name or, if that is taken, the first free one that a pattern makes of it and a number from 2.
func (n *Names) Unique(name, pattern string) string {
	if n.uses == nil {
		n.uses = map[string]int{}
	}
	free := name
	for n.Has(free) {
		n.uses[name]++
		free = fmt.Sprintf(pattern, name, n.uses[name])
	}
	n.uses[free] = 1
	return free
}

// Number writes a weight with all its digits, and with an exponent only if it is very large or small.
func Number(x float64) string {
	if size := max(x, -x); size == 0 || size >= 1e-6 && size < 1e15 {
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return strconv.FormatFloat(x, 'e', -1, 64)
}

// Identifier returns a name with _ for all but its ASCII letters and digits.
func Identifier(name string) string {
	return strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' || r|0x20 >= 'a' && r|0x20 <= 'z' {
			return r
		}
		return '_'
	}, name)
}
