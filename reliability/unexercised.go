package reliability

import (
	"context"
	"slices"
	"time"

	"github.com/sojourn/sojourn/internal/sparse"
	"github.com/sojourn/sojourn/usage"
)

// Unexercised is the part of the profile that a run never tried.
type Unexercised struct {
	// Probability is that of a case taking an arc that no case of any origin took.
	Probability float64 `json:"probability"`
	// Exact is false for an estimate from the run itself: the share of its random
	// cases that were alone in taking some arc (Good and Turing).
	Exact bool `json:"exact"`
}

// A report is never held up by a solve: it leaves out large ones, and gives up slow ones.
const (
	mostUnfolded = 5_000
	mostMoves    = 250_000
	patience     = time.Second
)

// solvable returns the chain without guards, or nil if that is out of quick reach.
func (l *Ledger) solvable() *usage.Chain {
	if len(l.chain.To) > mostMoves {
		return nil
	}
	if c := l.chain.UnfoldQuickly(mostUnfolded); !c.Guarded() && len(c.To) <= mostMoves {
		return c
	}
	return nil
}

func (l *Ledger) unexercised(c *usage.Chain) *Unexercised {
	if !slices.Contains(l.taken[:l.chain.Written], 0) {
		return &Unexercised{Exact: true}
	}
	if c != nil {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		lost, err := loss(ctx, c, func(arc int32) float64 {
			if int(arc) < c.Written && l.taken[arc] == 0 {
				return 1
			}
			return 0
		})
		if err == nil {
			return &Unexercised{Probability: lost, Exact: true}
		}
	}
	random := 0
	for _, r := range l.runs {
		random += r.random().all.Total
	}
	// Some arc is left, so the estimate is never quite 0.
	return &Unexercised{Probability: float64(max(l.takers[:l.chain.Written].alone(), 1)) / float64(random)}
}

// loss returns the probability that a case is lost before its end, given that of losing it on each arc.
func loss(ctx context.Context, c *usage.Chain, risk func(arc int32) float64) (float64, error) {
	sink := int32(c.Nodes())
	lossy := sparse.Chain{Start: c.Begin, First: []int32{0}}
	add := func(to int32, p float64) {
		if p > 0 {
			lossy.To, lossy.P = append(lossy.To, to), append(lossy.P, p)
		}
	}
	for node := range sink {
		lost := 0.0
		for move := c.First[node]; move < c.First[node+1]; move++ {
			r := risk(c.Arc[move])
			lost += c.P[move] * r
			add(c.To[move], c.P[move]*(1-r))
		}
		add(sink, lost)
		lossy.First = append(lossy.First, int32(len(lossy.To)))
	}
	lossy.First = append(lossy.First, int32(len(lossy.To)))
	solver, err := sparse.New(ctx, lossy, sparse.Options{Quick: true})
	if err != nil {
		return 0, err
	}
	return min(solver.Visits()[sink], 1), nil
}

// takers has, for each arc, the one random case that took it, from 1; or 0, or several.
type takers []int

const several = -1

func (t takers) add(arc int32, taker int) {
	if before := t[arc]; before == 0 {
		t[arc] = taker
	} else if before != several && before != taker {
		t[arc] = several
	}
}

// alone returns how many cases took an arc that no other did.
func (t takers) alone() int {
	cases := slices.DeleteFunc(slices.Clone(t), func(taker int) bool { return taker <= 0 })
	slices.Sort(cases)
	return len(slices.Compact(cases))
}
