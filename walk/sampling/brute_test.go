package sampling_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
)

const login = `
start: Form
end: In
states:
  Form:
    arcs:
      - {do: right, to: In, weight: 4}
      - {do: wrong, to: Form, weight: 1}
`

// tangle has all that makes one path several: a mix, a mean length, calls and
// an input that steers. Its cases are short, so that enumeration finds nearly all.
const tangle = `
start: A
end: Z
mean_length: 2
vars: {n: 0}
states:
  A:
    arcs:
      - {do: add, to: A, weight: 3, when: n < 3, input: {k: {one_of: {1: 3, 2: 1}}}, set: {n: n + input.k}}
      - {do: in, to: B, weight: 2, call: login.yaml}
      - {do: last, to: Z, weight: 1, call: login.yaml}
      - {name: skip, to: B, weight: 1}
  B:
    arcs:
      - do: pay
        weight: 4
        when: n > 1
        branch:
          - {if: out.ok, to: Z, weight: 3}
          - {to: A, weight: 1}
      - {do: quit, to: Z, weight: 1}
      - {do: never, to: Z, weight: 0}
profiles:
  eager:
    A: {add: 9, in: 1, last: 0, skip: 1}
mixes:
  both: {default: 60%, eager: 40%}
`

func generator(t testing.TB, text, profile string) *walk.Generator {
	chain, err := usage.Compile(testmodel.YAML(t, text, "login.yaml", login), usage.Options{Profile: profile})
	require.NoError(t, err)
	return walk.New(chain, walk.Options{Seed: 7})
}

// generators returns the tangle, and random models with guards and silent arcs that form no loop.
func generators(t *testing.T) []*walk.Generator {
	all := []*walk.Generator{generator(t, tangle, ""), generator(t, tangle, "both")}
	rng := rand.New(rand.NewPCG(1, 2))
	for range 10 {
		text := "start: S0\nend: S3\nvars: {n: 0}\nstates:\n"
		for state := range 3 {
			text += fmt.Sprintf("  S%d:\n    arcs:\n      - {do: out, to: S3, weight: %d}\n", state, 6+rng.IntN(6))
			text += fmt.Sprintf("      - {do: a, to: S%d, weight: %d, when: n < 2, set: {n: n + 1}}\n", (state+1)%3, 1+rng.IntN(3))
			if rng.IntN(2) == 0 {
				text += fmt.Sprintf("      - {name: hush, to: S%d, weight: 1}\n", state+1)
			} else {
				text += fmt.Sprintf("      - {do: b, to: S%d, weight: 1}\n", rng.IntN(3))
			}
		}
		all = append(all, generator(t, text, ""))
	}
	return all
}

// key names a path by its written arcs.
func key(o *usage.Outline, path []int32) (text string) {
	for _, arc := range path {
		if int(arc) < o.Written {
			text += "<" + o.Describe(arc) + ">"
		}
	}
	return text
}

// enumerate returns the probability of every complete path of up to so many steps.
func enumerate(t *testing.T, g *walk.Generator, length int) map[string]float64 {
	c, err := g.Unfolded(t.Context())
	require.NoError(t, err)
	paths := map[string]float64{}
	var visit func(node int32, path []int32, p float64)
	visit = func(node int32, path []int32, p float64) {
		if c.Steps(path) > length {
			return
		} else if c.Ends(node) {
			paths[key(c.Outline, path)] += p
		}
		for move := c.First[node]; move < c.First[node+1]; move++ {
			visit(c.To[move], append(slices.Clip(path), c.Arc[move]), p*c.P[move])
		}
	}
	visit(c.Begin, nil, 1)
	return paths
}

func walked(t testing.TB, g *walk.Generator, suite *walk.Suite) (paths []string) {
	for c, err := range suite.Cases(t.Context(), g, 0) {
		require.NoError(t, err)
		paths = append(paths, key(g.Chain.Outline, c.Path))
	}
	return paths
}

// requireDistribution is Pearson's test, with the rare and the unlisted paths in one class.
func requireDistribution(t *testing.T, want map[string]float64, paths []string) {
	t.Helper()
	seen, n := map[string]float64{}, float64(len(paths))
	for _, path := range paths {
		seen[path]++
	}
	statistic, classes, restSeen, restWanted := 0.0, 0.0, n, n
	for path, p := range want {
		if p*n >= 10 {
			statistic, classes = statistic+(seen[path]-p*n)*(seen[path]-p*n)/(p*n), classes+1
			restSeen, restWanted = restSeen-seen[path], restWanted-p*n
		}
	}
	if restWanted > 1e-6 {
		statistic, classes = statistic+(restSeen-restWanted)*(restSeen-restWanted)/restWanted, classes+1
	} else {
		require.Zero(t, restSeen)
	}
	require.Greater(t, classes, 1.0)
	require.Greater(t, distuv.ChiSquared{K: classes - 1}.Survival(statistic), 1e-4)
}

// growing counts for ever, so it cannot be unfolded. Its twin stops counting where no guard minds.
func growing(t *testing.T) (endless, twin *walk.Generator) {
	const text = `
start: A
end: Z
vars: {n: 0}
states:
  A:
    arcs:
      - {do: add, to: A, weight: 2, input: {k: {int: [1, 2]}}, set: {n: "NEXT"}}
      - {do: in, to: A, weight: 1, call: login.yaml}
      - {do: cash, to: Z, weight: 4, when: n > 2}
      - {do: quit, to: Z, weight: 3}
`
	endless = generator(t, strings.Replace(text, "NEXT", "n + input.k", 1), "")
	_, err := endless.Unfolded(t.Context())
	require.ErrorAs(t, err, new(*usage.Unbounded))
	return endless, generator(t, strings.Replace(text, "NEXT", "min(n + input.k, 3)", 1), "")
}
