package executor

import (
	"context"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/usage"
)

// session is the life of one system.
type session struct {
	*worker
	watch
	run, life context.Context // of the whole run, and of this system
	system    System
	step      Step // in flight
	broken    bool
}

func (s *session) serve() {
	defer func() {
		if closer, ok := s.system.(io.Closer); ok {
			_ = closer.Close() // Its cases are recorded; nothing that it says now changes them.
		}
	}()
	for !s.broken && s.run.Err() == nil {
		start, more := s.begin()
		if s.exhausted = !more; s.exhausted {
			return
		} else if s.Resume != nil && s.Resume.Has(start.Origin, start.Case) {
			continue
		}
		s.current = reliability.Case{Number: start.Case, Origin: start.Origin, Verdict: reliability.Pass}
		s.inFlight, s.began, s.trace, s.files, s.unanswered = true, time.Now(), s.trace[:0], nil, false
		if s.runCase(start); s.run.Err() != nil {
			return // A case that is cut short by an interrupt says nothing.
		}
		s.finishCase(s.system)
	}
}

// runCase is the run loop.
func (s *session) runCase(start Start) {
	if s.lost = start.Lost != nil; s.lost {
		s.blameModel(start.Lost)
		return
	}
	if !s.call(starting, func() error { return s.reset(start) }) {
		return
	}
	if !s.ready.Load() {
		s.ready.Store(true)
	}
	pipeliner := s.sendAhead()
	for s.takeStep() {
	}
	if pipeliner != nil && !s.broken {
		s.call(draining, func() error { return pipeliner.Drain(s.life) })
	}
	if ender, ok := s.system.(Ender); ok && !s.broken {
		s.call(ending, func() error { return ender.End(s.life) })
	}
}

func (s *session) reset(start Start) error {
	if s.system == nil {
		system, err := s.Launch(s.life, s.number)
		if err != nil {
			return err
		}
		s.system, s.history = system, history{}
		_, s.edited = system.(Editor)
	}
	return s.system.Reset(s.life, start)
}

func (s *session) sendAhead() Pipeliner {
	if pipeliner, ok := s.system.(Pipeliner); ok && pipeliner.Pipelines() {
		if source, ok := s.source.(Foreseer); ok {
			if steps := source.Foresee(); steps != nil {
				pipeliner.SendAhead(func(yield func(Step) bool) {
					// The adapter may print these, even if the case fails before them.
					steps(func(step Step) bool { s.mask.Learn(step.Input, nil); return yield(step) })
				})
				return pipeliner
			}
		}
	}
	return nil
}

// takeStep reports whether the case goes on.
func (s *session) takeStep() bool {
	if more, err := s.source.Next(&s.step); !more {
		s.blameModel(err)
		return false
	}
	s.current.Steps++
	s.trace = append(s.trace, reliability.Exchange{Do: s.step.Do, Input: usage.Value{Data: s.step.Input}})
	var reply Reply
	timed := s.timed
	answered := s.call(stepping, func() (err error) {
		var sent time.Time
		if timed {
			sent = time.Now()
		}
		if reply.Out, err = s.system.Step(s.life, s.step); timed {
			reply.Elapsed = time.Since(sent)
		}
		return err
	})
	if attached, ok := reply.Out.(Attached); ok {
		reply.Out = attached.Out
		s.hold(attached.Files)
	}
	out, err := value.Plain(reply.Out) // A copy: a Go value may change what it returned.
	if reply.Out, s.trace[len(s.trace)-1].Out.Data = out, out; !answered {
		return false
	} else if err != nil {
		s.blameModel(fmt.Errorf("the reply is not plain data: %w", err))
		return false
	}
	err = s.source.Answer(reply)
	for i := 0; i < len(s.oracles) && err == nil; i++ {
		err = s.oracles[i].Judge(&s.step, reply)
	}
	s.blameModel(err)
	return err == nil && s.life.Err() == nil
}

// call makes a call into the system, under the watch, and reports whether it went well.
func (s *session) call(p phase, f func() error) bool {
	if s.phase = p; p == stepping || p == draining {
		s.enter(stepCall)
	} else {
		s.enter(startCall)
	}
	err := protected(f)
	switch s.leave() {
	case abandoned:
		runtime.Goexit() // The worker has gone on without this goroutine.
	case expired:
		err = s.timeOut(err)
	}
	if err != nil && s.blameSystem(err) {
		s.broken = true
	}
	return err == nil
}

func protected(f func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = &crash{cause, debug.Stack()}
		}
	}()
	return f()
}

// crash is a panic in a Go value.
type crash struct {
	cause any
	stack []byte
}

func (c *crash) Error() string { return fmt.Sprint("panic: ", c.cause) }
