package usage

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/sojourn/sojourn/internal/expression"
	"github.com/sojourn/sojourn/internal/hugepage"
	"github.com/sojourn/sojourn/internal/names"
	"github.com/sojourn/sojourn/internal/suggest"
)

// Options says which chain to make of a model.
type Options struct {
	// Profile names a profile or a mix; "" is the weights on the arcs.
	Profile string
	// Endless ignores MeanLength and lets states reach no end. It is for the
	// long-run distribution; such a chain cannot be walked.
	Endless bool
}

// Compile checks a model and makes its chain. The error is [Problems]: all of
// them, warnings too. Without errors, the warnings are the chain's Notes.
func Compile(m *Model, options Options) (*Chain, error) {
	c := newCompiler(m, options)
	chain := c.chain()
	if c.problems = c.problems.Sorted(); c.problems.Err() != nil {
		return nil, c.problems
	}
	chain.Notes = c.problems
	return chain, nil
}

// compiler turns a model and those that it calls into an Outline, then a Chain.
type compiler struct {
	*Outline
	options  Options
	problems Problems
	parts    []*part // the top model, then its Called

	stateExpects map[int32][]*expression.Program
	calls        map[int32]call // by arc
	stimuli      map[string]int32
	requirements map[string]int32
	plain        *Rule // apart, so that the arcs do not keep the compiler and its model alive
	found        *data // likewise
	expressions  *expression.Compiler
}

// part is one model among those compiled together.
type part struct {
	*Model
	first, last int32 // its states
	index       *names.Index
	start       int32
	isEnd       map[int32]bool
	expects     []*expression.Program
}

type call struct {
	callee *part
	back   int32 // the hidden arc that returns
}

func newCompiler(m *Model, options Options) *compiler {
	c := &compiler{
		Outline: &Outline{Name: m.Title(), Profile: cmp.Or(options.Profile, DefaultProfile), Meta: m.Meta.Data},
		options: options, plain: &Rule{}, found: &data{}, stateExpects: map[int32][]*expression.Program{}, calls: map[int32]call{},
		stimuli: map[string]int32{}, requirements: map[string]int32{},
	}
	c.declareVariables(m)
	arcs := 0
	for _, model := range m.all() {
		c.problems = append(c.problems, model.Problems...)
		c.parts = append(c.parts, c.declareStates(model))
		for s := range model.States {
			arcs += len(model.States[s].Arcs)
		}
	}
	c.Start, c.Arcs = c.parts[0].start, hugepage.Make[ArcInfo](arcs)[:0]
	for _, p := range c.parts {
		c.declareArcs(p)
	}
	c.firstArc, c.Written = append(c.firstArc, int32(len(c.Arcs))), len(c.Arcs)
	c.declareReturns()
	c.qualifyNames()
	c.finishData()
	return c
}

func (c *compiler) declareStates(m *Model) *part {
	p := &part{Model: m, first: int32(len(c.States)), index: names.New(len(m.States)), isEnd: map[int32]bool{}}
	c.States = slices.Grow(c.States, len(m.States)+len(m.Ends))
	declare := func(name string, pos Pos, remarks *Remarks) {
		if !p.index.Add(name, int32(len(c.States))) {
			c.problems.Errorf(pos, "there are two states named %q; merge them or rename one", name)
		} else if name == "" {
			c.problems.Errorf(pos, "a state needs a name")
		}
		c.States = append(c.States, StateInfo{Name: name, Pos: pos, Remarks: remarks})
	}
	for s := range m.States {
		state, remarks := &m.States[s], &c.plain.Remarks
		if state.Detail != nil {
			remarks = new(c.remarks(*state.Detail))
			c.stateExpects[int32(len(c.States))] = c.expectations(state.Detail.Expect, nil)
		}
		declare(state.Name, state.Pos, remarks)
	}
	for _, name := range m.Ends {
		end, written := p.index.Get(name)
		if !written {
			end = int32(len(c.States))
			declare(name, cmp.Or(m.EndPos, m.Pos), &c.plain.Remarks)
		}
		p.isEnd[end], c.States[end].End = true, p.first == 0
	}
	p.last, p.expects = int32(len(c.States)), c.expectations(m.Expect, nil)
	c.Sections = append(c.Sections, Section{Name: m.Title(), First: p.first, Last: p.last, Ends: slices.Sorted(maps.Keys(p.isEnd))})
	var ok bool
	if p.start, ok = p.index.Get(m.Start); m.Start == "" {
		p.start = None
		c.problems.Errorf(m.Pos, "the model has no start; name the state where a use begins, with start: or --start")
	} else if !ok {
		p.start = None
		c.problems.Errorf(cmp.Or(m.StartPos, m.Pos), "the start, %q, is not a state%s", m.Start, c.problems.hint(m.Start, p.names(), ""))
	}
	return p
}

func (c *compiler) declareArcs(p *part) {
	targets := p.targets()
	for state := p.first; state < p.last; state++ {
		c.firstArc = append(c.firstArc, int32(len(c.Arcs)))
		arcs := p.arcsOf(state)
		for a := range arcs {
			c.declareArc(p, state, &arcs[a], targets[a])
		}
		targets = targets[len(arcs):]
	}
}

// targets returns the state that each arc goes to, or None.
func (p *part) targets() []int32 {
	arcs := 0
	for s := range p.States {
		arcs += len(p.States[s].Arcs)
	}
	states := make([]int32, 0, arcs)
	var batch [names.Batch]string
	var numbers [names.Batch]int32
	n := 0
	for arc := range p.arcs() {
		if batch[n], n = arc.To, n+1; n == len(batch) {
			p.index.GetAll(&batch, &numbers)
			states, n = append(states, numbers[:]...), 0
		}
	}
	p.index.GetAll(&batch, &numbers)
	return append(states, numbers[:n]...)
}

// names yields the names of the states, as written.
func (p *part) names() iter.Seq[string] {
	return func(yield func(string) bool) {
		for s := range p.States {
			if !yield(p.States[s].Name) {
				return
			}
		}
		slices.Values(p.Ends)(yield)
	}
}

func (p *part) arcsOf(state int32) []Arc {
	if s := int(state - p.first); s < len(p.States) {
		return p.States[s].Arcs
	}
	return nil
}

func (c *compiler) declareArc(p *part, from int32, arc *Arc, target int32) {
	info := ArcInfo{From: from, Stimulus: None, Rule: c.plain}
	if arc.Do != "" {
		info.Stimulus = intern(c.stimuli, &c.Stimuli, arc.Do)
	}
	add := func(to string, pos Pos) {
		if info.To = target; target == None || to != arc.To {
			info.To = c.target(p, arc, to, pos)
		}
		info.Enters = info.To
		c.Arcs = append(c.Arcs, info)
	}
	if arc.Detail == nil {
		add(arc.To, arc.Pos)
		return
	}
	c.checkShape(arc)
	info.Rule = c.rule(arc)
	if len(arc.Detail.Branches) == 0 {
		add(arc.To, arc.Pos)
		c.declareCall(arc)
		return
	}
	whole := info.Rule
	for b, branch := range arc.Detail.Branches {
		info.Rule = c.branchRule(whole, arc, b)
		add(branch.To, branch.Pos)
	}
}

func (c *compiler) target(p *part, arc *Arc, name string, pos Pos) int32 {
	state, ok := p.index.Get(name)
	switch {
	case ok:
		return state
	case name == "":
		c.problems.Errorf(pos, "arc %q has no target; say where it goes with to:", arc.Label())
	default:
		c.problems.Errorf(pos, "arc %q goes to %q, which is not a state%s", arc.Label(), name,
			c.problems.hint(name, p.names(), "add it to states, or to end"))
		// Going on as if it were mended spares the user problems that only follow from this one.
		if len(c.problems) <= maxSuggestions {
			if meant, ok := suggest.Nearest(name, p.names()); ok {
				state, _ = p.index.Get(meant)
				return state
			}
		}
	}
	return None
}

// declareCall makes the last arc enter the model that it calls, if it calls one.
func (c *compiler) declareCall(arc *Arc) {
	switch callee := arc.Detail.Callee; {
	case callee > 0 && callee < len(c.parts):
		c.calls[int32(len(c.Arcs)-1)] = call{callee: c.parts[callee]}
		c.Arcs[len(c.Arcs)-1].Enters = c.parts[callee].start
	case arc.Detail.Call != "" && c.problems.Err() == nil:
		c.problems.Errorf(arc.Pos, "the called model %s is not loaded; call Model.Link first", arc.Detail.Call)
	}
}

func (c *compiler) declareReturns() {
	for _, arc := range slices.Sorted(maps.Keys(c.calls)) {
		to := c.Arcs[arc].To
		c.calls[arc] = call{callee: c.calls[arc].callee, back: int32(len(c.Arcs))}
		c.Arcs = append(c.Arcs, ArcInfo{From: c.Arcs[arc].From, To: to, Enters: to, Stimulus: None, Rule: c.plain})
	}
}

// qualifyNames puts a called model's name before those of its states that another model has too.
func (c *compiler) qualifyNames() {
	if len(c.parts) == 1 {
		return
	}
	uses := map[string]int{}
	for _, state := range c.States {
		uses[state.Name]++
	}
	for _, p := range c.parts[1:] {
		for s := p.first; s < p.last; s++ {
			name := &c.States[s].Name
			if uses[*name] == 1 {
				continue
			}
			for *name = cmp.Or(p.Name, "called") + "." + *name; uses[*name] > 0; {
				*name += "'"
			}
			uses[*name] = 2
		}
	}
}

func intern(index map[string]int32, list *[]string, name string) int32 {
	i, ok := index[name]
	if !ok {
		i = int32(len(*list))
		index[name], *list = i, append(*list, name)
	}
	return i
}
