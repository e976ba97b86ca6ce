package sampling

import (
	"math/rand/v2"

	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
)

// dice is a guide's own chance, which depends only on the seed and the case's number.
type dice struct {
	seed   uint64
	source rand.PCG
	rng    *rand.Rand
}

func (d *dice) start(number int) {
	if d.rng == nil {
		d.rng = rand.New(&d.source)
	}
	// Mixed first, as PCG's first numbers are alike for seeds that are.
	d.source.Seed(d.seed, uint64(number))
	d.source.Seed(d.source.Uint64(), d.source.Uint64())
}

// pathOf appends the written arcs of a case, after usage.None for its start.
type pathOf func(dst []int32, number int, rng *rand.Rand) []int32

// router is the guide of cases that are planned as paths of written arcs. Once
// a reply leaves the path, the case goes on by chance.
type router struct {
	space *space
	size  int // 0 for no end
	path  pathOf
	dice

	arcs  []int32
	trail []arrival
	rest  []walk.Choice // last first
}

func (s *space) suite(strategy string, seed uint64, size int, path pathOf, note string) *walk.Suite {
	return &walk.Suite{
		Strategy: strategy, Size: size, Notes: append(s.notes(), note),
		Guide: func() walk.Guide { return &router{space: s, size: size, path: path, dice: dice{seed: seed}} },
	}
}

// Begin follows the path forward with one way to each node, drawn by weight,
// and then back from its end. That draws the profile and the inputs that steer,
// given the path.
func (r *router) Begin(number int) bool {
	if r.size > 0 && number >= r.size {
		return false
	}
	r.start(number)
	r.arcs, r.trail, r.rest = r.path(r.arcs[:0], number, r.rng), append(r.trail[:0], outset()...), r.rest[:0]
	first := 0
	for i, arc := range r.arcs {
		last := len(r.trail)
		r.trail = r.space.wayBy(r.trail, r.trail[first:], arc, i == len(r.arcs)-1)
		merged, _ := merge(r.trail[last:], r.rng)
		for j := range merged {
			merged[j].from += int32(first)
		}
		r.trail, first = r.trail[:last+len(merged)], last
	}
	for at := r.trail[first]; at.node != before && at.move != usage.None; at = r.trail[at.from] {
		r.rest = append(r.rest, walk.ChoiceOf(r.space.Chain, at.move))
	}
	return true
}

func (r *router) Choose(at *usage.Cursor) (int32, usage.Preset, error) {
	if len(r.rest) == 0 || r.returns(r.compiled().First[at.Node]) {
		return walk.Chance, nil, nil
	}
	return ifEnabled(at, r.rest[len(r.rest)-1])
}

func (r *router) Took(move int32) {
	if last := len(r.rest) - 1; last >= 0 && r.rest[last].Move == move {
		r.rest = r.rest[:last]
	} else if !r.returns(move) {
		r.rest = r.rest[:0]
	}
}

func (r *router) compiled() *usage.Chain {
	if u := r.space.Unfolding; u != nil {
		return u.Base
	}
	return r.space.Chain
}

// returns reports whether a move is the return from a call, which no route holds.
func (r *router) returns(move int32) bool {
	c := r.compiled()
	return int(c.Arc[move]) >= c.Written && c.Arcs[c.Arc[move]].From != usage.None
}

func (r *router) Rehearse() walk.Guide {
	return &router{space: r.space, path: r.path, dice: dice{seed: r.seed}}
}

// ifEnabled makes a choice, unless the system's replies have shut it off.
func ifEnabled(at *usage.Cursor, choice walk.Choice) (int32, usage.Preset, error) {
	if enabled, err := at.Enabled(choice.Move); !enabled {
		return walk.Chance, nil, err
	}
	return choice.Move, choice.Preset, nil
}
