package text

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/reliability"
)

// Subject says what was run, as in "shop, profile default, build 1.4, seed 7".
func Subject(r *reliability.Report) string {
	subject := fmt.Sprintf("%s, profile %s", r.Model, r.Profile)
	if r.Build != "" {
		subject += ", build " + r.Build
	}
	return fmt.Sprintf("%s, seed %d", subject, r.Seed)
}

// Verdicts counts a run's cases, as in "1,998 passed, 2 failed, 0 inconclusive".
func Verdicts(t reliability.Tally) string {
	return fmt.Sprintf("%s passed, %s failed, %s inconclusive", Count(t.Passed), Count(t.Failed), Count(t.Inconclusive))
}

// Bound states a figure's lower bound, as in "at least 0.99850 with 95% confidence".
func Bound(f *reliability.Figure) string {
	return fmt.Sprintf("at least %s with %s confidence", Reliability(f.Lower, math.Floor), Percent(f.Confidence))
}

// Method names how a figure's bound was found.
func Method(f *reliability.Figure) string {
	if f.Method == reliability.Fixed {
		return "Clopper–Pearson bound for " + Counted(f.Cases.Total, "case") + ", fixed beforehand"
	}
	return "anytime bound after " + Counted(f.Cases.Total, "case") + ", valid whenever a run stops"
}

// Decision says what became of the target, or "" if there was none.
func Decision(r *reliability.Report) string {
	switch r.Decision {
	case reliability.Shown:
		return fmt.Sprintf("%v is shown", r.Target)
	case reliability.Refuted:
		return fmt.Sprintf("%v is refuted: the reliability is at most %s", r.Target, Reliability(r.Reliability.Upper, math.Ceil))
	case reliability.Undecided:
		return fmt.Sprintf("%v is undecided: these cases neither show nor refute it", r.Target)
	}
	return ""
}

// Report writes a run's failures, and then its summary, where the eye ends.
func (p *Printer) Report(r *reliability.Report) {
	p.groups(red, "failed", r.Failures, r.System)
	p.groups(yellow, "inconclusive", r.Troubles, "")
	outcome := map[reliability.Verdict]style{reliability.Pass: green, reliability.Inconclusive: yellow, reliability.Fail: red}[r.Outcome()]
	p.Heading("%s", Subject(r))
	p.styled(outcome, "cases        %s (%s)", Verdicts(r.Cases), Counted(r.Steps, "step"))
	if f := r.Reliability; f == nil {
		p.Line("reliability  no figure: no case was drawn from the profile")
	} else {
		p.figure(f)
	}
	if r.Bursts != nil && r.Bursts.Found {
		p.styled(yellow, "             %s", Bursts(r.Bursts))
	}
	if line := Unexercised(r.Unexercised); line != "" {
		p.Line("             %s", line)
	}
	if r.Decision != "" {
		p.styled(outcome, "target       %s", Decision(r))
	}
	p.requested(r)
	p.Line("coverage     %s", Coverage(r.Coverage.Coverage))
	if line := DataCoverage(r.Coverage.Summary); line != "" {
		p.Line("             %s", line)
	}
	p.uncovered(r)
	for _, caveat := range r.Caveats {
		p.Line("note         %s", caveat)
	}
}

func (p *Printer) figure(f *reliability.Figure) {
	p.Heading("reliability  %s; %s", Bound(f), estimate(f.Estimate))
	p.Line("             lower bound: %s", Method(f))
	if f.Cases.Inconclusive > 0 && f.Estimate != nil {
		p.Line("             inconclusive cases count against it; without them it would be %s", Reliability(f.LowerConclusive, math.Floor))
	}
}

func (p *Printer) uncovered(r *reliability.Report) {
	const most = 3
	list := func(label string, visits []int, name func(i int) string) {
		var names []string
		missed := 0
		for i, times := range visits {
			if times == 0 {
				if missed++; missed <= most {
					names = append(names, Clip(name(i), 60))
				}
			}
		}
		if missed > most {
			names = append(names, "and "+Count(missed-most)+" more")
		}
		if missed > 0 && missed < len(visits) {
			p.Line("             %s: %s", label, strings.Join(names, ", "))
		}
	}
	list("arcs not taken", r.Coverage.ArcVisits, func(i int) string { return r.Chain.Describe(int32(i)) })
	list("requirements not covered", r.Coverage.RequirementVisits, func(i int) string { return r.Chain.Requirements[i] })
}

// Exchange returns a step in a line, with its input and reply each clipped.
func Exchange(e reliability.Exchange, most int) string {
	line := e.Do
	if e.Input.Data != nil {
		line += " " + clipValue(e.Input.Data, most)
	}
	if e.Out.Data != nil {
		line += " → " + clipValue(e.Out.Data, most)
	}
	return line
}

// clipValue puts a long map's short fields first, so that a body does not hide the status beside it.
func clipValue(v any, most int) string {
	whole := value.JSON(v)
	entries, isMap := value.Entries(v)
	if !isMap || len(whole) <= most {
		return Clip(whole, most)
	}
	fields := make([]string, len(entries))
	for i, entry := range entries {
		fields[i] = value.JSON(value.Text(entry.Key)) + ":" + value.JSON(entry.Value)
	}
	slices.SortStableFunc(fields, func(a, b string) int { return len(a) - len(b) })
	return Clip("{"+strings.Join(fields, ",")+"}", most)
}
