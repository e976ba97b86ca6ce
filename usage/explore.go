package usage

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"

	"github.com/sojourn/sojourn/internal/expression"
	"github.com/sojourn/sojourn/internal/value"
)

// Situation is all that decides how a use can go on: a node, and the values of
// the variables that steer guards.
type Situation struct {
	Node   int32
	values int32
}

// Successor is one way to go on from a [Situation].
type Successor struct {
	Move   int32
	Preset Preset // the inputs that steer, if there are any
	To     Situation
	P      float64 // 0 for an arc that is never drawn
}

// Explorer finds the situations of a chain as they are asked for, so it serves
// where there are too many to unfold. It belongs to one goroutine.
type Explorer struct {
	// Sample lets a few values stand for an input that steers and has too many
	// to list. The successors are then real, but not all, and P means nothing.
	Sample bool

	chain    *Chain
	cursor   *Cursor
	steering *steering
	slices   map[*Rule]ruleSlice
	values   [][]any // of the steering variables; the first is how a case begins
	index    map[string]int32
	key      []byte
	bytes    int // in all the keys
	opaque   bool
}

type ruleSlice struct {
	input *draw
	sets  []assignment
}

// Inputs with more combinations than this that steer are not listed.
const maxOutcomes = 100_000

// Explore returns an explorer, or says why the chain cannot be walked off line.
func (c *Chain) Explore() (*Explorer, error) {
	if err := c.Offline(); err != nil {
		return nil, err
	}
	x := &Explorer{chain: c, cursor: c.Cursor(true), steering: &steering{}, slices: map[*Rule]ruleSlice{}, index: map[string]int32{}}
	if c.Guarded() {
		x.steering = c.steering()
		for r := range c.rules() {
			if input, sets := x.steering.slice(r); len(sets) > 0 {
				x.slices[r] = ruleSlice{input, sets}
			}
		}
	}
	for _, name := range x.steering.variables {
		x.opaque = x.opaque || c.data.opacity[name] != expression.Known
	}
	x.cursor.Reset(0, 0)
	x.save()
	return x, nil
}

// Begin returns the situation in which a case begins.
func (x *Explorer) Begin() Situation { return Situation{Node: x.chain.Begin} }

// Describe returns a situation for a message, as in `"Cart" with items = 5`.
func (x *Explorer) Describe(s Situation) string {
	text := fmt.Sprintf("%q", x.chain.States[x.chain.State[s.Node]].Name)
	if len(x.steering.variables) == 0 {
		return text
	}
	return text + " with " + showValues(x.steering.variables, func(i int, _ string) any { return x.values[s.values][i] })
}

// Successors appends to dst the ways to go on from s, in the order of the moves.
// If there are none and the node is no end, the use is stuck.
func (x *Explorer) Successors(dst []Successor, s Situation) ([]Successor, error) {
	c, first, total := x.chain, len(dst), 0.0
	x.restore(s)
	for move := c.First[s.Node]; move < c.First[s.Node+1]; move++ {
		enabled, err := x.cursor.Enabled(move)
		if err != nil {
			return dst, err
		} else if !enabled {
			continue
		}
		total += c.P[move]
		next := Successor{Move: move, To: Situation{Node: c.To[move]}, P: c.P[move]}
		if slice, steers := x.slices[x.cursor.rule(move)]; steers && !c.Ends(next.To.Node) {
			if dst, err = x.branchOut(dst, s, next, slice); err != nil {
				return dst, err
			}
			continue
		}
		if !c.Ends(next.To.Node) { // Where a case ends, the variables no longer matter.
			next.To.values = s.values
		}
		dst = append(dst, next)
	}
	for i := first; i < len(dst) && total > 0; i++ {
		dst[i].P /= total
	}
	return dst, nil
}

// branchOut appends a successor for each value of the inputs that steer.
func (x *Explorer) branchOut(dst []Successor, from Situation, next Successor, slice ruleSlice) ([]Successor, error) {
	outcomes, err := x.outcomes(slice.input)
	if err != nil {
		return dst, err
	}
	for _, outcome := range outcomes {
		to, err := x.apply(slice, outcome.preset, next.To.Node)
		if err != nil {
			return dst, err
		}
		dst = append(dst, Successor{next.Move, outcome.preset, to, next.P * outcome.p})
		x.restore(from)
	}
	return dst, nil
}

// apply sets the cursor's variables as a move to a node does with some inputs.
func (x *Explorer) apply(slice ruleSlice, preset Preset, node int32) (to Situation, err error) {
	u := x.cursor
	if slice.input != nil {
		if u.scope.Values[expression.Input], err = (drawing{Cursor: u, preset: preset}).draw(slice.input); err != nil {
			return to, fmt.Errorf("input: %w", err)
		}
	}
	if err := u.assign(slice.sets); err != nil {
		return to, err
	}
	return Situation{node, x.save()}, nil
}

type outcome struct {
	preset Preset
	p      float64
}

// outcomes lists the ways in which an input can be drawn.
func (x *Explorer) outcomes(input *draw) ([]outcome, error) {
	outcomes := []outcome{{p: 1}}
	for d := range input.all() {
		values, shares, err := x.choices(d)
		if err != nil {
			return nil, err
		} else if len(values) == 0 {
			continue
		}
		if len(values)*len(outcomes) > maxOutcomes {
			return nil, tooManyValues(d)
		}
		var more []outcome
		for _, o := range outcomes {
			for i, v := range values {
				preset, p := Preset{d.path: v}, 1/float64(len(values))
				if maps.Copy(preset, o.preset); shares != nil {
					p = shares[i]
				}
				more = append(more, outcome{preset, o.p * p})
			}
		}
		outcomes = more
	}
	return outcomes, nil
}

// choices lists what a draw itself chooses among, with the shares if they are not equal.
func (x *Explorer) choices(d *draw) (values []any, shares []float64, err error) {
	const samples = 16
	options := 0
	switch width := uint64(d.High - d.Low); {
	case d.Kind == OneOfDomain:
		options = len(d.items)
	case d.Kind == PickDomain && !d.term.online.Uses.Input:
		list, err := x.cursor.pickable(d.term)
		if options = len(list); err != nil {
			return nil, nil, err
		}
	case d.Kind == IntDomain && width < maxOutcomes && (!x.Sample || width < 4*samples):
		for i := range int(width) + 1 {
			values = append(values, d.Low+i)
		}
	case d.Kind == ConstantDomain || d.Kind == ListDomain || d.Kind == MapDomain || d.Kind == ExprDomain:
	case !x.Sample:
		return nil, nil, tooManyValues(d)
	case d.Kind == PickDomain:
		options = samples
	default:
		values = d.spread(samples)
	}
	for i := range options {
		values = append(values, Option(i))
	}
	return values, d.shares, nil
}

// spread returns n values from all over a range or a distribution.
func (d *draw) spread(n int) (values []any) {
	source := rand.NewPCG(1, 1)
	for i := range n {
		switch part := float64(i) / float64(n-1); {
		case d.Kind == DistributionDomain:
			values = append(values, d.sample(d.Parameters, source))
		case d.Kind == FloatDomain:
			values = append(values, d.Parameters[0]*(1-part)+d.Parameters[1]*part)
		case i == n-1:
			values = append(values, d.High)
		default:
			values = append(values, d.Low+int(uint64(d.High-d.Low)/uint64(n-1)*uint64(i)))
		}
	}
	return values
}

func tooManyValues(d *draw) error {
	return &Unbounded{d.Pos, fmt.Sprintf("input %q steers a guard and has too many values to list", d.path)}
}

func (x *Explorer) restore(s Situation) {
	for i, name := range x.steering.variables {
		x.cursor.scope.Values[name] = x.values[s.values][i]
	}
	if x.opaque {
		x.cursor.scope.Imagine(math.MaxInt32) // Newer than any that is stored.
	}
}

// save returns the number of the cursor's values.
func (x *Explorer) save() int32 {
	values := make([]any, len(x.steering.variables))
	for i, name := range x.steering.variables {
		values[i] = x.cursor.scope.Values[name]
	}
	if x.opaque {
		values = renumbered(values)
	}
	x.key = value.Append(x.key[:0], values)
	i, known := x.index[string(x.key)]
	if !known {
		i = int32(len(x.values))
		x.index[string(x.key)], x.values, x.bytes = i, append(x.values, values), x.bytes+len(x.key)
	}
	return i
}

// renumbered numbers placeholders as they appear. Only which of them are the
// same matters, not which step gave each.
func renumbered(values []any) []any {
	numbers := map[value.Placeholder]int{}
	return value.Map(values, func(v any) any {
		p, ok := v.(value.Placeholder)
		if !ok {
			return v
		}
		if numbers[p] == 0 {
			numbers[p] = len(numbers) + 1
		}
		return value.Placeholder{Source: expression.Out, Step: numbers[p]}
	}).([]any)
}
