package graphwalker

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/sojourn/sojourn/internal/suggest"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/fit"
	"github.com/sojourn/sojourn/usage/format/graphwalker/script"
)

// part is one model among those joined, with its ids resolved.
type part struct {
	*model
	title    string // unique
	scope    *script.Scope
	plan     plan
	nodes    []*node
	links    []*link
	nodeByID map[string]*node

	toldOfWeights bool
}

// node is a vertex on its way to being a state.
type node struct {
	*vertex
	part    *part
	state   string
	out     []*link
	group   []*node // the vertices of its shared state, in any model
	jumps   []*node
	stuck   bool // the guards can leave it no way out
	scripts []*script.Script
}

// link is an edge on its way to being an arc.
type link struct {
	*edge
	part     *part
	from, to *node // from is nil for an edge without a source
	when     *script.Script
	scripts  []*script.Script
}

func (n *node) blocked() bool { return n != nil && n.has(blockedProperty) }
func (l *link) blocked() bool { return l.has(blockedProperty) || l.from.blocked() || l.to.blocked() }

func (p *part) startsAt(id string) bool {
	return id != "" && slices.ContainsFunc(p.starts, func(start located) bool { return start.Text == id })
}

// resolve ties the edges to their vertices, and leaves out those that it cannot.
func (p *part) resolve(problems *usage.Problems) {
	p.nodeByID = make(map[string]*node, len(p.vertices))
	for _, v := range p.vertices {
		if v.id == "" {
			problems.Errorf(v.pos, "vertex %q has no id, so no edge can reach it; give it one", v.name)
		} else if first := p.nodeByID[v.id]; first != nil {
			problems.Errorf(v.pos, "the id %q belongs to the vertex at line %d already; give this one another", v.id, first.pos.Line)
		} else {
			p.nodeByID[v.id] = &node{vertex: v, part: p}
			p.nodes = append(p.nodes, p.nodeByID[v.id])
		}
	}
	edgeIDs := make(map[string]bool, len(p.edges))
	for _, e := range p.edges {
		l := &link{edge: e, part: p, from: p.nodeByID[e.source.Text], to: p.nodeByID[e.target.Text]}
		switch edgeIDs[e.id] = true; {
		case e.target.Text == "":
			problems.Errorf(e.pos, "edge %q leads nowhere; give it a targetVertexId", e.label())
		case l.to == nil:
			problems.Errorf(e.target.Pos, "edge %q leads to %s", e.label(), p.noVertex(e.target.Text, problems))
		// A model converted from yEd can still name the Start that it has lost.
		case l.from == nil && e.source.Text != "" && !p.startsAt(e.id):
			problems.Errorf(e.source.Pos, "edge %q comes from %s", e.label(), p.noVertex(e.source.Text, problems))
		default:
			p.links = append(p.links, l)
		}
	}
	for _, id := range p.path {
		if !edgeIDs[id.Text] {
			problems.Errorf(id.Pos, "the predefined path has %q, which is no edge's id; mend it or remove it", id.Text)
		}
	}
}

func (p *part) noVertex(id string, problems *usage.Problems) string {
	const mostHints = 30 // Each reads every id.
	hint := ""
	if len(*problems) < mostHints {
		hint = suggest.Hint(id, slices.Values(slices.Sorted(maps.Keys(p.nodeByID))), "mend the id, or add the vertex")
		if i := slices.IndexFunc(p.nodes, func(n *node) bool { return n.name == id }); i >= 0 {
			hint = fmt.Sprintf("; the vertex of that name has the id %q", p.nodes[i].id)
		}
	}
	return fmt.Sprintf("%q, which is no vertex's id%s", id, hint)
}

// unblock removes what is BLOCKED, and gives each vertex the edges that are left.
func (p *part) unblock(problems *usage.Problems) {
	for _, n := range p.nodes {
		if n.blocked() {
			problems.Notef(n.pos, "vertex %q is blocked, so it is left out with its edges", n.label())
		}
	}
	for _, l := range p.links {
		if l.has(blockedProperty) {
			problems.Notef(l.pos, "edge %q is blocked, so it is left out", l.label())
		} else if l.from != nil && !l.blocked() {
			l.from.out = append(l.from.out, l)
		}
	}
	p.nodes, p.links = slices.DeleteFunc(p.nodes, (*node).blocked), slices.DeleteFunc(p.links, (*link).blocked)
}

// linkShared lets each shared vertex jump to those of its name in other models.
func linkShared(nodes []*node, problems *usage.Problems) {
	const mostJumps = 1_000_000
	groups, jumps := map[string][]*node{}, 0
	for _, n := range nodes {
		if n.shared != "" {
			groups[n.shared] = append(groups[n.shared], n)
		}
	}
	for _, n := range nodes {
		n.group = groups[n.shared]
		if jumps += len(n.group); jumps > mostJumps {
			problems.Errorf(n.pos, "the shared states pass the limit of %d jumps; share %q among fewer vertices", mostJumps, n.shared)
			return
		}
		if !slices.ContainsFunc(n.group, func(other *node) bool { return len(other.out) > 0 }) {
			continue // There is no way out, so each is an end.
		}
		for _, other := range n.group {
			if other.part != n.part && (other.name != "" || len(other.out) > 0) {
				n.jumps = append(n.jumps, other)
			}
		}
	}
}

// numbered tells apart names that would otherwise be the same.
const numbered = "%s#%d"

// nameStates names each state after its vertex. A name that several models have
// gets the model's in front, and one that a model repeats gets the id behind.
func nameStates(nodes []*node) (taken fit.Names) {
	type inModel struct {
		*part
		name string
	}
	inAll, inOne := map[string]int{}, map[inModel]int{}
	for _, n := range nodes {
		own, _ := n.properties[stateProperty].(string)
		n.state = cmp.Or(own, n.name, n.shared, n.id)
		inAll[n.state]++
		inOne[inModel{n.part, n.state}]++
	}
	for _, n := range nodes {
		name, here := n.state, inOne[inModel{n.part, n.state}]
		if inAll[n.state] > here {
			name = n.part.title + "." + name
		}
		if here > 1 {
			name += "#" + n.id
		}
		n.state = taken.Unique(name, numbered)
	}
	return taken
}
