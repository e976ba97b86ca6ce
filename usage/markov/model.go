package markov

import (
	"cmp"
	"context"
	"errors"

	"github.com/sojourn/sojourn/usage"
)

// Subject is the chains that a model's analysis needs. With them, the model itself can go.
type Subject struct {
	Chain   *usage.Chain // for its cases; nil if its uses never end
	Endless *usage.Chain // for its long run; nil if its uses end by themselves
}

// Prepare compiles a model under a profile. A model with no end has a long run,
// and so may one that has a mean length: the one that it has without.
func Prepare(m *usage.Model, profile string) (s Subject, err error) {
	if len(m.Ends) > 0 || m.MeanLength != 0 {
		if s.Chain, err = usage.Compile(m, usage.Options{Profile: profile}); err != nil {
			return s, err
		}
	}
	if len(m.Ends) == 0 || m.MeanLength != 0 {
		s.Endless, err = usage.Compile(m, usage.Options{Profile: profile, Endless: true})
	}
	return s, err
}

// Outline returns what was written.
func (s Subject) Outline() *usage.Outline { return cmp.Or(s.Chain, s.Endless).Outline }

// Analyze is [Analyze] and [Settle], as far as each applies. The sampler is for s.Chain.
func (s Subject) Analyze(ctx context.Context, options Options) (a *Analysis, err error) {
	if a = (&Analysis{Outline: s.Outline()}); s.Chain != nil {
		if a, err = Analyze(ctx, s.Chain, options); err != nil || s.Endless == nil {
			return a, err
		}
	}
	a.LongRun, err = Settle(ctx, s.Endless)
	unbounded, isUnbounded := errors.AsType[*usage.Unbounded](err)
	switch {
	case err == nil:
		if a.LongRun.Classes == 0 && s.Chain != nil { // Every use ends after all.
			a.LongRun = nil
		}
	case s.Chain != nil && ctx.Err() == nil:
		a.NoLongRun = err.Error()
	case isUnbounded:
		return nil, usage.Errorf(unbounded.Pos, "%s, so the model may have no long run; cap it with a when, "+
			"or give an end or --mean-length to have cases simulated", unbounded.Reason)
	default:
		return nil, err
	}
	return a, nil
}
