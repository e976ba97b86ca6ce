// Package adapter speaks the adapter protocol, one JSON object for each request
// and each reply, to a child process or over HTTP.
package adapter

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/sojourn/sojourn/executor"
	"github.com/sojourn/sojourn/internal/value"
)

// Protocol is the version of the protocol, which hello announces.
const Protocol = 1

// MaxReply is the most bytes that a reply can have.
const MaxReply = 16 << 20

func errReplyTooLong() error {
	return &executor.Error{Message: fmt.Sprintf("a reply is past the limit of %d MiB", MaxReply>>20),
		Hint: "Send only what the model reads.", Inconclusive: true, Broken: true}
}

// exchange sends a request, unless it is nil, and waits for the reply with this id.
type exchange func(ctx context.Context, request []byte, id int) (*reply, error)

// client is the part of a system that is the same for every transport.
type client struct {
	exchange exchange
	worker   int // sent with each request, if not negative

	request  []byte
	sent     int // the id of the last request
	answered int // and of the last reply
	greeting reply
}

func (c *client) open(dst []byte, op string) []byte {
	c.sent++
	dst = strconv.AppendInt(append(dst, `{"id":`...), int64(c.sent), 10)
	dst = append(append(append(dst, `,"op":"`...), op...), '"')
	if c.worker >= 0 {
		dst = strconv.AppendInt(append(dst, `,"worker":`...), int64(c.worker), 10)
	}
	return dst
}

func (c *client) appendStep(dst []byte, step executor.Step) []byte {
	dst = value.AppendString(append(c.open(dst, "step"), `,"do":`...), step.Do)
	if dst = append(dst, `,"input":`...); step.Input == nil {
		dst = append(dst, "{}"...) // So that an adapter can always look a field up.
	} else {
		dst = value.Append(dst, step.Input)
	}
	dst = value.AppendString(append(dst, `,"from":`...), step.From)
	if step.To != "" {
		dst = value.AppendString(append(dst, `,"to":`...), step.To)
	}
	if step.Meta != nil {
		dst = value.Append(append(dst, `,"meta":`...), step.Meta)
	}
	return append(dst, "}\n"...)
}

// ask sends a request, if any, and returns the next reply, with the verdict that it carries.
func (c *client) ask(ctx context.Context, request []byte) (*reply, error) {
	c.answered++
	r, err := c.exchange(ctx, request, c.answered)
	if err != nil {
		return &reply{}, err
	}
	return r, r.err()
}

func (c *client) Reset(ctx context.Context, start executor.Start) error {
	if c.greeting.id == nil {
		r, err := c.ask(ctx, fmt.Appendf(c.open(nil, "hello"), `,"protocol":%d}`+"\n", Protocol))
		if err != nil {
			return err
		}
		c.greeting = *r
	}
	c.request = strconv.AppendInt(append(c.open(c.request[:0], "reset"), `,"case":`...), int64(start.Case), 10)
	c.request = append(strconv.AppendUint(append(c.request, `,"seed":"`...), start.Seed, 10), "\"}\n"...)
	_, err := c.ask(ctx, c.request)
	return err
}

func (c *client) Step(ctx context.Context, step executor.Step) (any, error) {
	var request []byte
	if c.answered == c.sent { // Otherwise it was sent ahead.
		c.request = c.appendStep(c.request[:0], step)
		request = c.request
	}
	r, err := c.ask(ctx, request)
	if said(r.attach) {
		return executor.Attached{Out: r.out, Files: files(r.attach, c.worker < 0)}, err
	}
	return r.out, err
}

func (c *client) End(ctx context.Context) error {
	if !said(c.greeting.end) {
		return nil
	}
	_, err := c.ask(ctx, append(c.open(c.request[:0], "end"), "}\n"...))
	if e, ok := errors.AsType[*executor.Error](err); ok && e.Broken {
		e.Inconclusive = true // Only a crash during a step is known to be the system's.
	}
	return err
}
