package mincost

const none = -1

// A surplus that is lifted again and again is most likely cut off, and what many
// surveys leave is soon moved from the other side. Both limits only save time.
const mostLifts, mostSurveys = 4, 16

// pusher is the state of a maximum flow over the arcs that cost nothing.
type pusher struct {
	tight, firstTight []int32 // those arcs, node by node
	current           []int32 // the first of a node's that may still lead down
	height            []int32 // at most the number of arcs to a lack
	lifts             []int32 // of each node, since the survey
	order             []int32
	// The nodes with a surplus are in a list for each height.
	head, next []int32
	highest    int32
}

func newPusher(nodes int) pusher {
	array := func() []int32 { return make([]int32, nodes+1) }
	return pusher{firstTight: array(), current: array(), height: array(), lifts: array(), order: array(), head: array(), next: array()}
}

// push moves surpluses towards lacks, the highest first. What does not arrive
// stays where it got to, since any flow on these arcs is a cheapest one.
func (n *network) push() {
	for i := 0; i < mostSurveys && n.survey(); i++ {
		for n.highest > 0 {
			if v := n.head[n.highest]; v == none {
				n.highest--
			} else {
				n.head[n.highest] = n.next[v]
				n.discharge(v)
			}
		}
	}
}

// survey makes the heights exact, and reports whether any surplus can reach a lack.
func (n *network) survey() bool {
	stuck, order := int32(len(n.surplus)), n.order[:0]
	for v, s := range n.surplus {
		if n.height[v], n.head[v] = stuck, none; s < 0 {
			n.height[v], order = 0, append(order, int32(v))
		}
	}
	copy(n.current, n.firstTight)
	clear(n.lifts)
	n.highest = 0
	for i := 0; i < len(order); i++ {
		v := order[i]
		if n.surplus[v] > 0 {
			n.activate(v)
		}
		for _, t := range n.tight[n.firstTight[v]:n.firstTight[v+1]] {
			if a := &n.arcs[t]; a.back > 0 && n.height[a.to] == stuck {
				n.height[a.to], order = n.height[v]+1, append(order, a.to)
			}
		}
	}
	return n.highest > 0
}

// activate lists a node with a surplus.
func (n *network) activate(v int32) {
	h := n.height[v]
	n.next[v], n.head[h], n.highest = n.head[h], v, max(n.highest, h)
}

// discharge pushes a node's surplus down, or else lifts the node.
func (n *network) discharge(v int32) {
	first, last := n.firstTight[v], n.firstTight[v+1]
	for ; n.current[v] < last; n.current[v]++ {
		a := &n.arcs[n.tight[n.current[v]]]
		if a.room == 0 || n.height[a.to] >= n.height[v] {
			continue
		}
		amount, before := min(n.surplus[v], a.room), n.surplus[a.to]
		a.room, a.back = a.room-amount, a.back+amount
		n.arcs[a.twin].room, n.arcs[a.twin].back = a.back, a.room
		if n.surplus[a.to] += amount; before <= 0 && before+amount > 0 {
			n.height[a.to] = max(n.height[a.to], 1)
			n.activate(a.to)
		}
		if n.surplus[v] -= amount; n.surplus[v] == 0 {
			return
		}
	}
	stuck := int32(len(n.surplus))
	n.height[v], n.current[v] = stuck, first
	for _, t := range n.tight[first:last] {
		if a := &n.arcs[t]; a.room > 0 {
			n.height[v] = min(n.height[v], n.height[a.to]+1)
		}
	}
	if n.lifts[v]++; n.height[v] < stuck && n.lifts[v] <= mostLifts {
		n.activate(v)
	}
}
