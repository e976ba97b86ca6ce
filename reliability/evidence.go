package reliability

import (
	"cmp"
	"slices"
)

// Evidence is what a run shows beyond its headline figure. Every figure is of
// the cases that count in that one, and is nil or empty if there are none. Each
// bound holds at the headline's confidence by itself, not all of them at once.
type Evidence struct {
	Bursts      *Bursts      `json:"bursts,omitempty"` // nil with fewer than two failures
	Unexercised *Unexercised `json:"unexercised,omitempty"`

	Requirements []Requirement `json:"requirements,omitempty"` // in the outline's order
	Profiles     []Part        `json:"profiles,omitempty"`     // of a mix

	StepsBetweenFailures *Between `json:"steps_between_failures,omitempty"`
	PerHour              *Hourly  `json:"per_hour,omitempty"` // nil unless the model says how long arcs take

	// These two are there only on request.
	Reweighted *Reweighted `json:"under_profile,omitempty"`
	Classical  *Classical  `json:"classical,omitempty"`

	Charts Charts `json:"-"`
}

// Part is the reliability of some of the cases.
type Part struct {
	Name        string  `json:"name"`
	Reliability *Figure `json:"reliability"` // nil if no case that counts is among them
}

// Requirement is the probability that a case which has reached a requirement
// passes, there and from there on. A case that failed sooner never reached it;
// one that was inconclusive might have, and is in every requirement's tally.
type Requirement struct {
	Part
	Trace
}

// Trace names the first few cases, of any origin, that reached a requirement.
type Trace struct {
	Passing []CaseRef `json:"passing"`
	Failing []CaseRef `json:"failing"`
}

// CaseRef names a case.
type CaseRef struct {
	Case   int    `json:"case"`
	Origin Origin `json:"origin"`
	Seed   uint64 `json:"seed,string"`
}

func (c CaseRef) compare(d CaseRef) int {
	return cmp.Or(cmp.Compare(c.Case, d.Case), cmp.Compare(c.Origin, d.Origin), cmp.Compare(c.Seed, d.Seed))
}

func (t *Trace) add(c CaseRef, v Verdict) {
	const most = 5
	list := &t.Passing
	if v == Fail {
		list = &t.Failing
	}
	if v == Inconclusive || len(*list) == most && c.Case > (*list)[most-1].Case {
		return
	}
	if i, found := slices.BinarySearchFunc(*list, c, CaseRef.compare); !found {
		*list = slices.Insert(*list, i, c)[:min(len(*list)+1, most)]
	}
}

func (l *Ledger) evidence(r *Report) (e Evidence) {
	s, f := l.sums, r.Reliability
	figures := map[Tally]*Figure{} // Thousands of requirements have few different tallies.
	part := func(name string, t Tally, doubtful int) Part {
		if t.Total == 0 {
			return Part{Name: name}
		}
		if t.count(Inconclusive, doubtful); figures[t] == nil {
			figures[t] = new(t.Figure(f.Method, f.Confidence))
		}
		return Part{name, figures[t]}
	}
	for i, name := range l.chain.Requirements {
		e.Requirements = append(e.Requirements, Requirement{part(name, s.requirements[i], s.all.Inconclusive), l.traces[i]})
	}
	if f == nil {
		return e
	}
	for i, arc := range mixOf(l.chain.Outline) {
		e.Profiles = append(e.Profiles, part(arc.Name, s.profiles[i+1], s.profiles[0].Total))
	}
	e.Bursts, e.StepsBetweenFailures = s.gaps.test(s.all), new(between(s.steps, f))
	if s.longest > 0 {
		e.PerHour = hourly(s.hours, s.longest, f)
	}
	solvable := l.solvable()
	e.Unexercised = l.unexercised(solvable)
	e.Charts = l.charts(f, r.Target, solvable)
	return e
}
