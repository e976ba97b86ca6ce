package reliability

import (
	"slices"
	"time"

	"github.com/sojourn/sojourn/usage"
)

// digest is what the figures need of a case. It is kept in place of the path
// until the case's turn comes, and with it the answer to whether it counts.
type digest struct {
	verdict Verdict
	profile int32 // 1 for the first of a mix, and so on; 0 if none was drawn
	steps   int
	takes   time.Duration // as the model declares
	reached []int32       // requirements, each once
}

type digester struct {
	*usage.Outline
	timed   bool
	mix     int32 // the first arc that chooses a profile
	cases   int
	seen    []int // the last case to reach each requirement
	reached []int32
}

func newDigester(o *usage.Outline) *digester {
	return &digester{Outline: o, timed: timed(o), mix: int32(len(o.Arcs) - len(mixOf(o))), seen: make([]int, len(o.Requirements))}
}

// timed reports whether any arc says how long it takes.
func timed(o *usage.Outline) bool {
	return slices.ContainsFunc(o.Arcs, func(a usage.ArcInfo) bool { return a.Takes > 0 })
}

// mixOf returns the arcs that choose a profile.
func mixOf(o *usage.Outline) []usage.ArcInfo {
	first := len(o.Arcs)
	for first > o.Written && o.Arcs[first-1].From == usage.None {
		first--
	}
	return o.Arcs[first:]
}

// digest returns a case's digest, which is valid until the next call.
func (g *digester) digest(c *Case) digest {
	d := digest{verdict: c.Verdict, steps: c.Steps}
	if len(c.Path) > 0 && c.Path[0] >= g.mix {
		d.profile = c.Path[0] - g.mix + 1
	}
	for i := 0; g.timed && i < len(c.Path); i++ {
		d.takes += g.Arcs[c.Path[i]].Takes
	}
	if len(g.seen) == 0 {
		return d
	}
	g.cases, g.reached = g.cases+1, g.reached[:0]
	for _, path := range [][]int32{c.Path, c.Unanswered(g.Outline)} {
		for requirement := range g.RequirementsOn(path) {
			if g.seen[requirement] != g.cases {
				g.seen[requirement], g.reached = g.cases, append(g.reached, requirement)
			}
		}
	}
	d.reached = g.reached
	return d
}

// Unanswered returns the branches of the step at which a case failed, if no
// reply chose among them, so that its path lacks that step.
func (c *Case) Unanswered(o *usage.Outline) (arcs []int32) {
	if c.Verdict != Fail || c.Problem == nil || o.Steps(c.Path) >= c.Steps {
		return nil
	}
	state := o.Start
	if len(c.Path) > 0 {
		state = o.Arcs[c.Path[len(c.Path)-1]].Enters
	}
	for arc, last := o.ArcsFrom(state); arc < last; arc++ {
		if o.Arcs[arc].Branches > 0 && o.Do(arc) == c.Problem.Do {
			arcs = append(arcs, arc)
		}
	}
	return arcs
}

// sums adds up the cases that count, in the order of their numbers.
type sums struct {
	all Tally
	// An inconclusive case might have gone on to any requirement, so none of these has it.
	requirements []Tally
	profiles     []Tally // the first is of the cases that drew none
	steps, hours moments
	longest      time.Duration
	gaps         gaps
	history      history
}

func newSums(o *usage.Outline) *sums {
	return &sums{requirements: make([]Tally, len(o.Requirements)), profiles: make([]Tally, 1+len(mixOf(o)))}
}

// add adds a case. Only missing ones come several times at once.
func (s *sums) add(d digest, times int) {
	s.all.count(d.verdict, times)
	s.profiles[d.profile].count(d.verdict, times)
	if s.history.add(s.all, d.verdict); d.verdict == Inconclusive {
		return
	}
	for _, requirement := range d.reached {
		s.requirements[requirement].count(d.verdict, 1)
	}
	s.steps.add(float64(d.steps))
	s.hours.add(d.takes.Hours())
	if s.longest = max(s.longest, d.takes); d.verdict == Fail {
		s.gaps.add(s.all.Passed + s.all.Failed)
	}
}
