package usage

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/sojourn/sojourn/internal/expression"
	"github.com/sojourn/sojourn/internal/value"
)

// data is what a model has beyond states and arcs.
type data struct {
	variables      []Variable
	secrets        []string // their paths
	writtenSecrets map[string]bool

	hasInputs, hasGuards   bool
	readsOld, readsElapsed bool
	blind                  bool
	needsSystem            Problems
	opacity                map[string]expression.Opacity // of the variables
	expressions            int
	stateExpects           map[int32][]*expression.Program
}

// declareVariables gathers the variables. Of those with one name, the caller's comes first and counts.
func (c *compiler) declareVariables(top *Model) {
	var names []string
	for _, m := range top.all() {
		for _, v := range m.Vars {
			if err := expression.CheckName(v.Name); err != nil {
				c.problems.Errorf(v.Pos, "a variable cannot be named %q: %v", v.Name, err)
			} else if !slices.Contains(names, v.Name) {
				names, c.found.variables = append(names, v.Name), append(c.found.variables, v)
			}
		}
		for _, path := range m.Secret {
			if segments := secretPath(path.Source); len(segments) == 0 || segments[0] != expression.Input && segments[0] != expression.Out {
				c.problems.Errorf(path.Pos, "the secret %q must be a path such as input.password or out.token", path.Source)
			}
			c.found.secrets = append(c.found.secrets, path.Source)
		}
	}
	c.expressions = expression.NewCompiler(names)
}

func (c *compiler) finishData() {
	if d := c.found; d.expressions > 0 || d.hasInputs || len(d.secrets) > 0 || len(d.variables) > 0 {
		c.data, d.stateExpects = d, c.stateExpects
		if c.problems.Err() == nil {
			c.traceReplies()
			c.checkSecrets()
		}
	}
}

// checkShape finds the keys of an arc that do not go together.
func (c *compiler) checkShape(arc *Arc) {
	d := arc.Detail
	complain := func(wrong bool, message string) {
		if wrong {
			c.problems.Errorf(arc.Pos, "arc %q %s", arc.Label(), message)
		}
	}
	complain(len(d.Branches) > 0 && arc.To != "", "has both to and branch; give each branch its own to")
	complain(len(d.Branches) > 0 && d.Call != "", "has both call and branch; put the call on an arc after the branch")
	complain(arc.Do == "" && len(d.Branches) > 0, "is silent, so no reply can pick its branch; give it a do, or use arcs with when")
	complain(arc.Do == "" && d.Input != nil, "is silent, so its input would never be sent; give it a do")
	complain(arc.Do == "" && len(d.Expect) > 0, "is silent, so its expect would never be judged; give it a do")
}

func (c *compiler) rule(arc *Arc) *Rule {
	d := arc.Detail
	r := &Rule{Name: d.Name, When: d.When.Source, Input: d.Input, Pos: arc.Pos}
	var g guard
	if !d.When.IsZero() {
		g.when = c.condition(d.When, "when", nil)
		c.refuse(d.When, g.when, "when", true)
	}
	if d.Input != nil {
		c.found.hasInputs = true
		r.input = c.draw(d.Input, "", &g)
	}
	if g.when != nil || len(g.picks) > 0 {
		r.guard, c.found.hasGuards = &g, true
	}
	c.addEffect(r, d.Effect, arc)
	return r
}

// branchRule returns the rule of a whole arc, with one of its branches added.
func (c *compiler) branchRule(whole *Rule, arc *Arc, b int) *Rule {
	r, branches := *whole, arc.Detail.Branches
	branch := branches[b]
	r.Branch, r.Branches, r.BranchName, r.If = int32(b), int32(len(branches)), branch.Name, branch.If.Source
	if !branch.If.IsZero() {
		r.chooses = c.condition(branch.If, "if", arc)
		c.refuse(branch.If, r.chooses, "if", false)
	} else if b < len(branches)-1 {
		c.problems.Errorf(branch.Pos, "this branch has no if, so those after it would never be taken; put it last")
	}
	c.addEffect(&r, branch.Effect, arc)
	return &r
}

func (c *compiler) addEffect(r *Rule, effect Effect, arc *Arc) {
	more := c.remarks(effect.Checks)
	r.Expected = strings.TrimSpace(r.Expected + "\n" + more.Expected)
	r.Covers = slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.Covers, more.Covers))))
	if r.Meta == nil {
		r.Meta = more.Meta
	}
	if r.Takes += effect.Takes; effect.Takes < 0 {
		c.problems.Errorf(arc.Pos, "arc %q takes less than no time", arc.Label())
	}
	r.expects = slices.Concat(r.expects, c.expectations(effect.Expect, arc))
	r.sets = slices.Clip(r.sets)
	for _, set := range effect.Set {
		declared := func(v Variable) bool { return v.Name == set.Name }
		if !slices.ContainsFunc(c.found.variables, declared) {
			c.problems.Errorf(set.Value.Pos, "%q is set but is not a variable%s", set.Name,
				c.problems.hint(set.Name, slices.Values(c.found.names()), "declare it under vars"))
		}
		r.sets = append(r.sets, assignment{set.Name, c.term(set.Value, "set", arc)})
	}
}

func (d *data) names() (names []string) {
	for _, v := range d.variables {
		names = append(names, v.Name)
	}
	return names
}

func (c *compiler) remarks(checks Checks) Remarks {
	r := Remarks{Expected: checks.Expected, Meta: checks.Meta.Data}
	for _, name := range checks.Covers {
		if i := intern(c.requirements, &c.Requirements, name); !slices.Contains(r.Covers, i) {
			r.Covers = append(r.Covers, i)
		}
	}
	return r
}

func (c *compiler) expectations(sources []Expr, arc *Arc) (programs []*expression.Program) {
	for _, source := range sources {
		if !source.Critical {
			programs = append(programs, c.condition(source, "expect", arc))
		} else if p := c.condition(source, "critical", arc); p != nil {
			programs = append(programs, p.AsCritical())
		}
	}
	return programs
}

func (c *compiler) condition(e Expr, key string, arc *Arc) *expression.Program {
	p := c.program(e, key, arc)
	if p != nil && (!p.CanBe(reflect.Bool) || e.Source == "nil") {
		c.problems.Errorf(e.Pos, "%s: %s is not true or false; compare it with something", key, e.Source)
	}
	return p
}

func (c *compiler) term(e Expr, key string, arc *Arc) *term {
	p := c.program(e, key, arc)
	return &term{online: p, offline: p, pos: e.Pos}
}

// program compiles an expression. Given its arc, it also checks the input fields that it reads.
func (c *compiler) program(e Expr, key string, arc *Arc) *expression.Program {
	p, err := c.expressions.Compile(e.Source)
	if err != nil {
		c.problems.Errorf(e.Pos, "%s: %s does not compile: %v%s", key, e.Source, err, e.Hint)
		return nil
	}
	d := c.found
	d.expressions++
	d.readsOld, d.readsElapsed = d.readsOld || p.Uses.Old, d.readsElapsed || p.Uses.Elapsed
	if arc == nil || strings.Contains(e.Source, "?.") {
		return p
	}
	if fields, fixed := arc.Detail.Input.fields(); fixed {
		for _, field := range p.Uses.Fields {
			if !slices.Contains(fields, field) {
				c.problems.Errorf(e.Pos, "%s: arc %q has no input %q%s", key, arc.Label(), field,
					c.problems.hint(field, slices.Values(fields), "add it under input"))
			}
		}
	}
	return p
}

// fields returns the names of the input's fields, if they are the same in every draw.
func (d *Domain) fields() (names []string, fixed bool) {
	if d == nil {
		return nil, true
	}
	if constant, ok := value.Fields(d.Value.Data); ok {
		return slices.Collect(maps.Keys(constant)), true
	}
	return d.Names, d.Kind == MapDomain
}

// refuse reports an expression that reads what does not exist yet when it is evaluated.
func (c *compiler) refuse(e Expr, p *expression.Program, key string, beforeInput bool) {
	if p == nil {
		return
	}
	if p.Uses.Old {
		c.problems.Errorf(e.Pos, "%s: %s reads old, but comes before set; use the variable itself", key, e.Source)
	}
	if beforeInput && p.Uses.Input {
		c.problems.Errorf(e.Pos, "%s: %s reads input, which is drawn only once the arc is chosen; use variables alone", key, e.Source)
	}
}
