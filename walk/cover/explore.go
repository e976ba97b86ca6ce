package cover

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/usage"
)

// counts reports whether a move is one to plan with. A case can stop without
// the move that leaves, and the profiles of a mix differ only in their weights.
func (g *goals) counts(node, move int32) bool {
	c := g.chain
	return !c.Leaves(move) && (c.State[node] != none || move == c.First[node])
}

func (g *goals) kindOf(node int32) kind {
	return kind{state: g.chain.State[node], lastArc: none, ends: g.chain.Ends(node)}
}

// moveEdge returns the edge of a move. It sends the arc's rows, unless they steer.
func (g *goals) moveEdge(from, to, move int32) edge {
	e := link(from, to)
	e.move, e.step = move, !g.chain.Arcs[g.chain.Arc[move]].Silent()
	if len(g.groups) > 0 {
		if groups := g.groupsOf[g.whole(move)]; len(groups) == 1 && len(g.group(groups[0]).steering) == 0 {
			e.rows = groups[0]
		}
	}
	return e
}

// steeringRows returns the goals of the rows that an edge cannot send, since they lead elsewhere.
func (g *goals) steeringRows(e edge) []int32 {
	if e.rows != none || len(g.groups) == 0 {
		return nil
	}
	return g.groupsOf[g.whole(e.move)]
}

// withoutGuards returns the chain as if every guard were true. Its node n is node n+1 here.
func withoutGuards(g *goals) space {
	c := g.chain
	s := space{kinds: append(make([]kind, 0, c.Nodes()+1), kind{state: none, lastArc: none, ends: true})}
	s.edges = append(make([]edge, 0, len(c.To)+2), link(root, c.Begin+1))
	for node := range int32(c.Nodes()) {
		if s.addNode(g.kindOf(node)); c.Ends(node) {
			s.edges = append(s.edges, link(node+1, root))
		}
		for move := c.First[node]; move < c.First[node+1]; move++ {
			if !g.counts(node, move) {
				continue
			}
			e := g.moveEdge(node+1, c.To[move]+1, move)
			s.edges = append(s.edges, e)
			for _, e.rows = range g.steeringRows(e) {
				s.edges = append(s.edges, e)
			}
		}
	}
	return s
}

// explorer builds the space of a guarded chain, as far as it is asked to. What
// lies beyond is imagined to be the chain without its guards, so that whatever
// is impossible even so is proven impossible.
type explorer struct {
	*goals
	*usage.Explorer
	space
	first      int32 // the nodes before it are imagined
	nodes      map[usage.Situation]int32
	situations []usage.Situation // of each node from the first on
	expanded   []bool
	// Situations are expanded from two queues in turn: all of them, and those with a value new to
	// their node (Lipovetzky and Geffner). The second goes deep, as a guard on a counter asks.
	queues  [2][]int32
	seen    map[feature]bool
	sampled map[int32]bool // the chain's nodes whose inputs have too many values to try them all
	work    int
	trouble error
}

type feature struct {
	node, variable int32
	value          string
}

func newExplorer(g *goals, base *usage.Explorer) *explorer {
	x := &explorer{goals: g, Explorer: base, space: withoutGuards(g), nodes: map[usage.Situation]int32{}, seen: map[feature]bool{}, sampled: map[int32]bool{}}
	for i := range x.edges {
		x.edges[i].imagined = true
	}
	x.first = int32(len(x.kinds))
	begin := link(root, x.node(base.Begin()))
	x.edges[opening] = begin
	return x
}

func (x *explorer) node(s usage.Situation) int32 {
	node, known := x.nodes[s]
	if known {
		return node
	}
	node = x.addNode(x.kindOf(s.Node))
	x.nodes[s], x.situations, x.expanded = node, append(x.situations, s), append(x.expanded, x.chain.Ends(s.Node))
	if x.chain.Ends(s.Node) {
		x.edges = append(x.edges, link(node, root))
		return node
	}
	features := len(x.seen)
	for i, v := range x.Values(s) {
		text := value.JSON(v)
		x.seen[feature{s.Node, int32(i), text}], x.work = true, x.work+len(text)/16
	}
	if x.queues[0] = append(x.queues[0], node); len(x.seen) > features {
		x.queues[1] = append(x.queues[1], node)
	}
	return node
}

// explore goes on until all is found or so much more work is done.
func (x *explorer) explore(ctx context.Context, work int) error {
	x.work = 0
	for turn := 0; len(x.queues[0]) > 0 && x.work < work && ctx.Err() == nil; turn = 1 - turn {
		if queue := &x.queues[turn]; len(*queue) > 0 {
			node := (*queue)[0]
			if *queue = (*queue)[1:]; !x.expanded[node-x.first] {
				x.expand(node)
			}
		}
	}
	return ctx.Err()
}

// focus makes the search go on from near some cases, where shorter ones are most likely.
func (x *explorer) focus(p *problem, cases [][]int32) {
	const near = 3
	seeds := map[int32]int64{}
	for _, e := range slices.Concat(cases...) {
		seeds[p.edges[e].explored] = 0
	}
	steps := newGraph(x.space).grow(seeds, false).steps
	x.queues = [2][]int32{}
	for node := x.first; int(node) < len(steps); node++ {
		if steps[node] <= near {
			x.queues[0] = append(x.queues[0], node)
		}
	}
}

// found returns the space so far, and whether that is all of it.
func (x *explorer) found() (s space, complete bool) {
	s, complete = space{slices.Clip(x.kinds), slices.Clip(x.edges)}, true
	for i, at := range x.situations {
		if !x.expanded[i] || x.sampled[at.Node] {
			beyond := link(x.first+int32(i), at.Node+1)
			beyond.imagined, complete = true, false
			s.edges = append(s.edges, beyond)
		}
	}
	return s, complete
}

func (x *explorer) expand(node int32) {
	const manySuccessors = 300
	from := x.situations[node-x.first]
	x.expanded[node-x.first], x.Sample = true, x.sampled[from.Node]
	successors, err := x.Successors(nil, from)
	if _, unlisted := errors.AsType[*usage.Unbounded](err); unlisted && !x.Sample {
		x.sampled[from.Node] = true
		x.expand(node)
		return
	} else if err != nil {
		if x.trouble == nil {
			x.trouble = errors.New("in " + x.Describe(from) + ": " + err.Error())
		}
		return
	}
	inputs := 0
	added := map[edge]bool{}
	for i, next := range successors {
		if x.work++; !x.counts(from.Node, next.Move) {
			continue
		}
		e := x.moveEdge(node, x.node(next.To), next.Move)
		x.add(e, next.Preset, added)
		again := i > 0 && successors[i-1].Move == next.Move
		if again {
			inputs++
		}
		for _, e.rows = range x.steeringRows(e) {
			x.addRows(e, next.Preset, again, added)
		}
	}
	if inputs > manySuccessors {
		x.sampled[from.Node] = true
	}
}

// addRows adds the edge on which a group of rows takes the place of a successor's inputs.
func (x *explorer) addRows(e edge, successor usage.Preset, again bool, added map[edge]bool) {
	steering := x.group(e.rows).steering
	preset := overlaid(successor, steering)
	if again && len(preset) == len(steering) { // Nothing is left of the successor, so this was done.
		return
	}
	x.work++
	if to, err := x.Suppose(x.situations[e.from-x.first], e.move, preset); err == nil {
		e.to = x.node(to)
		x.add(e, preset, added)
	}
}

// add adds an edge, unless other inputs have done the same.
func (x *explorer) add(e edge, preset usage.Preset, added map[edge]bool) {
	if len(preset) > 0 {
		if added[e] {
			return
		}
		added[e] = true
		e.preset, x.presets = int32(len(x.presets)), append(x.presets, preset)
	}
	e.explored = e.to
	x.edges = append(x.edges, e)
}

func overlaid(below, above usage.Preset) usage.Preset {
	if len(below) == 0 {
		return above
	}
	both := maps.Clone(below)
	maps.Copy(both, above)
	return both
}
