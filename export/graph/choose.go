package graph

import (
	"cmp"
	"container/heap"
	"fmt"
	"math"
	"slices"

	"github.com/sojourn/sojourn/export/text"
	"github.com/sojourn/sojourn/internal/suggest"
	"github.com/sojourn/sojourn/usage"
)

// surround keeps the arcs within depth of a state, whichever way they point.
func (v *view) surround(name string, depth int) error {
	v.centre = int32(slices.IndexFunc(v.States, func(s usage.StateInfo) bool { return s.Name == name }))
	if v.centre == usage.None {
		return v.noSuchState(name)
	} else if v.folded && !v.inTop(v.centre) {
		return fmt.Errorf("%q is in a called model, which folding leaves out", name)
	}
	neighbours := make([][]int32, len(v.States))
	for _, arc := range v.arcs {
		for _, to := range v.arrivals(arc) {
			from := v.Arcs[arc].From
			neighbours[from], neighbours[to] = append(neighbours[from], to), append(neighbours[to], from)
		}
	}
	v.distance = slices.Repeat([]int32{math.MaxInt32}, len(v.States))
	v.distance[v.centre] = 0
	for queue := []int32{v.centre}; len(queue) > 0; queue = queue[1:] {
		for _, next := range neighbours[queue[0]] {
			if v.distance[next] == math.MaxInt32 {
				v.distance[next], queue = v.distance[queue[0]]+1, append(queue, next)
			}
		}
	}
	all := len(v.arcs)
	v.arcs = slices.DeleteFunc(v.arcs, func(arc int32) bool { return int(v.remoteness(arc)) >= min(depth, math.MaxInt32) })
	v.omit("Only what is within %s of %s: %s of %s.", text.Counted(depth, "arc"), text.Clip(name, 60), text.Count(len(v.arcs)), text.Counted(all, "arc"))
	return nil
}

func (v *view) noSuchState(name string) error {
	names := make([]string, len(v.States))
	for i, state := range v.States {
		names[i] = state.Name
	}
	if meant, ok := suggest.Nearest(name, slices.Values(names)); ok {
		return fmt.Errorf("%q is not a state; did you mean %q?", name, meant)
	}
	return fmt.Errorf("%q is not a state", name)
}

// arrivals returns where an arc leads, at once and after its call. Mostly they are the same.
func (v *view) arrivals(arc int32) [2]int32 { return [2]int32{v.head(arc), v.Arcs[arc].To} }

// remoteness is how many arcs lie between the centre and an arc.
func (v *view) remoteness(arc int32) int32 {
	return min(v.distance[v.Arcs[arc].From], v.distance[v.head(arc)], v.distance[v.Arcs[arc].To])
}

// trim keeps limit arcs: the pinned ones, and then the most used. Without use,
// which has a figure for each arc, it goes by probability.
func (v *view) trim(limit int, use []float64, pinned []int32) {
	all, by := len(v.arcs), "most used"
	if use == nil {
		by = "most probable"
	}
	if v.centre != usage.None {
		if use == nil {
			use = v.shares
		}
		slices.SortFunc(v.arcs, func(a, b int32) int {
			return cmp.Or(cmp.Compare(v.remoteness(a), v.remoteness(b)), cmp.Compare(use[b], use[a]), cmp.Compare(a, b))
		})
		v.arcs, by = v.arcs[:limit], "nearest and "+by
	} else {
		v.arcs, by = v.grow(limit, use, pinned), by+", going out from the start"
		if !slices.ContainsFunc(v.arcs, func(arc int32) bool { return v.States[v.Arcs[arc].To].End }) {
			if route := v.routeToEnd(); len(route) <= limit/3 {
				v.arcs = v.grow(limit, use, slices.Concat(pinned, route))
			}
		}
	}
	if len(pinned) > 0 {
		by = "ways to failures, then the " + by
	}
	slices.Sort(v.arcs)
	v.omit("Only %s of %s are drawn: the %s.", text.Count(len(v.arcs)), text.Counted(all, "arc"), by)
}

// grow starts with the pinned arcs, and keeps adding the best arc that leaves a
// state which is in already, so that the picture hangs together.
func (v *view) grow(limit int, use []float64, pinned []int32) (kept []int32) {
	var waiting frontier
	entered, taken := map[int32]bool{}, map[int32]bool{}
	enter := func(state int32, chance float64) {
		if entered[state] {
			return
		}
		entered[state] = true
		for arc, last := v.ArcsFrom(state); arc < last; arc++ {
			c := candidate{arc, chance * v.typicalShare(arc)}
			if use != nil {
				c.score = use[arc]
			}
			heap.Push(&waiting, c)
		}
	}
	take := func(c candidate) {
		if !taken[c.arc] && len(kept) < limit {
			taken[c.arc], kept = true, append(kept, c.arc)
			for _, state := range v.arrivals(c.arc) {
				enter(state, c.score)
			}
		}
	}
	enter(v.Start, 1)
	for _, arc := range pinned {
		take(candidate{arc, 0})
	}
	for len(kept) < limit && len(waiting) > 0 {
		take(heap.Pop(&waiting).(candidate))
	}
	return kept
}

// typicalShare returns an arc's probability, or an even share where a mix has no single one.
func (v *view) typicalShare(arc int32) float64 {
	if math.IsNaN(v.shares[arc]) {
		first, last := v.ArcsFrom(v.Arcs[arc].From)
		return 1 / float64(last-first)
	}
	return v.shares[arc]
}

// routeToEnd returns a shortest way from the start to an end, if there is one.
func (v *view) routeToEnd() (route []int32) {
	via := slices.Repeat([]int32{usage.None}, len(v.States))
	for queue := []int32{v.Start}; len(queue) > 0; queue = queue[1:] {
		if state := queue[0]; v.States[state].End {
			for ; state != v.Start; state = v.Arcs[via[state]].From {
				route = append(route, via[state])
			}
			break
		}
		for arc, last := v.ArcsFrom(queue[0]); arc < last; arc++ {
			if to := v.Arcs[arc].To; via[to] == usage.None && v.shares[arc] != 0 {
				via[to], queue = arc, append(queue, to)
			}
		}
	}
	return route
}

type candidate struct {
	arc   int32
	score float64
}

// frontier is a heap of candidates, the best first.
type frontier []candidate

func (f frontier) Len() int      { return len(f) }
func (f frontier) Swap(i, j int) { f[i], f[j] = f[j], f[i] }
func (f *frontier) Push(c any)   { *f = append(*f, c.(candidate)) }

func (f frontier) Less(i, j int) bool {
	return cmp.Or(cmp.Compare(f[j].score, f[i].score), cmp.Compare(f[i].arc, f[j].arc)) < 0
}

func (f *frontier) Pop() any {
	last := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return last
}
