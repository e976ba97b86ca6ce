package tml

import (
	"cmp"
	"math"
	"slices"

	"github.com/sojourn/sojourn/usage/format/fit"
)

// Each key can weigh every state anew.
const maxKeys = 200

// weighing is the constraints of one key, evaluated.
type weighing struct {
	model  *scope
	states []*scope
	arcs   [][]*scope
}

// weigh gives the states their weights, and those of each key, and returns the keys that are profiles.
func (s *source) weigh(m *modelSyntax, states []state) (profiles []string) {
	own := weighing{model: s.evaluate(m.constraints, "", nil)}
	s.warnOfValue(own.model, "model")
	for i, written := range m.states {
		outer := s.evaluate(written.constraints, "", own.model)
		s.warnOfValue(outer, "state")
		arcs := s.arcScopes(written, "", func(int) *scope { return outer })
		own.states, own.arcs = append(own.states, outer), append(own.arcs, arcs)
		states[i].weights[""] = s.weights(written, arcs, cmp.Or(outer.rule, own.model.rule))
	}
	keys := m.keys()
	if len(keys) > maxKeys {
		s.errorf(m.name.offset, "the constraints have more than the limit of %d keys", maxKeys)
	}
	if s.problems.Err() != nil {
		return nil
	}
	for _, key := range keys {
		// A key can also name a loss, which need not make sense as weights; that must not keep the model from use.
		trial := *s
		trial.problems = nil
		trial.weighKey(m, key, own, states)
		for _, p := range trial.problems {
			s.problems.Warnf(p.Pos, "under the key %s, %s", key, p.Message)
		}
		if trial.problems.Err() != nil {
			s.problems.Warnf(s.pos(m.name.offset), "the key %s is left out of the profiles until that is mended", key)
			for _, state := range states {
				delete(state.weights, key)
			}
			continue
		}
		profiles = append(profiles, key)
	}
	return profiles
}

func (s *source) warnOfValue(in *scope, what string) {
	if in.valued && in.offset > 0 {
		s.problems.Warnf(s.pos(in.offset), "this value belongs to the %s that follows it, and is ignored; an arc's weight goes before its stimulus", what)
	}
}

func (s *source) arcScopes(written stateSyntax, key string, outer func(arc int) *scope) []*scope {
	scopes := make([]*scope, len(written.arcs))
	for a, arc := range written.arcs {
		if scopes[a] = s.evaluate(arc.constraints, key, outer(a)); scopes[a].rule.name != "" {
			s.errorf(arc.stimulus.offset, "%s is for a state or the model, and here it is on an arc; put it before the state's name", scopes[a].rule.name)
		}
	}
	return scopes
}

// keys returns the keys of the constraints, in the order of their first use.
func (m *modelSyntax) keys() (keys []string) {
	add := func(constraints []constraint) {
		for _, c := range constraints {
			if c.key != "" && len(keys) <= maxKeys && !slices.Contains(keys, c.key) {
				keys = append(keys, c.key)
			}
		}
	}
	add(m.constraints)
	for _, state := range m.states {
		add(state.constraints)
		for _, arc := range state.arcs {
			add(arc.constraints)
		}
	}
	return keys
}

// weighKey weighs the states that a key says anything about. What it leaves unsaid is as without a key.
func (s *source) weighKey(m *modelSyntax, key string, own weighing, states []state) {
	model := s.evaluate(m.constraints, key, own.model)
	for i, written := range m.states {
		outer := s.evaluate(written.constraints, key, &scope{outer: model, variables: own.states[i].variables})
		arcs := s.arcScopes(written, key, func(a int) *scope { return &scope{outer: outer, variables: own.arcs[i][a].variables} })
		by := cmp.Or(outer.rule, model.rule)
		if by.name == "" && !slices.ContainsFunc(arcs, func(arc *scope) bool { return arc.valued }) {
			continue
		}
		for a, arc := range arcs {
			if by.name == "" && !arc.valued && own.arcs[i][a].valued {
				arcs[a] = own.arcs[i][a]
				s.problems.Warnf(s.pos(written.arcs[a].stimulus.offset), "%q has no value, so it keeps its weight of %v; give it one to be sure",
					written.arcs[a].stimulus.text, arcs[a].value)
			}
		}
		weights := s.weights(written, arcs, cmp.Or(by, own.states[i].rule, own.model.rule))
		if weights == nil {
			weights = slices.Repeat([]float64{1}, len(arcs))
		}
		states[i].weights[key] = weights
	}
}

// weights returns the weight of each arc of a state, or nil if they are equal for want of any.
func (s *source) weights(written stateSyntax, arcs []*scope, by rule) []float64 {
	weights, missing := make([]float64, len(arcs)), []int{}
	sum, sumOfWLogW := 0.0, 0.0
	for a, arc := range arcs {
		if weights[a] = arc.value; !arc.valued {
			missing = append(missing, a)
		} else if arc.value > 0 {
			sum, sumOfWLogW = sum+arc.value, sumOfWLogW+arc.value*math.Log(arc.value)
		}
	}
	const slack = 1e-9
	each := 1.0
	switch excess := sum - by.argument; {
	case len(missing) == len(arcs):
		return nil
	case by.name == "fill" && len(missing) == 0 && math.Abs(excess) > 0.005*by.argument:
		s.problems.Warnf(s.pos(written.name.offset), "the values of [%s] add up to %.6g, not the %v of fill, and are taken as relative", written.name.text, sum, by.argument)
	case len(missing) == 0:
	case by.name == "assume":
		each = by.argument
	case by.name == "fill" && excess > slack*by.argument:
		s.errorf(written.name.offset, "the values of [%s] add up to %.6g, which leaves nothing of fill(%v) for its other arcs; lower them", written.name.text, sum, by.argument)
	case by.name == "fill":
		if each = fit.Tidy(-excess / float64(len(missing))); excess > -1e-15*by.argument {
			each = 0
		}
	case by.name == "emax" && sum > 0: // The weight that gives the state the most entropy (Prowell).
		each = math.Exp(sumOfWLogW / sum)
	case by.name == "":
		first := written.arcs[missing[0]].stimulus
		s.errorf(first.offset, "%q has no value, though other arcs of [%s] do; give it one, or put ($ assume(1) $) or ($ fill(1) $) before the model", first.text, written.name.text)
	}
	for _, a := range missing {
		weights[a] = each
	}
	return weights
}
