// Package layout turns DOT into SVG with Graphviz, in a child process: Graphviz
// can take minutes, heeds no context, leaks, and is unsafe for concurrent use.
//
// Importing it slows a program's start, as Graphviz is loaded before main.
package layout

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/sojourn/sojourn/internal/proctree"
)

// DefaultLimit leaves a drawing time to choose its arcs and still end within 10 s.
const DefaultLimit = 7 * time.Second

// MaxEdges is about as many as the quickest method lays out within DefaultLimit.
const MaxEdges = 10_000

// Program lays out graphs by starting a command that calls [Serve].
type Program struct {
	// Command gets one more argument, the method to pass to Serve.
	Command []string
	// Limit is the time for all methods together; 0 is DefaultLimit.
	Limit time.Duration
}

// SVG lays out a graph by the best method that ends in time. It returns one svg
// element, which can be a file or a part of a page, and a sentence as a note if
// the best method was given up.
func (p Program) SVG(ctx context.Context, dot []byte) (svg []byte, note string, err error) {
	limit, began := cmp.Or(p.Limit, DefaultLimit), time.Now()
	for i, m := range methods() {
		if len(dot) > m.hopeless {
			continue
		} else if i > 0 {
			note = "The layout is a rough one, as a tidy one could not be had in time."
		}
		attempt, cancel := context.WithDeadline(ctx, began.Add(time.Duration(m.until*float64(limit))))
		svg, err = p.run(attempt, m.name, dot)
		cancel()
		if err == nil {
			return svg, note, nil
		} else if ctx.Err() != nil {
			return nil, "", ctx.Err()
		}
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("no layout was found within %v", limit)
	}
	return nil, "", err
}

func (p Program) run(ctx context.Context, method string, dot []byte) ([]byte, error) {
	var svg, complaint bytes.Buffer
	child := exec.Command(p.Command[0], slices.Concat(p.Command[1:], []string{method})...)
	child.Stdin, child.Stdout, child.Stderr = bytes.NewReader(dot), &svg, &complaint
	tree, err := proctree.Start(child)
	if err != nil {
		return nil, fmt.Errorf("the layout could not be started: %w", err)
	}
	defer tree.Kill()
	defer context.AfterFunc(ctx, tree.Kill)()
	if err := child.Wait(); err != nil {
		firstLine, _, _ := strings.Cut(complaint.String(), "\n")
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("the layout failed (%s)", cmp.Or(firstLine, err.Error())))
	}
	return element(svg.Bytes())
}
