package learn

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sojourn/sojourn/usage"
)

// AddProfile gives the weights to the model that was fitted, and to those that
// it calls, as a profile that replaces any of that name. An arc that no
// reference tells from another is given a name.
func (f *Fit) AddProfile(name string) error {
	if name == "" || name == usage.DefaultProfile {
		return fmt.Errorf("a profile cannot be named %q; give another with --name", name)
	}
	for _, model := range withCalled(f.model) {
		profile := usage.Profile{Name: name}
		for s := range model.States {
			if state := &model.States[s]; len(state.Arcs) > 1 && f.weights[state] != nil {
				profile.States = append(profile.States, stateWeights(state, f.weights[state]))
			}
		}
		if i := slices.IndexFunc(model.Profiles, func(p usage.Profile) bool { return p.Name == name }); i >= 0 {
			model.Profiles[i] = profile
		} else if model == f.model || len(profile.States) > 0 {
			model.Profiles = append(model.Profiles, profile)
		}
		if model != f.model && len(profile.States) > 0 {
			f.Notes.Warnf(model.Pos, "a called model keeps its weights until its own file has the profile; add this under its profiles:  %s", inOneLine(profile))
		}
	}
	return nil
}

// inOneLine returns a profile as YAML.
func inOneLine(profile usage.Profile) string {
	var states []string
	for _, state := range profile.States {
		var arcs []string
		for _, arc := range state.Arcs {
			arcs = append(arcs, fmt.Sprintf("%q: %s", arc.Name, arc.Weight))
		}
		states = append(states, fmt.Sprintf("%q: {%s}", state.State, strings.Join(arcs, ", ")))
	}
	return fmt.Sprintf("%q: {%s}", profile.Name, strings.Join(states, ", "))
}

func stateWeights(state *usage.State, weights []float64) usage.StateWeights {
	given, taken := usage.StateWeights{State: state.Name}, names{}
	for _, arc := range state.Arcs {
		taken[arc.Label()], taken[arc.To] = true, true
	}
	// Naming one arc can spare the next a name, so the first of its label keeps it.
	for a := range slices.Backward(state.Arcs) {
		if arc := &state.Arcs[a]; state.Reference(a) == "" {
			detail := arc.Details()
			detail.Name = taken.claim(arc.Label())
			arc.Detail = &detail
		}
	}
	for a, weight := range weights {
		short, _ := strconv.ParseFloat(strconv.FormatFloat(weight, 'g', 6, 64), 64)
		given.Arcs = append(given.Arcs, usage.NamedWeight{Name: state.Reference(a), Weight: usage.Weigh(short)})
	}
	return given
}
