package graphwalker

import (
	"cmp"
	"context"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/fit"
)

const formatName = "GraphWalker's JSON"

type fileJSON struct {
	Seed   int64       `json:"seed,omitzero"`
	Models []modelJSON `json:"models"`
}

type elementJSON struct {
	ID           string         `json:"id"`
	Name         string         `json:"name,omitempty"`
	Actions      []string       `json:"actions,omitempty"`
	Requirements []string       `json:"requirements,omitempty"`
	Properties   map[string]any `json:"properties,omitempty"`
}

type modelJSON struct {
	elementJSON
	Generator string       `json:"generator"`
	Start     string       `json:"startElementId"`
	Vertices  []vertexJSON `json:"vertices"`
	Edges     []edgeJSON   `json:"edges"`
}

type vertexJSON struct {
	elementJSON
	Shared string `json:"sharedState,omitempty"`
}

type edgeJSON struct {
	elementJSON
	Source     string  `json:"sourceVertexId,omitempty"`
	Target     string  `json:"targetVertexId"`
	Guard      string  `json:"guard,omitempty"`
	Weight     float64 `json:"weight,omitzero"`
	Dependency int     `json:"dependency,omitzero"`
}

// Write writes a model as GraphWalker's JSON, and returns what that cannot hold.
// Ends and the mean length go into properties, which only Sojourn reads.
func Write(ctx context.Context, w io.Writer, m *usage.Model) (lost usage.Problems, err error) {
	out := writer{scripts: raiseScripts(m), described: describedIn(m)}
	out.generator = generatorFor(m, out.scripts == nil)
	holds := fit.MeanLength | fit.EndsWithArcs | fit.Name | fit.ArcNames | fit.ArcRemarks | fit.StateRemarks | fit.Meta
	if out.scripts != nil {
		holds |= fit.Guards | fit.Variables
	}
	if out.Graph, lost, err = fit.Model(ctx, m, fit.Target{Name: formatName, Holds: holds, Stimulus: strings.TrimSpace}); err != nil {
		return nil, err
	}
	file := fileJSON{Seed: int64(DefaultsOf(m).Seed), Models: []modelJSON{out.model()}}
	if out.scripts != nil {
		out.scripts.dropped.Report(&lost)
	}
	for _, tally := range []*fit.Tally{&out.names, &out.metas, &out.rounded, &out.guarded} {
		tally.Report(&lost)
	}
	if had := generatorsOf(m); len(had) > 0 && had[0] != out.generator {
		lost.Notef(m.Pos, "the generator is now %s, since %s would ignore the weights", out.generator, had[0])
	}
	if len(out.described) > 1 {
		lost.Warnf(m.Pos, "the %d models become one, with one generator, and with unnamed edges for the jumps between shared states", len(out.described))
	}
	if out.MeanLength != 0 || slices.ContainsFunc(out.States, func(s fit.State) bool { return s.End }) {
		lost.Notef(m.Pos, "only Sojourn reads from the file where a use ends; GraphWalker walks until its stop condition holds, and fails at a vertex with no edge")
	}
	text, err := json.Marshal(file, value.Lenient, json.Deterministic(true), jsontext.WithIndent("  "))
	if err == nil {
		_, err = w.Write(append(text, '\n'))
	}
	return lost, err
}

// generatorFor keeps the generator that a model came with, unless that would ignore its weights.
func generatorFor(m *usage.Model, flat bool) string {
	uneven := func(s usage.State) bool {
		return slices.ContainsFunc(s.Arcs, func(a usage.Arc) bool { return a.Weight != s.Arcs[0].Weight })
	}
	generators, weighted := generatorsOf(m), flat || slices.ContainsFunc(m.States, uneven)
	if len(generators) == 0 || weighted && readPlan(located{Text: generators[0]}, new(usage.Problems)).ignoresWeights {
		return "weighted_random(edge_coverage(100))"
	}
	return generators[0]
}

type writer struct {
	*fit.Graph
	scripts   *scripts // nil if the graph has no guards or variables
	described []map[string]any
	generator string
	ids       fit.Names

	names, metas, rounded, guarded fit.Tally
}

func (w *writer) model() modelJSON {
	m := modelJSON{elementJSON: elementJSON{ID: w.Name, Name: w.Name, Properties: map[string]any{}}, Generator: w.generator}
	if w.checkMeta(w.Meta, w.Pos); len(w.described) == 1 {
		id, _ := w.described[0]["id"].(string)
		properties, _ := w.described[0]["properties"].(map[string]any)
		m.ID = cmp.Or(id, m.ID)
		maps.Copy(m.Properties, properties)
	}
	if m.Properties[meanLengthProperty] = w.MeanLength; w.scripts != nil {
		m.Actions = w.scripts.first
	}
	for s := range w.States {
		m.Vertices = append(m.Vertices, w.vertex(s))
	}
	for s, state := range w.States {
		edges := make([]edgeJSON, len(state.Arcs))
		for a, arc := range state.Arcs {
			edges[a] = w.edge(arc, len(m.Edges)+a)
			if edges[a].Source, edges[a].Target = m.Vertices[s].ID, m.Vertices[arc.To].ID; w.scripts != nil {
				raised := w.scripts.arcs[state.Name][a]
				edges[a].Guard, edges[a].Actions = raised.guard, raised.actions
			}
		}
		w.weigh(state, edges)
		m.Edges = append(m.Edges, edges...)
	}
	if m.Start = m.Vertices[0].ID; w.onlyHoldsStartEdge(m) {
		m.Start, m.Edges[0].Source, m.Vertices = m.Edges[0].ID, "", m.Vertices[1:]
	}
	return m
}

// onlyHoldsStartEdge reports whether the start is the state that reading makes for a start edge.
func (w *writer) onlyHoldsStartEdge(m modelJSON) bool {
	start := w.States[0]
	return len(w.described) > 0 && start.Name == startState && start.Meta == nil && len(start.Arcs) == 1 && m.Edges[0].Guard == "" &&
		len(m.Vertices[0].Requirements)+len(m.Vertices[0].Properties) == 0 &&
		!slices.ContainsFunc(m.Edges, func(e edgeJSON) bool { return e.Target == m.Start })
}

func (w *writer) checkMeta(meta any, pos usage.Pos) {
	if all, _ := meta.(map[string]any); meta != nil && (len(all) != 1 || ownMeta(meta) == nil) {
		w.metas.Add(pos, "left out, since %s cannot hold it: meta", formatName)
	}
}

func (w *writer) element(remarks *usage.Remarks, id string, pos usage.Pos) elementJSON {
	w.checkMeta(remarks.Meta, pos)
	origin, _ := OriginOf(remarks.Meta)
	if len(w.described) > 1 && origin.ID != "" {
		origin.ID = origin.Model + "." + origin.ID
	}
	e := elementJSON{ID: w.ids.Unique(cmp.Or(origin.ID, id), "%s_%d"), Requirements: w.Covers(remarks), Properties: map[string]any{}}
	maps.Copy(e.Properties, origin.Properties)
	for _, property := range []string{expectedProperty, stateProperty, endProperty, neverProperty} {
		delete(e.Properties, property)
	}
	if remarks.Expected != "" {
		e.Properties[expectedProperty] = remarks.Expected
	}
	return e
}

func (w *writer) vertex(s int) vertexJSON {
	state := &w.States[s]
	v := vertexJSON{elementJSON: w.element(state.Remarks, "n"+strconv.Itoa(s), state.Pos)}
	v.Name = strings.TrimSpace(state.Name)
	v.Shared, _ = ownMeta(state.Meta)["shared"].(string)
	if origin, ok := OriginOf(state.Meta); ok {
		v.Name = origin.Name // It is that of a test's method.
	}
	if v.Name != state.Name {
		v.Properties[stateProperty] = state.Name
	}
	if state.End && len(state.Arcs) > 0 {
		v.Properties[endProperty] = true
	}
	return v
}

func (w *writer) edge(arc fit.Arc, number int) edgeJSON {
	e := edgeJSON{elementJSON: w.element(&arc.Rule.Remarks, "e"+strconv.Itoa(number), arc.Pos)}
	e.Name = arc.Do
	e.Dependency, _ = ownMeta(arc.Rule.Meta)["dependency"].(int)
	if origin, ok := OriginOf(arc.Rule.Meta); arc.Rule.Name != "" && (!ok || !strings.HasSuffix(arc.Rule.Name, "#"+origin.ID)) {
		w.names.Add(arc.Pos, "left out, since %s cannot hold it: names of arcs", formatName)
	}
	return e
}

// weigh gives the edges of a vertex their weights. GraphWalker fails if they add
// up to the least bit more or less than 1, so one edge gets none and takes the rest.
func (w *writer) weigh(state fit.State, edges []edgeJSON) {
	weights, sum := make([]float64, len(edges)), 0.0
	for a := range edges {
		weights[a] = state.Arcs[a].Weight
		sum += weights[a]
	}
	if len(edges) == 0 || sum > 0 && slices.Min(weights) == slices.Max(weights) {
		return
	}
	const percent = 0.01
	// The rest should go to an edge that is always enabled, and that is heavy enough to keep its digits.
	rest, suited := 0, func(a int) bool { return edges[a].Guard == "" && weights[a] >= percent*sum }
	for a := range edges {
		if suited(a) && !suited(rest) || suited(a) == suited(rest) && weights[a] > weights[rest] {
			rest = a
		}
	}
	for a := range edges {
		e, share := &edges[a], 0.0
		if weights[a] == 0 {
			e.Properties[neverProperty], e.Weight = true, slack // To GraphWalker, 0 is no weight.
		} else if share = fit.Tidy(weights[a] / sum); a != rest {
			e.Weight = share
		}
		if share < percent {
			w.rounded.Add(state.Arcs[a].Pos, "GraphWalker draws in whole percents, so it will not keep this arc's share of %.3g; Sojourn does", share)
		}
		if e.Guard != "" {
			w.guarded.Add(state.Arcs[a].Pos, "while this guard is false, GraphWalker does not scale the other weights as Sojourn does, and fails if all that are left have one")
		}
	}
}
