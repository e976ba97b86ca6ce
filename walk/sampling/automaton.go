package sampling

import (
	"context"
	"encoding/binary"
	"math"
	"slices"

	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"

	"github.com/sojourn/sojourn/usage"
)

// automaton has one way through it for each path of written arcs. A state is
// the set of nodes that a path can be at (Rabin and Scott).
type automaton struct {
	*usage.Outline
	states        int
	from, to, arc []int32 // of each edge
}

// The first two states.
const finalState, initialState = 0, 1

// Rough costs, with what counting and drawing will need.
const stateBytes, edgeBytes, setBytes = 40, 32, 80

// determinise builds the automaton as far as so many steps lead.
func (s *space) determinise(ctx context.Context, length int) (*automaton, error) {
	b := &subsets{space: s, automaton: &automaton{Outline: s.Outline, states: 2}, several: map[string]int32{}}
	b.nodes, b.bounds, b.done = []int32{before}, []int32{0, 0, 1}, []bool{true, false}
	var later []int32
	quiet := 0 // edges; each leaves at most one cluster fewer than there are states
	for steps, now := 0, []int32{initialState}; steps <= length && len(now) > 0; steps, now, later = steps+1, later, now[:0] {
		for i := 0; i < len(now) && s.err == nil && ctx.Err() == nil; i++ {
			first := len(b.to)
			b.expand(now[i])
			for edge := first; edge < len(b.to); edge++ {
				if b.silent(int32(edge)) {
					now, quiet = append(now, b.to[edge]), quiet+1
				} else if !b.done[b.to[edge]] {
					later = append(later, b.to[edge])
				}
			}
			s.foresee(tableBytes(b.states-quiet, length))
		}
		// Variables with no bound can multiply the states at every step. The margin is for growth that slows.
		const many, margin = 50_000, 1000
		if s.lazy != nil && len(later) > many && len(now) > many/10 {
			s.foresee(float64(s.spent) * math.Pow(float64(len(later))/float64(len(now)), float64(length-steps-1)) / margin)
		}
	}
	if s.err != nil {
		return nil, s.err
	}
	return b.automaton, ctx.Err()
}

func (a *automaton) silent(edge int32) bool {
	return a.arc[edge] == usage.None || a.Arcs[a.arc[edge]].Silent()
}

type subsets struct {
	space *space
	*automaton
	nodes, bounds []int32 // state i is nodes[bounds[i]:bounds[i+1]]
	done          []bool
	single        []int32 // by node: the state of it alone, or 0
	several       map[string]int32
	at, next      []arrival
	key           []byte
}

func (b *subsets) expand(state int32) {
	if b.done[state] {
		return
	}
	b.done[state], b.at = true, b.at[:0]
	for _, node := range b.nodes[b.bounds[state]:b.bounds[state+1]] {
		b.at = append(b.at, arrival{node: node, weight: 1})
	}
	b.next = b.space.everyWay(b.next, b.at)
	for way := range ways(b.next) {
		way, _ = merge(way, nil)
		b.from, b.to, b.arc = append(b.from, state), append(b.to, b.stateOf(way)), append(b.arc, way[0].arc)
		b.space.spend(edgeBytes)
	}
}

func (b *subsets) stateOf(way []arrival) int32 {
	if node := int(way[0].node); node == ended {
		return finalState
	} else if len(way) == 1 {
		if node >= len(b.single) {
			b.single = append(b.single, make([]int32, node+1-len(b.single))...)
		}
		if b.single[node] == 0 {
			b.single[node] = b.add(way)
		}
		return b.single[node]
	}
	b.key = b.key[:0]
	for _, a := range way {
		b.key = binary.LittleEndian.AppendUint32(b.key, uint32(a.node))
	}
	state, known := b.several[string(b.key)]
	if !known {
		state = b.add(way)
		b.several[string(b.key)] = state
		b.space.spend(setBytes + 3*len(b.key))
	}
	return state
}

func (b *subsets) add(way []arrival) int32 {
	for _, a := range way {
		b.nodes = append(b.nodes, a.node)
	}
	b.states, b.bounds, b.done = b.states+1, append(b.bounds, int32(len(b.nodes))), append(b.done, false)
	b.space.spend(stateBytes)
	return int32(b.states - 1)
}

// clusters numbers the sets of states that silent arcs join in a loop, so that
// a silent arc never leads to a higher number. Most are one state.
func (a *automaton) clusters() (cluster []int32, count int) {
	silent := simple.NewDirectedGraph()
	for edge, from := range a.from {
		if to := a.to[edge]; a.silent(int32(edge)) && to != from && to != finalState {
			silent.SetEdge(simple.Edge{F: simple.Node(from), T: simple.Node(to)})
		}
	}
	cluster = slices.Repeat([]int32{usage.None}, a.states)
	for state := range cluster {
		if silent.Node(int64(state)) == nil {
			cluster[state], count = int32(count), count+1
		}
	}
	for _, loop := range topo.TarjanSCC(silent) { // In reverse topological order.
		for _, state := range loop {
			cluster[state.ID()] = int32(count)
		}
		count++
	}
	return cluster, count
}
