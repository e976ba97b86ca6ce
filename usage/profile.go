package usage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// ProfileNames returns the default profile's name, then those of the model and of the models it calls.
func (m *Model) ProfileNames() []string {
	names := []string{DefaultProfile}
	for _, model := range m.all() {
		for _, profile := range model.Profiles {
			if !slices.Contains(names, profile.Name) {
				names = append(names, profile.Name)
			}
		}
	}
	return names
}

func (m *Model) profile(name string) *Profile {
	if i := slices.IndexFunc(m.Profiles, func(p Profile) bool { return p.Name == name }); i >= 0 {
		return &m.Profiles[i]
	}
	return nil
}

// FindArc returns the index in s.Arcs of the arc that a reference means: by
// its label, else by its stimulus, else by its target, else as "#2" by its place.
func (s *State) FindArc(reference string) (int, error) {
	for _, key := range []func(*Arc) string{(*Arc).Label, func(a *Arc) string { return a.Do }, func(a *Arc) string { return a.To }} {
		found := None
		for i := range s.Arcs {
			if key(&s.Arcs[i]) != reference {
				continue
			}
			if found != None {
				return None, fmt.Errorf("%q fits more than one arc of %q; give each a name", reference, s.Name)
			}
			found = i
		}
		if found != None {
			return found, nil
		}
	}
	var labels []string
	for i := range s.Arcs {
		if reference == fmt.Sprint("#", i+1) {
			return i, nil
		}
		labels = append(labels, s.Arcs[i].Label())
	}
	return None, fmt.Errorf("state %q has no arc %q%s", s.Name, reference, Problems{}.hint(reference, slices.Values(labels), ""))
}

// Reference returns the name by which [State.FindArc] finds an arc, or "" if only its place tells it apart.
func (s *State) Reference(arc int) string {
	for _, name := range []string{s.Arcs[arc].Label(), s.Arcs[arc].To} {
		if found, err := s.FindArc(name); err == nil && found == arc {
			return name
		}
	}
	return ""
}

// blend is one of the profiles that a case can draw, with the probability of each written arc under it.
type blend struct {
	name   string
	share  float64
	shares []float64
}

// blends checks every profile, and returns those that the chosen one is a mix of: itself, if it is no mix.
func (c *compiler) blends() []blend {
	top := c.parts[0].Model
	for _, p := range c.parts {
		for _, profile := range p.Profiles {
			c.checkProfile(p, profile)
		}
	}
	if names := top.ProfileNames(); !slices.Contains(names, c.Profile) {
		c.problems.Errorf(top.Pos, "there is no profile %q%s", c.Profile, c.problems.hint(c.Profile, slices.Values(names), "there are: "+strings.Join(names, ", ")))
	}
	chosen := top.profile(c.Profile)
	if chosen == nil || len(chosen.Mix) == 0 {
		return []blend{{c.Profile, 1, c.arcShares(c.Profile)}}
	}
	var blends []blend
	for i, share := range c.mixShares(*chosen) {
		if name := chosen.Mix[i].Name; slices.Contains(top.ProfileNames(), name) {
			blends = append(blends, blend{name, share, c.arcShares(name)})
		}
	}
	return blends
}

func (c *compiler) checkProfile(p *part, profile Profile) {
	if profile.Name == DefaultProfile {
		c.problems.Errorf(profile.Pos, "%q means the weights on the arcs; give this profile another name", DefaultProfile)
	} else if p.profile(profile.Name).Pos != profile.Pos {
		c.problems.Errorf(profile.Pos, "there are two profiles named %q; rename one", profile.Name)
	}
	if len(profile.Mix) > 0 {
		c.mixShares(profile)
	}
	c.overrides(p, &profile)
}

func (c *compiler) mixShares(mix Profile) []float64 {
	top := c.parts[0].Model
	var weights []Weight
	for _, part := range mix.Mix {
		weights = append(weights, part.Weight)
		if names := top.ProfileNames(); !slices.Contains(names, part.Name) {
			c.problems.Errorf(part.Pos, "mix %q has %q, which is not a profile%s", mix.Name, part.Name, c.problems.hint(part.Name, slices.Values(names), ""))
		} else if inner := top.profile(part.Name); inner != nil && len(inner.Mix) > 0 {
			c.problems.Errorf(part.Pos, "mix %q has %q, which is a mix itself; list its profiles instead", mix.Name, part.Name)
		}
	}
	return c.choice(weights, mix.Pos, fmt.Sprintf("mix %q", mix.Name))
}

// choice returns the probabilities of options of which one must be drawn.
func (c *compiler) choice(weights []Weight, pos Pos, what string) []float64 {
	shares, err := Shares(nil, weights)
	if err != nil {
		c.problems.Errorf(pos, "the weights of %s %v", what, err)
	} else if slices.Max(shares) == 0 {
		c.problems.Errorf(pos, "the weights of %s are all 0; one must be more", what)
	}
	return shares
}

// overrides returns the probabilities of the arcs of each state that a profile names.
func (c *compiler) overrides(p *part, profile *Profile) map[int32][]float64 {
	if profile == nil {
		return nil
	}
	overrides := map[int32][]float64{}
	for _, given := range profile.States {
		state, ok := p.index.Get(given.State)
		if !ok || len(p.arcsOf(state)) == 0 {
			c.problems.Errorf(given.Pos, "profile %q names %q, which is not a state with arcs%s", profile.Name, given.State,
				c.problems.hint(given.State, p.names(), ""))
			continue
		}
		weights, err := c.assign(&p.States[state-p.first], given, profile.Name)
		if overrides[state], _ = Shares(nil, weights); err != nil {
			c.problems.Errorf(given.Pos, "the weights of %q in profile %q %v", given.State, profile.Name, err)
		}
	}
	return overrides
}

// assign puts a profile's weights in the order of a state's arcs.
func (c *compiler) assign(state *State, given StateWeights, profile string) ([]Weight, error) {
	weights, allFound := make([]Weight, len(state.Arcs)), true
	for _, named := range given.Arcs {
		i, err := state.FindArc(named.Name)
		if err == nil && weights[i].Form != NoWeight {
			err = fmt.Errorf("arc %q has two weights; remove one", state.Arcs[i].Label())
		}
		if err != nil {
			allFound = false
			c.problems.Errorf(cmp.Or(named.Pos, given.Pos), "profile %q: %v", profile, err)
			continue
		}
		weights[i] = named.Weight
	}
	var missing []string
	for i, weight := range weights {
		if weight.Form == NoWeight {
			missing = append(missing, state.Arcs[i].Label())
		}
	}
	if !allFound {
		return weights, nil
	}
	if len(missing) > 0 {
		return weights, fmt.Errorf("leave out %q; give every arc of the state a weight, 0 if it is never taken", missing)
	}
	_, err := Shares(nil, weights)
	return weights, err
}

// arcShares returns the probability of each written arc under a profile, with all arcs enabled.
func (c *compiler) arcShares(profile string) []float64 {
	result := make([]float64, 0, c.Written)
	var weights []Weight
	var own []float64
	for _, p := range c.parts {
		overrides := c.overrides(p, p.profile(profile))
		for s := range p.States {
			state := &p.States[s]
			weights = weights[:0]
			for a := range state.Arcs {
				weights = append(weights, state.Arcs[a].Weight)
			}
			var err error
			if own, err = Shares(own[:0], weights); err != nil {
				c.problems.Errorf(state.Pos, "the weights of the arcs of %q %v", state.Name, err)
			}
			shares, overridden := overrides[p.first+int32(s)]
			if !overridden {
				shares = own
			}
			for a := range state.Arcs {
				result = c.appendBranches(result, &state.Arcs[a], shares[a])
			}
		}
	}
	return result
}

// appendBranches divides an arc's probability among its branches.
func (c *compiler) appendBranches(dst []float64, arc *Arc, share float64) []float64 {
	if arc.Detail == nil || len(arc.Detail.Branches) == 0 {
		return append(dst, share)
	}
	var weights []Weight
	for _, branch := range arc.Detail.Branches {
		weights = append(weights, branch.Weight)
	}
	for _, part := range c.choice(weights, arc.Pos, fmt.Sprintf("the branches of %q", arc.Label())) {
		dst = append(dst, share*part)
	}
	return dst
}
