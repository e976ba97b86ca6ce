package cover

import (
	"math"
	"slices"
	"sync"

	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
)

// Progress is one pass over a plan: what is covered, what is being tried, and
// what the system has let down. It is safe to share between goroutines.
//
// Every case aims at a goal, and either meets it or uses up some of the
// patience that there is for it. So every pass ends.
type Progress struct {
	plan *Plan

	mutex   sync.Mutex
	next    int     // of the plan's cases
	left    []int32 // of each goal
	free    []int32 // what is left, and no case is on its way to
	unsent  map[int32][]usage.Preset
	spent   map[int32]setback // of the patience for each goal, which is 1
	doubts  map[place]setback
	arcs    []arcHistory
	finders map[*problem]*finder
}

// place is an edge of a problem.
type place struct {
	problem *problem
	edge    int32
}

// setback is how much has gone wrong, and what did last.
type setback struct {
	amount float64
	why    Reason
}

func (s setback) plus(more setback) setback { return setback{s.amount + more.amount, more.why} }

type arcHistory struct {
	setback
	worked bool // at some time
}

// Start begins a pass.
func (p *Plan) Start() *Progress {
	r := &Progress{
		plan: p, left: slices.Clone(p.real.need), free: slices.Clone(p.real.need), unsent: map[int32][]usage.Preset{},
		spent: map[int32]setback{}, doubts: map[place]setback{}, arcs: make([]arcHistory, len(p.goals.chain.Arcs)), finders: map[*problem]*finder{},
	}
	r.free[anyCase] = 0
	for i, group := range p.goals.groups {
		r.unsent[p.goals.firstGroup+int32(i)] = slices.Clone(group.rows)
	}
	return r
}

// Suite returns the cases of the pass.
func (r *Progress) Suite() *walk.Suite {
	return &walk.Suite{Strategy: "cover", Guide: func() walk.Guide { return &guide{Progress: r} }}
}

// Gaps returns what the plan could cover, and the pass has not so far.
func (r *Progress) Gaps() []Gap {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	p := r.plan.real
	unfinished := r.nearest(p, root, nil, r.wanted(p)) != nil
	return p.goals.gaps(func(goal int32) Reason {
		switch {
		case r.left[goal] == 0:
			return ""
		case r.spent[goal].amount >= 1:
			return r.spent[goal].why
		case unfinished:
			return Stopped
		}
		return r.obstacle(goal)
	})
}

// obstacle says what bars a shortest way to a goal.
func (r *Progress) obstacle(goal int32) Reason {
	p := r.plan.real
	last := p.meeting.Of(goal)[0]
	for _, e := range append(p.path(p.fromRoot, p.edges[last].from), last) {
		if doubt := r.doubt(p, e); doubt.amount >= barred {
			return doubt.why
		}
	}
	return Stopped
}

// An edge in doubt is avoided where there is another way, and barred in the end.
const suspect, barred = 0.25, 1

// doubt is how much an edge has let the plan down since it last did not.
// What all the copies of its arc have done counts for a third.
func (r *Progress) doubt(p *problem, e int32) setback {
	if len(r.doubts) == 0 || p.edges[e].move == none {
		return setback{}
	}
	arc := r.arcs[p.arc(e)]
	if own := r.doubts[place{p, e}]; own.amount > arc.amount/3 {
		return own
	}
	return setback{arc.amount / 3, arc.why}
}

func (r *Progress) addDoubt(p *problem, e int32, s setback) {
	arc := &r.arcs[p.arc(e)]
	r.doubts[place{p, e}], arc.setback = r.doubts[place{p, e}].plus(s), arc.plus(s)
}

// trust notes that an edge went as planned.
func (r *Progress) trust(p *problem, e int32) {
	r.arcs[p.arc(e)] = arcHistory{worked: true}
	delete(r.doubts, place{p, e})
}

// tries returns how often to try a branch: so often that one of its weight
// would be missed in one run of a thousand, within limits.
func tries(c *usage.Chain, node, move int32) float64 {
	const fewest, most = 10, 1000
	arc := c.Arc[move]
	own, all := 0.0, 0.0
	for m := c.First[node]; m < c.First[node+1]; m++ {
		if other := c.Arc[m]; other-c.Arcs[other].Branch == arc-c.Arcs[arc].Branch {
			if all += c.P[m]; other == arc {
				own += c.P[m]
			}
		}
	}
	if own == 0 {
		return fewest
	}
	return min(max(math.Ceil(math.Log(0.001)/math.Log1p(-own/all)), fewest), most)
}

// tire uses up patience for a goal, and gives it up when there is none left.
func (r *Progress) tire(goal int32, s setback) {
	if r.spent[goal] = r.spent[goal].plus(s); r.spent[goal].amount >= 1 {
		r.free[goal] = 0
	}
}

func (r *Progress) wanted(p *problem) func(e int32) bool {
	return func(e int32) bool { return p.serves(r.free, e) }
}

// nearest returns a path to a wanted edge that avoids those that are shut, and
// those in doubt if it can. It returns nil if there is none.
func (r *Progress) nearest(p *problem, from int32, shut map[int32]bool, wanted func(e int32) bool) []int32 {
	if r.finders[p] == nil {
		r.finders[p] = newFinder(p.graph)
	}
	for _, limit := range [...]float64{suspect, barred} {
		open := func(e int32) bool { return r.doubt(p, e).amount < limit && !shut[e] }
		if path := r.finders[p].nearest(from, open, func(e int32) bool { return wanted(e) && open(e) }); path != nil || len(r.doubts) == 0 {
			return path
		}
	}
	return nil
}

// planned returns the next of the plan's cases that still serves and is not in doubt, or nil.
func (r *Progress) planned() []int32 {
	p := r.plan.real
	for r.next < len(r.plan.cases) {
		c := r.plan.cases[r.next]
		if r.next++; slices.ContainsFunc(c, func(e int32) bool { return p.serves(r.free, e) }) &&
			!slices.ContainsFunc(c, func(e int32) bool { return r.doubt(p, e).amount >= suspect }) {
			return c
		}
	}
	return nil
}

// leg is an edge that a case is on its way to, with the goals that it has claimed there.
type leg struct {
	edge   int32
	claims []int32
	row    usage.Preset // nil unless it has claimed one
}

// claim keeps other cases from going after what a path meets.
func (r *Progress) claim(p *problem, path []int32) []leg {
	legs, claims := make([]leg, len(path)), make([]int32, 0, len(path))
	for i, e := range path {
		first := len(claims)
		for _, goal := range p.met.Of(e) {
			if r.free[goal] == 0 {
				continue
			}
			r.free[goal]--
			if claims = append(claims, goal); goal == p.edges[e].rows {
				legs[i].row, r.unsent[goal] = r.unsent[goal][0], r.unsent[goal][1:]
			}
		}
		legs[i].edge, legs[i].claims = e, claims[first:]
	}
	return legs
}

// release gives back what legs have claimed.
func (r *Progress) release(p *problem, legs []leg) {
	for _, l := range legs {
		for _, goal := range l.claims {
			if r.left[goal] == 0 || r.spent[goal].amount >= 1 {
				continue
			}
			if r.free[goal]++; goal == p.edges[l.edge].rows {
				r.unsent[goal] = append(r.unsent[goal], l.row)
			}
		}
	}
}

// sent notes that a leg's step went to the system, with its row if it has one.
func (r *Progress) sent(p *problem, l *leg) {
	if rows := p.edges[l.edge].rows; l.row != nil {
		r.left[rows]--
		l.claims = slices.DeleteFunc(l.claims, func(goal int32) bool { return goal == rows })
		if r.spent[rows].amount < 1 {
			delete(r.spent, rows) // The next row has its own patience.
		}
	}
}

// took notes that an edge was taken, whoever had claimed its goals.
func (r *Progress) took(p *problem, e int32) {
	for _, goal := range p.met.Of(e) {
		if goal != p.edges[e].rows {
			r.left[goal], r.free[goal] = 0, 0
		}
	}
}
