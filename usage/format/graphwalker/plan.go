package graphwalker

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sojourn/sojourn/internal/suggest"
	"github.com/sojourn/sojourn/usage"
)

// Defaults is what a model's files say about how to test it.
type Defaults struct {
	Cover    bool          // a generator stops at some coverage
	Duration time.Duration // the longest that a generator runs, or 0
	Seed     uint64        // 0 is none
}

// DefaultsOf returns the defaults of a model that came from GraphWalker. Any other has none.
func DefaultsOf(m *usage.Model) (d Defaults) {
	meta := ownMeta(m.Meta.Data)
	seed, _ := meta["seed"].(int)
	d.Seed = uint64(seed)
	for _, generator := range generatorsOf(m) {
		p := readPlan(located{Text: generator}, new(usage.Problems))
		d.Cover, d.Duration = d.Cover || p.cover, max(d.Duration, p.duration)
	}
	return d
}

// describedIn returns what a model's Meta says of each of GraphWalker's models that it was made of.
func describedIn(m *usage.Model) (described []map[string]any) {
	models, _ := ownMeta(m.Meta.Data)["models"].([]any)
	for _, model := range models {
		fields, _ := model.(map[string]any)
		described = append(described, fields)
	}
	return described
}

func generatorsOf(m *usage.Model) (generators []string) {
	for _, fields := range describedIn(m) {
		if generator, ok := fields["generator"].(string); ok {
			generators = append(generators, generator)
		}
	}
	return generators
}

// plan is the part of a model's generator that has a counterpart here.
type plan struct {
	ignoresWeights, cover bool
	duration              time.Duration
	elements              float64  // vertices and edges to walk
	goals                 []string // vertices, any of which stops the walk
}

func readPlan(generator located, problems *usage.Problems) plan {
	generators, err := parseGenerators(generator.Text)
	if err != nil {
		problems.Warnf(generator.Pos, "the generator %.80q is ignored: %v; write it like random(edge_coverage(100))", generator.Text, err)
		return plan{}
	}
	r := planReader{pos: generator.Pos, problems: problems}
	weighted := false
	for _, g := range generators {
		switch strings.TrimSuffix(g.key(), "path") {
		case "weightedrandom":
			weighted = true
		case "random", "quickrandom":
			r.ignoresWeights = true
		case "shortestallpaths", "newyorkstreetsweeper":
			r.ignoresWeights, r.cover = true, true
		case "astar":
			r.ignoresWeights = true
			r.note(term{word: g.word}, "--strategy likely gives the likeliest cases")
		case "predefined":
			r.note(term{word: g.word}, "run --suite replays cases that you list")
			continue
		default:
			problems.Warnf(r.pos, "the generator %q is not one of GraphWalker's own, so only its stop condition counts%s", g.word,
				suggest.Hint(g.word, slices.Values([]string{"random", "weighted_random", "quick_random", "a_star", "shortest_all_paths"}), ""))
		}
		if len(g.terms) > 0 { // Before the condition, old files have a seed.
			r.condition(g.terms[len(g.terms)-1], len(generators) == 1)
		}
	}
	r.ignoresWeights = r.ignoresWeights && !weighted
	return r.plan
}

type planReader struct {
	plan
	pos      usage.Pos
	problems *usage.Problems
}

func (r *planReader) note(t term, instead string) {
	r.problems.Notef(r.pos, "the generator's %.80s has no counterpart; %s", t, instead)
}

// condition reads a stop condition. It is enough if it alone stops the walk.
func (r *planReader) condition(t term, enough bool) {
	if t.joins() {
		for _, operand := range t.terms {
			r.condition(operand, enough && t.word == "or")
		}
		return
	}
	var argument string
	if len(t.terms) == 1 {
		argument = t.terms[0].word
	}
	amount, err := strconv.ParseFloat(argument, 64)
	counted := err == nil && amount > 0 && amount < 1e9
	switch key := t.key(); {
	case counted && (key == "edgecoverage" || key == "vertexcoverage" || key == "requirementcoverage" || key == "dependencyedgecoverage"):
		if r.cover = true; key == "dependencyedgecoverage" || amount < 100 {
			r.note(t, "a covering suite takes every edge")
		}
	case counted && key == "length":
		r.elements += amount
	case counted && (key == "timeduration" || key == "time"):
		r.duration += time.Duration(amount * float64(time.Second))
	case key == "reachedvertex" && enough:
		r.goals = append(r.goals, argument)
	case strings.HasPrefix(key, "reached"):
		r.note(t, "--end names a state where cases end")
	default:
		r.note(t, "--cases, --duration and --target say when to stop")
	}
}

// assumeLength gives an endless model the length that its generators ask for, or else the usual one.
func (j *joiner) assumeLength(endless bool) {
	longest := slices.MaxFunc(j.parts, func(a, b *part) int { return cmp.Compare(a.plan.elements, b.plan.elements) })
	const most = 10_000 // Lengths vary, and the longest must stay far below the limit on a case.
	switch elements, pos := longest.plan.elements, longest.generator.Pos; {
	case endless && elements > 0:
		j.MeanLength = min(max(elements/2, 1), most)
		j.Problems.Notef(pos, "from the generator's length, which counts vertices and edges, a case has %v steps on average; change that with --mean-length or --end", j.MeanLength)
	case endless:
		ends := j.Ends
		j.Ends = nil // AssumeLength does not see that guards can keep a use from them.
		j.AssumeLength()
		j.Ends = ends
	case elements > 0:
		j.Problems.Notef(pos, "the generator's length is not used, since every use reaches an end; --mean-length shortens cases")
	}
}

// addGoals ends a use where a generator stops.
func (j *joiner) addGoals() {
	for _, p := range j.parts {
		for _, goal := range p.plan.goals {
			j.endAt(p, goal)
		}
	}
}

func (j *joiner) endAt(p *part, goal string) {
	pos, found := p.generator.Pos, false
	if len(j.parts) > 1 {
		j.Problems.Notef(pos, "the generator's reached_vertex(%s) stops only one of several models, so it is not used; --end names a state where cases end", goal)
		return
	}
	for _, n := range p.nodes {
		if n.name != goal {
			continue
		}
		if found = true; !slices.Contains(j.Ends, n.state) {
			j.Ends = append(j.Ends, n.state)
			j.Problems.Notef(pos, "cases end at %q, as the generator says; change that with --end or --mean-length", n.state)
		}
	}
	if !found {
		j.Problems.Warnf(pos, "the generator stops at %q, which is no vertex's name; mend it, or pass --end", goal)
	}
}
