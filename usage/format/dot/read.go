// Package dot reads and writes models as Graphviz graphs: a node is a state, and an edge an arc.
package dot

import (
	"bytes"
	"cmp"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	graphviz "gonum.org/v1/gonum/graph/formats/dot"

	"github.com/sojourn/sojourn/internal/textin"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/fit"
)

// MaxEdges is the most edges that a graph can have.
const MaxEdges = 2_000_000

// Read reads a directed graph. The name is for messages.
func Read(r io.Reader, name string) (*usage.Model, error) {
	file := usage.InFile(name)
	text, err := textin.ReadDocument(r)
	if err != nil {
		return nil, usage.Errorf(file, "%v", err)
	}
	// The parser's checks recurse at each brace and each arrow.
	if bytes.Count(text, []byte("->"))+bytes.Count(text, []byte("--")) > 2*MaxEdges || bytes.Count(text, []byte("{")) > MaxEdges/4 {
		return nil, tooLarge(file)
	}
	parsed, err := graphviz.ParseBytes(append(text, '\n')) // A last comment needs its line's end.
	switch {
	case err != nil:
		return nil, syntaxError(file, err)
	case len(parsed.Graphs) > 1:
		return nil, usage.Errorf(file, "the file has %d graphs, and a model is one; put each in a file of its own", len(parsed.Graphs))
	case !parsed.Graphs[0].Directed:
		return nil, usage.Errorf(file, "the graph is undirected, and an arc has a direction; write digraph and ->")
	}
	places := locator{rest: text, last: file, next: file.At(1, 1)}
	places.find("{")
	g := gather(parsed.Graphs[0], places)
	if len(g.edges) > MaxEdges {
		return nil, tooLarge(file)
	} else if g.connect(); len(g.edges) == 0 {
		return nil, usage.Errorf(file, "the graph has no edges; add one for each arc")
	}
	m := &usage.Model{Pos: file, OpenEnded: true}
	if id := g.shown(parsed.Graphs[0].ID); len(id) > 1 { // Most graphs are called G.
		m.Name = id
	}
	g.fill(m)
	return m, nil
}

func tooLarge(file usage.Pos) error {
	return usage.Errorf(file, "the graph is past the limit of %d edges or %d subgraphs; a large model can be a table (.csv)", MaxEdges, MaxEdges/4)
}

// syntaxError takes the position out of the parser's message, whose type is not exported.
func syntaxError(file usage.Pos, err error) error {
	parts := regexp.MustCompile(`(?s)^(\d+):(\d+): error: (?:.*; got: (?:unknown/invalid token )?)?(.*)`).FindStringSubmatch(err.Error())
	if parts == nil {
		return usage.Errorf(file, "this is not valid DOT: %.200s", err)
	}
	line, _ := strconv.Atoi(parts[1])
	column, _ := strconv.Atoi(parts[2])
	return usage.Errorf(file.At(line, column), "this is not valid DOT: %.80s is not expected here; check the brackets, put quotes round a name or a label "+
		"that is more than a word, and write a list of nodes as {a b}", parts[3])
}

// connect turns the edges the way that their arrows point, and drops what only steers the layout.
func (g *graph) connect() {
	var drawn []*edge
	for _, e := range g.edges {
		if strings.Contains(e.attributes["style"], "invis") {
			continue
		}
		if e.attributes["dir"] != "back" {
			drawn = append(drawn, e)
		}
		if dir := e.attributes["dir"]; dir == "back" || dir == "both" {
			drawn = append(drawn, &edge{from: e.to, to: e.from, attributes: e.attributes, pos: e.pos})
		}
	}
	g.edges = drawn
	for _, e := range drawn {
		e.from.out, e.to.in = append(e.from.out, e), append(e.to.in, e)
	}
}

func (g *graph) fill(m *usage.Model) {
	if text, ok := g.attributes["mean_length"]; ok {
		var err error
		if m.MeanLength, err = strconv.ParseFloat(text, 64); err != nil {
			m.Problems.Errorf(m.Pos, "mean_length is %q; it must be a number", text)
		}
	}
	if g.nodes[0].attributes["class"] == "start" && g.nodes[0].isMarker() {
		g.undraw(m)
	}
	// A node with no edges is a title or a legend, unless it is marked as an end.
	g.nodes = slices.DeleteFunc(g.nodes, func(n *node) bool { return n.in == nil && n.out == nil && !n.isMarkedEnd() })
	g.nameNodes()
	all := len(g.nodes)
	if start := g.start(m); start != nil {
		if len(g.nodes) < all {
			g.nameNodes() // A marker that is gone leaves its name free.
		}
		m.Start = start.name
	}
	// In a Markov chain, a state with only a loop is an end, but not where the ends are said in another way.
	loopsEnd := m.MeanLength == 0 && !slices.ContainsFunc(g.nodes, (*node).isMarkedEnd)
	labels := newLabelling(g, &m.Problems)
	for _, n := range g.nodes {
		state := usage.State{Name: n.name, Pos: n.pos}
		absorbs := !slices.ContainsFunc(n.out, func(e *edge) bool { return e.to != n })
		if absorbs && (n.out == nil || loopsEnd || n.isMarkedEnd()) && n.name != m.Start {
			m.Ends = append(m.Ends, n.name)
		} else if state.Arcs = labels.arcs(n); n.isMarkedEnd() {
			m.Ends = append(m.Ends, n.name)
		}
		m.States = append(m.States, state)
	}
}

// nameNodes names each state by its label, unless others have that too.
func (g *graph) nameNodes() {
	uses := map[string]int{}
	for _, n := range g.nodes {
		n.name = strings.ReplaceAll(n.attributes["label"], ownName, n.id)
		uses[n.name]++
	}
	var names fit.Names
	for _, n := range g.nodes {
		if n.name != "" && uses[n.name] > 1 {
			n.name += " (" + n.id + ")"
		}
		n.name = names.Unique(cmp.Or(n.name, n.id, "start"), "%s #%d")
	}
}

func (n *node) isMarkedEnd() bool {
	peripheries, _ := strconv.Atoi(n.attributes["peripheries"])
	return peripheries > 1 || slices.Contains([]string{"doublecircle", "doubleoctagon", "msquare"}, strings.ToLower(n.attributes["shape"]))
}

func saysStart(text string) bool {
	return slices.Contains([]string{"start", "init", "initial", "begin", "enter"}, strings.Trim(strings.ToLower(text), "_0 "))
}

// isMarker reports whether a node is only the tail of the arrow that points at the start.
func (n *node) isMarker() bool {
	label, labelled := n.attributes["label"]
	blank := labelled && label == ""
	shape := strings.ToLower(n.attributes["shape"])
	bare := shape == "none" || shape == "plaintext" || shape == "plain"
	unseen := shape == "point" || strings.Contains(n.attributes["style"], "invis") || blank && (bare || saysStart(n.id))
	return n.in == nil && n.out != nil && (unseen || n.id == "" || bare && saysStart(n.name))
}

// start finds where a use begins, and takes out a marker that is no state.
func (g *graph) start(m *usage.Model) *node {
	where := func(is func(*node) bool) []*node {
		return slices.DeleteFunc(slices.Clone(g.nodes), func(n *node) bool { return n.out == nil || !is(n) })
	}
	if markers := where((*node).isMarker); len(markers) > 0 {
		return g.marked(m, markers)
	}
	if named := where(func(n *node) bool { return saysStart(n.name) || strings.EqualFold(n.attributes["shape"], "Mdiamond") }); len(named) == 1 {
		return named[0]
	}
	sources := where(func(n *node) bool { return !slices.ContainsFunc(n.in, func(e *edge) bool { return e.from != n }) })
	if len(sources) == 1 {
		return sources[0]
	}
	first := g.edges[0].from
	m.Problems.Notef(first.pos, "no node is marked as the start, so it is the first edge's, %q, unless --start names another", first.name)
	return first
}

func (g *graph) marked(m *usage.Model, markers []*node) *node {
	marker := markers[0]
	if len(markers) > 1 {
		m.Problems.Notef(markers[1].pos, "this is a second mark of a start, and a model has one")
		return nil
	}
	label := marker.out[0].label()
	if len(marker.out) > 1 || label != "" && !saysStart(label) && label != "1" {
		marker.silent = true // The arrows are a choice of starts, or a first step.
		return marker
	}
	g.nodes = slices.DeleteFunc(g.nodes, func(n *node) bool { return n == marker })
	return marker.out[0].to
}
