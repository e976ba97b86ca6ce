// Package graphwalker reads GraphWalker's models, from JSON and from yEd's
// GraphML, and writes its JSON. [Join] makes one usage model of the files read.
//
// What only GraphWalker needs is kept in Meta, as a map under the key
// "graphwalker". [OriginOf] reads it. For a state or an arc it has:
//
//	model       the name of the model that the vertex or edge is in
//	id          its id there
//	name        a vertex's name as written, if it has one; its state's may be qualified
//	properties  its properties, if any
//	shared      a vertex's shared state, if any
//	dependency  an edge's dependency, if not 0
//
// What is no element of GraphWalker's has no such Meta: the state that a start
// edge leaves, the silent arc that jumps to a shared state, and the end, with
// the silent arcs to it, for a use that the guards leave no way out. So
// GraphWalker's path is the start, then each arc and its target, less those
// without an origin. The model's own Meta has:
//
//	seed        the file's seed, if any
//	models      a list with each model's name, id, generator and properties
package graphwalker

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/graphwalker/script"
)

const maxDepth = 100

// File is the models in one file, as written.
type File struct {
	name     string
	seed     int64
	models   []*model
	pos      usage.Pos
	problems usage.Problems
}

// located is a text with its place in a file.
type located = script.Source

// element is what models, vertices and edges have in common.
type element struct {
	id, name     string
	actions      []located
	requirements []string
	properties   map[string]any
	pos          usage.Pos
}

type model struct {
	element
	generator located
	starts    []located // ids; only yEd's Start can have several edges
	path      []located // the ids of a predefined path
	vertices  []*vertex
	edges     []*edge
}

type vertex struct {
	element
	shared string
}

type edge struct {
	element
	source, target, guard located
	weight                float64
	dependency            int
}

// The properties that mean something here. GraphWalker ignores all but the first.
const (
	blockedProperty    = "blocked"
	expectedProperty   = "expected"          // prose, for manual testers
	stateProperty      = "sojournState"      // a vertex's state, where that is not its name
	endProperty        = "sojournEnd"        // of a vertex where a use ends
	neverProperty      = "sojournNever"      // of an edge of weight 0, which GraphWalker reads as no weight
	meanLengthProperty = "sojournMeanLength" // of a model; 0 if it ends by itself
)

// has reports whether a property is true.
func (e *element) has(property string) bool {
	return e.properties[property] == true || e.properties[property] == "true"
}

func (e *element) set(property string, v any) {
	if e.properties == nil {
		e.properties = map[string]any{}
	}
	e.properties[property] = v
}

// label is what a message calls the element.
func (e *element) label() string { return cmp.Or(e.name, e.id) }

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// SharedStates returns the names of the shared states in the file.
func (f *File) SharedStates() (names []string) {
	for _, m := range f.models {
		for _, v := range m.vertices {
			if v.shared != "" {
				names = append(names, v.shared)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

const metaKey = "graphwalker"

// Origin is the vertex or the edge that a state or an arc was made of.
type Origin struct {
	Model, ID  string
	Name       string // of a vertex; an edge's is its arc's stimulus
	Properties map[string]any
}

// OriginOf returns the origin in the Meta of a state or an arc, if it has one.
func OriginOf(meta any) (o Origin, ok bool) {
	fields := ownMeta(meta)
	o.Model, ok = fields["model"].(string)
	o.ID, _ = fields["id"].(string)
	o.Name, _ = fields["name"].(string)
	o.Properties, _ = fields["properties"].(map[string]any)
	return o, ok
}

func ownMeta(meta any) map[string]any {
	all, _ := meta.(map[string]any)
	fields, _ := all[metaKey].(map[string]any)
	return fields
}

// fields returns the element's part of a Meta, with one more field unless that is empty.
func (e *element) fields(key string, v any) map[string]any {
	fields := map[string]any{"id": e.id}
	if e.name != "" {
		fields["name"] = e.name
	}
	if len(e.properties) > 0 {
		fields["properties"] = e.properties
	}
	if v != "" && v != 0 {
		fields[key] = v
	}
	return fields
}

func asMeta(fields map[string]any) usage.Value {
	return usage.Value{Data: map[string]any{metaKey: fields}}
}
