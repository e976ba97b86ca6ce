package usage

import (
	"math"
	"slices"

	"github.com/sojourn/sojourn/internal/digraph"
	"github.com/sojourn/sojourn/internal/expression"
)

// Limits on the size of a chain.
const (
	MaxCopies = 2_000_000  // of nodes, where calls or variables multiply the states
	MaxMoves  = 50_000_000 // a table's arcs, twice over for a mean length, fit
)

// Chain is a model under one profile, as a Markov chain in flat arrays. It
// never changes, and is safe to share between goroutines.
//
// Its nodes are copies of the outline's states and its moves are copies of the
// arcs. There is a copy for each call of a model, each profile of a mix and,
// once unfolded, each value of the variables. With a mean length, every step
// is two moves, of which the second leaves, to a last copy of its target.
//
// A node with no moves ends the case. Some nodes may be out of reach.
type Chain struct {
	*Outline
	Begin int32   // the node where a case begins
	State []int32 // of each node; None where a mix chooses its profile
	First []int32 // the moves of node n are First[n]..First[n+1]

	Arc []int32   // of each move
	To  []int32   // the node that each move leads to
	P   []float64 // of each move, if all are enabled; at a node, they add up to 1 or are all 0

	// Unfolding is set on a chain made by [Chain.Unfold].
	Unfolding *Unfolding

	leaves  bool // each step is two moves
	endless bool
	expects [][]*expression.Program // what each move judges; nil if nothing is ever judged
}

// Nodes returns the number of nodes.
func (c *Chain) Nodes() int { return len(c.State) }

// Guarded reports whether P is not the whole story, because guards disable
// some moves at times. Such a chain needs a [Cursor], or [Chain.Unfold].
func (c *Chain) Guarded() bool { return c.data != nil && c.data.hasGuards && c.Unfolding == nil }

// Leaves reports whether a move ends the case because of the model's mean length.
func (c *Chain) Leaves(move int32) bool {
	if c.Unfolding != nil {
		return c.Unfolding.Base.Leaves(c.Unfolding.Move[move])
	}
	return c.leaves && int(c.To[move]) < len(c.States) // The last copies are the first nodes.
}

// Ends reports whether a case is over at a node.
func (c *Chain) Ends(node int32) bool { return c.First[node] == c.First[node+1] }

func (c *Chain) graph() digraph.Graph { return digraph.Graph{First: c.First, To: c.To} }

// Shares returns the probability of each written arc in its state, with all
// arcs enabled. It is NaN where the profiles of a mix differ.
func (c *Chain) Shares() []float64 {
	if c.Unfolding != nil {
		return c.Unfolding.Base.Shares()
	}
	shares, seen := make([]float64, len(c.Arcs)), make([]bool, len(c.Arcs))
	for move := 0; move < len(c.Arc); move++ {
		arc, p := c.Arc[move], c.P[move]
		if c.leaves && !c.Arcs[arc].Silent() {
			move++
			p += c.P[move]
		}
		if seen[arc] && !(math.Abs(shares[arc]-p) <= 1e-12*p) {
			p = math.NaN()
		}
		shares[arc], seen[arc] = p, true
	}
	return shares[:c.Written]
}

// chain finishes the checks and, if they pass, makes the chain.
func (c *compiler) chain() *Chain {
	blends := c.blends()
	for _, p := range c.parts {
		c.checkEnds(p)
		c.checkReach(p, blends)
	}
	if c.problems.Err() != nil {
		return nil
	}
	e := expander{compiler: c, chain: &Chain{Outline: c.Outline, endless: c.options.Endless, leaves: c.parts[0].MeanLength > 0 && !c.options.Endless}}
	if !e.expand(blends) {
		c.problems.Errorf(c.parts[0].Pos, "with a copy of each called model for each call, the chain passes the limit of %d states or %d arcs; "+
			"let arcs share a call through one state", MaxCopies, MaxMoves)
	}
	return e.chain
}

// instance is one copy of a model's states.
type instance struct {
	*part
	node    int32 // of its first state
	shares  []float64
	caller  *instance // nil for the top model
	call    int32     // the arc that called it
	expects []*expression.Program
}

// nodeOf returns the node at which a move to a state arrives. A start that is
// also an end has a second node, since a use begins at it but ends on return.
func (in *instance) nodeOf(state int32) int32 {
	if state == in.start && in.isEnd[state] {
		return in.node + in.last - in.first
	}
	return in.node + state - in.first
}

func (in *instance) begin() int32 { return in.node + in.start - in.first }

// expander lays out the instances one after another, as they are first called.
type expander struct {
	*compiler
	chain   *Chain
	pending []*instance
	nodes   int32 // handed out so far
}

func (e *expander) expand(blends []blend) (fits bool) {
	c := e.chain
	c.Arc, c.To, c.P = make([]int32, 0, e.Written), make([]int32, 0, e.Written), make([]float64, 0, e.Written)
	if c.leaves {
		for state := range e.States {
			e.addNode(int32(state))
		}
		e.nodes = int32(len(e.States))
	}
	c.Begin = e.nodes
	if top := e.parts[0]; len(blends) == 1 && blends[0].name == e.Profile {
		c.Begin = e.instantiate(top, blends[0].shares, nil, None).begin()
	} else {
		e.addNode(None)
		e.nodes++
		for _, b := range blends {
			e.Arcs = append(e.Arcs, ArcInfo{From: None, To: e.Start, Enters: e.Start, Stimulus: None, Rule: &Rule{Name: b.name}})
			e.addMove(int32(len(e.Arcs)-1), e.instantiate(top, b.shares, nil, None).begin(), b.share, nil)
		}
	}
	limit := e.nodes + MaxCopies
	for i := 0; i < len(e.pending); i++ {
		if e.lay(e.pending[i]); e.nodes > limit || len(c.To) > MaxMoves {
			return false
		}
	}
	c.First = append(c.First, int32(len(c.To)))
	return true
}

func (e *expander) instantiate(p *part, shares []float64, caller *instance, call int32) *instance {
	in := &instance{part: p, node: e.nodes, shares: shares, caller: caller, call: call, expects: p.expects}
	if caller != nil {
		in.expects = slices.Concat(p.expects, caller.expects)
	}
	if e.nodes += p.last - p.first; p.isEnd[p.start] {
		e.nodes++
	}
	e.pending = append(e.pending, in)
	return in
}

func (e *expander) lay(in *instance) {
	for state := in.first; state < in.last; state++ {
		if state != in.start && in.isEnd[state] {
			e.layEnd(in, state)
			continue
		}
		e.addNode(state)
		for arc, last := e.ArcsFrom(state); arc < last; arc++ {
			e.layArc(in, arc)
		}
	}
	if in.isEnd[in.start] {
		e.layEnd(in, in.start)
	}
}

func (e *expander) layEnd(in *instance, state int32) {
	if e.addNode(state); in.caller != nil {
		e.addMove(e.calls[in.call].back, in.caller.nodeOf(e.Arcs[in.call].To), 1, nil)
	}
}

func (e *expander) layArc(in *instance, arc int32) {
	a, p := &e.Arcs[arc], in.shares[arc]
	to := in.nodeOf(a.To)
	if a.Enters != a.To {
		to = e.instantiate(e.calls[arc].callee, in.shares, in, arc).begin()
	}
	expects := e.judged(in, a)
	if !e.chain.leaves || a.Silent() {
		e.addMove(arc, to, p, expects)
		return
	}
	stay, leave := p, 0.0
	if length := e.parts[0].MeanLength; !e.States[a.Enters].End {
		stay, leave = p*(length-1)/length, p/length
	}
	e.addMove(arc, to, stay, expects)
	e.addMove(arc, a.Enters, leave, expects) // The last copies are the first nodes.
}

// judged returns the expectations after a step. One that ends a called model
// also arrives where the call goes on, and is judged there.
func (e *expander) judged(in *instance, a *ArcInfo) []*expression.Program {
	if e.data == nil || a.Silent() {
		return nil
	}
	expects := slices.Concat(a.expects, e.stateExpects[a.Enters])
	for at, state := in, a.Enters; at.caller != nil && at.isEnd[state]; at = at.caller {
		state = e.Arcs[at.call].To
		expects = append(expects, e.stateExpects[state]...)
	}
	// A case stops at its first failure, which must not hide a critical one.
	var critical, ordinary []*expression.Program
	for _, p := range append(expects, in.expects...) {
		if p.Critical {
			critical = append(critical, p)
		} else {
			ordinary = append(ordinary, p)
		}
	}
	return append(critical, ordinary...)
}

func (e *expander) addNode(state int32) {
	e.chain.State, e.chain.First = append(e.chain.State, state), append(e.chain.First, int32(len(e.chain.To)))
}

func (e *expander) addMove(arc, to int32, p float64, expects []*expression.Program) {
	c := e.chain
	c.Arc, c.To, c.P = append(c.Arc, arc), append(c.To, to), append(c.P, p)
	if e.data != nil {
		c.expects = append(c.expects, expects)
	}
}
