package learn

import (
	"cmp"
	"maps"
	"slices"

	"github.com/sojourn/sojourn/profiles/eventlog"
	"github.com/sojourn/sojourn/usage"
)

// frontier is the situations that a case can be in after some events.
type frontier struct {
	// places is those situations, and then the ones that silent arcs lead to from them.
	places  []int32
	members int
	silent  []link // with those into a place before those out of it, unless they loop
	loops   bool
	steps   map[move]*step
}

// link is an edge between places, by their positions in their frontiers.
type link struct {
	from int32
	edge
}

// move is what a case does next.
type move struct {
	event int32 // or leaving
	last  bool
}

// step is all the ways to make a move from a frontier. Where the case ends, the
// links only say from where it can. With no links, the case leaves the model.
type step struct {
	number   int32
	from, to *frontier
	event    int32
	links    []link
}

// segment is steps from a frontier of one situation up to the next such, or to
// the end of a case. Segments are independent, and the same ones come again and
// again, so that estimation costs no more for a long log than for a short one.
type segment struct {
	steps []*step
	count float64
}

// tracker follows cases through a model, and keeps each segment once.
type tracker struct {
	*space
	kinds            []eventlog.Kind
	stimuli          []int32 // of each kind, or None
	frontiers        map[string]*frontier
	steps            int32
	segments         []*segment
	segmentIndex     map[string]*segment
	followed, unused int

	open    []*step // of the segment in hand
	numbers []int32
	key     []byte
}

func newTracker(s *space, kinds []eventlog.Kind) *tracker {
	t := &tracker{space: s, kinds: kinds, frontiers: map[string]*frontier{}, segmentIndex: map[string]*segment{}}
	index := map[string]int32{}
	for i, name := range s.chain.Stimuli {
		index[name] = int32(i) + 1
	}
	for _, kind := range kinds {
		t.stimuli = append(t.stimuli, index[kind.Name]-1)
	}
	return t
}

func (t *tracker) follow(c eventlog.Case) error {
	at, err := t.frontierOf([]int32{0})
	for i := 0; err == nil; i++ {
		next := move{event: leaving}
		if i < len(c.Events) {
			next = move{c.Events[i], i == len(c.Events)-1}
		}
		s := at.steps[next]
		if s == nil {
			if s, err = t.newStep(at, next); err != nil {
				break
			}
		}
		t.open, t.numbers, at = append(t.open, s), append(t.numbers, s.number), s.to
		if at == nil || at.members == 1 {
			t.closeSegment()
		}
		if at == nil {
			if t.unused += len(c.Events) - i; len(s.links) > 0 {
				t.followed++
			}
			break
		}
	}
	return err
}

func (t *tracker) closeSegment() {
	t.key = keyOf(t.key[:0], t.numbers)
	s := t.segmentIndex[string(t.key)]
	if s == nil {
		s = &segment{steps: slices.Clone(t.open)}
		t.segmentIndex[string(t.key)], t.segments = s, append(t.segments, s)
	}
	s.count++
	t.open, t.numbers = t.open[:0], t.numbers[:0]
}

func (t *tracker) newStep(from *frontier, next move) (s *step, err error) {
	s = &step{number: t.steps, from: from, event: next.event}
	from.steps[next], t.steps = s, t.steps+1
	for i, place := range from.places {
		if next.event == leaving && t.ends(place) {
			s.links = append(s.links, link{int32(i), edge{fixed: 1}})
		}
		for _, e := range t.edges[place] {
			if next.event != leaving && e.stimulus != usage.None && e.stimulus == t.stimuli[next.event] {
				s.links = append(s.links, link{int32(i), e})
			}
		}
	}
	if next.event == leaving || len(s.links) == 0 {
		return s, nil
	}
	// A case that goes on has not ended, which under a mean length it always might have.
	if goesOn := func(l link) bool { return !t.ends(l.to) }; !next.last && slices.ContainsFunc(s.links, goesOn) {
		s.links = slices.DeleteFunc(s.links, func(l link) bool { return !goesOn(l) })
	}
	var members []int32
	for _, l := range s.links {
		members = append(members, l.to)
	}
	slices.Sort(members)
	members = slices.Compact(members)
	for i := range s.links {
		position, _ := slices.BinarySearch(members, s.links[i].to)
		s.links[i].to = int32(position)
	}
	s.to, err = t.frontierOf(members)
	return s, cmp.Or(err, t.grow(len(s.links), 0))
}

func (t *tracker) frontierOf(members []int32) (*frontier, error) {
	t.key = keyOf(t.key[:0], members)
	if f := t.frontiers[string(t.key)]; f != nil {
		return f, nil
	}
	f := &frontier{places: slices.Clone(members), members: len(members), steps: map[move]*step{}}
	t.frontiers[string(t.key)] = f
	position := map[int32]int32{}
	for i, place := range members {
		position[place] = int32(i)
	}
	var out [][]link
	for i := 0; i < len(f.places); i++ {
		edges, err := t.edgesOf(f.places[i])
		if err = cmp.Or(err, t.grow(1, len(f.places))); err != nil {
			return nil, err
		}
		out = append(out, nil)
		for _, e := range edges {
			if e.stimulus != usage.None {
				continue
			} else if _, known := position[e.to]; !known {
				position[e.to], f.places = int32(len(f.places)), append(f.places, e.to)
			}
			e.to = position[e.to]
			out[i] = append(out[i], link{int32(i), e})
		}
	}
	f.sortSilent(out)
	return f, nil
}

// sortSilent is Kahn's topological sort. What a loop holds back comes last.
func (f *frontier) sortSilent(out [][]link) {
	waits := make([]int, len(out))
	for _, l := range slices.Concat(out...) {
		waits[l.to]++
	}
	for place := range out {
		if waits[place] == 0 {
			f.silent, out[place] = append(f.silent, out[place]...), nil
		}
	}
	for i := 0; i < len(f.silent); i++ {
		to := f.silent[i].to
		if waits[to]--; waits[to] == 0 {
			f.silent, out[to] = append(f.silent, out[to]...), nil
		}
	}
	held := slices.Concat(out...)
	f.silent, f.loops = append(f.silent, held...), len(held) > 0
}

// departures lists where cases left the model, the commonest first. Likeliest
// returns the member of its last frontier that a segment is put down to.
func (t *tracker) departures(likeliest func(*segment) int) []Departure {
	cases := map[Departure]int{}
	for _, s := range t.segments {
		if last := s.steps[len(s.steps)-1]; len(last.links) == 0 {
			cases[t.departure(last, last.from.places[likeliest(s)])] += int(s.count)
		}
	}
	all := slices.Collect(maps.Keys(cases))
	for i, d := range all {
		all[i].Cases = cases[d]
	}
	slices.SortFunc(all, func(a, b Departure) int {
		return cmp.Or(b.Cases-a.Cases, cmp.Compare(a.State, b.State), cmp.Compare(a.Event, b.Event), cmp.Compare(a.Why, b.Why))
	})
	return all
}

func (t *tracker) departure(s *step, place int32) Departure {
	// Past silent arcs that leave no choice, as into and out of a call, is where the user really is.
	for range s.from.places {
		if edges := t.edges[place]; len(edges) == 1 && edges[0].stimulus == usage.None && !t.ends(edges[0].to) {
			place = edges[0].to
		}
	}
	d := Departure{State: t.chain.States[t.stateOf(place)].Name, Why: Stopped}
	if s.event == leaving {
		return d
	}
	first, last := t.chain.ArcsFrom(t.stateOf(place))
	switch d.Event = t.kinds[s.event].Name; {
	case t.stimuli[s.event] == usage.None:
		d.Why = UnknownEvent
	case t.ends(place):
		d.Why = Ended
	case slices.ContainsFunc(t.chain.Arcs[first:last], func(a usage.ArcInfo) bool { return a.Stimulus == t.stimuli[s.event] }):
		d.Why = Disabled
	default:
		d.Why = NoArc
	}
	return d
}
