package suite

import (
	"fmt"
	"slices"

	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/graphwalker"
	"github.com/sojourn/sojourn/walk"
	"github.com/sojourn/sojourn/walk/stored"
)

// graphWalkerLines is what `graphwalker offline` prints.
func graphWalkerLines(o *usage.Outline, stamp *stored.Stamp) Format {
	return elements(o, stamp, func(dst []byte, e graphwalker.Origin) []byte {
		return append(value.AppendString(append(dst, `{"currentElementName":`...), e.Name), "}\n"...)
	})
}

// altWalkerSteps is what `altwalker walk` reads.
func altWalkerSteps(o *usage.Outline, stamp *stored.Stamp) Format {
	f := elements(o, stamp, func(dst []byte, e graphwalker.Origin) []byte {
		dst = value.AppendString(append(dst, ",\n  {\"id\":"...), e.ID)
		dst = value.AppendString(append(dst, `,"name":`...), e.Name)
		return append(value.AppendString(append(dst, `,"modelName":`...), e.Model), '}')
	})
	f.Head, f.Joint, f.Tail = "[", ",", "\n]\n"
	return f
}

// elements writes a case as GraphWalker's path: its start, and then each edge with its target.
func elements(o *usage.Outline, stamp *stored.Stamp, appendElement func([]byte, graphwalker.Origin) []byte) Format {
	// In a model of GraphWalker's own, what has no origin is no element. In any other, names stand in.
	native := slices.ContainsFunc(o.States, func(s usage.StateInfo) bool { _, ok := graphwalker.OriginOf(s.Meta); return ok })
	add := func(dst []byte, meta any, kind rune, index int32, name string) []byte {
		if origin, ok := graphwalker.OriginOf(meta); ok {
			if kind == 'e' {
				origin.Name = name
			}
			return appendElement(dst, origin)
		} else if native {
			return dst
		}
		return appendElement(dst, graphwalker.Origin{Model: o.Name, ID: fmt.Sprintf("%c%d", kind, index), Name: name})
	}
	vertex := func(dst []byte, state int32) []byte {
		return add(dst, o.States[state].Meta, 'v', state, o.States[state].Name)
	}
	start := vertex(nil, o.Start)
	texts := encodeArcs(o, func(dst []byte, arc int32) []byte {
		if a := &o.Arcs[arc]; a.From != usage.None {
			return vertex(add(dst, a.Meta, 'e', arc, o.Do(arc)), a.Enters)
		}
		return dst
	})
	f := Format{AppendCase: func(dst []byte, c walk.Case) []byte {
		dst = append(dst, start...)
		texts.fetch(c.Path)
		for _, arc := range c.Path {
			dst = append(dst, texts.of(arc)...)
		}
		return dst
	}}
	if stamp.Cases != 1 {
		f.Notes = append(f.Notes, "This format holds one path, so each case follows the last with no mark; reset the system where the start comes again, or write --cases 1.")
	}
	if o.HasInputs() {
		f.Notes = append(f.Notes, "This format has no place for inputs, so they are left out.")
	}
	return f
}
