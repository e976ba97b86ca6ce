package sampling

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
)

// A trial of so many arcs must pass the target so many times. It stops at enough.
const (
	trialArcs              = 2_000_000
	fewestHits, enoughHits = 10, 1000
	// caseArcs is for one case. After such a trial, it is next to never used up.
	caseArcs = 10 * trialArcs
)

// rejection is [Through] for a model that cannot be unfolded.
func rejection(ctx context.Context, g *walk.Generator, w *watch, why *usage.Unbounded) (*walk.Suite, float64, error) {
	trial := newRejecter(g, w)
	trial.start(-1)
	tries, hits := 0, 0
	for ; trial.arcs < trialArcs && hits < enoughHits; tries++ {
		passed, err := trial.try(tries)
		if err = errors.Join(err, ctx.Err()); err != nil {
			return nil, 0, err
		} else if passed {
			hits++
		}
	}
	if hits < fewestHits {
		return nil, 0, usage.Errorf(why.Pos, "%s, so cases through %s can only be found by trying; %s; a when that caps the variable makes any target quick",
			why.Reason, w.target.Description, sentence("%d of %d random cases passed there, which is too few", hits, tries))
	}
	p := float64(hits) / float64(tries)
	note := fmt.Sprintf("A random case passes %s with an estimated probability of %.3g (standard error %.1g). Cases are drawn until one does, since %s.",
		w.target.Description, p, math.Sqrt(p*(1-p)/float64(tries)), why.Reason)
	return w.suite(note, func() walk.Guide { return newRejecter(g, w) }), p, nil
}

// rejecter tries seeds off line until the case passes the target, and gives
// that one to its walker. So the inputs are conditioned too.
type rejecter struct {
	passage
	dice
	scout *walk.Walker
	found uint64
	arcs  int // that the scout has taken
	err   error
}

// scouting is the guide of a case that ends as soon as it has passed.
type scouting struct{ passage }

func (s *scouting) Choose(*usage.Cursor) (int32, usage.Preset, error) {
	if s.passed {
		return usage.None, nil, nil
	}
	return walk.Chance, nil, nil
}

func newRejecter(g *walk.Generator, w *watch) *rejecter {
	return &rejecter{passage: passage{watch: w}, dice: dice{seed: g.Seed}, scout: g.Walker(true)}
}

func (r *rejecter) try(number int) (passed bool, err error) {
	guide := &scouting{passage{watch: r.watch}}
	r.found, r.scout.Guide = r.rng.Uint64(), guide
	r.scout.Begin(number)
	r.scout.Tape.Start(r.found, number)
	_, err = r.scout.Finish(nil)
	r.arcs += 1 + len(r.scout.Path)
	return guide.passed, err
}

func (r *rejecter) Begin(number int) bool {
	more := r.passage.Begin(number)
	r.start(number)
	r.arcs, r.err = 0, nil
	for passed := !more; !passed && r.err == nil; {
		if passed, r.err = r.try(number); !passed && r.arcs > caseArcs {
			r.err = errors.New(sentence("no case through %s was found in %d arcs", r.target.Description, caseArcs))
		}
	}
	return more
}

func (r *rejecter) Seed() uint64 { return r.found }

func (r *rejecter) Choose(*usage.Cursor) (int32, usage.Preset, error) { return walk.Chance, nil, r.err }
