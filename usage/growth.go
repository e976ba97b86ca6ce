package usage

import (
	"fmt"
	"math"
	"slices"

	"github.com/sojourn/sojourn/internal/value"
)

// growth counts how often a variable has been larger than ever before.
type growth struct {
	largest float64
	records int
}

func (g *growth) see(v any) (record bool) {
	if size := magnitude(v); size > g.largest {
		g.largest, g.records, record = size, g.records+1, true
	}
	return record
}

// checkGrowth gives up, long before the limits, on a variable that keeps growing
// far beyond every number written in the model. A number gets more patience if it
// seems to stop further on. Giving up too soon costs exactness, never correctness.
func (u *unfolder) checkGrowth(expanded Situation) error {
	const (
		endless   = "variable %q steers a guard and seems to grow without bound"
		lookAhead = 110_000 // records, at the latest; a jump can pass a bound that is met by equality
	)
	x := u.explorer
	for ; u.watched < len(x.values); u.watched++ {
		for i, v := range x.values[u.watched] {
			g := &u.growth[i]
			if !g.see(v) {
				continue
			}
			patience := 64 + 2*x.steering.largest
			if _, number := value.Number(v); number {
				patience = 1000 + 10*x.steering.largest
				if g.records == int(min(patience, lookAhead)) && u.growsFarAhead(i, expanded) {
					if x.steering.largest > MaxCopies {
						return u.giveUp(i, pastTheLimit)
					}
					return u.giveUp(i, endless)
				}
				patience *= 100
			}
			if float64(g.records) > patience {
				return u.giveUp(i, endless)
			}
		}
	}
	return nil
}

// growsFarAhead jumps to where the numbers that are growing would be at the
// limit on nodes, and reports whether one of them still grows there.
func (u *unfolder) growsFarAhead(variable int, from Situation) bool {
	const enough = 100 // records
	records, values := u.growth[variable].records, slices.Clone(u.explorer.Values(from))
	for i, v := range values {
		size, number := value.Number(v)
		if !number || u.growth[i].records < records/10 {
			continue
		}
		values[i] = size * float64(MaxCopies/records)
		if whole, ok := v.(int); ok {
			values[i] = whole * (MaxCopies / records)
		}
	}
	x, _ := u.Unfolding.Base.Explore() // It has worked before.
	x.values = append(x.values, values)
	waiting, found := []Situation{{from.Node, int32(len(x.values) - 1)}}, map[Situation]bool{}
	g := growth{largest: magnitude(values[variable])}
	for len(waiting) > 0 && len(found) < 5*len(u.found) && g.records < enough {
		last := len(waiting) - 1
		successors, _ := x.Successors(nil, waiting[last]) // No use may come here, so an error is nobody's.
		waiting = waiting[:last]
		for _, next := range successors {
			// After a reset the search would only climb again, far below.
			if v := x.Values(next.To)[variable]; !found[next.To] && magnitude(v) >= g.largest/2 {
				found[next.To], waiting = true, append(waiting, next.To)
				g.see(v)
			}
		}
	}
	return g.records >= enough
}

const pastTheLimit = "variable %q, with any others that steer guards, takes the chain past the limit of 2 million states"

func (u *unfolder) checkSize(limit int) error {
	const maxValueBytes = 256 << 20
	if len(u.found) <= limit && len(u.To) <= min(MaxMoves/2, 100*limit) && u.explorer.bytes <= maxValueBytes {
		return nil
	}
	if len(u.growth) == 0 {
		return &Unbounded{u.States[u.Start].Pos, "the chain passes the limit of 2 million states"}
	}
	return u.giveUp(u.mostVaried(), pastTheLimit)
}

// mostVaried returns the variable with the most different values in a sample.
func (u *unfolder) mostVaried() int {
	values, counts := u.explorer.values, make([]int, len(u.growth))
	for i := range counts {
		seen := map[string]bool{}
		for v := 0; v < len(values); v += len(values)/10_000 + 1 {
			seen[value.JSON(values[v][i])] = true
		}
		counts[i] = len(seen)
	}
	return slices.Index(counts, slices.Max(counts))
}

func (u *unfolder) giveUp(variable int, format string) error {
	name := u.explorer.steering.variables[variable]
	declared := slices.IndexFunc(u.data.variables, func(v Variable) bool { return v.Name == name })
	return &Unbounded{u.data.variables[declared].Pos, fmt.Sprintf(format, name)}
}

// magnitude is a number's size, or the length of a text, or how many values a list or map holds.
func magnitude(v any) float64 {
	if x, ok := value.Number(v); ok {
		return math.Abs(x)
	}
	if text, ok := v.(string); ok {
		return float64(len(text))
	}
	return float64(leaves(v))
}

func leaves(v any) (n int) {
	list, _ := value.List(v)
	entries, _ := value.Entries(v)
	for _, item := range list {
		n += 1 + leaves(item)
	}
	for _, entry := range entries {
		n += 1 + leaves(entry.Value)
	}
	return n
}
