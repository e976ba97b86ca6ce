package cover_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
	"github.com/sojourn/sojourn/walk/cover"
	"github.com/sojourn/sojourn/walk/values"
)

var criteria = []cover.Criterion{cover.States, cover.Arcs, cover.Pairs, cover.Stimuli, cover.Requirements}

// walkToy plans a toy's suite and checks each case by the toy's own rules. It
// returns a nil plan for a toy that is no valid model.
func walkToy(t *testing.T, toy *toy, criterion cover.Criterion, maxSteps int) (*cover.Plan, toyBest) {
	t.Helper()
	text := toy.yaml("s") + toy.yaml("c")
	chain, err := usage.Compile(testmodel.YAML(t, toy.yaml("s"), "c.yaml", toy.yaml("c")), usage.Options{})
	if err != nil || criterion == cover.Requirements && len(chain.Requirements) == 0 {
		return nil, toyBest{}
	}
	options := cover.Options{Criterion: criterion}
	if toy.rows {
		options.Inputs = &values.Options{}
	}
	g := walk.New(chain, walk.Options{Seed: 1, MaxSteps: maxSteps})
	plan, err := cover.New(t.Context(), g, options)
	require.NoError(t, err, text)
	var got toyBest
	all, progress := map[string]bool{}, plan.Start()
	for c, err := range progress.Suite().Cases(t.Context(), g, 0) {
		require.NoError(t, err, text)
		place, covered := toy.begin(criterion)
		for i, arc := range c.Path {
			a, q := toyArc{name: "return"}, 0
			if int(arc) < chain.Written {
				a = toy.arcs[slices.IndexFunc(toy.arcs, func(a toyArc) bool { return a.name == chain.Label(arc) })]
			}
			if a.input {
				q = c.Inputs[i].(map[string]any)["q"].(int)
			}
			next, more, ok := toy.take(criterion, place, a, q)
			require.True(t, ok, "%s cannot be taken in %v\n%s", a.name, place, text)
			place, covered = next, append(covered, more...)
		}
		require.True(t, toy.mayEnd(place), text)
		for _, name := range covered {
			all[name] = true
		}
		require.LessOrEqual(t, chain.Steps(c.Path), g.MaxSteps, text)
		got.cases, got.steps = got.cases+1, got.steps+chain.Steps(c.Path)
	}
	require.Empty(t, progress.Gaps(), text)
	require.Equal(t, [2]int{plan.Cases, plan.Steps}, [2]int{got.cases, got.steps}, text)
	got.covered = slices.Sorted(maps.Keys(all))
	return plan, got
}

func TestSuitesOfSmallModelsAreTheShortest(t *testing.T) {
	for _, shape := range []toyShape{{}, {guards: true}, {calls: true}, {inputs: true}, {guards: true, inputs: true}, {true, true, true}} {
		t.Run(fmt.Sprintf("%+v", shape), func(t *testing.T) {
			r, compared := rand.New(rand.NewPCG(3, 4)), 0
			for i := range 60 {
				toy, criterion := randomToy(r, shape), criteria[i%len(criteria)]
				plan, got := walkToy(t, toy, criterion, 0)
				if plan == nil {
					continue
				}
				if want, ok := toy.best(criterion); ok {
					require.Equal(t, want, got, "%s\n%s%s", criterion, toy.yaml("s"), toy.yaml("c"))
					require.Equal(t, want.steps, plan.LeastSteps, "%s\n%s%s", criterion, toy.yaml("s"), toy.yaml("c"))
					if plan.Cases > 0 {
						priced, err := plan.PricedSteps(t.Context())
						require.NoError(t, err)
						require.LessOrEqual(t, priced, want.steps)
					}
					compared++
				}
			}
			require.Greater(t, compared, 25)
		})
	}
}

func TestNoCasePassesTheLimitOnSteps(t *testing.T) {
	r, split := rand.New(rand.NewPCG(5, 6)), 0
	for i := range 300 {
		toy, criterion := randomToy(r, toyShape{guards: i%2 == 0}), criteria[i%3]
		free, all := walkToy(t, toy, criterion, 0)
		if free == nil {
			continue
		}
		plan, got := walkToy(t, toy, criterion, 3+i%4)
		require.LessOrEqual(t, plan.LeastSteps, plan.Steps)
		if !slices.ContainsFunc(plan.Gaps, func(gap cover.Gap) bool { return gap.Why == cover.TooFar }) {
			require.Equal(t, all.covered, got.covered, toy.yaml("s"))
			split += min(1, max(0, plan.Cases-free.Cases))
		}
	}
	require.Greater(t, split, 10)
}
