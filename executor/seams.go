// Package executor runs cases against a system and gives each its verdict. There
// is one run loop, with three seams: a [Source] says what happens next, a
// [System] does it, and an [Oracle] says whether that was right.
package executor

import (
	"context"
	"errors"
	"iter"
	"time"

	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
)

// Start is how a case begins.
type Start struct {
	Case int
	// Seed is for the system's own randomness. It differs from case to case, and
	// is the same when a case is run again.
	Seed   uint64
	Origin reliability.Origin
	// Lost, if not nil, says why the case cannot be run. It is inconclusive, and the system never hears of it.
	Lost error
}

// Step is one stimulus to apply. Its Input and Meta must not be changed.
type Step struct {
	Do       string
	Input    any
	From, To string // To is "" where the reply decides it
	Meta     any
	Arc      int32 // of the model's outline, or usage.None
}

// Field returns a field of the input, or nil.
func (s Step) Field(name string) any {
	fields, _ := value.Fields(s.Input)
	return fields[name]
}

// Int returns a field of the input that is an integer, or 0.
func (s Step) Int(name string) int {
	n, _ := s.Field(name).(int)
	return n
}

// Text returns a field of the input that is a string, or "".
func (s Step) Text(name string) string {
	text, _ := s.Field(name).(string)
	return text
}

// Reply is what came of a step.
type Reply struct {
	Out any
	// Elapsed is 0 unless the model reads it: the clock costs as much as a step.
	Elapsed time.Duration
}

// Source makes one worker's cases. An error from it, or from an [Oracle], fails
// the case if it is a [*usage.Violation], and otherwise makes it inconclusive.
type Source interface {
	// Begin starts a case, or reports that there are no more.
	Begin(number int) (Start, bool)
	// Next fills in the next step, or reports that the case is over.
	Next(step *Step) (bool, error)
	// Answer takes the reply to that step.
	Answer(Reply) error
	// Path returns the arcs taken so far. If failed is set, the last step went
	// wrong before it could be answered.
	Path(failed bool) []int32
}

// Foreseer is a [Source] that may know a case's steps before any reply.
type Foreseer interface {
	// Foresee returns the steps of the case just begun, or nil if it cannot.
	Foresee() iter.Seq[Step]
}

// Replayer is a [Source] whose cases can be run again, and so be shrunk.
type Replayer interface {
	// Script returns the choices of the case so far.
	Script() walk.Script
	// Play begins a case that follows a script, or if that is nil the random case with this number.
	Play(number int, script walk.Script) Start
}

// Mender is a [Replayer] that knows routes through its model, as [walk.Generator.Mend] does.
type Mender interface {
	Mend(number int, wanted walk.Script, steps int) iter.Seq[walk.Script]
}

// Oracle judges one worker's cases.
type Oracle interface {
	// Judge is called after the source has taken a step's reply.
	Judge(step *Step, reply Reply) error
	// End is told of every case's end, and can add its marks.
	End(c *reliability.Case) error
}

// System is the system under test. An error from Step fails the case, as a
// panic or a time-out does, and one from Reset makes it inconclusive; an
// [*Error] can say more. What Step returns is the model's out, or an [Attached].
//
// The context ends when the system is given up, at a time-out or an interrupt.
// If it is an [io.Closer], it is closed after its last case.
type System interface {
	Reset(ctx context.Context, start Start) error
	Step(ctx context.Context, step Step) (out any, err error)
}

// Launch makes a system for a worker, numbered from 0: at first, and again
// whenever the last one crashed or timed out.
type Launch func(ctx context.Context, worker int) (System, error)

// Ender is a [System] to be told when a case ends. An error from End fails it.
type Ender interface {
	End(ctx context.Context) error
}

// Pipeliner is a [System] that can be sent steps ahead of their replies.
type Pipeliner interface {
	// Pipelines reports whether it wants that.
	Pipelines() bool
	// SendAhead sends steps, which Step is then called with in turn.
	SendAhead(steps iter.Seq[Step])
	// Drain waits for the replies to those that Step was not called with.
	Drain(ctx context.Context) error
}

// Witness is a [System] that can say more of a case that went wrong.
type Witness interface {
	// Output returns the end of what it printed during the case.
	Output() string
}

// Editor is a [System] with a say in what is recorded of its cases.
type Editor interface {
	// Secrets yields the texts to mask in the case just run, beside the model's.
	Secrets() iter.Seq[string]
	// Abridge returns what is worth keeping of a reply.
	Abridge(out any) any
}

// Error is an error from a [System] that says what to make of it.
type Error struct {
	Message string
	Hint    string
	// Inconclusive means that the adapter had trouble, not the system.
	Inconclusive bool
	// Broken means that the system cannot go on, and another must be launched.
	Broken bool
}

func (e *Error) Error() string { return e.Message }

// Inconclusive marks an error as no fault of the system's.
func Inconclusive(err error) error { return &Error{Message: err.Error(), Inconclusive: true} }

// modelError gives an error from a source or an oracle its verdict.
func modelError(err error) (reliability.Verdict, reliability.Problem) {
	if violation, ok := errors.AsType[*usage.Violation](err); ok {
		return reliability.Fail, reliability.Problem{Message: err.Error(), Check: violation.Check, Critical: violation.Critical}
	}
	return reliability.Inconclusive, reliability.Problem{Message: err.Error()}
}
