package adapter

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"os/exec"

	"github.com/sojourn/sojourn/executor"
	"github.com/sojourn/sojourn/internal/value"
)

// Process returns systems that are each a child process running a command. The
// child and all that it starts end with the system.
func Process(command []string) (executor.Launch, error) {
	if len(command) == 0 {
		return nil, errors.New("there is no command to run")
	}
	if _, err := exec.LookPath(command[0]); err != nil {
		return nil, fmt.Errorf("cannot run the adapter: %w; give its interpreter too, as in -- python3 adapter.py", err)
	}
	return func(ctx context.Context, _ int) (executor.System, error) {
		p := &process{}
		var err error
		if p.child, err = startChild(ctx, command); err != nil {
			return nil, err
		}
		p.client, p.lines = client{exchange: p.converse, worker: -1}, bufio.NewReaderSize(p.stdout, 64<<10)
		return p, nil
	}, nil
}

type process struct {
	client
	parser
	*child
	lines *bufio.Reader
	// mirror is set while it seems that the adapter answers by sending the request back.
	mirror bool
	long   []byte        // a line that is longer than the buffer
	ahead  chan struct{} // closed once the steps sent ahead are written
}

func (p *process) Reset(ctx context.Context, start executor.Start) error {
	if p.sent > 0 {
		p.output.clear()
	}
	return p.client.Reset(ctx, start)
}

func (p *process) Pipelines() bool { return said(p.greeting.pipeline) }

func (p *process) SendAhead(steps iter.Seq[executor.Step]) {
	p.request = p.request[:0]
	for step := range steps {
		p.request = p.appendStep(p.request, step)
	}
	// A failed write shows as a missing reply. Every pipe holds this much; more
	// must be written while the replies are read, or both sides would wait.
	const fitsAnyPipe = 4096
	if p.ahead = nil; len(p.request) <= fitsAnyPipe {
		_, _ = p.stdin.Write(p.request)
		return
	}
	p.ahead = make(chan struct{})
	go func(request []byte, written chan<- struct{}) {
		defer close(written)
		_, _ = p.stdin.Write(request)
	}(p.request, p.ahead)
}

func (p *process) Drain(ctx context.Context) error {
	for p.answered < p.sent {
		p.answered++
		if _, err := p.converse(ctx, nil, p.answered); err != nil {
			return err
		}
	}
	if p.ahead != nil {
		<-p.ahead
	}
	return nil
}

func (p *process) converse(ctx context.Context, request []byte, id int) (*reply, error) {
	if request != nil {
		_, _ = p.stdin.Write(request) // If the child is gone, reading says how it went.
	}
	hint := ""
	for {
		line, err := p.readLine()
		if err != nil {
			p.output.add(line)
			return nil, p.explain(ctx, err, hint, len(line) > 0)
		}
		r, err := p.parse(line)
		switch {
		case err == nil && r.isEcho() && id > 1 && !p.mirror:
			hint = cmp.Or(hint, "The adapter printed the request again, which is no reply; a reply has the id, and no op.")
		case err == nil && r.answers(id):
			p.mirror = p.mirror || r.isEcho()
			return r, nil
		case err == nil && r.answers(1) && p.mirror:
			p.mirror, p.greeting = false, *r // What seemed the answer to hello was a debug print.
			continue
		case err == nil && r.answers(id-1) && r.err() != nil:
			p.output.add(line)
			return nil, &executor.Error{Message: "the adapter answered one request twice", Inconclusive: true, Broken: true,
				Hint: "Send one reply to each request."}
		case err == nil && r.id != nil:
			hint = fmt.Sprintf("The adapter answered with id %.40s, but the request's id was %d.", value.JSON(r.id), id)
		case err == nil:
			hint = fmt.Sprintf(`The adapter printed a JSON object with no "id"; the reply needed "id":%d.`, id)
		case bytes.Contains(line, []byte(`"id"`)) || bytes.Contains(line, []byte(`'id'`)):
			hint = "A line looks like a reply but is not one JSON object on a line of its own (and JSON has no NaN)."
		}
		p.output.add(line)
	}
}

// readLine returns a line that is valid until the next.
func (p *process) readLine() ([]byte, error) {
	line, err := p.lines.ReadSlice('\n')
	if !errors.Is(err, bufio.ErrBufferFull) {
		return line, err
	}
	mayBeReply := bytes.HasPrefix(bytes.TrimSpace(line), []byte("{"))
	for p.long = append(p.long[:0], line...); errors.Is(err, bufio.ErrBufferFull); {
		if line, err = p.lines.ReadSlice('\n'); mayBeReply {
			p.long = append(p.long, line...)
		}
		if len(p.long) > MaxReply+len("\r\n") {
			return nil, errReplyTooLong()
		}
	}
	if !mayBeReply {
		return []byte("[a very long line left out]\n"), err
	}
	return p.long, err
}

// explain says why no reply came.
func (p *process) explain(ctx context.Context, err error, hint string, unfinishedLine bool) error {
	if _, ok := errors.AsType[*executor.Error](err); ok {
		return err
	}
	if ctx.Err() == nil {
		if hint == "" && p.greeting.id == nil {
			hint = "An adapter reads requests from stdin until it is closed, and answers each on stdout."
		}
		return &executor.Error{Message: "the adapter " + p.fate(ctx) + " before it replied", Hint: hint, Broken: true}
	}
	if hint == "" && unfinishedLine {
		hint = "The adapter printed text with no newline after it; end each reply with one, and flush stdout."
	} else if hint == "" {
		hint = "The usual cause is an unflushed stdout: flush it after each reply (in Python, print(..., flush=True))."
	}
	return &executor.Error{Message: "no reply", Hint: hint, Broken: true}
}
