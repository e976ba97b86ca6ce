package datacover

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk/values"
)

// Summary is what a run covered of a model's data.
type Summary struct {
	// Values are the ends of each range and the options of each one_of.
	Values Goals `json:"boundary_values,omitzero"`
	// Pairs are two such values in one input.
	Pairs Goals `json:"input_pairs,omitzero"`
	// Guards are covered once they were seen both true and false.
	Guards Goals `json:"guards,omitzero"`
	// Uses are the definition–use pairs that some path allows.
	Uses Goals `json:"def_use_pairs,omitzero"`
	// Limits are sentences on what was too large to count in full.
	Limits []string `json:"limits,omitempty"`
}

// Goals counts the things of one kind to cover, and lists up to [MaxMissing] that were not.
type Goals struct {
	usage.Share
	// AtMost is set if the total may count some that cannot be covered.
	AtMost  bool  `json:"at_most,omitzero"`
	Missing []Gap `json:"missing"`
}

// MaxMissing limits a list of what is missing.
const MaxMissing = 1000

// Gap is something that was not covered.
type Gap struct {
	Arc  string `json:"arc"`
	What string `json:"what"`
}

func (g *Goals) add(covered bool, gap func() Gap) {
	if g.Total++; covered {
		g.Covered++
	} else if len(g.Missing) < MaxMissing {
		g.Missing = append(g.Missing, gap())
	}
}

type summariser struct {
	Summary
	*usage.Chain
	marks map[string]bool
	mask  *usage.Mask
}

// Summarise compares the marks of a run's cases with all that its chain allows.
func Summarise(c *usage.Chain, marks map[string]bool) Summary {
	if c.Plain() {
		return Summary{}
	}
	s := &summariser{Chain: c, marks: marks, mask: c.Mask()}
	for arc := range int32(c.Written) {
		if a := &c.Arcs[arc]; a.Branch == 0 {
			if s.addInput(arc); a.Guarded() {
				s.addGuard(arc)
			}
		}
	}
	s.addUses()
	return s.Summary
}

// whole describes an arc with all its branches.
func (s *summariser) whole(arc int32) string {
	if a := &s.Arcs[arc]; a.Branches > 0 {
		return fmt.Sprintf("%s -%s->", s.States[a.From].Name, s.Label(arc))
	}
	return s.Describe(arc)
}

func (s *summariser) addGuard(arc int32) {
	on, off := s.marks[guardMark(arc, true)], s.marks[guardMark(arc, false)]
	s.Guards.add(on && off, func() Gap {
		never := "tested"
		if on != off {
			never = fmt.Sprint(off)
		}
		return Gap{s.whole(arc), "never " + never + ": " + cmp.Or(s.mask.Text(s.Arcs[arc].When), "there is something to pick")}
	})
}

func (s *summariser) addInput(arc int32) {
	in := inputOf(s.Outline, arc)
	var settings []values.Setting
	var sent []bool
	for f, factor := range in.factors {
		for v := range factor.Valid {
			setting := values.Setting{Factor: f, Value: v}
			settings, sent = append(settings, setting), append(sent, s.marks[valueMark(arc, setting)])
			s.Values.add(sent[len(sent)-1], func() Gap { return Gap{s.whole(arc), s.show(in, setting)} })
		}
	}
	if in.size > maxPaired && len(in.factors) > 1 {
		s.Limits = append(s.Limits, fmt.Sprintf("The input of %s has over %d values, so its pairs are not counted.", s.whole(arc), maxPaired))
		return
	}
	for i, a := range settings {
		for j := in.first[a.Factor] + len(in.factors[a.Factor].Valid); j < len(settings); j++ {
			if b := settings[j]; in.paired(a.Factor, b.Factor) {
				s.Pairs.add(sent[i] && sent[j] && s.marks[pairMark(arc, a, b)], func() Gap { return Gap{s.whole(arc), s.show(in, a) + " with " + s.show(in, b)} })
			}
		}
	}
}

func (s *summariser) show(in input, setting values.Setting) string {
	factor := in.factors[setting.Factor]
	name, v := factor.Path, factor.Valid[setting.Value]
	if name == "" || name[0] == '|' {
		name = "input" + name
	}
	option, ok := v.(usage.Option)
	if !ok {
		return name + " = " + value.JSON(v)
	}
	item := factor.Domain.Items[option]
	if text := value.JSON(s.mask.Value(item.Value.Data)); item.Kind == usage.ConstantDomain && !strings.Contains(text, usage.Masked) {
		return name + " = " + text
	}
	return fmt.Sprintf("%s = option %d of %d", name, option+1, len(factor.Valid))
}
