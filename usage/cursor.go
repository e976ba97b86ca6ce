package usage

import (
	"errors"
	"fmt"
	"time"

	"github.com/sojourn/sojourn/internal/expression"
	"github.com/sojourn/sojourn/internal/value"
)

// Violation is a reply that the model does not allow, which fails the case.
// Any other error from a [Cursor] is the model's fault.
type Violation struct {
	// Check is the expression that was false or could not be judged, if one was.
	Check   string
	Message string
	// Critical means that the check was marked so.
	Critical bool
}

func (v *Violation) Error() string { return v.Message }

// Cursor is one use in progress: where it is, and its variables. It gives moves
// their meaning and leaves the choice among them to its caller, who calls
// Enabled, Input, and then Answer and Judge, or else Take.
type Cursor struct {
	Node  int32
	Steps int
	// Drew, if not nil, is told each number that Input draws from a range or is
	// given, and each [Option] of a one_of, with its path.
	Drew func(path string, choice any)

	chain   *Chain
	scope   *expression.Scope // nil for a plain model
	offline bool
}

// Cursor returns a cursor on a chain that is not unfolded. Off line, there is
// no system, and placeholders stand for the values from its replies.
func (c *Chain) Cursor(offline bool) *Cursor {
	u := &Cursor{chain: c, offline: offline}
	if c.data != nil {
		u.scope = expression.NewScope()
	}
	return u
}

// Reset begins a case.
func (u *Cursor) Reset(number int, seed uint64) {
	if u.Node, u.Steps = u.chain.Begin, 0; u.scope == nil {
		return
	}
	values := u.scope.Values
	for _, v := range u.chain.data.variables {
		values[v.Name] = v.Initial.Data
	}
	values[expression.Input], values[expression.Out], values[expression.Elapsed] = nil, nil, time.Duration(0)
	values[expression.Case], values[expression.Seed] = number, int(seed)
	if u.offline {
		u.scope.Imagine(0)
	}
}

// Fork returns a cursor that goes on from here by itself, off line.
func (u *Cursor) Fork() *Cursor {
	fork := &Cursor{Node: u.Node, Steps: u.Steps, chain: u.chain, offline: true}
	if u.scope != nil {
		fork.scope = u.scope.Clone()
	}
	return fork
}

func (u *Cursor) rule(move int32) *Rule { return u.chain.Arcs[u.chain.Arc[move]].Rule }

// Enabled reports whether a move from the cursor's node can be taken.
func (u *Cursor) Enabled(move int32) (bool, error) {
	g := u.rule(move).guard
	if g == nil {
		return true, nil
	}
	if g.when != nil {
		if holds, err := u.scope.Test(g.when); err != nil {
			return false, fmt.Errorf("when: %w", u.blame(err))
		} else if !holds {
			return false, nil
		}
	}
	for _, pick := range g.picks {
		if list, err := u.pickable(pick); len(list) == 0 {
			return false, u.blame(err)
		}
	}
	return true, nil
}

// Answer takes the system's reply to a move. It returns the move that was in
// fact taken, which is another if the reply picks another branch, and None if
// it picks none.
func (u *Cursor) Answer(move int32, out any, elapsed time.Duration) (taken int32, err error) {
	if u.scope != nil {
		u.scope.Values[expression.Out] = out
		if u.chain.data.readsElapsed {
			u.scope.Values[expression.Elapsed] = elapsed
		}
		if move, err = u.branch(move, out); err != nil {
			return None, err
		}
	}
	return move, u.Take(move)
}

func (u *Cursor) branch(drawn int32, out any) (int32, error) {
	r, stride := u.rule(drawn), int32(1)
	if r.Branches == 0 {
		return drawn, nil
	}
	if u.chain.leaves {
		stride = 2
	}
	for b := range r.Branches {
		move := drawn + (b-r.Branch)*stride
		if u.rule(move).chooses == nil {
			return move, nil
		}
		if holds, err := u.scope.Test(u.rule(move).chooses); err != nil {
			return None, fmt.Errorf("if: %w", u.blameReply(err, u.rule(move).If))
		} else if holds {
			return move, nil
		}
	}
	return None, &Violation{Check: "branch", Message: "no branch matches the reply " + value.JSON(out)}
}

// Take applies a move's assignments and goes to its target.
func (u *Cursor) Take(move int32) error {
	arc := &u.chain.Arcs[u.chain.Arc[move]]
	if u.Node = u.chain.To[move]; !arc.Silent() {
		u.Steps++
	}
	if u.scope == nil {
		return nil
	}
	if u.offline && !arc.Silent() {
		u.scope.Imagine(u.Steps)
	}
	return u.assign(arc.sets)
}

func (u *Cursor) assign(sets []assignment) error {
	values := u.scope.Values
	if u.chain.data.readsOld {
		old := make(map[string]any, len(u.chain.data.variables))
		for _, v := range u.chain.data.variables {
			old[v.Name] = values[v.Name]
		}
		values[expression.Old] = old
	}
	for _, set := range sets {
		v, err := u.eval(set.term)
		if err != nil {
			return fmt.Errorf("set %s: %w", set.name, u.blameReply(err, set.online.Source))
		}
		values[set.name] = v
	}
	return nil
}

// Judge tests the expectations that follow the move just taken.
func (u *Cursor) Judge(move int32) error {
	if u.scope == nil {
		return nil
	}
	for _, expect := range u.chain.expects[move] {
		holds, err := u.scope.Test(expect)
		if err != nil {
			err = u.blameReply(err, expect.Source)
			if violation, ok := errors.AsType[*Violation](err); ok {
				violation.Critical = expect.Critical
			}
			return fmt.Errorf("expect: %w", err)
		}
		if !holds {
			message := "expected " + expect.Source
			if values := u.scope.Explain(expect); values != "" {
				message += ", but " + values
			}
			return &Violation{Check: expect.Source, Message: message, Critical: expect.Critical}
		}
	}
	return nil
}

// Variables shows the variables' values, for a message.
func (u *Cursor) Variables() string {
	if u.scope == nil {
		return ""
	}
	return showValues(u.chain.data.names(), func(_ int, name string) any { return u.scope.Values[name] })
}

func showValues(names []string, valueOf func(i int, name string) any) (text string) {
	for i, name := range names {
		if i > 0 {
			text += ", "
		}
		text += name + " = " + value.JSON(valueOf(i, name))
	}
	return text
}

func (u *Cursor) eval(t *term) (any, error) {
	if u.offline {
		return u.scope.Eval(t.offline)
	}
	return u.scope.Eval(t.online)
}

// blame is blameReply for what is evaluated before a step, when there may be no reply yet.
func (u *Cursor) blame(err error) error {
	if u.Steps == 0 {
		return err
	}
	return u.blameReply(err, "")
}

// blameReply makes a field that is missing in a reply, or in a variable that holds one, the system's fault.
func (u *Cursor) blameReply(err error, check string) error {
	if missing, ok := errors.AsType[*expression.MissingError](err); ok && !u.offline &&
		(missing.InReply || u.chain.data.opacity[missing.Variable] == expression.Opaque) {
		return &Violation{Check: check, Message: err.Error()}
	}
	return err
}
