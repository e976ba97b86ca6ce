package dot

import (
	"html"
	"maps"
	"regexp"
	"strings"

	"gonum.org/v1/gonum/graph/formats/dot/ast"

	"github.com/sojourn/sojourn/usage"
)

// attributes holds each value as it is shown: without quotes, escapes or markup.
type attributes map[string]string

type node struct {
	id string
	attributes
	pos     usage.Pos
	in, out []*edge
	name    string
	silent  bool // its edges are, unless they name a stimulus
}

type edge struct {
	from, to *node
	attributes
	pos     usage.Pos
	reading reading // of its label
}

// graph is what a file's statements come to, with defaults applied and subgraphs dissolved.
type graph struct {
	attributes
	nodes []*node
	edges []*edge

	byID   map[string]*node
	strict map[[2]*node]*edge // nil unless the graph is strict
	places locator
	markup *regexp.Regexp
}

// defaults are the attributes that new nodes and edges get. They are never changed, only replaced.
type defaults struct{ node, edge attributes }

func gather(source *ast.Graph, places locator) *graph {
	g := &graph{attributes: attributes{}, byID: map[string]*node{}, places: places, markup: regexp.MustCompile(`<[^>]*>|&#?\w+;`)}
	if source.Strict {
		g.strict = map[[2]*node]*edge{}
	}
	g.statements(source.Stmts, defaults{}, true)
	return g
}

// statements returns the nodes that they mention.
func (g *graph) statements(statements []ast.Stmt, d defaults, top bool) (mentioned []*node) {
	for _, statement := range statements {
		switch s := statement.(type) {
		case *ast.NodeStmt:
			n := g.node(s.Node, d)
			n.attributes, mentioned = n.with(g.read(s.Attrs)), append(mentioned, n)
		case *ast.EdgeStmt:
			mentioned = append(mentioned, g.chain(s, d)...)
		case *ast.Subgraph:
			mentioned = append(mentioned, g.statements(s.Stmts, d, false)...)
		case *ast.Attr:
			if given := g.read([]*ast.Attr{s}); top {
				maps.Copy(g.attributes, given)
			}
		case *ast.AttrStmt:
			switch given := g.read(s.Attrs); {
			case s.Kind == ast.NodeKind:
				d.node = d.node.with(given)
			case s.Kind == ast.EdgeKind:
				d.edge = d.edge.with(given)
			case top:
				maps.Copy(g.attributes, given)
			}
		}
	}
	return mentioned
}

func (a attributes) with(more attributes) attributes {
	if len(a) == 0 {
		return more
	} else if len(more) > 0 {
		a = maps.Clone(a)
		maps.Copy(a, more)
	}
	return a
}

// read keeps only the attributes that matter here, so that no file can make copying them slow.
func (g *graph) read(attrs []*ast.Attr) attributes {
	read := attributes{}
	for _, attr := range attrs {
		g.places.find(attr.Key)
		g.places.find(attr.Val)
		switch key := g.shown(attr.Key); key {
		case "label", "xlabel", "class", "shape", "style", "peripheries", "dir", "arrowhead", "stimulus", "probability", "prob", "p", "weight", "labels", "mean_length":
			read[key] = g.shown(attr.Val)
		}
	}
	return read
}

func (g *graph) node(written *ast.Node, d defaults) *node {
	pos, id := g.places.find(written.ID), unquote(written.ID)
	n := g.byID[id]
	if n == nil {
		n = &node{id: g.shown(written.ID), attributes: d.node, pos: pos}
		g.byID[id], g.nodes = n, append(g.nodes, n)
	}
	return n
}

// vertex returns the nodes at one end of an edge, each once.
func (g *graph) vertex(v ast.Vertex, d defaults) (nodes []*node) {
	if single, ok := v.(*ast.Node); ok {
		return []*node{g.node(single, d)}
	}
	seen := map[*node]bool{}
	for _, n := range g.statements(v.(*ast.Subgraph).Stmts, d, false) {
		if !seen[n] {
			seen[n], nodes = true, append(nodes, n)
		}
	}
	return nodes
}

// chain adds the edges of a statement such as a -> {b c} -> d.
func (g *graph) chain(s *ast.EdgeStmt, d defaults) (mentioned []*node) {
	groups := [][]*node{g.vertex(s.From, d)}
	for e := s.To; e != nil; e = e.To {
		groups = append(groups, g.vertex(e.Vertex, d))
	}
	pos := g.places.last
	own := g.read(s.Attrs)
	all := d.edge.with(own)
	for i, group := range groups {
		if mentioned = append(mentioned, group...); i == 0 {
			continue
		}
		for _, from := range groups[i-1] {
			for j := 0; j < len(group) && len(g.edges) <= MaxEdges; j++ {
				g.add(&edge{from: from, to: group[j], attributes: all, pos: pos}, own)
			}
		}
	}
	return mentioned
}

func (g *graph) add(e *edge, own attributes) {
	ends := [2]*node{e.from, e.to}
	if first := g.strict[ends]; first != nil {
		first.attributes = first.with(own)
		return
	} else if g.strict != nil {
		g.strict[ends] = e
	}
	g.edges = append(g.edges, e)
}

func unquote(id string) string {
	if len(id) >= 2 && id[0] == '"' {
		return id[1 : len(id)-1]
	}
	return id
}

// shown returns the text that Graphviz would show for an ID, on one line. It keeps \N, the node's own name.
func (g *graph) shown(id string) string {
	isHTML, text := strings.HasPrefix(id, "<"), unquote(id)
	if isHTML {
		text = text[1 : len(text)-1]
	} else if strings.Contains(text, `\`) {
		text = unescape(text)
	}
	if isHTML || strings.Contains(text, "&") {
		text = g.markup.ReplaceAllStringFunc(text, func(markup string) string {
			switch tag := strings.ToLower(markup); {
			case markup[0] == '&' || !isHTML:
				return html.UnescapeString(markup)
			case strings.HasPrefix(tag, "<br") || strings.HasPrefix(tag, "<td"):
				return " "
			}
			return ""
		})
	}
	return strings.Join(strings.Fields(text), " ")
}

// ownName stands for \N until the node is known.
const ownName = "\x00"

func unescape(text string) string {
	var plain []byte
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '\\' && i+1 < len(text) {
			switch i++; text[i] {
			case 'n', 'l', 'r':
				c = ' '
			case 'N':
				c = ownName[0]
			default:
				c = text[i]
			}
		}
		plain = append(plain, c)
	}
	return string(plain)
}
