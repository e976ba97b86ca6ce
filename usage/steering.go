package usage

import (
	"slices"

	"github.com/sojourn/sojourn/internal/expression"
)

// steering is the part of a model's data that decides which arcs are enabled.
// Variables that only feed expectations and inputs are left out of it.
type steering struct {
	variables []string
	fields    map[*draw]bool // whole inputs, or fields at their top
	largest   float64        // of the numbers written in all that
	perCase   bool           // it reads case or seed
}

func (o *Outline) steering() *steering {
	s := &steering{fields: map[*draw]bool{}}
	for size := None; size != len(s.variables)+len(s.fields); {
		size = len(s.variables) + len(s.fields)
		for r := range o.rules() {
			s.follow(r, o.data)
		}
	}
	for _, v := range o.data.variables {
		if slices.Contains(s.variables, v.Name) {
			s.largest = max(s.largest, magnitude(v.Initial.Data))
		}
	}
	return s
}

func (s *steering) follow(r *Rule, d *data) {
	if r.guard != nil {
		if r.guard.when != nil {
			s.read(r.guard.when, r, d)
		}
		for _, pick := range r.guard.picks {
			s.read(pick.online, r, d)
		}
	}
	for _, set := range r.sets {
		if slices.Contains(s.variables, set.name) {
			s.read(set.online, r, d)
		}
	}
	for _, field := range r.input.top() {
		if !s.fields[field] {
			continue
		}
		for part := range field.all() {
			if part.term != nil {
				s.read(part.term.online, r, d)
			}
		}
	}
}

func (s *steering) read(p *expression.Program, r *Rule, d *data) {
	s.largest, s.perCase = max(s.largest, p.Uses.Largest), s.perCase || p.Uses.CaseOrSeed
	for _, name := range d.names() {
		if (p.Uses.AllVariables || slices.Contains(p.Uses.Variables, name)) && !slices.Contains(s.variables, name) {
			s.variables = append(s.variables, name)
		}
	}
	for _, field := range r.input.top() {
		if p.Uses.AllFields || p.Uses.Input && field.path == "" || slices.Contains(p.Uses.Fields, field.path) {
			s.fields[field] = true
		}
	}
}

// top returns an input's fields, or the input itself if it is no map.
func (d *draw) top() []*draw {
	switch {
	case d == nil:
		return nil
	case d.Kind == MapDomain:
		return d.items
	}
	return []*draw{d}
}

// slice returns a rule's input and assignments, cut down to what steers.
func (s *steering) slice(r *Rule) (input *draw, sets []assignment) {
	for _, set := range r.sets {
		if slices.Contains(s.variables, set.name) {
			sets = append(sets, set)
		}
	}
	if r.input == nil || s.fields[r.input] {
		return r.input, sets
	}
	input = &draw{Domain: &Domain{Kind: MapDomain}}
	for _, field := range r.input.top() {
		if s.fields[field] {
			input.Names, input.items = append(input.Names, field.path), append(input.items, field)
		}
	}
	return input, sets
}
