package usage

import (
	"iter"
	"slices"

	"github.com/sojourn/sojourn/internal/expression"
)

// traceReplies follows values from replies through the variables and inputs.
// That tells whether the model can be walked off line, and whether a case can
// be sent ahead of its replies.
func (c *compiler) traceReplies() {
	d := c.data
	d.opacity = map[string]expression.Opacity{}
	for changed := true; changed; {
		changed = false
		for r := range c.rules() {
			context := d.context(r)
			for _, set := range r.sets {
				if opacity := set.online.Opacity(context); opacity > d.opacity[set.name] {
					d.opacity[set.name], changed = opacity, true
				}
			}
		}
	}
	for r := range c.rules() {
		c.prepareOffline(r, d.context(r))
	}
	d.needsSystem, d.blind = d.needsSystem.Sorted(), !d.readsElapsed && !c.repliesCanSteer()
}

// repliesCanSteer reports whether a reply can reach a guard or an input by any
// way. Even counting them can: off line, no two replies are taken to be equal.
func (c *compiler) repliesCanSteer() bool {
	fed := map[string]bool{}
	reads := func(p *expression.Program) bool {
		return p.Uses.Out || p.Uses.AllVariables && len(fed) > 0 || slices.ContainsFunc(p.Uses.Variables, func(name string) bool { return fed[name] })
	}
	for known := None; known != len(fed); {
		known = len(fed)
		for r := range c.rules() {
			for _, set := range r.sets {
				if reads(set.online) {
					fed[set.name] = true
				}
			}
		}
	}
	for r := range c.rules() {
		if r.Branches > 0 || r.guard != nil && r.guard.when != nil && reads(r.guard.when) {
			return true
		}
		for d := range r.input.all() {
			if d.term != nil && reads(d.term.online) {
				return true
			}
		}
	}
	return false
}

func (c *compiler) prepareOffline(r *Rule, context expression.Context) {
	for t := range r.terms() {
		var err error
		if t.offline, err = t.online.Offline(context); err != nil {
			c.data.needsSystem.Errorf(t.pos, "%s has no value without a system: %v", t.online.Source, err)
		}
	}
	if r.chooses != nil && r.chooses.Opacity(context) == expression.Known && !r.chooses.Uses.Input {
		c.problems.Warnf(r.Pos, "if: %s reads no reply, yet analysis and generate go by the branches' weights; use arcs with when instead", r.If)
	}
	if r.guard == nil {
		return
	}
	const remedy = "looks inside a reply, so only run can walk this model; let a branch read the reply and set a variable or pick the next state"
	if when := r.guard.when; when != nil && when.Opacity(context) != expression.Known {
		c.data.needsSystem.Errorf(r.Pos, "when: %s %s", when.Source, remedy)
	}
	for _, pick := range r.guard.picks {
		if pick.online.Opacity(context) > expression.Holding {
			c.data.needsSystem.Errorf(pick.pos, "pick: %s %s", pick.online.Source, remedy)
		}
	}
}

// context returns the opacity of all that a rule's expressions can read.
func (d *data) context(r *Rule) expression.Context {
	context := expression.Context{Variables: d.opacity, Fields: map[string]expression.Opacity{}}
	if r.input != nil {
		for i, name := range r.input.Names {
			context.Fields[name] = r.input.items[i].opacity(context)
			context.Input = max(context.Input, min(context.Fields[name], expression.Holding))
		}
		context.Input = r.input.opacity(context)
	}
	return context
}

func (d *draw) opacity(context expression.Context) (opacity expression.Opacity) {
	if d.term != nil {
		if opacity = d.term.online.Opacity(context); d.Kind == PickDomain && opacity != expression.Known {
			return expression.Opaque
		}
	}
	for _, item := range d.items {
		opacity = max(opacity, item.opacity(context))
	}
	if d.Kind == ListDomain || d.Kind == MapDomain {
		return min(opacity, expression.Holding)
	}
	return opacity
}

// rules yields the rule of each written arc that has one of its own.
func (o *Outline) rules() iter.Seq[*Rule] {
	return func(yield func(*Rule) bool) {
		for _, arc := range o.Arcs[:o.Written] {
			if (arc.guard != nil || arc.input != nil || arc.sets != nil || arc.Branches > 0) && !yield(arc.Rule) {
				return
			}
		}
	}
}

// terms yields the expressions of a rule's input and assignments.
func (r *Rule) terms() iter.Seq[*term] {
	var terms []*term
	for d := range r.input.all() {
		if d.term != nil {
			terms = append(terms, d.term)
		}
	}
	for _, set := range r.sets {
		terms = append(terms, set.term)
	}
	return slices.Values(terms)
}
