package cover

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk/values"
)

// anyCase is the goal of having a case at all. The criterion's elements come
// next, then the groups of rows, then the pairs.
const anyCase, firstElement = 0, 1

// goals numbers all that a suite has to cover.
type goals struct {
	chain     *usage.Chain
	criterion Criterion
	mayStop   bool // the model has a mean length

	firstGroup int32
	groups     []rowGroup
	groupsOf   map[int32][]int32 // the goals of each arc with rows, by its first branch

	firstPair int32
	pairsOf   []int32 // where the pairs that begin with each written arc begin
	// The pairs with a return from a call between them are numbered as they are found.
	across   [][2]int32
	acrossOf map[[2]int32]int32

	presets []usage.Preset // of edges; the first is nil
}

// rowGroup is the rows of an arc's inputs that are alike to the guards.
type rowGroup struct {
	arc      int32
	steering usage.Preset // what they have in common
	rows     []usage.Preset
}

// newGoals takes a nil explorer where nothing is known of the guards.
func newGoals(c *usage.Chain, x *usage.Explorer, options Options) (*goals, error) {
	g := &goals{chain: c, criterion: options.Criterion, groupsOf: map[int32][]int32{}, acrossOf: map[[2]int32]int32{}, presets: []usage.Preset{nil}}
	for move := range int32(len(c.To)) {
		g.mayStop = g.mayStop || c.Leaves(move)
	}
	elements := map[Criterion]int{States: len(c.States), Arcs: c.Written, Pairs: c.Written, Stimuli: len(c.Stimuli), Requirements: len(c.Requirements)}
	g.firstGroup = firstElement + int32(elements[g.criterion])
	if options.Inputs != nil && c.HasInputs() {
		if err := g.groupRows(x, *options.Inputs); err != nil {
			return nil, err
		}
	}
	g.firstPair = g.firstGroup + int32(len(g.groups))
	g.pairsOf = []int32{g.firstPair}
	for arc := 0; arc < c.Written && g.criterion == Pairs; arc++ {
		first, last := g.followers(int32(arc))
		if g.pairsOf = append(g.pairsOf, g.pairsOf[arc]+last-first); g.pairsOf[arc+1]-g.firstPair > MaxPairs {
			return nil, errTooManyPairs()
		}
	}
	return g, nil
}

func errTooManyPairs() error {
	return fmt.Errorf("%w: its pairs pass the limit of %d; cover the arcs instead", ErrTooLarge, MaxPairs)
}

func (g *goals) groupRows(x *usage.Explorer, options values.Options) error {
	if options.Cache == nil {
		options.Cache = &values.Cache{}
	}
	for arc := range int32(g.chain.Written) {
		a := &g.chain.Arcs[arc]
		if a.Input == nil || a.Branch > 0 {
			continue
		}
		rows, err := values.Rows(a.Input, options)
		if err != nil {
			return fmt.Errorf("%v: the input of %s: %w", a.Pos, g.chain.Describe(arc), err)
		}
		places := map[string]int{}
		for _, row := range rows {
			steering := maps.Clone(row)
			maps.DeleteFunc(steering, func(path string, _ any) bool { return x == nil || !x.Steers(arc, path) })
			key := fmt.Sprintf("%#v", steering)
			if _, known := places[key]; !known {
				places[key] = len(g.groups)
				g.groupsOf[arc] = append(g.groupsOf[arc], g.firstGroup+int32(len(g.groups)))
				g.groups = append(g.groups, rowGroup{arc: arc, steering: steering})
			}
			g.groups[places[key]].rows = append(g.groups[places[key]].rows, row)
		}
	}
	return nil
}

func (g *goals) count() int32 { return g.firstAcross() + int32(len(g.across)) }

func (g *goals) firstAcross() int32 { return g.pairsOf[len(g.pairsOf)-1] }

// group returns the rows that a goal stands for, or nil.
func (g *goals) group(goal int32) *rowGroup {
	if goal < g.firstGroup || goal >= g.firstPair {
		return nil
	}
	return &g.groups[goal-g.firstGroup]
}

// whole returns the first branch of a move's arc, which stands for them all.
func (g *goals) whole(move int32) int32 {
	arc := g.chain.Arc[move]
	return arc - g.chain.Arcs[arc].Branch
}

// need returns how many times a goal has to be met.
func (g *goals) need(goal int32) int32 {
	if group := g.group(goal); group != nil {
		return int32(len(group.rows))
	}
	return 1
}

// followers returns the range of the arcs that are written to come next after one.
func (g *goals) followers(arc int32) (first, last int32) {
	state := g.chain.Arcs[arc].Enters
	if g.chain.States[state].End {
		return 0, 0
	}
	return g.chain.ArcsFrom(state)
}

func (g *goals) pair(before, arc int32) int32 {
	if first, last := g.followers(before); first <= arc && arc < last {
		return g.pairsOf[before] + arc - first
	}
	key := [2]int32{before, arc}
	if _, known := g.acrossOf[key]; !known {
		g.acrossOf[key], g.across = g.count(), append(g.across, key)
	}
	return g.acrossOf[key]
}

// appendMet appends the goals that taking an edge meets, each once.
func (g *goals) appendMet(met []int32, e *edge) []int32 {
	o, first := g.chain.Outline, len(met)
	element := func(elements ...int32) {
		for _, element := range elements {
			if element != none && !slices.Contains(met[first:], firstElement+element) {
				met = append(met, firstElement+element)
			}
		}
	}
	arc, state := int32(none), int32(none)
	if e.from == root {
		met, state = append(met, anyCase), o.Start
	} else if e.move != none {
		if arc = g.chain.Arc[e.move]; o.Arcs[arc].Enters != o.Start { // Every case meets the start anyway.
			state = o.Arcs[arc].Enters
		}
	}
	written := arc != none && int(arc) < o.Written
	switch g.criterion {
	case States:
		element(state)
	case Requirements:
		if state != none {
			element(o.States[state].Covers...)
		}
		if written {
			element(o.Arcs[arc].Covers...)
		}
	case Stimuli:
		if written {
			element(o.Arcs[arc].Stimulus)
		}
	case Arcs, Pairs:
		if written {
			element(arc)
		}
	}
	for _, goal := range [...]int32{e.rows, e.pair} {
		if goal != none {
			met = append(met, goal)
		}
	}
	return met
}

// gaps lists the goals for which why has a reason. Rows and pairs are left out
// where their arc is listed.
func (g *goals) gaps(why func(goal int32) Reason) (gaps []Gap) {
	listed := func(arc int32) bool {
		return (g.criterion == Arcs || g.criterion == Pairs) && why(firstElement+arc) != ""
	}
	for goal := int32(firstElement); goal < g.count(); goal++ {
		reason := why(goal)
		if reason == "" {
			continue
		}
		if goal < g.firstGroup {
			gaps = append(gaps, Gap{g.describeElement(goal - firstElement), reason})
		} else if group := g.group(goal); group != nil {
			if !listed(group.arc) {
				gaps = append(gaps, Gap{g.describeRows(group), reason})
			}
		} else if pair := g.arcsOf(goal); !listed(pair[0]) && !listed(pair[1]) {
			gaps = append(gaps, Gap{g.chain.Describe(pair[0]) + " then " + g.chain.Describe(pair[1]), reason})
		}
	}
	return gaps
}

func (g *goals) arcsOf(pair int32) [2]int32 {
	if pair >= g.firstAcross() {
		return g.across[pair-g.firstAcross()]
	}
	after, _ := slices.BinarySearch(g.pairsOf, pair+1)
	first, _ := g.followers(int32(after - 1))
	return [2]int32{int32(after - 1), first + pair - g.pairsOf[after-1]}
}

func (g *goals) describeElement(i int32) string {
	switch g.criterion {
	case States:
		return "state " + g.chain.States[i].Name
	case Stimuli:
		return "stimulus " + g.chain.Stimuli[i]
	case Requirements:
		return "requirement " + g.chain.Requirements[i]
	}
	return g.chain.Describe(i)
}

func (g *goals) describeRows(group *rowGroup) string {
	var fixed []string
	mask := g.chain.Mask()
	for path, part := range g.chain.Arcs[group.arc].Input.Parts() {
		v, steers := group.steering[path]
		if !steers {
			continue
		}
		text := value.JSON(v)
		if option, isOption := v.(usage.Option); isOption {
			if text = fmt.Sprint("option ", option+1); int(option) < len(part.Items) && part.Items[option].Kind == usage.ConstantDomain {
				text = value.JSON(part.Items[option].Value.Data)
			}
		}
		if mask != nil { // It may be one of the model's secrets.
			text = usage.Masked
		}
		fixed = append(fixed, strings.TrimSuffix("input."+path, ".")+" = "+text)
	}
	if len(fixed) == 0 {
		return "some rows of inputs of " + g.chain.Describe(group.arc)
	}
	return g.chain.Describe(group.arc) + " with " + strings.Join(fixed, ", ")
}
