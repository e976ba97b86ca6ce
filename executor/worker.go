package executor

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
)

// worker runs cases one after another, against one system at a time.
type worker struct {
	*run
	number    int
	source    Source
	replayer  Replayer // the source, if it is one
	oracles   []Oracle
	mask      *usage.Mask
	timed     bool
	edited    bool // its systems are editors
	exhausted bool // there are no more cases
	history   history

	// Where its cases come from and go to: the run, or a bench.
	begin   func() (Start, bool)
	deliver func(*reliability.Case)

	// The case in flight.
	inFlight   bool
	current    reliability.Case
	began      time.Time
	phase      phase
	unanswered bool // its last step failed with no reply
	lost       bool // it could not be run at all
	trace      []reliability.Exchange
	files      []heldFile
	script     walk.Script // nil if chance made it
	line, tape []byte
}

// phase is which call into the system a case is at.
type phase string

const (
	starting phase = "the start-up or reset"
	stepping phase = "the step"
	draining phase = "the steps sent ahead"
	ending   phase = "the end of the case"
)

func newWorker(r *run, number int) *worker {
	w := &worker{run: r, number: number, mask: r.Generator.Chain.Mask(), timed: r.Generator.Chain.ReadsElapsed()}
	w.source, w.oracles = r.Cases(r.Generator)
	w.replayer, _ = w.source.(Replayer)
	w.begin, w.deliver = w.beginNext, w.recordCase
	return w
}

func (w *worker) beginNext() (Start, bool) {
	if number, more := w.take(); more {
		return w.source.Begin(number)
	}
	return Start{}, false
}

// work goes from one system to the next until the cases are done. Each has a
// goroutine of its own, which can be left behind if a Go value never returns.
func (w *worker) work(ctx context.Context) {
	for !w.exhausted && ctx.Err() == nil {
		life, giveUp := context.WithCancel(ctx)
		s, done := &session{worker: w, run: ctx, life: life}, make(chan struct{})
		go func() {
			defer close(done)
			s.serve()
		}()
		leftBehind := s.keep(ctx, [2]time.Duration{w.Timeout, w.StartTimeout}, giveUp, done)
		if w.inFlight && ctx.Err() == nil {
			if leftBehind {
				w.blameSystem(w.timeOut(nil))
			} else {
				w.blameSystem(&Error{Message: "the system ended its goroutine, as t.Fatal does; return an error instead"})
			}
			w.finishCase(nil)
		}
		giveUp()
	}
}

// timeOut returns the error for a call that was given up, with any hint that the system gave as it returned.
func (w *worker) timeOut(returned error) error {
	limit, flag := w.StartTimeout, "--start-timeout"
	if w.phase == stepping || w.phase == draining {
		limit, flag = w.Timeout, "--timeout"
	}
	e := &Error{Message: fmt.Sprintf("%s timed out: no reply within %v", w.phase, limit), Broken: true, Inconclusive: w.phase != stepping}
	if said, ok := errors.AsType[*Error](returned); ok && said.Hint != "" {
		e.Hint = said.Hint + " "
	}
	e.Hint += "If it is only slow, raise " + flag + "."
	if w.phase == starting && !w.ready.Load() {
		w.halt(reliability.StopInconclusive, nil) // It has never worked, so waiting nine more times would not help.
	}
	return e
}

// blameSystem gives the case its verdict for an error from the system, and reports whether the system is broken.
func (w *worker) blameSystem(err error) (broken bool) {
	verdict, problem := reliability.Fail, reliability.Problem{Message: err.Error()}
	if e, ok := errors.AsType[*Error](err); ok {
		if problem.Hint, broken = e.Hint, e.Broken; e.Inconclusive {
			verdict = reliability.Inconclusive
		}
	} else if c, ok := errors.AsType[*crash](err); ok {
		problem.Output, broken = string(c.stack), true
	}
	if w.phase == starting || w.phase == draining {
		verdict = reliability.Inconclusive
	}
	w.unanswered = w.unanswered || w.phase == stepping && verdict == reliability.Fail
	w.blame(verdict, problem)
	return broken
}

func (w *worker) blameModel(err error) {
	if err != nil {
		w.blame(modelError(err))
	}
}

// blame keeps the case's first problem, unless a failure follows one that was only inconclusive.
func (w *worker) blame(verdict reliability.Verdict, problem reliability.Problem) {
	if verdict <= w.current.Verdict {
		return
	}
	if problem.Step = w.current.Steps; problem.Step > 0 && w.phase == stepping {
		problem.Do = w.trace[problem.Step-1].Do
	}
	w.current.Verdict, w.current.Problem = verdict, &problem
}

// finishCase records the case in flight. The system is nil if it cannot be asked any more.
func (w *worker) finishCase(system System) {
	c := &w.current
	w.inFlight, c.Duration, c.Path = false, time.Since(w.began), w.source.Path(w.unanswered)
	for _, oracle := range w.oracles {
		w.blameModel(oracle.End(c))
	}
	if witness, ok := system.(Witness); ok && c.Problem != nil && !w.lost {
		c.Problem.Output += witness.Output()
	}
	if c.Problem != nil || w.KeepAll {
		c.Trace = w.trace
	}
	editor, edits := system.(Editor)
	if edits {
		w.mask = w.mask.With(editor.Secrets())
	} else if w.edited {
		c.Trace = nil // Only the system that was left behind knows the secrets in it.
	}
	if w.mask != nil {
		w.hideSecrets()
	}
	for i := 0; edits && i < len(c.Trace); i++ { // Only now, or half a secret could be left.
		c.Trace[i].Out.Data = editor.Abridge(c.Trace[i].Out.Data)
	}
	if c.Problem != nil {
		c.Problem.Message = shorten(c.Problem.Message)
	}
	if w.script = nil; w.replayer != nil && c.Origin != reliability.Random {
		if w.script = w.replayer.Script(); edits || !w.edited {
			w.tape = w.script.Append(w.tape[:0], w.mask)
			c.Tape = w.tape
		}
	}
	w.deliver(c)
}

func (w *worker) recordCase(c *reliability.Case) {
	w.attachments.save(c.Trace, w.files)
	var err error
	if w.line, err = c.AppendLine(w.line[:0]); err != nil {
		w.halt(reliability.StopUnknown, err)
		return
	}
	if w.record(c, w.line, w.lost); w.Shrinking.Time > 0 && w.replayer != nil && !w.lost {
		w.remember(c)
	}
}

func (w *worker) hideSecrets() {
	w.mask.Trim()
	for _, exchange := range w.trace {
		w.mask.Learn(exchange.Input.Data, exchange.Out.Data)
	}
	for i := range w.current.Trace {
		e := &w.current.Trace[i]
		e.Input.Data, e.Out.Data = w.mask.Value(e.Input.Data), w.mask.Value(e.Out.Data)
	}
	for i := 0; i < len(w.files) && w.current.Trace != nil; i++ {
		w.files[i].hide(w.mask)
	}
	if p := w.current.Problem; p != nil {
		p.Check, p.Message, p.Hint, p.Output = w.mask.Text(p.Check), w.mask.Text(p.Message), w.mask.Text(p.Hint), w.mask.Text(p.Output)
	}
}

// shorten cuts a message only after it is masked, or half a secret could be left.
func shorten(message string) string {
	const longest = 2000
	if len(message) <= longest {
		return message
	}
	return strings.ToValidUTF8(message[:longest], "") + "…"
}
