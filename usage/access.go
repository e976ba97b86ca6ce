package usage

import (
	"slices"

	"github.com/sojourn/sojourn/internal/expression"
)

// VariableNames returns the names of the variables, as declared.
func (o *Outline) VariableNames() []string {
	if o.data == nil {
		return nil
	}
	return o.data.names()
}

// Access returns the variables, as indexes into [Outline.VariableNames], whose
// earlier values are read in taking an arc, and those that it sets. The expect
// of the state that it enters counts as the arc's; the model's own does not.
func (o *Outline) Access(arc int32) (reads, sets []int) {
	a, names := &o.Arcs[arc], o.VariableNames()
	if len(names) == 0 || int(arc) >= o.Written {
		return nil, nil
	}
	read := func(programs ...*expression.Program) {
		for _, p := range programs {
			for v := 0; p != nil && v < len(names); v++ {
				earlier := slices.Contains(p.Uses.Variables, names[v]) && !slices.Contains(sets, v)
				if earlier || p.Uses.AllVariables || slices.Contains(p.Uses.OldVariables, names[v]) {
					reads = append(reads, v)
				}
			}
		}
	}
	read(a.beforeStep()...)
	for tried := arc - a.Branch; tried <= arc; tried++ {
		read(o.Arcs[tried].chooses)
	}
	for _, set := range a.sets {
		read(set.online)
		sets = append(sets, slices.Index(names, set.name))
	}
	if read(a.expects...); !a.Silent() {
		read(o.data.stateExpects[a.Enters]...)
	}
	slices.Sort(reads)
	slices.Sort(sets)
	return slices.Compact(reads), slices.Compact(sets)
}

// Examines reports whether an arc itself looks at a field of the reply, whichever
// branch is taken: in an if, or in an expect of the arc or of every branch.
func (o *Outline) Examines(arc int32, field string) bool {
	reads := func(p *expression.Program) bool { return p != nil && slices.Contains(p.Uses.ReplyFields, field) }
	first, everywhere := arc-o.Arcs[arc].Branch, true
	for _, branch := range o.Arcs[first : first+max(o.Arcs[arc].Branches, 1)] {
		if reads(branch.chooses) {
			return true
		}
		everywhere = everywhere && slices.ContainsFunc(branch.expects, reads)
	}
	return everywhere
}

// beforeStep returns the expressions of a rule's guard and input.
func (r *Rule) beforeStep() (programs []*expression.Program) {
	if r.guard != nil && r.guard.when != nil {
		programs = append(programs, r.guard.when)
	}
	for part := range r.input.all() {
		if part.term != nil {
			programs = append(programs, part.term.online)
		}
	}
	return programs
}
