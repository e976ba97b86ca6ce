package page

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sojourn/sojourn/export/text"
	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/usage"
)

// summary is the top of a run's page.
type summary struct {
	Model, Outcome, Verdict string
	// The sentence is Subject, Claim and then Gaps.
	Subject, Claim, Gaps string
	Decision             string
	// Other is a sentence on another profile, and Run says which run it was.
	Other, Run string
	Caveats    []string
	Tiles      []tile
}

type tile struct{ Label, Value, Detail, Class string }

func summaryOf(r *reliability.Report) summary {
	s := summary{
		Model: line(r.Model, mostName), Outcome: r.Outcome().String(), Verdict: verdictOf(r),
		Subject: fmt.Sprintf("Under the profile “%s”, %s (build %s)", line(r.Profile, mostName), line(r.Model, mostName), line(cmp.Or(r.Build, "not named"), mostName)),
		Claim:   "has no reliability figure, as no case was drawn from the profile",
		Gaps:    gapsOf(r.Coverage.Coverage), Decision: text.Decision(r), Tiles: tilesOf(r),
		Run: fmt.Sprintf("%s, seed %d", r.Started.Format("2 January 2006"), r.Seed),
	}
	if r.Reliability != nil {
		s.Claim = "has a reliability of " + text.Bound(r.Reliability)
	}
	if unexercised := text.Unexercised(r.Unexercised); unexercised != "" {
		s.Gaps += " " + sentenceCase(unexercised) + "."
	}
	if w := r.Reweighted; w != nil {
		s.Other = fmt.Sprintf("Reweighted for the profile “%s”, these cases show %s.", line(w.Profile, mostName), text.Reweighted(w))
		if w.Decision != "" {
			s.Other += fmt.Sprintf(" Under it, the target of %v is %s.", r.Target, w.Decision)
		}
	}
	const mostCaveats = 50
	for _, caveat := range r.Caveats[:min(len(r.Caveats), mostCaveats)] {
		s.Caveats = append(s.Caveats, line(caveat, mostSentence))
	}
	if more := len(r.Caveats) - mostCaveats; more > 0 {
		s.Caveats = append(s.Caveats, "The report as JSON has "+text.Counted(more, "more caveat")+".")
	}
	if f := r.Reliability; f != nil && f.Cases.Inconclusive > 0 && f.Estimate != nil {
		s.Caveats = append(s.Caveats, "Inconclusive cases count against the bound; without them it would be "+text.Reliability(f.LowerConclusive, math.Floor)+".")
	}
	return s
}

func verdictOf(r *reliability.Report) string {
	switch {
	case slices.ContainsFunc(r.Failures, func(g reliability.Group) bool { return g.Critical }):
		return "Critical failure"
	case r.Reweighted != nil && r.Reweighted.Decision != "":
		return fmt.Sprintf("Target %s under “%s”", r.Reweighted.Decision, line(r.Reweighted.Profile, mostName))
	case r.Decision != "":
		return "Target " + string(r.Decision)
	case r.Outcome() == reliability.Fail:
		return "Failures found"
	case r.Outcome() == reliability.Inconclusive:
		return "Inconclusive"
	case len(r.Failures) > 0:
		return "Only waived failures"
	}
	return "Every case passed"
}

func gapsOf(c usage.Coverage) string {
	var gaps []string
	add := func(s usage.Share, noun string) {
		if s.Covered < s.Total {
			gaps = append(gaps, text.Count(s.Total-s.Covered)+" of "+text.Counted(s.Total, noun))
		}
	}
	add(c.States, "state")
	add(c.Arcs, "arc")
	add(c.Requirements, "requirement")
	switch {
	case len(gaps) > 0:
		return "Not covered: " + strings.Join(gaps, ", ") + "."
	case c.Requirements.Total > 0:
		return "Every state, arc and requirement of the model was covered."
	}
	return "Every state and arc of the model was covered."
}

func tilesOf(r *reliability.Report) (tiles []tile) {
	if f := r.Reliability; f != nil {
		estimate := "no estimate"
		if f.Estimate != nil {
			estimate = "estimate " + text.Reliability(*f.Estimate, math.Round)
		}
		tiles = append(tiles, tile{"Reliability, at least", text.Reliability(f.Lower, math.Floor), estimate, ""})
	}
	verdict := func(label string, cases int, v reliability.Verdict) {
		t := tile{Label: label, Value: text.Count(cases), Detail: "of " + text.Counted(r.Cases.Total, "case")}
		if cases > 0 {
			t.Class = v.String()
		}
		tiles = append(tiles, t)
	}
	verdict("Passed", r.Cases.Passed, reliability.Pass)
	verdict("Failed", r.Cases.Failed, reliability.Fail)
	verdict("Inconclusive", r.Cases.Inconclusive, reliability.Inconclusive)
	return append(tiles, tile{"Arcs covered", text.Count(r.Coverage.Arcs.Covered), "of " + text.Counted(r.Coverage.Arcs.Total, "arc"), ""})
}

// method is how the figure was come by.
type method struct {
	Figure *reliability.Figure
	Facts  facts
}

func methodOf(r *reliability.Report) method {
	m := method{Figure: r.Reliability}
	add := m.Facts.add
	add("Run", text.Subject(r))
	add("Started", r.Started.Format("2 January 2006, 15:04:05 -07:00"))
	add("Stopped", stopOf(r.Stopped))
	add("Cases", fmt.Sprintf("%s (%s)", text.Verdicts(r.Cases), text.Counted(r.Steps, "step")))
	add("Coverage", text.Coverage(r.Coverage.Coverage))
	if f := r.Reliability; f != nil {
		add("Lower bound", text.Bound(f))
		add("Found as", text.Method(f))
	}
	return m
}

func stopOf(why reliability.Stop) string {
	switch why {
	case reliability.StopCases:
		return "after the cases that were asked for"
	case reliability.StopTarget:
		return "when the target was decided"
	case reliability.StopDuration:
		return "when its time was up"
	case reliability.StopFailure:
		return "at the first failure"
	case reliability.StopInconclusive:
		return "as its cases kept being inconclusive"
	case reliability.StopUnfinished:
		return "before the suite's last cases were run"
	case reliability.StopInterrupt:
		return "by an interruption"
	}
	return string(why)
}
