package sampling_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
	"github.com/sojourn/sojourn/walk/sampling"
)

func through(t testing.TB, g *walk.Generator, cases int, name string) (*walk.Suite, float64) {
	target, err := sampling.FindTarget(g.Chain.Outline, name)
	require.NoError(t, err)
	suite, p, err := sampling.Through(t.Context(), g, cases, target)
	require.NoError(t, err)
	return suite, p
}

// requireConditioned takes the paths that hold a text to be those that pass the target.
func requireConditioned(t *testing.T, g *walk.Generator, all map[string]float64, name, text string) (p, enumerated, unlisted float64) {
	suite, p := through(t, g, 3000, name)
	unlisted = 1
	for path, q := range all {
		if unlisted -= q; strings.Contains(path, text) {
			enumerated += q
		}
	}
	want := map[string]float64{}
	for path, q := range all {
		if strings.Contains(path, text) {
			want[path] = q / min(p, enumerated+unlisted)
		}
	}
	paths := walked(t, g, suite)
	for _, path := range paths {
		require.Contains(t, path, text)
	}
	requireDistribution(t, want, paths)
	return p, enumerated, unlisted
}

func TestThroughDrawsTheProfileGivenTheTarget(t *testing.T) {
	for i, g := range generators(t) {
		targets := map[string]string{"S2": "-> S2>", "S1:a": "<S1 -a->"}
		if i < 2 {
			targets = map[string]string{"pay": "-pay->", "B:pay:A": "-pay-> A>", "wrong": "-wrong->", "A": "<"}
		}
		all := enumerate(t, g, 10)
		for name, text := range targets {
			p, enumerated, unlisted := requireConditioned(t, g, all, name, text)
			require.InDelta(t, enumerated+unlisted/2, p, unlisted/2+1e-12, name)
		}
	}
}

func TestThroughTriesWhatCannotBeUnfolded(t *testing.T) {
	endless, twin := growing(t)
	_, exact := through(t, twin, 1, "cash")
	suite, estimate := through(t, endless, 3000, "cash")
	require.InEpsilon(t, exact, estimate, 0.1)
	want := map[string]float64{}
	for path, p := range enumerate(t, twin, 7) {
		if strings.Contains(path, "-cash->") {
			want[path] = p / exact
		}
	}
	requireDistribution(t, want, walked(t, endless, suite))
}

func TestThroughReachesARareTarget(t *testing.T) {
	g := generator(t, `
start: A
end: Z
vars: {n: 0}
states:
  A: {arcs: [{do: up, to: A, weight: 1, when: n < 9, set: {n: n + 1}}, {do: quit, to: Z, weight: 9, when: n < 9}, {do: win, to: Z, weight: 1, when: n == 9}]}
`, "")
	suite, p := through(t, g, 1, "win")
	require.InEpsilon(t, 1e-9, p, 1e-12)
	require.Equal(t, []string{strings.Repeat("<A -up-> A>", 9) + "<A -win-> Z>"}, walked(t, g, suite))
}

func TestFindTargetExplains(t *testing.T) {
	g := generators(t)[2]
	for name, message := range map[string]string{
		"out":    `name one of "S0:out", "S1:out", "S2:out"`,
		"S0:otu": `did you mean "S0:out"?`,
		"":       "there is no state or arc",
	} {
		_, err := sampling.FindTarget(g.Chain.Outline, name)
		require.ErrorContains(t, err, message)
	}
	g = generator(t, tangle, "")
	target, err := sampling.FindTarget(g.Chain.Outline, "never")
	require.NoError(t, err)
	_, _, err = sampling.Through(t.Context(), g, 1, target)
	require.ErrorContains(t, err, `no random case passes arc "B:never"`)
}

func suites(t *testing.T, g *walk.Generator, target string) []*walk.Suite {
	likely, err := sampling.Likely(t.Context(), g, 50, 0)
	require.NoError(t, err)
	uniform, err := sampling.Uniform(t.Context(), g, 50, 8)
	require.NoError(t, err)
	passing, _ := through(t, g, 50, target)
	return []*walk.Suite{likely, uniform, passing}
}

func TestACaseDependsOnlyOnTheSeedAndItsNumber(t *testing.T) {
	endless, _ := growing(t)
	for _, g := range []*walk.Generator{generator(t, tangle, "both"), endless} {
		for _, suite := range suites(t, g, "wrong") {
			for c, err := range suite.Cases(t.Context(), g, 0) {
				require.NoError(t, err)
				w := suite.Walker(g, true)
				require.True(t, w.Begin(c.Number))
				inputs, err := w.Finish(nil)
				require.NoError(t, err)
				require.Equal(t, fmt.Sprint(c.Path, c.Inputs), fmt.Sprint(w.Path, inputs))
			}
		}
	}
}

// run walks a suite against a system that gives these replies to pay, and then the last for ever.
func run(t *testing.T, g *walk.Generator, suite *walk.Suite, replies ...bool) (paths []string) {
	w := suite.Walker(g, false)
	for number := 0; w.Begin(number); number++ {
		for paid := 0; ; {
			arc, _, err := w.Next()
			require.NoError(t, err)
			if arc == usage.None {
				break
			}
			require.NoError(t, w.Answer(map[string]any{"ok": replies[min(paid, len(replies)-1)]}, 0))
			if g.Chain.Do(arc) == "pay" {
				paid++
			}
		}
		require.True(t, g.Chain.Ends(w.Cursor().Node))
		if learner, ok := w.Guide.(walk.Learner); ok {
			learner.End(w.Path, true)
		}
		paths = append(paths, key(g.Chain.Outline, w.Path))
	}
	return paths
}

func TestACaseGoesOnToAnEndWhenAReplyLeavesItsPlan(t *testing.T) {
	g := generator(t, `
start: A
end: Z
states:
  A: {arcs: [{do: quit, to: Z}, {do: pay, branch: [{if: out.ok, to: B}, {to: A}]}]}
  B: {arcs: [{do: track, to: Z}, {do: leave, to: Z}]}
`, "")
	all := suites(t, g, "track")
	for _, path := range run(t, g, all[2], false, false, true) {
		require.Equal(t, "<A -pay-> A><A -pay-> A><A -pay-> B><B -track-> Z>", path)
	}
	require.Empty(t, all[2].Remarks())
	for _, suite := range all {
		require.Len(t, run(t, g, suite, false), 50)
	}
	require.Equal(t, []string{`Cases that the system's replies led past arc "B:track": 50.`}, all[2].Remarks())
}
