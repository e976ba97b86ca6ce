package page

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sojourn/sojourn/export/graph"
	"github.com/sojourn/sojourn/export/text"
	"github.com/sojourn/sojourn/reliability"
)

const mostRows = 500

// table is a list that the reader can sort.
type table struct {
	Columns []column
	Rows    []row
	Note    string
}

type column struct {
	Name    string
	Numeric bool
}

type row struct {
	Missed bool
	Cells  []cell
}

// cell is a text, with the number to sort it by if its column is numeric.
type cell struct{ Text, Number string }

func name(s string) cell { return cell{Text: line(s, mostName)} }
func count(n int) cell   { return cell{text.Count(n), strconv.Itoa(n)} }

func probability(p float64) cell {
	if math.IsNaN(p) {
		return cell{graph.Probability(p), "-1"}
	}
	return cell{graph.Probability(p), fmt.Sprintf("%.6g", p)}
}

func tableSections(r *reliability.Report) []section {
	o, c, shares := r.Chain.Outline, r.Coverage, r.Chain.Shares()
	states := tableOf("state", c.StateVisits, []column{{"State", false}, {"Arcs taken", true}, {"Arcs out", true}, {"Visits", true}}, func(i int32) []cell {
		first, last := o.ArcsFrom(i)
		taken := 0
		for _, times := range c.ArcVisits[first:last] {
			taken += min(times, 1)
		}
		return []cell{name(o.States[i].Name), count(taken), count(int(last - first))}
	})
	arcs := tableOf("arc", c.ArcVisits, []column{{"From", false}, {"Arc", false}, {"To", false}, {"Probability", true}, {"Taken", true}}, func(i int32) []cell {
		a := &o.Arcs[i]
		label := strings.TrimSuffix(o.Label(i)+", "+graph.Branch(a), ", ")
		return []cell{name(o.States[a.From].Name), name(label), name(o.States[a.To].Name), probability(shares[i])}
	})
	sections := []section{{"states", "States", "table", states}, {"arcs", "Arcs", "table", arcs}}
	if len(o.Requirements) == 0 {
		return sections
	}
	requirements := tableOf("requirement", c.RequirementVisits, []column{{"Requirement", false}, {"Exercised", true}}, func(i int32) []cell {
		return []cell{name(o.Requirements[i])}
	})
	return append(sections, section{"requirements", "Requirements", "table", requirements})
}

// tableOf lists the least visited elements, with their visits in the last column.
func tableOf(noun string, visits []int, columns []column, cells func(i int32) []cell) table {
	order, missed := make([]int32, len(visits)), 0
	for i, times := range visits {
		order[i], missed = int32(i), missed+1-min(times, 1)
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Or(cmp.Compare(visits[a], visits[b]), cmp.Compare(a, b)) })
	t := table{Columns: columns, Note: fmt.Sprintf("%s of %s covered. The least covered come first", text.Count(len(visits)-missed), text.Counted(len(visits), noun))}
	if len(order) > mostRows {
		order, t.Note = order[:mostRows], t.Note+", and only "+text.Count(mostRows)+" are listed"
	}
	for _, i := range order {
		t.Rows = append(t.Rows, row{Missed: visits[i] == 0, Cells: append(cells(i), count(visits[i]))})
	}
	return t
}
