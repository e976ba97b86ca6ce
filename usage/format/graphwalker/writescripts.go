package graphwalker

import (
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/fit"
	"github.com/sojourn/sojourn/usage/format/graphwalker/script"
)

// scripts is a model's variables, guards and assignments in JavaScript.
type scripts struct {
	first   []string
	arcs    map[string][]arcScripts // by state
	dropped fit.Tally
}

type arcScripts struct {
	guard   string
	actions []string
}

// raiseScripts returns nil if the model must be written as its flat chain: if it has
// branches or calls, or a guard that JavaScript's scalar subset cannot say.
func raiseScripts(m *usage.Model) *scripts {
	if fit.Count(m).Used&(fit.Branches|fit.Calls) != 0 {
		return nil
	}
	s := &scripts{arcs: map[string][]arcScripts{}}
	names := raisable(m)
	for _, v := range m.Vars {
		if name, ok := names[v.Name]; ok {
			first, _ := script.Literal(v.Initial.Data)
			s.first = append(s.first, name+" = "+first+";")
		} else {
			s.dropped.Add(v.Pos, "left out, since it is no scalar or is set from more than other variables: the variable %q", v.Name)
		}
	}
	for _, state := range m.States {
		for a := range state.Arcs {
			raised, ok := raiseArc(state.Arcs[a].Details(), names)
			if !ok {
				return nil
			}
			s.arcs[state.Name] = append(s.arcs[state.Name], raised)
		}
	}
	return s
}

func raiseArc(d usage.Detail, names script.Names) (raised arcScripts, ok bool) {
	for _, part := range d.Input.Parts() {
		if part.Kind == usage.PickDomain { // An empty list disables the arc.
			return raised, false
		}
	}
	for _, set := range d.Set {
		if name, kept := names[set.Name]; kept {
			code, _ := names.Raise(set.Value.Source)
			raised.actions = append(raised.actions, name+" = "+code+";")
		}
	}
	if d.When.IsZero() {
		return raised, true
	}
	raised.guard, ok = names.Raise(d.When.Source)
	return raised, ok
}

// raisable returns the variables whose every value JavaScript can work out from the others.
func raisable(m *usage.Model) script.Names {
	var scalars []string
	for _, v := range m.Vars {
		if _, ok := script.Literal(v.Initial.Data); ok {
			scalars = append(scalars, v.Name)
		}
	}
	names := script.NamesFor(scalars)
	for before := -1; before != len(names); {
		before = len(names)
		for _, state := range m.States {
			for a := range state.Arcs {
				for _, set := range state.Arcs[a].Details().Set {
					if _, ok := names.Raise(set.Value.Source); !ok {
						delete(names, set.Name)
					}
				}
			}
		}
	}
	return names
}
