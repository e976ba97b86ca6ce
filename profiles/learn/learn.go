// Package learn makes a usage model from the cases of a log, or finds the
// weights under which a written model explains them best.
package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sojourn/sojourn/profiles/eventlog"
	"github.com/sojourn/sojourn/usage"
)

// Limits on what [Model] learns.
const (
	MaxOrder = 10
	MaxArcs  = 2_000_000
	// Left to choose, it tries orders up to MaxTriedOrder that have at most MaxTriedArcs.
	MaxTriedOrder = 4
	MaxTriedArcs  = 50_000
)

// Options says what model to make.
type Options struct {
	// Order is how many events a state remembers. If it is 0, held-out likelihood decides.
	Order int
	// Takes gives each arc the mean time since the event before it.
	Takes bool
}

// Learned is a model, and how it came about.
type Learned struct {
	Model *usage.Model     `json:"-"`
	Log   eventlog.Summary `json:"log"`
	Order int              `json:"order"`
	Given bool             `json:"order_given"`
	// Tried is empty if the order was given, or there were too few cases to hold some out.
	Tried   []Trial `json:"tried,omitempty"`
	States  int     `json:"states"`
	Arcs    int     `json:"arcs"`
	Stimuli int     `json:"stimuli"`
}

// Model makes a model whose weights are the log's counts. Its mean length, and
// the mean visits of each stimulus, are therefore the log's.
func Model(ctx context.Context, logs *eventlog.Log, options Options) (*Learned, error) {
	switch {
	case options.Order < 0 || options.Order > MaxOrder:
		return nil, fmt.Errorf("the order must be from 1 to %d", MaxOrder)
	case options.Takes && !logs.Timed:
		return nil, errors.New("--takes needs times, and the log has none; name their column with --time")
	}
	top := newCounts(cmp.Or(options.Order, MaxTriedOrder))
	summary, err := logs.Each(ctx, func(c eventlog.Case) error {
		state := int32(0)
		for i := range len(c.Events) + 1 {
			for state = top.add(state, c, i); options.Order == 0 && top.order > 1 && len(top.arcs) > MaxTriedArcs; {
				top, state = top.lower(state)
			}
			if len(top.arcs) > MaxArcs {
				return fmt.Errorf("the model passes the limit of %d arcs; use a lower --order, or a column with fewer different events", MaxArcs)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	learned, best := &Learned{Log: summary, Given: options.Order > 0, Stimuli: len(logs.Kinds)}, 0
	orders := []*counts{top}
	if options.Order == 0 {
		for orders[0].order > 1 {
			lower, _ := orders[0].lower(usage.None)
			orders = slices.Insert(orders, 0, lower)
		}
		mostStates := MaxArcs
		if summary.Paths != nil { // The pages were folded so that the model can be read.
			mostStates = 2 * summary.Paths.MaxPages
		}
		learned.Tried, best = choose(orders, len(logs.Kinds), mostStates)
	}
	n := orders[best]
	n.sortArcs()
	learned.Model, learned.Order = n.model(logs.Kinds, options.Takes), n.order
	learned.States, learned.Arcs = len(n.states)+1, len(n.arcs)
	return learned, nil
}

// leaving stands for an event where a case ends.
const leaving = -1

// counts is a chain of one order. A state is the latest events, or all of them
// early in a case. State 0 is the start.
type counts struct {
	order      int
	states     []history
	stateIndex map[history]int32
	arcs       []arc
	arcIndex   map[uint64]int32
}

// history is events, the latest first, each plus 1 so that 0 is none.
type history [MaxOrder]int32

// arc is one cache line long.
type arc struct {
	from, event, to int32
	taken           [folds]uint32 // by the cases of each fold
	waited          float64       // nanoseconds in all
}

func (a *arc) total() (n int) {
	for _, taken := range a.taken {
		n += int(taken)
	}
	return n
}

func newCounts(order int) *counts {
	return &counts{order: order, states: []history{{}}, stateIndex: map[history]int32{}, arcIndex: map[uint64]int32{}}
}

// add counts event i of a case, or its end after the last, and returns the next state.
func (n *counts) add(state int32, c eventlog.Case, i int) int32 {
	event, waited := int32(leaving), 0.0
	if i < len(c.Events) {
		event, waited = c.Events[i], float64(uint64(c.Times[i]-c.Times[max(i-1, 0)]))
	}
	a := n.arc(state, event)
	a.taken[c.Lot%folds]++
	a.waited += waited
	return a.to
}

// lower returns the counts with one event less remembered, and what one state, if any, is there.
func (n *counts) lower(state int32) (*counts, int32) {
	lower, states := newCounts(n.order-1), make([]int32, len(n.states))
	for _, a := range n.arcs { // A state is entered before it is left.
		sum := lower.arc(states[a.from], a.event)
		for fold, taken := range a.taken {
			sum.taken[fold] += taken
		}
		if sum.waited += a.waited; a.event != leaving {
			states[a.to] = sum.to
		}
	}
	if state != usage.None {
		state = states[state]
	}
	return lower, state
}

func (n *counts) arc(from, event int32) *arc {
	key := uint64(from)<<32 | uint64(uint32(event))
	i, known := n.arcIndex[key]
	if !known {
		i = int32(len(n.arcs))
		n.arcIndex[key], n.arcs = i, append(n.arcs, arc{from: from, event: event, to: n.after(from, event)})
	}
	return &n.arcs[i]
}

func (n *counts) after(from, event int32) int32 {
	if event == leaving {
		return usage.None
	}
	h := history{event + 1}
	copy(h[1:n.order], n.states[from][:])
	state, known := n.stateIndex[h]
	if !known {
		state = int32(len(n.states))
		n.stateIndex[h], n.states = state, append(n.states, h)
	}
	return state
}

// sortArcs ends the counting. It puts the arcs in an order that does not depend on the log's.
func (n *counts) sortArcs() {
	n.arcIndex = nil
	slices.SortFunc(n.arcs, func(a, b arc) int {
		if a.from != b.from {
			return slices.Compare(n.states[a.from][:], n.states[b.from][:])
		}
		return cmp.Or(cmp.Compare(b.total(), a.total()), cmp.Compare(a.event, b.event))
	})
}
