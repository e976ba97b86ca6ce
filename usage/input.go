package usage

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/sojourn/sojourn/internal/expression"
	"github.com/sojourn/sojourn/internal/value"
)

// Dice makes the choices in drawing an input.
type Dice interface {
	rand.Source
	// Below returns a number under n, each as likely. An n of 0 means 2⁶⁴.
	Below(n uint64) uint64
	// Weighted returns an index with the probability that it holds.
	Weighted(shares []float64) int
}

// Preset fixes parts of an input, by their paths (see [Domain.Parts]). Each is
// an [Option], or else the value itself, which need not be in the domain.
type Preset map[string]any

// Option is an index into the values of a one_of or the list of a pick.
type Option int

// Input draws the input of a move, which is nil if its arc has none.
func (u *Cursor) Input(move int32, dice Dice, preset Preset) (input any, err error) {
	if u.scope == nil {
		return nil, nil
	}
	if d := u.rule(move).input; d != nil {
		if input, err = (drawing{u, dice, preset}).draw(d); err != nil {
			return nil, fmt.Errorf("input: %w", u.blame(err))
		}
	}
	u.scope.Values[expression.Input] = input
	return input, nil
}

type drawing struct {
	*Cursor
	dice   Dice
	preset Preset
}

func (g drawing) draw(d *draw) (any, error) {
	fixed, preset := g.preset[d.path]
	option, optionPreset := fixed.(Option)
	if preset && !optionPreset {
		return g.tell(d, fixed), nil
	}
	choose := func(n int) int {
		switch {
		case optionPreset:
			return int(option) % n
		case d.shares != nil:
			return g.dice.Weighted(d.shares)
		}
		return int(g.dice.Below(uint64(n)))
	}
	switch d.Kind {
	case ListDomain:
		return g.list(d)
	case MapDomain:
		fields := make(map[string]any, len(d.items))
		return fields, g.fill(fields, d)
	case OneOfDomain:
		chosen := choose(len(d.items))
		g.tell(d, Option(chosen))
		return g.draw(d.items[chosen])
	case IntDomain:
		return g.tell(d, d.Low+int(g.dice.Below(uint64(d.High-d.Low)+1))), nil
	case FloatDomain:
		part := float64(g.dice.Below(1<<53)) / (1 << 53)
		low, high := d.Parameters[0], d.Parameters[1]
		return g.tell(d, min(max(low*(1-part)+high*part, low), high)), nil
	case DistributionDomain:
		return finite(d.sample(d.Parameters, g.dice), d.Distribution)
	case PickDomain:
		list, err := g.pickable(d.term)
		if err != nil {
			return nil, err
		} else if len(list) == 0 {
			return nil, fmt.Errorf("pick: %s is empty", d.Expr.Source)
		}
		return list[choose(len(list))], nil
	case ExprDomain:
		v, err := g.eval(d.term)
		if err != nil {
			return nil, err
		}
		if d.term.online.Uses.Input {
			v = value.Map(v, func(scalar any) any { return scalar }) // A copy, or the input could hold itself.
		}
		return finite(v, d.Expr.Source)
	default:
		return d.Value.Data, nil
	}
}

func (g drawing) tell(d *draw, choice any) any {
	if g.Drew != nil {
		g.Drew(d.path, choice)
	}
	return choice
}

func (g drawing) list(d *draw) (_ any, err error) {
	list := make([]any, len(d.items))
	for i, item := range d.items {
		if list[i], err = g.draw(item); err != nil {
			return nil, err
		}
	}
	return list, nil
}

// fill draws a map's fields in place, so that each sees those before it.
func (g drawing) fill(fields map[string]any, d *draw) (err error) {
	if d.path == "" {
		g.scope.Values[expression.Input] = fields
	}
	for i, item := range d.items {
		if _, preset := g.preset[item.path]; item.Kind == MapDomain && !preset {
			inner := make(map[string]any, len(item.items))
			fields[d.Names[i]] = inner
			err = g.fill(inner, item)
		} else {
			fields[d.Names[i]], err = g.draw(item)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func finite(v any, source string) (any, error) {
	if x, ok := v.(float64); ok && (math.IsNaN(x) || math.IsInf(x, 0)) {
		return nil, fmt.Errorf("%s gave %v, which JSON cannot hold", source, x)
	}
	return v, nil
}

// pickable returns the list that a pick chooses from.
func (u *Cursor) pickable(t *term) ([]any, error) {
	v, err := u.eval(t)
	if err != nil {
		return nil, err
	}
	if list, ok := value.List(v); ok {
		return list, nil
	}
	if _, opaque := v.(value.Placeholder); opaque {
		return []any{v}, nil
	}
	return nil, fmt.Errorf("pick: %s is %s, not a list; for a map, write keys(%[1]s)", t.online.Source, value.JSON(v))
}
