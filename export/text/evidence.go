package text

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/sojourn/sojourn/reliability"
)

// Amount returns a number above 0 with three digits, rounded as for [Reliability].
func Amount(x float64, round func(float64) float64) string {
	if x <= 0 || math.IsInf(x, 0) {
		return digits(x, 3)
	}
	unit := math.Pow10(int(math.Floor(math.Log10(x))) - 2)
	return digits(round(x/unit)*unit, 3)
}

// Unexercised says how much of the profile a run never tried, or "" if it tried all.
func Unexercised(u *reliability.Unexercised) string {
	if u == nil || u.Probability == 0 {
		return ""
	} else if u.Exact {
		return Amount(100*u.Probability, math.Round) + "% of uses take an arc that no case took"
	}
	return "about " + digits(100*u.Probability, 2) + "% of uses take an arc that no case took (estimated)"
}

// Bursts says what the test for bursts of failures found.
func Bursts(b *reliability.Bursts) string {
	switch {
	case b == nil:
		return "too few failures to tell whether they come in bursts"
	case b.Found:
		return fmt.Sprintf("failures come in bursts: %s came within %s of another, against %s by chance (%s)",
			Count(b.Close), Counted(b.Within, "case"), digits(b.Expected, 3), pValue(b.P))
	}
	return "no sign that failures come in bursts (" + pValue(b.P) + ")"
}

func pValue(p float64) string {
	if p < 1e-9 {
		return "p < 1e-09"
	}
	return "p = " + digits(p, 2)
}

// Between states a mean use between failures, as in "at least 1,200 steps; estimate 1,530".
func Between(b reliability.Between, unit string) string {
	line := "at least " + Amount(b.Lower, math.Floor) + " " + unit
	if b.Estimate != nil {
		line += "; estimate " + Amount(*b.Estimate, math.Round)
	}
	return line
}

// PerHour states the bound on failures per hour, and the safety integrity band that it supports.
func PerHour(h *reliability.Hourly) string {
	if h.Upper == nil {
		return "too few cases to bound the failures per hour"
	}
	rate := "at most " + Amount(*h.Upper, math.Ceil) + " failures per hour of use"
	if h.Band == 0 {
		return fmt.Sprintf("%s, which supports no safety integrity band (SIL 1 is below %g)", rate, reliability.BandLimit(1))
	}
	return fmt.Sprintf("%s, which supports the band of SIL %d (below %g) for this profile", rate, h.Band, reliability.BandLimit(h.Band))
}

// Exposure says what a rate per hour rests on.
func Exposure(h *reliability.Hourly) string {
	return fmt.Sprintf("from %s hours as the model declares them; the longest case took %v, so a fault that needs longer cannot show",
		Amount(h.HoursBetweenFailures.Seen, math.Round), time.Duration(h.LongestCase*1e9).Round(time.Microsecond))
}

// Reweighted states the reliability under another profile.
func Reweighted(w *reliability.Reweighted) string {
	return fmt.Sprintf("%s; %s; worth %s of its own", Bound(&reliability.Figure{Lower: w.Lower, Confidence: w.Confidence}),
		estimate(w.Estimate), Counted(int(math.Round(w.Effective)), "case"))
}

func estimate(e *float64) string {
	if e == nil {
		return "no estimate, as no case was conclusive"
	}
	return "estimate " + Reliability(*e, math.Round)
}

// Classical returns the classical figures, each after its name.
func Classical(c *reliability.Classical) [][]string {
	m, r := c.ArcModel, func(x float64) string { return Reliability(x, math.Round) }
	arcs := r(m.Reliability)
	if i := m.Interval; i != nil {
		arcs += fmt.Sprintf(" (%s posterior interval %s to %s)", Percent(m.Confidence), Reliability(i[0], math.Floor), Reliability(i[1], math.Ceil))
	}
	chain := estimate(c.TestingChain.Reliability)
	if steps := c.TestingChain.StepsBetweenFailures; steps != nil {
		chain += "; " + digits(*steps, 4) + " steps between failures"
	}
	bits := "infinite, with " + Counted(c.Unseen, "arc") + " not yet seen"
	if c.Discriminant != nil {
		bits = digits(*c.Discriminant, 4) + " bits"
	}
	return [][]string{{"arc model", arcs + "; with no failure it would be " + r(m.Ceiling)}, {"testing chain", chain}, {"Kullback discriminant", bits}}
}

// requested writes the figures that a report has only if they were asked for.
func (p *Printer) requested(r *reliability.Report) {
	if w := r.Reweighted; w != nil {
		p.Heading("profile      %s: %s", w.Profile, Reweighted(w))
		if w.Decision != "" {
			p.Line("             under it, %v is %s", r.Target, w.Decision)
		}
	}
	if r.Classical != nil {
		label := "classical"
		for _, row := range Classical(r.Classical) {
			p.Line("%-12s %s: %s", label, row[0], row[1])
			label = ""
		}
	}
}

// Details writes the evidence that the summary leaves out.
func (p *Printer) Details(r *reliability.Report) {
	if r.Reliability != nil {
		p.Line("")
		p.Heading("Each bound below holds by itself, with %s confidence.", Percent(r.Reliability.Confidence))
		p.Line("between failures  %s", Between(*r.StepsBetweenFailures, "steps"))
		if h := r.PerHour; h != nil {
			p.Line("                  %s", Between(h.HoursBetweenFailures, "hours"))
			p.Line("per hour          %s", PerHour(h))
			p.Line("                  %s", Exposure(h))
		}
		p.Line("independence      %s", Bursts(r.Bursts))
	}
	heads := []string{"cases", "failed", "at least", "estimate"}
	profiles, requirements := [][]string{slices.Concat([]string{"profile"}, heads)}, [][]string{slices.Concat([]string{"requirement"}, heads, []string{"passing", "failing"})}
	for _, part := range r.Profiles {
		profiles = append(profiles, partRow(part))
	}
	for _, q := range r.Requirements {
		requirements = append(requirements, append(partRow(q.Part), caseList(q.Passing), caseList(q.Failing)))
	}
	for _, table := range [][][]string{profiles, requirements} {
		if len(table) > 1 {
			p.Line("")
			p.Table(table)
		}
	}
}

func partRow(part reliability.Part) []string {
	row := []string{Clip(part.Name, 40), "0", "-", "-", "-"}
	if f := part.Reliability; f != nil {
		if row[1], row[2], row[3] = Count(f.Cases.Total), Count(f.Cases.Failed), Reliability(f.Lower, math.Floor); f.Estimate != nil {
			row[4] = Reliability(*f.Estimate, math.Round)
		}
	}
	return row
}

func caseList(cases []reliability.CaseRef) (list string) {
	for _, c := range cases {
		if list += " " + strconv.Itoa(c.Case); c.Origin != reliability.Random {
			list += "(" + string(c.Origin) + ")"
		}
	}
	if list == "" {
		return "-"
	}
	return list[1:]
}
