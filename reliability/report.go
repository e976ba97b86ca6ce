package reliability

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/sojourn/sojourn/reliability/datacover"
	"github.com/sojourn/sojourn/usage"
)

// Report is all that a run shows. It holds its method and its caveats, so that
// no printer has to know them.
type Report struct {
	Model   string    `json:"model"`
	Profile string    `json:"profile"`
	Build   string    `json:"build,omitempty"`
	Seed    uint64    `json:"seed,string"`
	Started time.Time `json:"started"`
	Stopped Stop      `json:"stopped"`

	Cases Tally `json:"cases"`
	Steps int   `json:"steps"`
	// Apart tallies the cases that were not drawn from the profile.
	Apart map[Origin]Tally `json:"apart,omitempty"`
	// Reliability is nil if no case was drawn from the profile.
	Reliability *Figure  `json:"reliability"`
	Target      float64  `json:"target,omitzero"`
	Decision    Decision `json:"decision,omitempty"`
	// Caveats are sentences to show beside the figure.
	Caveats []string `json:"caveats,omitempty"`

	Evidence

	Coverage Coverage `json:"coverage"`
	Branches []Branch `json:"branches,omitempty"`
	Failures []Group  `json:"failures"`
	Troubles []Group  `json:"troubles,omitempty"` // why cases were inconclusive

	Chain *usage.Chain `json:"-"`
	// System is the flags that name it in a command. They may hold secrets, so they go into no file.
	System string `json:"-"`
}

// Coverage is what the cases of every origin exercised.
type Coverage struct {
	usage.Coverage
	datacover.Summary
	// How often each element of the outline was visited.
	StateVisits       []int    `json:"-"`
	ArcVisits         []int    `json:"-"`
	RequirementVisits []int    `json:"-"`
	Marks             []string `json:"-"`
}

// Question is what a report should answer. What is 0 is as the run had it.
type Question struct {
	Target, Confidence float64
}

// Report says what the cases show. No case can be added after it.
func (l *Ledger) Report(q Question) *Report {
	h := l.header
	r := &Report{
		Model: h.Name, Profile: h.Profile, Build: h.Build, Seed: h.Seed, Started: h.Started, Stopped: l.stop, Chain: l.chain,
		Steps: l.steps, Apart: map[Origin]Tally{}, Target: cmp.Or(q.Target, h.Rule.Target),
		Failures: l.failures.sorted(l.chain.Outline), Troubles: l.troubles.sorted(l.chain.Outline),
	}
	var counted, random Tally
	for _, run := range l.runs {
		run.random().settle(run.finished)
		counted, random = counted.plus(run.random().prefix), random.plus(run.random().all)
		for origin, s := range run.sequences {
			if origin != Random {
				r.Apart[origin] = r.Apart[origin].plus(s.all)
			}
		}
	}
	r.Cases, r.Coverage = l.Cases(), l.coverage()
	if counted.Total > 0 {
		r.Reliability = new(counted.Figure(l.method(counted), cmp.Or(q.Confidence, h.Rule.Confidence)))
	}
	if r.Target > 0 {
		if r.Decision = Undecided; r.Reliability != nil {
			r.Decision = r.Reliability.Decide(r.Target)
		}
	}
	r.Evidence = l.evidence(r)
	r.Branches = l.branches()
	r.Caveats = append(l.caveatsOn(r, counted, random), r.branchCaveats()...)
	return r
}

// method is Fixed only if nothing that was seen can have decided how many cases there are.
// Adding a run to another is such a decision.
func (l *Ledger) method(counted Tally) Method {
	var drawn []*run
	for _, r := range l.runs {
		if r.random().all.Total > 0 {
			drawn = append(drawn, r)
		}
	}
	if r := drawn[0]; len(drawn) == 1 && r.oneRule && r.rule == (Rule{Cases: counted.Total, Confidence: r.rule.Confidence}) {
		return Fixed
	}
	return Anytime
}

func (l *Ledger) caveatsOn(r *Report, counted, random Tally) []string {
	caveats := append(l.failures.caveats(), l.caveats...)
	say := func(when bool, format string, args ...any) {
		if when {
			caveats = append(caveats, fmt.Sprintf(format, args...))
		}
	}
	stopped := func(why Stop) bool { return l.stop == why || slices.Contains(l.earlierStops, why) }
	say(stopped(StopUnknown), "The run did not come to an orderly stop, or is still going.")
	say(stopped(StopInterrupt), "The run was interrupted.")
	say(stopped(StopUnfinished), "The suite's last cases have not been run yet, and are left out.")
	say(stopped(StopInconclusive), "The run was given up, as its cases kept being inconclusive.")
	say(random.Total > counted.Total, "The figure is of the first %d cases. Another %d were run out of turn or after the stop, and %d of those failed.",
		counted.Total, random.Total-counted.Total, random.Failed-counted.Failed)
	say(l.bursty(), "Failures come in bursts, so cases may not be independent and the bound may not hold. "+
		"Look for state that outlives a reset, or trouble that comes and goes.")
	missing := 0
	for _, run := range l.runs {
		missing += run.random().missing
	}
	say(missing > 0, "%d cases were run but are missing from the record, and count as inconclusive.", missing)
	say(l.repeated > 0, "%d cases came twice, with the same seed and number; each counts once.", l.repeated)
	say(l.pooled && l.atOdds, "Some of those had different verdicts, and count with the worst, so the figures understate the reliability of a single try.")
	for _, origin := range slices.Sorted(maps.Keys(r.Apart)) {
		say(true, "%d %s cases were not drawn from the profile, so they add to coverage but say nothing of reliability.", r.Apart[origin].Total, origin)
	}
	return caveats
}

func (l *Ledger) coverage() Coverage {
	v := l.chain.Visits(l.begun, l.taken)
	return Coverage{
		Coverage: v.Coverage(), Summary: datacover.Summarise(l.chain, l.marks),
		StateVisits: v.States, ArcVisits: v.Arcs, RequirementVisits: v.Requirements, Marks: slices.Sorted(maps.Keys(l.marks)),
	}
}

// Outcome is a report in one word, as a command's exit status has it. With a
// target, the decision alone counts: that under another profile, if one was asked about.
// A critical failure fails it in any case.
func (r *Report) Outcome() Verdict {
	decision := r.Decision
	if r.Reweighted != nil {
		decision = r.Reweighted.Decision
	}
	switch critical, unwaived := r.gate(); {
	case critical:
		return Fail
	case decision == Shown:
		return Pass
	case decision == Undecided && r.Cases.Inconclusive > 0:
		return Inconclusive
	case decision != "" || unwaived:
		return Fail
	case r.Cases.Inconclusive > 0 || r.Cases.Total == 0:
		return Inconclusive
	}
	return Pass
}
