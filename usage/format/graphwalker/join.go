package graphwalker

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/fit"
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
	j := joiner{Model: &usage.Model{Name: files[0].name, OpenEnded: true, Pos: files[0].pos}, ownEnds: options.OwnEnds}
	j.gather(files)
	if len(j.nodes) == 0 {
		j.Problems.Errorf(j.Pos, "the model has no vertices, or only blocked ones; it needs a vertex and an edge at least")
		return nil, j.Problems.Sorted()
	}
	linkShared(j.nodes, &j.Problems)
	j.taken = nameStates(j.nodes)
	if options.Start != "" {
		j.start = j.namedStart(options.Start)
	} else {
		j.start = j.writtenStart()
	}
	j.readScripts(options.Vars)
	if j.Problems.Err() != nil {
		return nil, j.Problems.Sorted()
	}
	j.nameStart()
	j.addStates()
	j.addEnds()
	if j.ownEnds {
		j.settleEnds()
	} else {
		j.addGoals()
		j.assumeLength(j.settleEnds())
	}
	j.Problems = j.Problems.Sorted()
	return j.Model, nil
}

type joiner struct {
	*usage.Model
	parts   []*part
	nodes   []*node
	links   []*link
	start   start
	taken   fit.Names // of states
	deadEnd string    // the state where a use ends that the guards leave no way out, if one can
	ownEnds bool
}

func (j *joiner) gather(files []*File) {
	titles, meta := fit.Names{}, map[string]any{}
	var described []any
	for _, f := range files {
		if j.Problems = append(j.Problems, f.problems...); f.seed != 0 && meta["seed"] == nil {
			meta["seed"] = int(f.seed)
		}
		for _, m := range f.models {
			p := &part{model: m, title: titles.Unique(cmp.Or(m.name, stem(f.pos.Filename())), numbered)}
			p.scope, p.plan = &script.Scope{Name: p.title}, readPlan(m.generator, &j.Problems)
			p.resolve(&j.Problems)
			p.unblock(&j.Problems)
			j.parts, j.nodes, j.links = append(j.parts, p), append(j.nodes, p.nodes...), append(j.links, p.links...)
			described = append(described, m.fields("generator", m.generator.Text))
			if length, ok := value.Number(m.properties[meanLengthProperty]); ok {
				j.MeanLength, j.ownEnds = cmp.Or(j.MeanLength, length), true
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

// addStates makes the states. Start edges leave one of their own, where, as in GraphWalker, their guards do not count.
func (j *joiner) addStates() {
	j.States = make([]usage.State, 0, len(j.nodes)+1)
	if links := j.start.links; len(links) > 0 {
		state := usage.State{Name: j.Start, Pos: j.StartPos}
		for _, l := range links {
			arc := l.arc()
			arc.Detail.When = usage.Expr{}
			state.Arcs = append(state.Arcs, arc)
		}
		j.finishState(state, links, links[0].part)
	}
	for _, n := range j.nodes {
		j.addState(n)
	}
}

func (p *part) checks(e *element, fields map[string]any, more []string) usage.Checks {
	fields["model"] = p.title
	checks := usage.Checks{Meta: asMeta(fields)}
	checks.Expected, _ = e.properties[expectedProperty].(string)
	for _, requirement := range slices.Concat(e.requirements, more) {
		if requirement = strings.TrimSpace(requirement); requirement != "" {
			checks.Covers = append(checks.Covers, requirement)
		}
	}
	return checks
}

// arc runs the edge's actions and then those of the vertex that it enters.
func (l *link) arc() usage.Arc {
	fields := l.fields("dependency", l.dependency)
	delete(fields, "name") // It is the stimulus.
	return usage.Arc{Do: l.name, To: l.to.state, Pos: l.pos, Detail: &usage.Detail{When: l.when.When(), Effect: usage.Effect{
		Checks: l.part.checks(&l.element, fields, nil),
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
	if n.stuck {
		state.Arcs = append(state.Arcs, usage.Arc{To: j.deadEnd, Pos: n.pos, Detail: &usage.Detail{When: script.Unless(n.guardsOut())}})
	}
	j.finishState(state, n.out, n.part)
}

// finishState names and weighs the arcs, of which the first are made of the links and the rest are silent.
func (j *joiner) finishState(state usage.State, links []*link, p *part) {
	uses, taken := map[string]int{}, fit.Names{}
	for a := range state.Arcs {
		uses[state.Arcs[a].Label()]++
	}
	for a := range state.Arcs {
		label := state.Arcs[a].Label()
		name := label
		if uses[label] > 1 && a < len(links) {
			name = fmt.Sprintf("%s#%s", label, links[a].id)
		}
		if name = taken.Unique(name, numbered); name != label {
			state.Arcs[a].Detail.Name = name
		}
	}
	j.weigh(&state, links, p)
	j.States = append(j.States, state)
}
