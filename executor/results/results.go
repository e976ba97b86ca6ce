// Package results makes a run's record from the verdicts of a suite that was run
// by hand or elsewhere: its sheet filled in, or JUnit XML.
package results

import (
	"cmp"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/reliability/datacover"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
	"github.com/sojourn/sojourn/walk/stored"
)

// Results gathers the verdicts of one suite. A case that has several counts with its worst.
type Results struct {
	// Notes is what a person should know of how the files were read.
	Notes usage.Problems

	generator *walk.Generator
	suite     *stored.Checked // the first sheet's
	cases     map[reliability.CaseID]*entry
}

type entry struct {
	*stored.Fitted // nil if no sheet has it as it was drawn
	outcome
	lost error
}

// outcome is what came of a case. With no verdict, it has not been run, or not to its end.
type outcome struct {
	verdict         reliability.Verdict
	step            int // where it went wrong, from 1; 0 if that is not known
	message, output string
	took            time.Duration
}

func (o *outcome) worsen(other outcome) {
	if other.verdict > o.verdict || o.verdict == 0 && o.message == "" {
		*o = other
	}
}

// New returns no results yet, of suites that are checked against a generator.
func New(g *walk.Generator) *Results {
	return &Results{generator: g, cases: map[reliability.CaseID]*entry{}}
}

func (r *Results) entry(origin string, number int) *entry {
	id := reliability.CaseID{Number: number, Origin: reliability.Origin(origin)}
	if r.cases[id] == nil {
		r.cases[id] = &entry{}
	}
	return r.cases[id]
}

// Check refuses results of which no record can be made under a target, or none if that is 0.
func (r *Results) Check(target float64) error {
	if target > 0 && len(r.suite.Drawn) == 0 {
		return errors.New("--target needs cases drawn from the profile, and the suite's are not; leave it out")
	}
	for _, e := range r.cases {
		if e.verdict != 0 {
			return nil
		}
	}
	return errors.New(`no case has a verdict; fill in the column named verdict, or name each test after its case, as in "case 12"`)
}

// due returns the cases to record, in order: all but those that are still to be run at the end of each origin.
// One that is lost before the first of those is kept, or deleting the last cases because they failed would lift the figure.
func (r *Results) due() []reliability.CaseID {
	last, over := map[reliability.Origin]int{}, map[reliability.Origin]bool{}
	for id, e := range r.cases {
		if e.verdict != 0 {
			if last[id.Origin] = max(last[id.Origin], id.Number); id.Origin == stored.Edited && id.Number < len(r.suite.Drawn) {
				last[reliability.Random] = max(last[reliability.Random], id.Number)
			}
		}
	}
	ids := slices.SortedFunc(maps.Keys(r.cases), func(a, b reliability.CaseID) int { return cmp.Or(cmp.Compare(a.Origin, b.Origin), a.Number-b.Number) })
	return slices.DeleteFunc(ids, func(id reliability.CaseID) bool {
		e := r.cases[id]
		over[id.Origin] = over[id.Origin] || e.Fitted != nil && e.verdict == 0 && id.Number >= last[id.Origin]
		return over[id.Origin]
	})
}

// Record writes the record that running the suite would have given, and returns its report.
// The header brings the model, the build, the results' files, the target and the confidence.
func (r *Results) Record(out io.Writer, header *reliability.Header) (*reliability.Report, error) {
	g, due := r.generator, r.due()
	header.Generator, header.Started, header.Rule.Cases = walk.GeneratorVersion, time.Now(), cmp.Or(len(r.suite.Drawn), len(r.cases))
	header.Name, header.Profile, header.Seed, header.MaxSteps = g.Chain.Name, g.Chain.Profile, g.Seed, g.MaxSteps
	writer, err := reliability.NewWriter(out, header)
	if err != nil {
		return nil, err
	}
	ledger, t := reliability.NewLedger(header, g.Chain), newTracer(g, r.suite)
	var line []byte
	for _, id := range due {
		c, err := t.caseOf(id, r.cases[id])
		if err == nil {
			line, err = c.AppendLine(line[:0])
		}
		if err != nil {
			return nil, err
		} else if err := writer.Write(c, line); err != nil {
			return nil, err
		}
		ledger.Add(c)
	}
	if ledger.Stopped(reliability.StopCases); len(due) < len(r.cases) {
		ledger.Stopped(reliability.StopUnfinished)
	}
	if err := writer.Finish(ledger); err != nil {
		return nil, err
	}
	return ledger.Report(reliability.Question{}), nil
}

// tracer walks each case again, off line, as far as it was run.
type tracer struct {
	*walk.Walker
	guide   *stored.Guide
	watcher *datacover.Watcher
	mask    *usage.Mask
}

func newTracer(g *walk.Generator, suite *stored.Checked) *tracer {
	t := &tracer{g.Walker(true), suite.Guide(g), datacover.NewWatcher(g.Chain), g.Chain.Mask()}
	if !g.Chain.Plain() {
		t.Visit, t.Cursor().Drew = t.watcher.Visit, t.watcher.Drew
	}
	return t
}

func (t *tracer) caseOf(id reliability.CaseID, e *entry) (*reliability.Case, error) {
	c := &reliability.Case{Number: id.Number, Origin: id.Origin, Verdict: cmp.Or(e.verdict, reliability.Inconclusive), Duration: e.took}
	if e.Fitted == nil {
		c.Problem = &reliability.Problem{Message: e.lost.Error()}
		return c, nil
	}
	problem, steps := &reliability.Problem{}, e.step
	switch {
	case c.Verdict == reliability.Pass:
		steps = len(e.Steps) + 1 // Its silent arcs after the last step too.
	case c.Verdict == reliability.Fail && steps == 0:
		steps, problem.Hint = len(e.Steps), "The results do not say which step failed, so all are shown and count as covered."
	case c.Verdict == reliability.Inconclusive:
		steps = max(steps-1, 0) // The step that was blocked covers nothing.
	}
	trace, err := t.follow(e.Fitted, steps)
	if c.Steps, c.Path = len(trace), t.Path; !t.Chain.Plain() {
		c.Marks = t.watcher.End(c.Path)
	}
	if id.Origin != reliability.Random { // Its seed does not replay it.
		c.Tape = t.Tape.Script().Append(nil, t.mask)
	}
	if c.Verdict == reliability.Pass || err != nil {
		return c, err
	}
	clip := func(s string, most int) string { // Only after masking, or half a secret could be left.
		s = t.mask.Text(s)
		return strings.ToValidUTF8(s[:min(len(s), most)], "")
	}
	problem.Step, problem.Message, problem.Output = c.Steps, clip(cmp.Or(e.message, "the case has no verdict"), 2000), clip(e.output, 4000)
	if e.step > 0 && c.Steps > 0 && c.Verdict == reliability.Fail {
		problem.Do = trace[c.Steps-1].Do
	}
	for i := range trace {
		trace[i].Input.Data = t.mask.Value(trace[i].Input.Data)
	}
	c.Problem, c.Trace = problem, trace
	return c, nil
}

func (t *tracer) follow(f *stored.Fitted, steps int) (trace []reliability.Exchange, err error) {
	if t.Guide = nil; f.Origin != stored.Random {
		t.guide.Follow(f)
		t.Guide = t.guide
	}
	t.mask.Trim()
	for t.Begin(f.Number); len(trace) < steps && err == nil; err = t.Assume() {
		arc, input, err := t.Next()
		if err != nil || arc == usage.None {
			return trace, err
		}
		t.watcher.Sent(arc)
		t.mask.Learn(input, nil)
		trace = append(trace, reliability.Exchange{Do: t.Chain.Do(arc), Input: usage.Value{Data: input}})
	}
	return trace, err
}
