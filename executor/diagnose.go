package executor

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"
	"time"

	"github.com/sojourn/sojourn/executor/shrink"
	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/walk"
)

// What is spent on a run's failures unless told otherwise.
const (
	DefaultShrinkTime  = 20 * time.Second
	DefaultShrinkSteps = 500_000
	DefaultRepeats     = 20
)

// Shrinking is the budget for repeating and shrinking all of a run's failures, after it.
type Shrinking struct {
	Time    time.Duration // if 0, none is
	Steps   int
	Repeats int
	// Begins, if not nil, is told that it does.
	Begins func()
}

// specimen is the first case of a group of failures.
type specimen struct {
	play
	took   time.Duration
	before []play // the latest that its system had run
}

// history is the latest cases of one system.
type history struct {
	plays []play
	steps int
}

func (h *history) add(p play, steps int) {
	const mostCases, mostSteps = 2048, 100_000
	if len(h.plays) == mostCases || h.steps > mostSteps {
		h.plays, h.steps = slices.Delete(h.plays, 0, (len(h.plays)+1)/2), h.steps/2
	}
	h.plays, h.steps = append(h.plays, p), h.steps+steps
}

// remember keeps what it takes to run a case again that has just been recorded.
func (w *worker) remember(c *reliability.Case) {
	if c.Verdict == reliability.Fail {
		w.mutex.Lock()
		if w.ledger.Leads(c.ID()) {
			if w.specimens == nil {
				w.specimens = map[reliability.CaseID]specimen{}
			}
			w.specimens[c.ID()] = specimen{play{c.ID(), w.replayer.Script()}, c.Duration, slices.Clone(w.history.plays)}
		}
		w.mutex.Unlock()
	}
	w.history.add(play{c.ID(), w.script}, c.Steps)
}

// diagnose repeats and shrinks each distinct failure, and adds what it finds to the record and the report.
func (r *run) diagnose(ctx context.Context, report *reliability.Report) error {
	if r.inherit(report); len(r.specimens) == 0 || ctx.Err() != nil {
		return nil
	}
	budget, end := r.Shrinking, time.Now().Add(r.Shrinking.Time)
	ctx, cancel := context.WithTimeout(ctx, budget.Time+budget.Time/4) // For the case in flight.
	defer cancel()
	b, folder := newBench(ctx, r.Config), &attachments{folder: r.Folder}
	defer b.close()
	if budget.Begins != nil {
		budget.Begins()
	}
	for i := range report.Failures {
		group := &report.Failures[i]
		s, kept := r.specimens[reliability.CaseID{Number: group.Case, Origin: group.Origin}]
		if !kept || ctx.Err() != nil {
			continue
		}
		// Each may use a fair share of what is left; of many, the first get enough to be of use.
		shares, steps := min(len(report.Failures)-i, 4), b.steps
		d := &diagnosis{bench: b, specimen: s, alike: func(p *reliability.Problem) bool { return r.ledger.Alike(p, &group.Problem) }}
		d.time, d.mostSteps = time.Until(end)/time.Duration(shares), (cmp.Or(budget.Steps, DefaultShrinkSteps)-steps)/shares
		found := &reliability.Diagnosed{CaseID: s.CaseID}
		if found.OutOfBudget = 2*s.took > time.Until(end) || d.mostSteps <= 0; !found.OutOfBudget {
			d.make(found, folder)
		}
		found.Steps, group.Diagnosis = b.steps-steps, found.Diagnosis
		if err := r.writer.Diagnosis(found); err != nil {
			return err
		}
	}
	return nil
}

// diagnosis is the work on one failure.
type diagnosis struct {
	*bench
	specimen
	alike func(*reliability.Problem) bool

	time       time.Duration
	mostSteps  int
	started    time.Time
	firstSteps int
}

type failure = shrink.Failure[outcome]

// used reports whether a part of the budget is.
func (d *diagnosis) used(part float64) bool {
	return d.ctx.Err() != nil || time.Since(d.started).Seconds() > part*d.time.Seconds() || float64(d.steps-d.firstSteps) > part*float64(d.mostSteps)
}

func (d *diagnosis) spent() bool { return d.used(1) }

// try runs a script in the specimen's place, after some other cases.
func (d *diagnosis) try(fresh bool, before []play, script walk.Script) (failure, bool) {
	if fresh {
		d.close()
	}
	o := d.runInTurn(append(slices.Clip(before), play{d.CaseID, script})...)
	return failure{Script: o.script, Steps: o.Steps, Detail: o}, o.Verdict == reliability.Fail && d.alike(o.Problem)
}

func (d *diagnosis) make(found *reliability.Diagnosed, folder *attachments) {
	d.started, d.firstSteps = time.Now(), d.steps
	repeats, best := d.repeat()
	var before []play
	if repeats.Runs == 0 {
		found.OutOfBudget = d.used(0.4)
		return
	} else if found.Repeats = repeats; repeats.Failed == 0 {
		if before, best = d.findCulprits(); before == nil {
			found.OutOfBudget = d.spent()
			return
		}
		repeats.Fails = reliability.AfterOthers
		for _, p := range before {
			repeats.After = append(repeats.After, p.CaseID)
		}
	}
	tries := 1
	if repeats.Fails == reliability.Sometimes { // Enough to miss one time in fifty, and more as a shorter case may fail less often.
		tries = 10 + min(int(math.Log(0.02)/math.Log1p(-float64(repeats.Failed)/float64(repeats.Runs))), 40)
	}
	best = d.shrink(best, before, tries)
	o := best.Detail
	folder.save(o.Trace, o.files)
	found.Shrunk, found.ShrunkPath, found.ShrunkProblem = append([]reliability.Exchange{}, o.Trace...), o.Path, o.Problem
	found.Tape, found.OutOfBudget = o.Tape, d.spent()
}

// repeat runs the specimen a number of times that does not depend on their verdicts, which would bias pass^k.
func (d *diagnosis) repeat() (r *reliability.Repeats, failed failure) {
	r = &reliability.Repeats{Fails: reliability.Sometimes}
	for i := 0; i < cmp.Or(d.Shrinking.Repeats, DefaultRepeats) && (i < 2 || !d.used(0.4)); i++ {
		switch f, same := d.try(true, nil, d.play.script); {
		case same:
			r.Runs, r.Failed, failed = r.Runs+1, r.Failed+1, f
		case f.Detail.Verdict == reliability.Pass:
			r.Runs, r.Passed = r.Runs+1, r.Passed+1
		case f.Detail.Verdict == reliability.Fail || f.Steps > 0: // Otherwise the system never started.
			r.Runs++
		}
	}
	if r.PassK = reliability.PassK(r.Passed, r.Runs); r.Failed == 0 {
		r.Fails = reliability.NotAgain
	} else if r.Failed == r.Runs {
		r.Fails = reliability.Always
	}
	return r, failed
}

// findCulprits returns the fewest of the cases before it after which the specimen fails, if it does.
func (d *diagnosis) findCulprits() (culprits []play, failed failure) {
	fails := func(before []play) bool {
		if len(before) == 0 || d.spent() {
			return false
		}
		f, same := d.try(true, before, d.play.script)
		if same {
			failed = f
		}
		return same
	}
	if !fails(d.before) {
		return nil, failed
	}
	culprits = shrink.Fewest(d.before, func() bool { return d.used(0.7) }, fails)
	for range 3 { // A rare failure can come once by chance.
		if !fails(culprits) {
			return nil, failed
		}
	}
	return culprits, failed
}

// shrink reuses one system, which is far quicker. What that finds may rest on
// what a reset left behind, so it must also fail on a new one; if it does not,
// every try gets a new one.
func (d *diagnosis) shrink(first failure, before []play, tries int) failure {
	fresh := before != nil
	subject := shrink.Subject[outcome]{Spent: d.spent, Try: func(script walk.Script) (f failure, same bool) {
		for i := 0; i < tries && !same && (i == 0 || !d.spent()); i++ {
			f, same = d.try(fresh, before, script)
		}
		return f, same
	}}
	if mender, ok := d.source.(Mender); ok {
		subject.Mend = func(wanted walk.Script, steps int) iter.Seq[walk.Script] { return mender.Mend(d.Number, wanted, steps) }
	}
	if !fresh {
		best := shrink.Shrink(first, subject)
		for range 2 * tries {
			if f, same := d.try(true, nil, best.Script); same {
				return f
			}
		}
		fresh = true
	}
	return shrink.Shrink(first, subject)
}
