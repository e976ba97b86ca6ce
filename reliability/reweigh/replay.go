package reweigh

import (
	"errors"
	"slices"

	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
)

// replay finds which arcs were enabled along a recorded path. That can depend
// on inputs, which are not recorded, but which the seed gives again.
type replay struct {
	chain   *usage.Chain
	cursor  *usage.Cursor
	tape    walk.Tape
	enabled []int32
}

func newReplay(c *usage.Chain) (*replay, error) {
	x, err := c.Explore()
	if err != nil {
		return nil, err
	} else if x.MeetsSecret() {
		return nil, errors.New("a secret, which the record masks, steers a guard")
	}
	return &replay{chain: c, cursor: c.Cursor(true)}, nil
}

// follow tells of each arc that leaves a state that matters, and of the arcs that were enabled there.
func (r *replay) follow(h *reliability.Header, c *reliability.Case, path []int32, matters []bool, chose func(arc int32, enabled []int32)) error {
	if h.Generator != walk.GeneratorVersion {
		return errors.New("another version of Sojourn drew its inputs")
	}
	r.tape.Start(h.Seed, c.Number)
	r.cursor.Reset(c.Number, h.Seed)
	for i, arc := range path {
		first, last := r.chain.First[r.cursor.Node], r.chain.First[r.cursor.Node+1]
		move := first + int32(slices.Index(r.chain.Arc[first:last], arc))
		if move < first {
			return errors.New("its path is not one of the model's")
		}
		if a := &r.chain.Arcs[arc]; int(arc) < r.chain.Written && matters[a.From] {
			if err := r.findEnabled(first, last); err != nil {
				return err
			}
			taken := slices.IndexFunc(r.enabled, func(other int32) bool {
				// A step that got no reply is known only by its stimulus.
				return other == arc-a.Branch || i == len(c.Path) && r.chain.Arcs[other].Stimulus == a.Stimulus && r.chain.Arcs[other].Branches > 0
			})
			if taken < 0 {
				return errors.New("it takes an arc that was not enabled")
			}
			chose(r.enabled[taken], r.enabled)
		}
		if i == len(path)-1 { // Its assignments may be what failed.
			break
		} else if _, err := r.cursor.Input(move, &r.tape.Inputs, nil); err != nil {
			return err
		} else if err := r.cursor.Take(move); err != nil {
			return err
		}
	}
	return nil
}

// findEnabled lists each enabled arc once, by its first branch.
func (r *replay) findEnabled(first, last int32) error {
	r.enabled = r.enabled[:0]
	for move := first; move < last; move++ {
		arc := r.chain.Arc[move]
		if r.chain.Arcs[arc].Branch > 0 || move > first && arc == r.chain.Arc[move-1] {
			continue
		}
		if enabled, err := r.cursor.Enabled(move); err != nil {
			return err
		} else if enabled {
			r.enabled = append(r.enabled, arc)
		}
	}
	return nil
}
