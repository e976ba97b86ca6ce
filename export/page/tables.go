package page

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/sojourn/sojourn/export/text"
	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/usage/markov"
)

// tableSections sets what a run visited beside what as many random cases would, unless expected is nil.
func tableSections(r *reliability.Report, expected *markov.Means) (sections []section) {
	o, c, shares := r.Chain.Outline, r.Coverage, r.Chain.Shares()
	means := cmp.Or(expected, &markov.Means{})
	if len(o.Requirements) > 0 {
		sections = append(sections, section{"requirements", "Requirements", "table", requirementTable(r, expected)})
	}
	states := visitTable(r, "state", c.StateVisits, means.States, columns([]string{"State"}, "Arcs taken", "Arcs out"), func(i int32) []cell {
		first, last := o.ArcsFrom(i)
		taken := 0
		for _, times := range c.ArcVisits[first:last] {
			taken += min(times, 1)
		}
		return []cell{name(o.States[i].Name), count(taken), count(int(last - first))}
	})
	arcs := visitTable(r, "arc", c.ArcVisits, means.Arcs, columns([]string{"From", "Arc", "To"}, "Probability"), func(i int32) []cell {
		return append(arcCells(o, i), probability(shares[i]))
	})
	sections = append(sections, section{"states", "States", "table", states}, section{"arcs", "Arcs", "table", arcs})
	if len(r.Branches) > 0 {
		sections = append(sections, section{"branches", "Branches", "table", branchTable(r)})
	}
	return sections
}

// visitTable lists the least visited elements, with their visits in the last columns. Means may be nil.
func visitTable(r *reliability.Report, noun string, visits []int, means []float64, heads []column, cells func(i int32) []cell) table {
	covered := 0
	for _, times := range visits {
		covered += min(times, 1)
	}
	order := ranked(len(visits), func(a, b int32) int {
		if visits[a] == visits[b] && means != nil {
			return cmp.Compare(means[b], means[a])
		}
		return cmp.Compare(visits[a], visits[b])
	})
	t := table{Columns: heads, Note: fmt.Sprintf("%s of %s covered. The least covered come first", text.Count(covered), text.Counted(len(visits), noun))}
	if len(order) > mostRows {
		order, t.Note = order[:mostRows], t.Note+", and only "+text.Count(mostRows)+" are listed"
	}
	if means != nil {
		t.Columns = append(t.Columns, column{"Expected", true})
		t.Note += ". Expected is the mean for " + text.Counted(r.Cases.Total, "random case") + " that no failure cuts short"
	}
	t.Columns = append(t.Columns, column{"Seen", true})
	for _, i := range order {
		listed := row{Cells: cells(i)}
		if means != nil {
			listed.Cells = append(listed.Cells, expectation(means[i]*float64(r.Cases.Total)))
		}
		if listed.Cells = append(listed.Cells, count(visits[i])); visits[i] == 0 {
			listed.Class = "missed"
		}
		t.Rows = append(t.Rows, listed)
	}
	return t
}

func expectation(visits float64) cell {
	if visits >= 9.95 {
		return number(text.Count(int(math.Round(visits))), visits)
	}
	return number(fmt.Sprintf("%.2g", visits), visits)
}

func requirementTable(r *reliability.Report, expected *markov.Means) table {
	o := r.Chain.Outline
	var means []float64
	if expected != nil {
		means = make([]float64, len(o.Requirements))
		for state, visits := range expected.States {
			for _, requirement := range o.States[state].Covers {
				means[requirement] += visits
			}
		}
		for arc, visits := range expected.Arcs {
			for _, requirement := range o.Arcs[arc].Covers {
				means[requirement] += visits
			}
		}
	}
	heads := columns([]string{"Requirement", "Passing cases", "Failing cases"}, partHeads()...)
	t := visitTable(r, "requirement", r.Coverage.RequirementVisits, means, heads, func(i int32) []cell {
		q := r.Requirements[i]
		return append([]cell{name(q.Name), caseList(r, q.Passing), caseList(r, q.Failing)}, partCells(q.Part)...)
	})
	t.Note += ". A requirement's reliability is the probability that a random case which has reached it passes, there and from there on. The first few cases that reached it are named"
	return t
}

func partHeads() []string { return []string{"Cases", "Failed", "Reliability, at least", "Estimate"} }

func partCells(p reliability.Part) []cell {
	f := p.Reliability
	if f == nil {
		return []cell{count(0), count(0), unknown(), unknown()}
	}
	estimate := unknown()
	if f.Estimate != nil {
		estimate = number(text.Reliability(*f.Estimate, math.Round), *f.Estimate)
	}
	return []cell{count(f.Cases.Total), count(f.Cases.Failed), number(text.Reliability(f.Lower, math.Floor), f.Lower), estimate}
}

func caseList(r *reliability.Report, cases []reliability.CaseRef) cell {
	names := make([]string, len(cases))
	for i, c := range cases {
		if names[i] = fmt.Sprint(c.Case); c.Origin != reliability.Random {
			names[i] += " (" + string(c.Origin) + ")"
		}
		if c.Seed != r.Seed {
			names[i] += fmt.Sprint(" of seed ", c.Seed)
		}
	}
	return cell{Text: line(strings.Join(names, ", "), 2*mostName)}
}

func branchTable(r *reliability.Report) table {
	t := table{
		Columns: columns([]string{"From", "Arc", "To", "Differs"}, "Assumed", "Measured", "Replies", "Of"),
		Note:    "The share of the replies in random cases that chose each branch, beside the share that the model assumes. One differs if chance does not explain the gap",
	}
	differs := func(i int32) string { return map[bool]string{true: "yes", false: "no"}[r.Branches[i].Differs] }
	order := ranked(len(r.Branches), func(a, b int32) int { return cmp.Compare(differs(b), differs(a)) })
	if most := mostRows / 5; len(order) > most {
		order, t.Note = order[:most], t.Note+". Only "+text.Count(most)+" are listed; the report as JSON has all"
	}
	for _, i := range order {
		b, measured := r.Branches[i], unknown()
		if b.Measured != nil {
			measured = probability(*b.Measured)
		}
		listed := row{Cells: append(arcCells(r.Chain.Outline, b.Arc), name(differs(i)), probability(b.Assumed), measured, count(b.Taken), count(b.Of))}
		if b.Differs {
			listed.Class = "missed"
		}
		t.Rows = append(t.Rows, listed)
	}
	return t
}
