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
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/markov"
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

// columns returns columns of text, followed by some of numbers.
func columns(texts []string, numbers ...string) (all []column) {
	for i, name := range slices.Concat(texts, numbers) {
		all = append(all, column{name, i >= len(texts)})
	}
	return all
}

type row struct {
	Class string
	Cells []cell
}

// cell is a text, with the number to sort it by if its column is numeric.
type cell struct{ Text, Number string }

func name(s string) cell { return cell{Text: line(s, mostName)} }
func count(n int) cell   { return cell{text.Count(n), strconv.Itoa(n)} }

// number sorts what is unknown first.
func number(shown string, x float64) cell {
	if math.IsNaN(x) {
		x = math.Inf(-1)
	}
	return cell{shown, fmt.Sprintf("%.10g", min(max(x, -1e300), 1e300))}
}

func unknown() cell               { return number("–", math.NaN()) }
func probability(p float64) cell  { return number(graph.Probability(p), p) }
func amount(n markov.Number) cell { return number(text.Figure(n), n.Value) }

func arcCells(o *usage.Outline, arc int32) []cell {
	a := &o.Arcs[arc]
	label := strings.TrimSuffix(o.Label(arc)+", "+graph.Branch(a), ", ")
	return []cell{name(o.States[a.From].Name), name(label), name(o.States[a.To].Name)}
}

// ranked returns the numbers under n in an order. Ties keep their own.
func ranked(n int, compare func(a, b int32) int) []int32 {
	order := make([]int32, n)
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Or(compare(a, b), cmp.Compare(a, b)) })
	return order
}
