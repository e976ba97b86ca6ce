// Package analysis writes every figure of a [markov.Analysis] as JSON or CSV.
// It streams, since a model can have millions of arcs.
package analysis

import (
	"io"
	"math"
	"strconv"
	"sync"

	"github.com/sojourn/sojourn/usage/markov"
)

// field is one of the figures that an element can have.
type field int

const (
	visits field = iota
	variance
	occupancy
	occurrence
	casesNeeded
	sensitivity
	branchSensitivity
	longRun
	fields
)

func (f field) String() string {
	return [fields]string{"visits", "variance", "occupancy", "occurrence", "cases_needed", "sensitivity", "branch_sensitivity", "long_run"}[f]
}

// row is an element, or a figure of the whole model.
type row struct {
	name, from, do, to, branch string
	isArc                      bool
	figures                    [fields]markov.Number
	has                        [fields]bool
}

func (r *row) set(f field, n markov.Number) { r.figures[f], r.has[f] = n, true }

// table is the elements of one kind.
type table struct {
	kind, plural string
	size         int
	fill         func(r *row, i int)
}

func tables(a *markov.Analysis) []table {
	o, cases, run := a.Outline, a.Cases, a.LongRun
	if cases == nil {
		cases = &markov.Cases{}
	}
	if run == nil {
		run = &markov.LongRun{}
	}
	of := func(kind, plural string, size int, elements *markov.Elements, shares []float64, describe func(*row, int)) table {
		return table{kind, plural, size, func(r *row, i int) {
			*r = row{}
			if describe(r, i); a.Cases != nil {
				e := elements.At(i)
				for f, n := range [...]markov.Number{e.Visits, e.Variance, e.Occupancy, e.Occurrence, e.CasesNeeded} {
					r.set(field(f), n)
				}
			}
			if shares != nil {
				if r.set(longRun, markov.Number{Value: shares[i]}); a.Cases == nil {
					r.set(occupancy, r.figures[longRun])
				}
			}
		}}
	}
	return []table{
		of("state", "states", len(o.States), &cases.States, run.States, func(r *row, i int) { r.name = o.States[i].Name }),
		of("arc", "arcs", o.Written, &cases.Arcs, run.Arcs, func(r *row, i int) { describeArc(r, a, i) }),
		of("stimulus", "stimuli", len(o.Stimuli), &cases.Stimuli, run.Stimuli, func(r *row, i int) { r.name = o.Stimuli[i] }),
		of("requirement", "requirements", cases.Requirements.Len(), &cases.Requirements, nil, func(r *row, i int) { r.name = o.Requirements[i] }),
	}
}

func describeArc(r *row, a *markov.Analysis, i int) {
	o, arc := a.Outline, &a.Outline.Arcs[i]
	r.isArc, r.name, r.from, r.do, r.to = true, arc.Name, o.States[arc.From].Name, o.Do(int32(i)), o.States[arc.To].Name
	if r.branch = arc.BranchName; arc.Branches > 0 && r.branch == "" {
		r.branch = strconv.Itoa(int(arc.Branch) + 1)
	}
	if a.Cases == nil {
		return
	}
	if r.set(sensitivity, a.Sensitivity(i)); arc.Branches > 0 {
		r.set(branchSensitivity, a.BranchSensitivity(i))
	}
}

// write formats several runs of rows at once, which is where the time goes, and writes them in order.
func (t table) write(w io.Writer, format func(dst []byte, r *row, i int) []byte) error {
	const run = 4096
	var buffers [8][]byte
	for first := 0; first < t.size; first += run * len(buffers) {
		var group sync.WaitGroup
		for b := range buffers {
			group.Go(func() {
				text, r := buffers[b][:0], new(row)
				for i := first + b*run; i < min(first+(b+1)*run, t.size); i++ {
					t.fill(r, i)
					text = format(text, r, i)
				}
				buffers[b] = text
			})
		}
		group.Wait()
		for _, text := range buffers {
			if _, err := w.Write(text); err != nil {
				return err
			}
		}
	}
	return nil
}

// appendNumber appends all the digits of x, or else none if it is not finite.
func appendNumber(dst []byte, x float64, none string) []byte {
	switch {
	case math.IsNaN(x) || math.IsInf(x, 0):
		return append(dst, none...)
	case x == math.Trunc(x) && math.Abs(x) < 1e15:
		return strconv.AppendInt(dst, int64(x), 10)
	}
	return strconv.AppendFloat(dst, x, 'g', -1, 64)
}
