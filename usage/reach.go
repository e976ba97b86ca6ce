package usage

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sojourn/sojourn/internal/digraph"
)

// DefaultMeanLength is what [Model.AssumeLength] assumes.
const DefaultMeanLength = 100

// AssumeLength gives an OpenEnded model a mean length, with a note, if it has
// none and some state reaches no end.
func (m *Model) AssumeLength() {
	if !m.OpenEnded || m.MeanLength != 0 {
		return
	}
	if len(m.Ends) > 0 {
		c := newCompiler(m, Options{})
		if top := c.parts[0]; top.start == None || len(c.trapped(top, c.arcShares(DefaultProfile))) == 0 {
			return
		}
	}
	m.MeanLength = DefaultMeanLength
	m.Problems.Notef(m.Pos, "the model does not say where every use ends, so after each step the user leaves with probability 1/%d; "+
		"change that with --mean-length or --end", DefaultMeanLength)
}

// checkEnds finds what is wrong with where a model's uses end.
func (c *compiler) checkEnds(p *part) {
	switch top := p == c.parts[0]; {
	case p.MeanLength != 0 && !top:
		c.problems.Errorf(p.Pos, "a called model cannot have a mean length; give it an end to return from")
	case p.MeanLength != 0 && !(p.MeanLength >= 1 && p.MeanLength <= 1e15):
		c.problems.Errorf(p.Pos, "mean_length is %v; it must be from 1 to 1e15", p.MeanLength)
	case len(p.Ends) == 0 && p.MeanLength == 0 && (!top || !c.options.Endless):
		c.problems.Errorf(p.Pos, "the model has no end; name the state where a use ends with end:, or give a mean_length:")
	}
	for state := p.first; state < p.last; state++ {
		info, arcs := &c.States[state], len(p.arcsOf(state))
		switch {
		case arcs == 0 && state == p.start:
			c.problems.Errorf(info.Pos, "the start, %q, has no arcs, so no case would have a step; give it some", info.Name)
		case arcs == 0 && !p.isEnd[state]:
			c.problems.Errorf(info.Pos, "state %q has no arcs; give it some, or list it under end", info.Name)
		case arcs > 0 && state != p.start && p.isEnd[state]:
			c.problems.Warnf(info.Pos, "%q is an end, so its arcs are never taken; remove them, or end elsewhere", info.Name)
		}
	}
}

// checkReach finds the states that no use reaches, and those where a use never ends.
func (c *compiler) checkReach(p *part, blends []blend) {
	if p.start == None {
		return
	}
	for s, reached := range c.graph(p, nil).Reach(p.start - p.first)[:p.last-p.first] {
		if state := p.first + int32(s); !reached {
			c.problems.Warnf(c.States[state].Pos, "state %q is unreachable from the start%s; add an arc to it, or remove it",
				c.States[state].Name, c.andItsArcs(state))
		}
	}
	if c.options.Endless && p == c.parts[0] || len(p.Ends) == 0 && p.MeanLength == 0 {
		return
	}
	for _, b := range blends {
		under := ""
		if b.name != DefaultProfile {
			under = " in profile " + b.name
		}
		for _, state := range c.trapped(p, b.shares) {
			info, remedy := &c.States[state], "add an arc that leads to one"
			if slices.Contains(b.shares[c.firstArc[state]:c.firstArc[state+1]], 0) {
				remedy = "an arc of weight 0 is never drawn, so give a way out some weight"
			}
			c.problems.Errorf(info.Pos, "state %q reaches no end%s, so a case would never finish; %s", info.Name, under, remedy)
		}
	}
}

// andItsArcs names a few of the arcs that are lost with a state.
func (o *Outline) andItsArcs(state int32) string {
	var labels []string
	for first, last := o.ArcsFrom(state); first < last && len(labels) < 8; first++ {
		labels = append(labels, strconv.Quote(o.Label(first)))
	}
	if len(labels) == 0 {
		return ""
	}
	return ", so " + strings.Join(slices.Compact(labels), ", ") + " can never be taken"
}

// trapped returns the states that random cases reach, and from which they reach no end.
func (c *compiler) trapped(p *part, shares []float64) (states []int32) {
	g := c.graph(p, shares)
	reached, escapes := g.Reach(p.start-p.first), g.Reversed().Reach(p.last-p.first)
	for s := range p.last - p.first {
		if reached[s] && !escapes[s] {
			states = append(states, p.first+s)
		}
	}
	return states
}

// graph returns one model's states, numbered from 0, and a last node for having
// ended. Given shares, it leaves out the arcs that are never drawn.
func (c *compiler) graph(p *part, shares []float64) digraph.Graph {
	ended := p.last - p.first
	g := digraph.Graph{First: make([]int32, 0, ended+2), To: make([]int32, 0, c.firstArc[p.last]-c.firstArc[p.first]+ended)}
	for state := p.first; state < p.last; state++ {
		g.First = append(g.First, int32(len(g.To)))
		first, last := c.firstArc[state], c.firstArc[state+1]
		ends := first == last // If it is no end, that is reported apart.
		if state != p.start && p.isEnd[state] {
			last, ends = first, true
		}
		for arc := first; arc < last; arc++ {
			a := &c.Arcs[arc]
			if shares != nil && shares[arc] == 0 {
				continue
			}
			if a.To != None {
				g.To = append(g.To, a.To-p.first)
			}
			ends = ends || a.To == None || a.To == p.start && p.isEnd[a.To] || p.MeanLength > 0 && (!a.Silent() || a.Enters != a.To)
		}
		if ends {
			g.To = append(g.To, ended)
		}
	}
	g.First = append(g.First, int32(len(g.To)), int32(len(g.To)))
	return g
}
