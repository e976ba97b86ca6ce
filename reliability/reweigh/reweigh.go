// Package reweigh says what a run shows under another profile than its own. It
// weights whole cases: weighting arc by arc would assume that failures have no history.
package reweigh

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/usage"
)

// Under reads a ledger's records again, and returns the reliability under a
// profile of the model in its header. The report is the ledger's.
func Under(ctx context.Context, l *reliability.Ledger, r *reliability.Report, profile string) (*reliability.Reweighted, error) {
	ratios, err := newRatios(l.Header().Model, r.Chain, profile)
	if err != nil {
		return nil, err
	}
	weigher := reliability.Weigher{Most: ratios.most()}
	err = l.EachCounted(ctx, func(h *reliability.Header, c *reliability.Case) error {
		ratio, err := ratios.of(h, c)
		weigher.Add(c.Verdict, ratio)
		return err
	})
	if err != nil {
		return nil, err
	}
	return weigher.Figure(profile, r), nil
}

// part is a profile that is no mix, or one in a mix.
type part struct {
	logShare float64 // in its mix
	// weights has that of each written arc in its state. Every branch has its
	// whole arc's, since the system chooses among them, and not the profile.
	weights []float64
	logs    []float64 // of the weights
}

func partsOf(m *usage.Model, profile string) (parts []part, err error) {
	c, err := usage.Compile(m, usage.Options{Profile: profile})
	if err != nil {
		return nil, err
	}
	if c.State[c.Begin] != usage.None {
		shares, p := c.Shares(), part{}
		for arc := range int32(c.Written) {
			first := arc - c.Arcs[arc].Branch
			weight := floats.Sum(shares[first : first+max(c.Arcs[arc].Branches, 1)])
			p.weights, p.logs = append(p.weights, weight), append(p.logs, math.Log(weight))
		}
		return []part{p}, nil
	}
	for move := c.First[c.Begin]; move < c.First[c.Begin+1]; move++ {
		if one, err := partsOf(m, c.Arcs[c.Arc[move]].Name); err != nil {
			return nil, err
		} else if one[0].logShare = math.Log(c.P[move]); c.P[move] > 0 {
			parts = append(parts, one[0])
		}
	}
	return parts, nil
}

// beyond returns an arc that p can take and other never does, or [usage.None].
func (p part) beyond(other part, o *usage.Outline) int32 {
	reached := make([]bool, len(o.States))
	for waiting := []int32{o.Start}; len(waiting) > 0; waiting = waiting[1:] {
		if reached[waiting[0]] {
			continue
		}
		reached[waiting[0]] = true
		for arc, last := o.ArcsFrom(waiting[0]); arc < last; arc++ {
			if p.weights[arc] > 0 && other.weights[arc] == 0 {
				return arc
			} else if p.weights[arc] > 0 {
				waiting = append(waiting, o.Arcs[arc].To, o.Arcs[arc].Enters)
			}
		}
	}
	return usage.None
}

// ratios finds how much likelier a case is under another profile. The system
// cannot see which profile of a mix was drawn, so a mix gives the mean of its parts.
type ratios struct {
	chain   *usage.Chain
	parts   []part // the run's, then the other profile's
	own     int    // how many are the run's
	logs    []float64
	matters []bool  // of each state, whether the parts differ there
	replay  *replay // nil if no guard is where it matters
}

func newRatios(m *usage.Model, chain *usage.Chain, profile string) (*ratios, error) {
	own, err := partsOf(m, chain.Profile)
	if err != nil {
		return nil, err
	}
	others, err := partsOf(m, profile)
	if err != nil {
		return nil, err
	}
	for _, other := range others {
		if !slices.ContainsFunc(own, func(p part) bool { return other.beyond(p, chain.Outline) == usage.None }) {
			return nil, fmt.Errorf("profile %q has cases that the run's profile never gives, such as some through %s, so the run says nothing of them; run with that profile",
				profile, chain.Describe(other.beyond(own[0], chain.Outline)))
		}
	}
	r := &ratios{chain: chain, parts: slices.Concat(own, others), own: len(own), matters: make([]bool, len(chain.States))}
	written := chain.Arcs[:chain.Written]
	for arc, a := range written {
		if slices.ContainsFunc(r.parts, func(p part) bool { return p.weights[arc] != own[0].weights[arc] }) {
			r.matters[a.From] = true
		}
	}
	if slices.ContainsFunc(written, func(a usage.ArcInfo) bool { return a.Guarded() && r.matters[a.From] }) {
		if r.replay, err = newReplay(chain); err != nil {
			return nil, fmt.Errorf("the record does not say which guards held, so its cases cannot be weighted; run with profile %q. The cause: %s", profile, err) //nolint:errorlint // Problems would be printed alone.
		}
	}
	return r, nil
}

// most returns a limit on the ratios if the other profile only mixes the run's own anew, and else 0.
func (r *ratios) most() float64 {
	gains := make([]float64, r.own)
	for _, other := range r.parts[r.own:] {
		i := slices.IndexFunc(r.parts[:r.own], func(p part) bool { return slices.Equal(p.weights, other.weights) })
		if i < 0 {
			return 0
		}
		gains[i] += math.Exp(other.logShare - r.parts[i].logShare)
	}
	return slices.Max(gains)
}

func (r *ratios) of(h *reliability.Header, c *reliability.Case) (float64, error) {
	r.logs = r.logs[:0]
	for _, p := range r.parts {
		r.logs = append(r.logs, p.logShare)
	}
	path := c.Path
	if last := c.Unanswered(r.chain.Outline); len(last) > 0 {
		path = append(slices.Clip(path), last[0])
	}
	if r.replay == nil {
		for _, arc := range path {
			r.choose(arc, nil)
		}
	} else if err := r.replay.follow(h, c, path, r.matters, r.choose); err != nil {
		return 0, fmt.Errorf("case %d cannot be walked again, to see which guards held: %w", c.Number, err)
	}
	own := floats.LogSumExp(r.logs[:r.own])
	if math.IsInf(own, -1) {
		return 0, fmt.Errorf("the record is damaged: its profile never gives case %d", c.Number)
	}
	return math.Exp(floats.LogSumExp(r.logs[r.own:]) - own), nil
}

// choose accounts for an arc that was chosen among those enabled, or among all if that is nil.
func (r *ratios) choose(arc int32, enabled []int32) {
	if int(arc) >= r.chain.Written || !r.matters[r.chain.Arcs[arc].From] {
		return
	}
	for i, p := range r.parts {
		total := 0.0
		for _, other := range enabled {
			total += p.weights[other]
		}
		if r.logs[i] += p.logs[arc]; total > 0 {
			r.logs[i] -= math.Log(total)
		}
	}
}
