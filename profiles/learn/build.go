package learn

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sojourn/sojourn/profiles/eventlog"
	"github.com/sojourn/sojourn/usage"
)

// names hands out each name once.
type names map[string]bool

func (taken names) claim(name string) string {
	free := name
	for n := 2; taken[free]; n++ {
		free = fmt.Sprintf("%s (%d)", name, n)
	}
	taken[free] = true
	return free
}

// model lists the start first, then the busiest states, and the busiest arcs of each.
func (n *counts) model(kinds []eventlog.Kind, takes bool) *usage.Model {
	arcs, visits, order := n.arcs, make([]int, len(n.states)), make([]int32, len(n.states))
	for _, a := range arcs {
		visits[a.from] += a.total()
		order[a.from] = a.from
	}
	slices.SortFunc(order[1:], func(a, b int32) int {
		return cmp.Or(cmp.Compare(visits[b], visits[a]), slices.Compare(n.states[a][:], n.states[b][:]))
	})
	taken := names{}
	for _, kind := range kinds {
		taken[kind.Name] = true
	}
	start, end, leave := taken.claim("Start"), taken.claim("End"), taken.claim("leave")
	states := make([]usage.State, len(n.states))
	states[0].Name = start
	for _, s := range order[1:] {
		var events []string
		for _, event := range slices.Backward(n.states[s][:]) {
			if event > 0 {
				events = append(events, kinds[event-1].Name)
			}
		}
		if states[s].Name = events[0]; len(events) > 1 {
			states[s].Name = taken.claim(strings.Join(events, " > "))
		}
	}
	for _, a := range arcs {
		written, detail := usage.Arc{To: end, Weight: usage.Weigh(float64(a.total()))}, usage.Detail{}
		if a.event == leaving {
			detail.Name = leave
		} else {
			written.Do, written.To, detail.Input = kinds[a.event].Name, states[a.to].Name, kinds[a.event].Input
		}
		if takes {
			detail.Takes = rounded(time.Duration(min(a.waited/float64(a.total()), 1<<62)))
		}
		if detail.Name != "" || detail.Input != nil || detail.Takes > 0 {
			written.Detail = new(detail)
		}
		states[a.from].Arcs = append(states[a.from].Arcs, written)
	}
	m := &usage.Model{Start: start, Ends: []string{end}}
	for _, s := range order {
		m.States = append(m.States, states[s])
	}
	return m
}

// rounded keeps a time to within half a percent.
func rounded(d time.Duration) time.Duration {
	const ms = time.Millisecond
	for _, unit := range []time.Duration{time.Minute, time.Second, 100 * ms, 10 * ms, ms, time.Microsecond} {
		if d >= 100*unit {
			return d.Round(unit)
		}
	}
	return d
}
