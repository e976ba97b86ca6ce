package graphwalker

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sojourn/sojourn/internal/digraph"
	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/graphwalker/script"
)

// Options says what the user has decided in place of the files.
type Options struct {
	Start string         // the name or id of a vertex or an edge
	Vars  map[string]any // first values
	// OwnEnds keeps the generator from saying where a use ends.
	OwnEnds bool
}

// Join makes one usage model of all the models in one or more files. The error
// is [usage.Problems]; without one, the model carries the warnings and notes.
func Join(files []*File, options Options) (*usage.Model, error) {
	j := joiner{Model: &usage.Model{Name: files[0].name, OpenEnded: true, Pos: files[0].pos}}
	j.gather(files)
	if len(j.nodes) == 0 {
		j.Problems.Errorf(j.Pos, "the model has no vertices, or only blocked ones; it needs a vertex and an edge at least")
		return nil, j.Problems.Sorted()
	}
	linkShared(j.nodes, &j.Problems)
	taken := nameStates(j.nodes)
	if options.Start != "" {
		j.start = j.namedStart(options.Start)
	} else {
		j.start = j.writtenStart()
	}
	j.readScripts(options.Vars)
	if j.Problems.Err() != nil {
		return nil, j.Problems.Sorted()
	}
	j.addStart(taken)
	for _, n := range j.nodes {
		j.addState(n)
	}
	j.addEnds()
	j.applyPlans(options.OwnEnds)
	return j.Model, nil
}

type joiner struct {
	*usage.Model
	parts []*part
	nodes []*node
	links []*link
	start start
}

func (j *joiner) gather(files []*File) {
	titles, meta := names{}, map[string]any{}
	var described []any
	for _, f := range files {
		if j.Problems = append(j.Problems, f.problems...); f.seed != 0 && meta["seed"] == nil {
			meta["seed"] = int(f.seed)
		}
		for _, m := range f.models {
			p := &part{model: m, title: titles.unique(cmp.Or(m.name, stem(f.pos.Filename())))}
			p.scope, p.plan = &script.Scope{Name: p.title}, readPlan(m.generator, &j.Problems)
			p.resolve(&j.Problems)
			p.unblock(&j.Problems)
			j.parts, j.nodes, j.links = append(j.parts, p), append(j.nodes, p.nodes...), append(j.links, p.links...)
			described = append(described, m.fields("generator", m.generator.Text))
			if length, ok := value.Number(m.properties[meanLengthProperty]); ok {
				j.MeanLength = cmp.Or(j.MeanLength, length)
			}
		}
	}
	if meta["models"] = described; len(j.parts) == 1 {
		j.Name = cmp.Or(j.parts[0].name, j.Name)
	}
	j.Meta = asMeta(meta)
}

// readScripts lowers the guards and actions. Those that run before the first step give the variables' first values.
func (j *joiner) readScripts(given map[string]any) {
	program := script.Program{Problems: &j.Problems}
	actions := func(p *part, e *element) (scripts []*script.Script) {
		for _, action := range e.actions {
			scripts = append(scripts, program.Action(p.scope, action))
		}
		return scripts
	}
	var first []*script.Script
	for _, p := range j.parts {
		first = append(first, actions(p, &p.element)...)
	}
	for _, n := range j.nodes {
		n.scripts = actions(n.part, &n.element)
	}
	for _, l := range j.links {
		l.scripts = actions(l.part, &l.element)
		if l.guard.Text != "" {
			l.when = program.Guard(l.part.scope, l.guard)
		}
	}
	if j.Problems.Err() != nil {
		return // A refused action would make its variables look unset.
	} else if j.start.node != nil {
		first = append(first, j.start.node.scripts...)
	}
	program.Resolve(given)
	j.Vars = program.Variables(first, given)
}

// addStart gives start edges a state to leave. As in GraphWalker, their guards do not count there.
func (j *joiner) addStart(taken names) {
	for _, l := range j.links {
		if l.from == nil && !slices.Contains(j.start.links, l) {
			j.Problems.Notef(l.pos, "edge %q has no source and is not the start, so it is left out; --start can begin with it", l.label())
		}
	}
	if n := j.start.node; n != nil {
		j.Start, j.StartPos = n.state, n.pos
		return
	}
	state := usage.State{Pos: j.start.links[0].pos}
	if from := j.start.links[0].from; from != nil && len(from.out) == 1 && !j.entered(from) {
		// The vertex is there only to hold the start edge, as Start is in yEd.
		state.Name, j.nodes = from.state, slices.DeleteFunc(j.nodes, func(n *node) bool { return n == from })
	} else {
		state.Name = taken.unique("Start")
	}
	for _, l := range j.start.links {
		arc := l.arc()
		arc.Detail.When = usage.Expr{}
		state.Arcs = append(state.Arcs, arc)
	}
	j.Start, j.StartPos = state.Name, state.Pos
	j.finishState(state, j.start.links, j.start.links[0].part)
}

func (j *joiner) entered(n *node) bool {
	return slices.ContainsFunc(j.links, func(l *link) bool { return l.to == n }) ||
		slices.ContainsFunc(j.nodes, func(other *node) bool { return slices.Contains(other.jumps, n) })
}

func (p *part) checks(e *element, fields map[string]any, more []string) usage.Checks {
	fields["model"] = p.title
	checks := usage.Checks{Meta: asMeta(fields)}
	for _, requirement := range slices.Concat(e.requirements, more) {
		if requirement = strings.TrimSpace(requirement); requirement != "" {
			checks.Covers = append(checks.Covers, requirement)
		}
	}
	return checks
}

// arc runs the edge's actions and then those of the vertex that it enters.
func (l *link) arc() usage.Arc {
	return usage.Arc{Do: l.name, To: l.to.state, Pos: l.pos, Detail: &usage.Detail{When: l.when.When(), Effect: usage.Effect{
		Checks: l.part.checks(&l.element, l.fields("dependency", l.dependency), nil),
		Set:    script.Assignments(slices.Concat(l.scripts, l.to.scripts)...),
	}}}
}

func (j *joiner) addState(n *node) {
	checks := n.part.checks(&n.element, n.fields("shared", n.shared), n.part.requirements)
	state := usage.State{Name: n.state, Detail: &checks, Pos: n.pos}
	for _, l := range n.out {
		state.Arcs = append(state.Arcs, l.arc())
	}
	for _, to := range n.jumps {
		state.Arcs = append(state.Arcs, usage.Arc{To: to.state, Pos: n.pos, Detail: &usage.Detail{Effect: usage.Effect{Set: script.Assignments(to.scripts...)}}})
	}
	j.finishState(state, n.out, n.part)
}

// finishState names and weighs the arcs, of which the first are made of the links and the rest are jumps.
func (j *joiner) finishState(state usage.State, links []*link, p *part) {
	uses, taken := map[string]int{}, names{}
	for a := range state.Arcs {
		uses[state.Arcs[a].Label()]++
	}
	for a := range state.Arcs {
		label := state.Arcs[a].Label()
		name := label
		if uses[label] > 1 && a < len(links) {
			name = fmt.Sprintf("%s#%s", label, links[a].id)
		}
		if name = taken.unique(name); name != label {
			state.Arcs[a].Detail.Name = name
		}
	}
	j.weigh(&state, links, p)
	j.States = append(j.States, state)
}

// addEnds ends a use where there is no way out: where there is no edge, or only
// unnamed ones that go round for ever.
func (j *joiner) addEnds() {
	index := make(map[*node]int32, len(j.nodes))
	for i, n := range j.nodes {
		index[n] = int32(i)
	}
	g, exits := digraph.Graph{First: []int32{0}}, []int32{}
	isEnd := func(n *node) bool { return len(n.out)+len(n.jumps) == 0 || n.has(endProperty) }
	for i, n := range j.nodes {
		if isEnd(n) || slices.ContainsFunc(n.out, func(l *link) bool { return l.name != "" }) {
			exits = append(exits, int32(i))
		}
		for _, l := range n.out {
			g.To = append(g.To, index[l.to])
		}
		for _, to := range n.jumps {
			g.To = append(g.To, index[to])
		}
		g.First = append(g.First, int32(len(g.To)))
	}
	leadsOn := g.Reversed().Reach(exits...)
	for i, n := range j.nodes {
		if isEnd(n) || !leadsOn[i] {
			j.Ends = append(j.Ends, n.state)
		}
	}
	if !slices.ContainsFunc(j.links, func(l *link) bool { return l.name != "" }) {
		j.Problems.Warnf(j.Pos, "no edge has a name, so no case has a step; name the edges that the system should see")
	}
}
