package stored

import (
	"fmt"
	"slices"

	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
)

// router finds the moves that make a list of steps. It belongs to one goroutine.
type router struct {
	*walk.Generator
	filler
	stimuli, states *names
}

func newRouter(g *walk.Generator, table bool) *router {
	states := make([]string, len(g.Chain.States))
	for i, state := range g.Chain.States {
		states[i] = state.Name
	}
	return &router{Generator: g, filler: newFiller(g.Chain.Mask()), stimuli: &names{all: g.Chain.Stimuli, table: table}, states: &names{all: states, table: table}}
}

func (r *router) does(arc int32, step *Step) bool { return r.stimuli.means(step.Do, r.Chain.Do(arc)) }

func (r *router) leads(arc int32, step *Step) bool {
	return step.To == "" || r.states.means(step.To, r.Chain.States[r.Chain.Arcs[arc].Enters].Name)
}

// query is some steps to take from where a cursor is.
type query struct {
	from   *usage.Cursor
	steps  []Step
	number int     // of the case
	arcs   []int32 // the path to try first
	// live means that the case is under way, and has left its route: inputs that
	// follow from variables are worked out again.
	live bool
}

// place is the end of some moves.
type place struct {
	at          *usage.Cursor
	before      *place
	choice      walk.Choice
	moves, done int  // how many there are, and how many of them are steps
	unusual     bool // the last one's input is outside its domain
}

func (p *place) route() []walk.Choice {
	route := make([]walk.Choice, p.moves)
	for ; p.before != nil; p = p.before {
		route[p.moves-1] = p.choice
	}
	return route
}

// obstacle is why a step cannot be taken. Of several at one step, that of the highest rank says most.
type obstacle struct {
	step, rank int
	why        string
}

// Inputs that are left to chance can shut a guard, so a search has this many throws.
const throws = 200

func (r *router) find(q query) (end *place, stuck *obstacle) {
	for throw := uint64(1); throw <= throws; throw++ {
		var tape walk.Tape
		tape.Start(r.Seed+throw-1, q.number)
		s := search{router: r, query: q, dice: &tape.Inputs}
		if end = s.run(); end != nil {
			return end, nil
		}
		if q.arcs != nil {
			q.arcs = nil
			throw--
			continue
		}
		if stuck == nil || s.stuck.step > stuck.step {
			stuck = &s.stuck
		}
		if s.tired || s.stuck.rank != shut || len(tape.Inputs.Choices) == 0 {
			break
		}
	}
	return nil, stuck
}

// search is depth first across steps, as the first arc that fits is mostly right,
// and breadth first among the silent arcs between two, so as to infer the fewest.
type search struct {
	*router
	query
	dice   usage.Dice
	queues [][]*place // by the number of steps done
	stuck  obstacle
	tired  bool
}

// The ranks of obstacles.
const (
	absent = iota + 1
	astray
	shut
	unfit
)

// A search gives up after this many places, and as many again for each hundred steps.
const patience = 100_000

type visit struct {
	done      int
	node      int32
	variables string
}

// run returns where the steps end: at an end of the model, if silent arcs lead to one.
func (s *search) run() (last *place) {
	n := len(s.steps)
	s.queues = make([][]*place, n+1)
	s.queues[0] = []*place{{at: s.from}}
	visited, seen := make([]bool, n+1), map[visit]bool{}
	for done, left := 0, patience+n*patience/100; done >= 0; {
		if len(s.queues[done]) == 0 {
			if done--; last != nil {
				break
			}
			continue
		}
		if left--; left == 0 {
			s.tired, s.stuck.why = true, "there are too many ways through silent arcs to try; give each step its to"
			break
		}
		p := s.queues[done][0]
		s.queues[done] = s.queues[done][1:]
		if done == n && (s.Chain.Ends(p.at.Node) || s.arcs != nil && p.moves == len(s.arcs)) {
			return p
		} else if done == n && last == nil {
			last = p
		}
		if visited[done] && s.arcs == nil { // Most steps have one place, whose variables then need no writing out.
			v := visit{done: done, node: p.at.Node}
			if s.Chain.Guarded() {
				v.variables = p.at.Variables()
			}
			if seen[v] {
				continue
			}
			seen[v] = true
		}
		visited[done] = true
		if s.expand(p); done < n && len(s.queues[done+1]) > 0 {
			done++
		}
	}
	return last
}

func (s *search) expand(p *place) {
	c, node := s.Chain, p.at.Node
	var usual, unusual []*place
	for move := c.First[node]; move < c.First[node+1]; move++ {
		switch arc := c.Arc[move]; {
		case s.arcs != nil && (p.moves >= len(s.arcs) || s.arcs[p.moves] != arc):
		case c.Arcs[arc].Silent():
			if next := s.take(p, move, nil); next != nil {
				s.queues[p.done] = append(s.queues[p.done], next)
			}
		case p.done < len(s.steps) && s.does(arc, &s.steps[p.done]):
			if next := s.take(p, move, &s.steps[p.done]); next != nil && next.unusual {
				unusual = append(unusual, next)
			} else if next != nil {
				usual = append(usual, next)
			}
		}
	}
	if len(usual) == 0 { // Of two arcs with one stimulus, the input says which is meant.
		usual = unusual
	}
	if len(usual) > 0 {
		s.queues[p.done+1] = append(s.queues[p.done+1], usual...)
	} else if p.done < len(s.steps) && c.State[node] != usage.None {
		s.note(p, absent, func() string { return s.whyAbsent(p) })
	}
}

// take returns where a move leads, or nil if it cannot be that step. The step is nil for a silent arc.
func (s *search) take(p *place, move int32, step *Step) *place {
	arc := s.Chain.Arc[move]
	a := &s.Chain.Arcs[arc]
	// Where guards look inside replies, what comes after an imagined one cannot be known.
	foreseeable := s.Chain.Offline() == nil
	refuse := func(rank int, format string, args ...any) *place {
		if step != nil {
			s.note(p, rank, func() string { return fmt.Sprintf("%q in %s ", step.Do, s.stateOf(p)) + fmt.Sprintf(format, args...) })
		}
		return nil
	}
	if step != nil && !s.leads(arc, step) {
		return refuse(astray, "leads to %q, not %q", s.Chain.States[a.Enters].Name, step.To)
	}
	if enabled, _ := p.at.Enabled(move); !enabled && (foreseeable || p.done == 0) {
		if a.When == "" {
			return refuse(shut, "has nothing to pick, with %s", variables{p.at})
		}
		return refuse(shut, "needs %s, but there is %s", a.When, variables{p.at})
	}
	next := &place{at: p.at.Fork(), before: p, choice: walk.Choice{Move: move}, moves: p.moves + 1, done: p.done}
	var err error
	if step != nil {
		var input any
		if input, err = step.parseInput(); err != nil {
			return refuse(unfit, "has an input that cannot be read: %v", err)
		}
		next.done, next.unusual = p.done+1, input != nil && !s.admits(a.Input, s.unmarked(input))
		if next.choice.Preset, err = s.presetOf(a.Input, input, s.live); err != nil {
			return refuse(unfit, "%v", err)
		}
		err = s.draw(next.at, next.choice, s.dice)
	}
	if taking := next.at.Take(move); err == nil {
		err = taking
	}
	if err != nil && foreseeable && !s.live {
		return refuse(unfit, "cannot be taken: %v", err)
	}
	return next
}

// variables shows a cursor's variables, if a message turns out to be needed.
type variables struct{ at *usage.Cursor }

func (v variables) String() string { return v.at.Variables() }

func (s *search) note(p *place, rank int, why func() string) {
	if p.done > s.stuck.step || p.done == s.stuck.step && rank > s.stuck.rank {
		s.stuck = obstacle{p.done, rank, why()}
	}
}

func (s *search) stateOf(p *place) string {
	return fmt.Sprintf("%q", s.Chain.States[s.Chain.State[p.at.Node]].Name)
}

func (s *search) whyAbsent(p *place) string {
	c, do := s.Chain, s.steps[p.done].Do
	if c.Ends(p.at.Node) {
		return fmt.Sprintf("%q comes after the end of the case, in %s; begin another case", do, s.stateOf(p))
	}
	var stimuli []string
	for _, arc := range c.Arc[c.First[p.at.Node]:c.First[p.at.Node+1]] {
		if !c.Arcs[arc].Silent() {
			stimuli = append(stimuli, c.Do(arc))
		}
	}
	slices.Sort(stimuli)
	return fmt.Sprintf("%q cannot be done in %s, which has %s", do, s.stateOf(p), listed(slices.Compact(stimuli)))
}
