package reliability

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// Branch sets the share that the model assumes for a branch beside the share of
// the replies that chose it, in the cases that were drawn from the profile.
type Branch struct {
	Arc    int32  `json:"-"`
	From   string `json:"from"`
	Do     string `json:"do"`
	To     string `json:"to"`
	Number int32  `json:"branch"` // from 1

	Assumed  float64  `json:"assumed"`
	Measured *float64 `json:"measured"` // nil if Of is 0
	Taken    int      `json:"taken"`
	Of       int      `json:"of"`
	// Differs is true of any branch in [FalseAlarm] of the runs at most, if replies choose as assumed.
	Differs bool `json:"differs"`
}

// takeApart notes the path of a case that was not drawn from the profile.
func (l *Ledger) takeApart(path Path) {
	for _, arc := range path {
		if l.chain.Arcs[arc].Branches > 0 {
			l.branchedApart[arc]++
		}
	}
}

// branches leaves out the arcs that the profile never draws. How often an arc is
// taken depends on its replies, so the test is the one that is valid at any count.
func (l *Ledger) branches() (all []Branch) {
	if l.header.Results != nil {
		return nil // No reply was seen: its cases have the branches that were assumed.
	}
	c, weights := l.chain, map[int32]float64{}
	for move, arc := range c.Arc { // Every copy of an arc divides its weight in the same way.
		if c.Arcs[arc].Branches > 0 {
			weights[arc] += c.P[move]
		}
	}
	taken := func(arc int32) int { return l.taken[arc] - l.branchedApart[arc] }
	for arc := range int32(c.Written) {
		a, weight, of := &c.Arcs[arc], 0.0, 0
		for other := arc - a.Branch; other < arc-a.Branch+a.Branches; other++ {
			weight, of = weight+weights[other], of+taken(other)
		}
		if a.Branches < 2 || weight == 0 {
			continue
		}
		b := Branch{Arc: arc, From: c.States[a.From].Name, Do: c.Do(arc), To: c.States[a.To].Name, Number: a.Branch + 1, Assumed: weights[arc] / weight, Taken: taken(arc), Of: of}
		if of > 0 {
			b.Measured = new(float64(b.Taken) / float64(of))
			doubt := Anytime.doubt(of, b.Taken, b.Assumed)
			if *b.Measured > b.Assumed {
				doubt = Anytime.doubt(of, of-b.Taken, 1-b.Assumed)
			}
			b.Differs = *b.Measured != b.Assumed && doubt <= FalseAlarm/float64(2*len(weights))
		}
		all = append(all, b)
	}
	return all
}

// branchCaveats names the branch that differs most, if any does.
func (r *Report) branchCaveats() []string {
	differing := slices.DeleteFunc(slices.Clone(r.Branches), func(b Branch) bool { return !b.Differs })
	if len(differing) == 0 {
		return nil
	}
	gap := func(b Branch) float64 { return math.Round(1e9 * math.Abs(*b.Measured-b.Assumed)) }
	b := slices.MaxFunc(differing, func(a, b Branch) int { return cmp.Compare(gap(a), gap(b)) })
	return []string{fmt.Sprintf("Replies do not branch as the model assumes: %s had a share of %.3g (%d of %d), not %.3g. That skews expected use, but not the bound.",
		r.Chain.Describe(b.Arc), *b.Measured, b.Taken, b.Of, b.Assumed)}
}
