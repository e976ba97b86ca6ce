// Package fit finds a profile from what is known about usage: the one that
// assumes least, or the one under which the rarest arc is most likely. The
// search is numerical and local; package markov checks whatever it finds.
package fit

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/markov"
)

const (
	// Tolerance is the most, as a part of its size, by which a figure may miss its constraint.
	Tolerance = 1e-6
	// MaxConstraints is the most constraints in one fit.
	MaxConstraints = 500
	// MaxArcs limits the unfolded chain's arcs, counted once for each constraint on whole cases.
	MaxArcs = 50_000
	// MaxRarestWork limits the unfolded chain's states times its states and arcs, for [Rarest].
	MaxRarestWork = 2_000_000
)

// Result is a profile that meets its constraints.
type Result struct {
	// Profile names states as the outline does, which is how profiles.Add takes them.
	Profile     []usage.StateWeights `json:"profile"`
	Constraints []Reached            `json:"constraints"`
	// Before and After are set by [Rarest].
	Before *Summary `json:"before,omitzero"`
	After  *Summary `json:"after,omitzero"`
	// Untaken counts the arcs that Rarest left out, as no weights make a case take them.
	Untaken int `json:"untaken,omitzero"`
}

// Reached is a constraint, with the values of its two sides under the profile.
type Reached struct {
	Constraint string  `json:"constraint"`
	Left       float64 `json:"left"`
	Right      float64 `json:"right"`
}

// Summary describes the rarest arc under one profile.
type Summary struct {
	Arc        string  `json:"arc"`
	Occurrence float64 `json:"occurrence"`
	// CasesNeeded is how many cases take it with the Confidence; 0 if none ever does.
	CasesNeeded float64 `json:"cases_needed,omitzero"`
	Confidence  float64 `json:"confidence"`
	Length      float64 `json:"mean_length"`
}

// MaxEntropy returns the profile that meets the constraints with the greatest
// sum, over the written states, of the entropy of a state's weights. The
// model's own weights play no part, but those of its branches do.
//
// If constraints conflict, the error is [usage.Problems] that list a set from which none can be left out.
func MaxEntropy(ctx context.Context, m *usage.Model, constraints []Constraint) (*Result, error) {
	s, _, err := prepare(ctx, m, "")
	if err != nil {
		return nil, err
	}
	rows, best, err := s.satisfy(ctx, constraints)
	if err != nil {
		return nil, err
	}
	// Constraints on whole cases are not convex, so another start may end higher.
	for try := 1; try < starts && wholeCases(rows) > 0 && s.small(rows); try++ {
		if o := s.maximise(ctx, rows, try); o.met() && o.value < best.value-1e-6 {
			best = o
		}
	}
	result, _, err := s.finish(ctx, rows, best.x, traces, markov.Options{})
	return result, err
}

// Rarest returns the profile that meets the constraints and makes greatest the
// least probability that a case takes an arc, as in the structural statistical
// testing of Thévenod-Fosse and Waeselynck. Where the model has a loop, ever
// longer cases would do that, so unless a constraint limits the mean length, it
// may not pass that of the named profile.
func Rarest(ctx context.Context, m *usage.Model, profile string, constraints []Constraint, confidence float64) (*Result, error) {
	s, chain, err := prepare(ctx, m, profile)
	if err != nil {
		return nil, err
	}
	r, err := newRarity(s.at(ctx, s.start(0)))
	if err != nil {
		return nil, err
	} else if r.work > MaxRarestWork {
		return nil, usage.Errorf(m.Pos, "with %d states and %d arcs once unfolded, the model is past the limit for the rarest arc; "+
			"generate --strategy cover takes every arc at any size", s.Nodes(), len(s.To))
	}
	options := markov.Options{Confidence: confidence}
	if chain, err = unfold(ctx, chain); err != nil {
		return nil, err
	}
	before, err := markov.Analyze(ctx, chain, options)
	if err != nil {
		return nil, err
	}
	limitsLength := func(c Constraint) bool {
		return c.left.quantity == length && c.right.quantity == one && c.relation != atLeast
	}
	if now := before.Length.Mean.Value; s.loops() && !slices.ContainsFunc(constraints, limitsLength) {
		constraints = append(slices.Clip(constraints), Constraint{
			Text: fmt.Sprintf("mean length <= %.6g (as before; give another limit to change it)", now), Pos: m.Pos,
			left: term{times: 1, quantity: length}, relation: atMost, right: term{times: now},
		})
	}
	rows, best, err := s.satisfy(ctx, constraints)
	if err != nil {
		return nil, err
	} else if i := slices.IndexFunc(rows, row.forbids); i >= 0 {
		return nil, usage.Errorf(rows[i].Pos, "%q asks for never or always, which leaves the rarest arc no chance; loosen it", rows[i].Text)
	}
	const rounds = 7 // The last is within a part in a thousand of the hard maximum.
	best = search{r.goal, rounds, rounds, 120, 100}.run(ctx, s, rows, best.x)
	best = near(s.at(ctx, best.x).shares).run(ctx, s, rows, best.x)
	result, after, err := s.finish(ctx, rows, best.x, 0, options)
	if err != nil {
		return nil, err
	}
	result.Before, result.After, result.Untaken = r.summary(before), r.summary(after), s.Written-len(r.arcs)
	return result, nil
}

func (r *rarity) summary(a *markov.Analysis) *Summary {
	arc := slices.MinFunc(r.arcs, func(i, j int32) int {
		return cmp.Compare(a.Arcs.Occurrence(int(i)).Value, a.Arcs.Occurrence(int(j)).Value)
	})
	e := a.Arcs.At(int(arc))
	if e.Occurrence.Value == 0 {
		e.CasesNeeded.Value = 0
	}
	return &Summary{a.Outline.Describe(arc), e.Occurrence.Value, e.CasesNeeded.Value, a.Confidence, a.Length.Mean.Value}
}

// prepare returns a model's space, and its chain under a profile.
func prepare(ctx context.Context, m *usage.Model, profile string) (*space, *usage.Chain, error) {
	chain, err := usage.Compile(m, usage.Options{Profile: profile})
	if err != nil {
		return nil, nil, err
	} else if chain.Written == 0 {
		return nil, nil, usage.Errorf(m.Pos, "the model has no arcs to give weights to")
	} else if len(chain.To) > MaxArcs {
		return nil, nil, tooLarge(m, len(chain.To))
	}
	s, err := newSpace(ctx, m, chain.Outline)
	return s, chain, err
}

func tooLarge(m *usage.Model, arcs int) error {
	return usage.Errorf(m.Pos, "a fit has a limit of %d arcs, counted once unfolded and for each constraint on whole cases, and this has %d; "+
		"fit a smaller model, or learn the weights from a log", MaxArcs, arcs)
}

func wholeCases(rows []row) (count int) {
	for _, r := range rows {
		if r.left.quantity != share {
			count++
		}
	}
	return count
}

// satisfy returns a point that meets the constraints, or says which conflict.
func (s *space) satisfy(ctx context.Context, constraints []Constraint) ([]row, outcome, error) {
	rows, err := s.bind(constraints)
	if arcs := len(s.To) * max(wholeCases(rows), 1); err == nil && arcs > MaxArcs {
		err = tooLarge(s.model, arcs)
	}
	if err != nil {
		return nil, outcome{}, err
	}
	if _, err := s.at(ctx, s.start(0)).solved(); err != nil {
		return nil, outcome{}, fmt.Errorf("under equal weights, where a fit starts: %w", err)
	}
	o, conflict := s.meet(ctx, rows)
	if conflict == nil {
		return rows, o, ctx.Err()
	}
	var problems usage.Problems
	rows = s.narrow(ctx, conflict)
	for _, r := range rows {
		problems.Errorf(r.Pos, "%q is in conflict", r.Text)
	}
	if len(rows) == 1 {
		problems[0].Message = fmt.Sprintf("no profile was found that meets %q, even by itself; loosen it, or change the model", rows[0].Text)
	} else {
		problems.Errorf(s.model.Pos, "no profile was found that meets these %d constraints together; loosen or remove one", len(rows))
	}
	if ctx.Err() != nil {
		return nil, o, ctx.Err()
	}
	return nil, o, problems
}
