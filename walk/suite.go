package walk

import (
	"context"
	"fmt"
	"iter"

	"github.com/sojourn/sojourn/usage"
)

// Suite is the cases that a strategy chooses. They are no sample of the
// profile, so they say nothing of reliability.
type Suite struct {
	Strategy string
	// Guide returns the guide of one walker. The guides of a suite may be used
	// on several goroutines at once, and a suite serves for one pass.
	Guide func() Guide
	// Size is the number of cases, or 0 if only walking them will tell.
	Size int
	// Probabilities, if not nil, holds that of each case.
	Probabilities []float64
	// Notes is what a person should know before the cases are walked.
	Notes []string
	// Remarks, if not nil, returns what a person should know afterwards.
	Remarks func() []string
}

// Walker returns a walker of the suite's cases, for one goroutine.
func (s *Suite) Walker(g *Generator, offline bool) *Walker {
	w := g.Walker(offline)
	w.Guide = s.Guide()
	return w
}

// Cases yields the cases as they go with no system, each valid until the next:
// all of them if limit is 0. Inputs that the guide leaves open are drawn as
// those of the random case with the same number would be.
func (s *Suite) Cases(ctx context.Context, g *Generator, limit int) iter.Seq2[Case, error] {
	return func(yield func(Case, error) bool) {
		w := s.Walker(g, true)
		var inputs []any
		for number := 0; (limit == 0 || number < limit) && w.Begin(number); number++ {
			err := ctx.Err()
			if err == nil {
				inputs, err = w.Finish(inputs[:0])
			}
			if err != nil {
				yield(Case{}, fmt.Errorf("case %d: %w", number, err))
				return
			}
			if learner, ok := w.Guide.(Learner); ok {
				learner.End(w.Path, true)
			}
			c := Case{Number: number, Path: w.Path, Inputs: inputs}
			if s.Probabilities != nil {
				c.Probability = s.Probabilities[number]
			}
			if !yield(c, nil) {
				return
			}
		}
	}
}

// Learner is a [Guide] that is told how each case ended.
type Learner interface {
	// End gets the arcs that count as taken, which include a step that failed.
	End(path []int32, passed bool)
}

// Rehearser is a [Guide] whose cases can be sent to a system ahead of its replies.
type Rehearser interface {
	// Rehearse returns another guide, which makes the choices that this one will
	// make in the case just begun if no reply interferes; or nil if it cannot.
	Rehearse() Guide
}

// Choice is a move of a chain as it was compiled, with the inputs that it fixes.
type Choice struct {
	Move   int32
	Preset usage.Preset
}

// ChoiceOf returns what a move of a chain, unfolded or not, stands for.
func ChoiceOf(c *usage.Chain, move int32) Choice {
	u := c.Unfolding
	if u == nil {
		return Choice{Move: move}
	} else if u.Presets == nil {
		return Choice{Move: u.Move[move]}
	}
	return Choice{u.Move[move], u.Presets[move]}
}

// Follow returns a guide that makes the choices that route gives for each
// case, until route has no more. A case ends where a reply leaves its route.
func Follow(route func(number int) ([]Choice, bool)) Guide { return &follower{route: route} }

type follower struct {
	route func(number int) ([]Choice, bool)
	rest  []Choice
}

func (f *follower) Begin(number int) (more bool) {
	f.rest, more = f.route(number)
	return more
}

func (f *follower) Choose(*usage.Cursor) (int32, usage.Preset, error) {
	if len(f.rest) == 0 {
		return usage.None, nil, nil
	}
	return f.rest[0].Move, f.rest[0].Preset, nil
}

func (f *follower) Took(move int32) {
	if len(f.rest) > 0 && f.rest[0].Move == move {
		f.rest = f.rest[1:]
	} else {
		f.rest = nil
	}
}

func (f *follower) Rehearse() Guide {
	route := f.rest
	return Follow(func(int) ([]Choice, bool) { return route, true })
}
