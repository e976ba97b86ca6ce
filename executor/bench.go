package executor

import (
	"context"
	"slices"

	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/walk"
)

// The origin of a case that is run again. It is in no record.
const replayed reliability.Origin = "replayed"

// play is a case to run again: as its script says, or if that is nil as chance made it.
type play struct {
	reliability.CaseID
	script walk.Script
}

// outcome is what came of a play, with its secrets masked.
type outcome struct {
	reliability.Case
	script walk.Script
	files  []heldFile
}

// bench runs cases again, one at a time, through the run loop. It has a worker
// and a source of its own, and records nothing.
type bench struct {
	*worker
	ctx      context.Context
	steps    int // so far, with one for each reset
	plays    chan play
	outcomes chan outcome
	gone     chan struct{} // closed when the worker is; nil while there is none
}

// newBench returns nil if the source cannot run a case again.
func newBench(ctx context.Context, config Config) *bench {
	config.KeepAll = true
	b := &bench{worker: newWorker(&run{Config: config}, 0), ctx: ctx, outcomes: make(chan outcome, 1)}
	if b.replayer == nil {
		return nil
	}
	b.begin = func() (Start, bool) {
		p, more := <-b.plays
		if !more {
			return Start{}, false
		}
		return b.replayer.Play(p.Number, p.script), true
	}
	b.deliver = func(c *reliability.Case) {
		o := outcome{*c, b.replayer.Script(), slices.Clone(b.files)}
		o.Path, o.Trace, o.Tape = slices.Clone(c.Path), slices.Clone(c.Trace), slices.Clone(c.Tape)
		b.outcomes <- o
	}
	return b
}

// runInTurn returns the outcome of the last case, which has no verdict if the context has ended.
func (b *bench) runInTurn(plays ...play) (o outcome) {
	if b.gone == nil {
		b.plays, b.gone, b.exhausted = make(chan play), make(chan struct{}), false
		go func() {
			defer close(b.gone)
			b.work(b.ctx)
		}()
	}
	for _, p := range plays {
		select {
		case b.plays <- p:
		case <-b.gone:
		}
		select {
		case o = <-b.outcomes:
			b.steps += o.Steps + 1
		case <-b.gone:
			return outcome{}
		}
	}
	return o
}

// close ends the system. Another is launched for the next case.
func (b *bench) close() {
	if b.gone != nil {
		close(b.plays)
		<-b.gone
		b.gone = nil
	}
}
