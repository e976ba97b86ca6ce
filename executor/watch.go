package executor

import (
	"context"
	"sync/atomic"
	"time"
)

// watch times the calls into one system. A timer for each step would cost more
// than the step, so a call only says that it has begun, and another goroutine
// looks now and then whether the same call is still going.
type watch struct {
	state atomic.Uint64 // idle, expired, abandoned, or a call's number and kind
	calls uint64
}

const (
	idle = iota
	expired
	abandoned
	firstCall
)

// The kinds of call.
const (
	stepCall = iota
	startCall
)

// A system that is told to give up has this long to return.
const grace = time.Second

func (w *watch) enter(kind uint64) {
	w.calls++
	w.state.Store((firstCall+w.calls)<<1 | kind)
}

// leave returns expired or abandoned if the call was given up.
func (w *watch) leave() uint64 { return w.state.Swap(idle) }

// keep watches until done is closed. It gives up a call that passes its limit,
// or is in flight when ctx ends, and reports whether that call had to be left
// behind because it would not return.
func (w *watch) keep(ctx context.Context, limits [2]time.Duration, giveUp func(), done <-chan struct{}) (leftBehind bool) {
	ticker := time.NewTicker(min(max(min(limits[stepCall], limits[startCall])/20, time.Millisecond), 50*time.Millisecond))
	defer ticker.Stop()
	var seen uint64
	var since time.Time
	for {
		select {
		case <-done:
			return false
		case <-ticker.C:
		}
		switch state := w.state.Load(); {
		case state != seen:
			seen, since = state, time.Now()
		case state == idle:
		case state == expired:
			if time.Since(since) > grace && w.state.CompareAndSwap(expired, abandoned) {
				return true
			}
		case time.Since(since) > limits[state&1] || ctx.Err() != nil:
			if w.state.CompareAndSwap(state, expired) {
				giveUp()
			}
		}
	}
}
