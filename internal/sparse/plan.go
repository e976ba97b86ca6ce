package sparse

import (
	"context"
	"slices"
)

// limits bound a factorisation. Work is counted in multiply-adds of the dense
// kernel, for the factors and their selected inverse together.
type limits struct {
	entries, work float64
	// denseBias weighs the cost of a sparse pivot against that of a dense one.
	// At 0 no tail is treated as dense; at infinity everything is.
	denseBias float64
}

// defaultLimits allow a gigabyte of factors and half a minute of one core.
func defaultLimits() limits { return limits{entries: 125e6, work: 6e11, denseBias: 1} }

// blockWork is the work of eliminating k nodes that are linked to r later ones.
func blockWork(k, r float64) float64 {
	const perBlock, perScattered = 2000, 100 // the cost of indexing, in multiply-adds
	return k*k*k + 3*k*r*(k+r) + perScattered*r*r + perBlock
}

// plan is an order of elimination, and the fill that it causes. A node's place
// is its position in that order.
type plan struct {
	order      []int32 // the node at each place
	place      []int32 // by node
	owner      []int32 // by place: the block that holds it
	blocks     []block
	components []int32 // component i is blocks[components[i]:components[i+1]]
	borders    []int32
	entries    int
	work       float64
}

// block is a run of places that are eliminated together.
type block struct {
	first, size int32
	// borders[border:border+width] are the later places that the block is
	// linked to when its turn comes, in order.
	width  int32
	border int
	offset int // of its panels among the factors' entries
	// The parent of a block is the owner of its border's first place.
	child, sibling int32
}

func (b *block) end() int32 { return b.first + b.size }

func (b *block) entries() int { return int(b.size) * (int(b.size) + 2*int(b.width)) }

func (p *plan) border(b *block) []int32 { return p.borders[b.border : b.border+int(b.width)] }

// planner makes a plan, and gives up as soon as it passes the limits.
type planner struct {
	plan
	graph  graph
	limits limits
	// foreseen is the fill expected while ordering, which does not see the hubs.
	foreseen float64
	amd      minDegree
	index    []int32 // by node: its vertex in its piece, or one of the marks below
	piece    []int32
}

const (
	unseen = -1
	hub    = -2
)

func newPlan(ctx context.Context, r *reach, l limits) (plan, error) {
	p := planner{graph: newGraph(r), limits: l, index: filled[int32](nil, r.size(), unseen)}
	p.order = make([]int32, 0, len(r.nodes))
	p.components = make([]int32, 1, len(r.bounds))
	for i := range len(r.bounds) - 1 {
		if err := p.orderComponent(ctx, r.members(i)); err != nil {
			return plan{}, err
		}
		p.components = append(p.components, int32(len(p.blocks)))
	}
	p.place, p.owner = p.index, make([]int32, len(p.order))
	for id, b := range p.blocks {
		for place := b.first; place < b.end(); place++ {
			p.place[p.order[place]], p.owner[place] = place, int32(id)
		}
	}
	err := p.findBorders(ctx)
	return p.plan, err
}

// closeBlock makes a block of the nodes ordered since first.
func (p *planner) closeBlock(first int) {
	if size := len(p.order) - first; size > 0 {
		p.blocks = append(p.blocks, block{first: int32(first), size: int32(size), child: none, sibling: none})
	}
}

// orderComponent puts the hubs last. Without them a component often falls into
// pieces, and each of those is ordered alone, within the processor's cache.
func (p *planner) orderComponent(ctx context.Context, members []int32) error {
	var hubs []int32
	threshold := p.graph.hubDegree(members)
	for _, node := range members {
		if p.graph.degree(node) > threshold {
			p.index[node], hubs = hub, append(hubs, node)
		}
	}
	for _, node := range members {
		if p.index[node] == unseen {
			p.loadPiece(node)
			if err := p.orderPiece(ctx); err != nil {
				return err
			}
		}
	}
	p.order = append(p.order, hubs...)
	p.closeBlock(len(p.order) - len(hubs))
	return nil
}

// loadPiece gives amd the nodes that are joined to root other than by hubs.
func (p *planner) loadPiece(root int32) {
	p.amd.reset()
	p.piece, p.index[root] = append(p.piece[:0], root), 0
	for i := 0; i < len(p.piece); i++ {
		start := len(p.amd.links)
		for _, node := range p.graph.neighbours(p.piece[i]) {
			if p.index[node] == unseen {
				p.index[node] = int32(len(p.piece))
				p.piece = append(p.piece, node)
			}
			if p.index[node] != hub {
				p.amd.links = append(p.amd.links, p.index[node])
			}
		}
		p.amd.add(start)
	}
	p.amd.ready()
}

func (p *planner) orderPiece(ctx context.Context) error {
	for p.amd.left > 0 {
		degree, left := float64(p.amd.leastDegree()), float64(p.amd.left)
		if p.foreseen+degree*left > p.limits.entries {
			return errTooDense
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		// The rest is one dense block once a typical pivot would cost more
		// alone than it adds to that block.
		first, typical := len(p.order), left/float64(p.amd.live)
		if p.limits.denseBias*blockWork(typical, degree) > 3*typical*left*left {
			p.order, degree = p.amd.rest(p.order), 0
		} else {
			p.order = p.amd.eliminate(p.order)
		}
		for i, vertex := range p.order[first:] {
			p.order[first+i] = p.piece[vertex]
		}
		p.closeBlock(first)
		p.foreseen += float64(len(p.order)-first) * degree
	}
	return nil
}

// findBorders works out the fill exactly: a block is linked to its own nodes'
// neighbours, and to whatever its children were linked to.
func (p *planner) findBorders(ctx context.Context) error {
	seenBy := filled[int32](nil, len(p.order), none)
	for id := range int32(len(p.blocks)) {
		b := &p.blocks[id]
		b.border, b.offset = len(p.borders), p.entries
		link := func(place int32) {
			if place >= b.end() && seenBy[place] != id {
				seenBy[place] = id
				p.borders = append(p.borders, place)
			}
		}
		for child := b.child; child != none; child = p.blocks[child].sibling {
			for _, place := range p.border(&p.blocks[child]) {
				link(place)
			}
		}
		for _, node := range p.order[b.first:b.end()] {
			for _, other := range p.graph.neighbours(node) {
				link(p.place[other])
			}
		}
		b.width = int32(len(p.borders) - b.border)
		if border := p.border(b); len(border) > 0 {
			slices.Sort(border)
			parent := &p.blocks[p.owner[border[0]]]
			b.sibling, parent.child = parent.child, id
		}
		p.entries += b.entries()
		p.work += blockWork(float64(b.size), float64(b.width))
		if float64(p.entries) > p.limits.entries || p.work > p.limits.work {
			return errTooDense
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}
