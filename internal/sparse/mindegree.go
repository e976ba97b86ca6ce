package sparse

import "slices"

const none = -1

// minDegree orders a graph by approximate minimum degree (Amestoy, Davis and
// Duff). An eliminated vertex becomes a clique, which stands for the links that
// its elimination makes between its neighbours. Vertices with the same
// neighbours merge into one, and are eliminated together as a block.
type minDegree struct {
	vertices []vertex
	cliques  []clique // by the vertex that made each
	links    []int32  // the vertices' lists, which never grow
	members  []int32  // the cliques' lists
	byDegree []int32  // heads of the lists of live vertices
	byHash   []int32  // heads of the lists of candidates to merge
	lowest   int32    // no live vertex has a lower degree
	left     int32    // the weight of the live vertices
	live     int32    // their number
	step     int32    // counts eliminations; a stamp that needs no clearing
}

type vertex struct {
	weight     int32 // the vertices merged here; 0 once it is merged away or eliminated
	step       int32 // the last step that found it next to the pivot
	start      int   // its list is links[start:start+length]:
	length     int32 // first the cliques that it is in, then its other neighbours
	cliques    int32
	degree     int32 // an upper bound on the weight of its neighbours
	prev, next int32 // in its list by degree or, during a step, next by hash
	hash       uint32
	twin, last int32 // the next and the last of the vertices merged here
}

type clique struct {
	start   int // its list is members[start:start+length]
	length  int32
	weight  int32 // of its members; 0 once another clique contains it
	step    int32 // the last step that counted outside
	outside int32 // the weight of its members that are not next to the pivot
}

// reset starts a new graph, to be given by add and then closed by ready.
func (m *minDegree) reset() {
	m.vertices, m.links, m.members = m.vertices[:0], m.links[:0], m.members[:0]
}

// add makes a vertex of the links appended since start.
func (m *minDegree) add(start int) {
	length := int32(len(m.links) - start)
	m.vertices = append(m.vertices, vertex{
		weight: 1, start: start, length: length, degree: length, twin: none, last: int32(len(m.vertices)),
	})
}

func (m *minDegree) ready() {
	n := len(m.vertices)
	m.cliques = filled(m.cliques, n, clique{})
	m.byDegree, m.byHash = filled(m.byDegree, n, none), filled(m.byHash, n, none)
	m.lowest, m.left, m.live, m.step = 0, int32(n), int32(n), 0
	for v := range int32(n) {
		m.enqueue(v)
	}
}

// filled returns n copies of a value, in the given buffer if it has room.
func filled[T any](buffer []T, n int, value T) []T {
	buffer = slices.Grow(buffer[:0], n)[:n]
	for i := range buffer {
		buffer[i] = value
	}
	return buffer
}

func (m *minDegree) list(v *vertex) []int32 { return m.links[v.start : v.start+int(v.length)] }

func (m *minDegree) enqueue(id int32) {
	v := &m.vertices[id]
	v.prev, v.next = none, m.byDegree[v.degree]
	if v.next != none {
		m.vertices[v.next].prev = id
	}
	m.byDegree[v.degree], m.lowest = id, min(m.lowest, v.degree)
}

func (m *minDegree) dequeue(v *vertex) {
	if v.next != none {
		m.vertices[v.next].prev = v.prev
	}
	if v.prev != none {
		m.vertices[v.prev].next = v.next
	} else {
		m.byDegree[v.degree] = v.next
	}
}

// leastDegree returns the degree of the next pivot. Some vertex must be left.
func (m *minDegree) leastDegree() int32 {
	for m.byDegree[m.lowest] == none {
		m.lowest++
	}
	return m.lowest
}

// retire removes a vertex, and appends all that were merged into it to block.
func (m *minDegree) retire(id int32, block []int32) []int32 {
	m.left -= m.vertices[id].weight
	m.live--
	m.vertices[id].weight = 0
	for ; id != none; id = m.vertices[id].twin {
		block = append(block, id)
	}
	return block
}

// rest appends all remaining vertices to block.
func (m *minDegree) rest(block []int32) []int32 {
	for id := range m.vertices {
		if m.vertices[id].weight > 0 {
			block = m.retire(int32(id), block)
		}
	}
	return block
}

// eliminate removes a vertex of least degree, with those that it leaves with no
// neighbours of their own, and appends them to block.
func (m *minDegree) eliminate(block []int32) []int32 {
	pivot := m.byDegree[m.leastDegree()]
	m.step++
	m.dequeue(&m.vertices[pivot])
	block = m.retire(pivot, block)
	start := len(m.members)
	m.gatherNeighbours(&m.vertices[pivot])
	neighbours := m.members[start:]
	m.countOutside(neighbours)

	weight := int32(0)
	for _, id := range neighbours {
		v := &m.vertices[id]
		if !m.relink(v, pivot) {
			block = m.retire(id, block)
			continue
		}
		weight += v.weight
		v.hash %= uint32(len(neighbours))
		v.next, m.byHash[v.hash] = m.byHash[v.hash], id
	}
	for hash := range neighbours {
		m.mergeTwins(m.byHash[hash])
		m.byHash[hash] = none
	}

	m.members = m.members[:start]
	for _, id := range neighbours {
		if v := &m.vertices[id]; v.weight > 0 {
			v.degree = min(v.degree+weight, m.left) - v.weight
			m.enqueue(id)
			m.members = append(m.members, id)
		}
	}
	m.cliques[pivot] = clique{start: start, length: int32(len(m.members) - start), weight: weight}
	return block
}

// gatherNeighbours appends the pivot's neighbours to members, and dissolves its cliques.
func (m *minDegree) gatherNeighbours(pivot *vertex) {
	gather := func(ids []int32) {
		for _, id := range ids {
			if v := &m.vertices[id]; v.weight > 0 && v.step != m.step {
				v.step = m.step
				m.dequeue(v)
				m.members = append(m.members, id)
			}
		}
	}
	list := m.list(pivot)
	for _, id := range list[:pivot.cliques] {
		if c := &m.cliques[id]; c.weight > 0 {
			gather(m.members[c.start : c.start+int(c.length)])
			c.weight = 0
		}
	}
	gather(list[pivot.cliques:])
}

func (m *minDegree) countOutside(neighbours []int32) {
	for _, id := range neighbours {
		v := &m.vertices[id]
		for _, id := range m.list(v)[:v.cliques] {
			c := &m.cliques[id]
			if c.step != m.step {
				c.step, c.outside = m.step, c.weight
			}
			c.outside -= v.weight
		}
	}
}

// relink replaces all that the pivot's clique covers in a neighbour's list by
// that clique, and bounds the neighbour's degree outside it. It reports whether
// anything is outside.
func (m *minDegree) relink(v *vertex, pivot int32) bool {
	list := m.list(v)
	kept, degree, hash := 0, 0, uint32(0)
	for _, id := range list[:v.cliques] {
		if c := &m.cliques[id]; c.outside > 0 {
			list[kept] = id
			kept, degree, hash = kept+1, degree+int(c.outside), hash+uint32(id)
		} else {
			c.weight = 0
		}
	}
	cliques := kept
	for _, id := range list[v.cliques:] {
		if u := &m.vertices[id]; u.weight > 0 && u.step != m.step {
			list[kept] = id
			kept, degree, hash = kept+1, degree+int(u.weight), hash+uint32(id)
		}
	}
	// There is room: the list has lost the pivot, or a clique that held it.
	list[kept] = list[cliques]
	list[cliques] = pivot
	v.cliques, v.length, v.hash = int32(cliques+1), int32(kept+1), hash
	v.degree = int32(min(int(v.degree), degree))
	return degree > 0
}

// mergeTwins merges those vertices of a list by hash that have the same neighbours.
func (m *minDegree) mergeTwins(id int32) {
	for ; id != none; id = m.vertices[id].next {
		v := &m.vertices[id]
		for other := v.next; other != none && v.weight > 0; other = m.vertices[other].next {
			if u := &m.vertices[other]; u.weight > 0 && m.sameList(u, v) {
				m.vertices[v.last].twin, v.last = other, u.last
				v.weight, u.weight = v.weight+u.weight, 0
				m.live--
			}
		}
	}
}

// sameList compares two lists. Cliques stand in the order that they were made,
// so only the other neighbours need sorting.
func (m *minDegree) sameList(u, v *vertex) bool {
	a, b := m.list(u), m.list(v)
	if len(a) != len(b) || !slices.Equal(a[:u.cliques], b[:v.cliques]) {
		return false
	}
	slices.Sort(a[u.cliques:])
	slices.Sort(b[v.cliques:])
	return slices.Equal(a, b)
}
