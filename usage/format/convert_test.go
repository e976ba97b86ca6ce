package format_test

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format"
	"github.com/sojourn/sojourn/usage/markov"
)

// figures is what of an analysis does not depend on how the states are divided.
type figures struct {
	whole           []float64 // the length's mean and variance, and the entropy
	stimuli, states map[string]float64
}

func analyse(t *testing.T, m *usage.Model, profile string) figures {
	t.Helper()
	chain, err := usage.Compile(m, usage.Options{Profile: profile})
	require.NoError(t, err)
	a, err := markov.Analyze(t.Context(), chain, markov.Options{})
	require.NoError(t, err)
	f := figures{[]float64{a.Length.Mean.Value, a.Length.Variance.Value, a.Entropy.Value}, map[string]float64{}, map[string]float64{}}
	for i, name := range a.Outline.Stimuli {
		if visits := a.Stimuli.Visits(i).Value; visits > 0 {
			f.stimuli[name] = visits
		}
	}
	for i, state := range a.Outline.States {
		if visits := a.States.Visits(i).Value; visits > 0 {
			f.states[state.Name] += visits
		}
	}
	return f
}

func awkward(random *rand.Rand, n int) (names []string) {
	pool := []string{"Enter", "Exit", "exit", "end", "start", "from", "to", "007", "0", "1", "2", "0.5", "70%", "pay (3)", "no", "null", "=1+1", "'=x", "-a", "@b",
		"a,b", "a;b", "a\tb", "a\nb", "a\r\nb", " a", "a ", "a  b", "a b", `say "hi"`, `back\`, `\N`, "[x]", "(x)", "<b>", "a&amp;b", "$}", "// c", "# c", "é😀",
		"(silent)", "_silent", "ε", "GET /a/{id}", "a_b", "node", "A #2", "Profile", "x: y"}
	for _, i := range random.Perm(len(pool))[:n] {
		names = append(names, pool[i])
	}
	return names
}

// randomModel uses each thing that decides the analysis now and then.
func randomModel(random *rand.Rand) *usage.Model {
	sometimes := func() bool { return random.IntN(5) == 0 }
	names, stimuli := awkward(random, 6), awkward(random, 5)
	inner := names[:2+random.IntN(3)]
	m := &usage.Model{Start: inner[random.IntN(2)], Ends: slices.Clone(names[4 : 5+random.IntN(2)])}
	targets := slices.Concat(inner, m.Ends)
	branches, guards, calls := sometimes(), sometimes(), sometimes()
	if sometimes() {
		m.Ends = append(m.Ends, m.Start)
	}
	if sometimes() {
		m.MeanLength = 1 + 3*random.Float64()
	}
	if guards {
		m.Vars = []usage.Variable{{Name: "n", Initial: usage.Value{Data: 0}}}
	}
	other := usage.Profile{Name: "other"}
	for _, name := range inner {
		state := usage.State{Name: name, Arcs: []usage.Arc{{Do: stimuli[0], To: m.Ends[0], Weight: usage.Weigh(1.234)}}}
		for range 1 + random.IntN(3) {
			arc := usage.Arc{Do: stimuli[random.IntN(5)], To: targets[random.IntN(len(targets))], Weight: usage.Weigh([]float64{0, 1, 2.125, 1.0 / 3, 1e-9}[random.IntN(5)])}
			switch arc.Detail = (&usage.Detail{}); {
			case sometimes():
				arc.Do = ""
			case branches && sometimes():
				arc.To, arc.Detail.Branches = "", []usage.Branch{{If: usage.Expr{Source: "out.ok"}, To: arc.To, Weight: usage.Weigh(3)}, {To: name, Weight: usage.Weigh(1)}}
			case guards:
				arc.Detail.When, arc.Detail.Set = usage.Expr{Source: "n < 2"}, []usage.Assignment{{Name: "n", Value: usage.Expr{Source: "n + 1"}}}
			case calls:
				arc.Detail.Call = "called.yaml"
			}
			state.Arcs = append(state.Arcs, arc)
		}
		given, equal, percent := usage.StateWeights{State: name}, sometimes(), sometimes()
		for a := range state.Arcs {
			if arc := &state.Arcs[a]; a > 0 {
				arc.Detail.Name = fmt.Sprint("arc", a)
			}
			if percent {
				state.Arcs[a].Weight = []usage.Weight{{Form: usage.Rest}, {Value: 0.15, Form: usage.Percent}}[min(a, 1)]
			} else if equal {
				state.Arcs[a].Weight = usage.Weight{}
			}
			given.Arcs = append(given.Arcs, usage.NamedWeight{Name: state.Arcs[a].Label(), Weight: usage.Weigh(float64(1 + random.IntN(3)))})
		}
		m.States, other.States = append(m.States, state), append(other.States, given)
	}
	m.Profiles = []usage.Profile{other, {Name: "mixed", Mix: []usage.NamedWeight{{Name: "default", Weight: usage.Weigh(1)}, {Name: "other", Weight: usage.Weigh(2)}}}}
	return m
}

func sortedValues(m map[string]float64) []float64 { return slices.Sorted(maps.Values(m)) }

func TestConvertingThereAndBackKeepsTheAnalysis(t *testing.T) {
	folder := t.TempDir()
	const called = "{start: In, end: Out, states: {In: {arcs: [{do: again, to: In, weight: 1}, {do: done, to: Out, weight: 4}]}}}"
	require.NoError(t, os.WriteFile(filepath.Join(folder, "called.yaml"), []byte(called), 0o666))
	for _, name := range format.Writable() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for seed := range uint64(80) {
				random := rand.New(rand.NewPCG(seed, 4))
				m, profile := randomModel(random), []string{"", "", "", "other", "mixed"}[random.IntN(5)]
				m.Pos = usage.InFile(filepath.Join(folder, "m.yaml"))
				m.Link(func(path string) (*usage.Model, error) { return format.Load(path, format.Options{}) })
				extension := strings.Replace(name, "graphwalker", "json", 1)
				to := format.Output{Path: filepath.Join(t.TempDir(), "out."+extension), Format: name, Profile: profile}
				var text bytes.Buffer
				lost, err := format.Write(t.Context(), &text, m, to)
				require.NoError(t, err)
				require.NoError(t, os.WriteFile(to.Path, text.Bytes(), 0o666))
				about := fmt.Sprintf("seed %d\n%v\n%s", seed, lost, &text)
				back, err := format.Load(to.Path, format.Options{})
				require.NoError(t, err, about)
				_, err = usage.Compile(back, usage.Options{})
				require.NoError(t, err, about)
				requireSame(t, analyse(t, m, profile), analyse(t, back, ""), lost.Error(), about)
				if slices.Contains(back.ProfileNames(), "other") {
					requireSame(t, analyse(t, m, "other"), analyse(t, back, "other"), lost.Error(), about)
				}
			}
		})
	}
}

// requireSame lets names differ only where the writer said that they do.
func requireSame(t *testing.T, want, got figures, said, about string) {
	t.Helper()
	const within = 1e-10
	require.InDeltaSlice(t, want.whole, got.whole, within, about)
	if strings.Contains(said, "cannot spell the stimulus") {
		require.Len(t, got.stimuli, len(want.stimuli), about)
		require.InDeltaSlice(t, sortedValues(want.stimuli), sortedValues(got.stimuli), within, about)
	} else {
		require.InDeltaMapValues(t, want.stimuli, got.stimuli, within, about)
	}
	if strings.Contains(said, "spell the state") || strings.Contains(said, "numbers for states") {
		return
	}
	folded, copied := map[string]float64{}, regexp.MustCompile(`( \(last\))?( #\d+)?$`)
	for name, visits := range got.states {
		if want.states[name] == 0 {
			name = copied.ReplaceAllString(name, "")
		}
		folded[name] += visits
	}
	for name, visits := range want.states {
		require.InDelta(t, visits, folded[name], within, "state %q, %s", name, about)
	}
}

func TestEachThingThatAFormatLacksIsNamed(t *testing.T) {
	m := testmodel.YAML(t, `
name: all
start: A
end: B
vars: {n: 0}
secret: [input.pin]
states:
  A:
    covers: [R1]
    arcs:
      - {name: one, do: go, to: B, input: {pin: 1}, expect: out.ok, expected: It goes, takes: 1s, meta: [1]}
profiles: {p: {A: {one: 1}}}
mixes: {q: {p: 1}}
`)
	always := []string{"vars and set", "input", "expect\n", "secret", "mixes", "names of arcs", "on states", "takes", "meta"}
	for name, lacks := range map[string][]string{
		"csv": {"model's name", "other profiles"}, "dot": {"other profiles", "on arcs"}, "tml": {"on arcs"},
		"tra": {"model's name", "other profiles", "on arcs", "numbers for states"},
	} {
		lost, err := format.Write(t.Context(), &bytes.Buffer{}, m, format.Output{Format: name})
		require.NoError(t, err)
		require.Len(t, lost, len(always)+len(lacks), "%s: %v", name, lost)
		for _, word := range slices.Concat(always, lacks) {
			require.Contains(t, lost.Error()+"\n", word, name)
		}
	}
}

func TestGuardsThatCannotBeUnfoldedAreSaidToChangeTheAnalysis(t *testing.T) {
	m := testmodel.YAML(t, `{start: A, end: B, vars: {n: 0}, states: {A: {arcs: [
		{do: up, to: A, set: {n: n + 1}}, {do: down, to: A, when: n > 0, set: {n: n - 1}}, {do: quit, to: B}]}}}`)
	lost, err := format.Write(t.Context(), &bytes.Buffer{}, m, format.Output{Format: "csv"})
	require.NoError(t, err)
	require.Equal(t, usage.Warning, lost[0].Severity)
	require.Contains(t, lost[0].Message, "its analysis differs")
}

func TestInputsThatBecomeArcsAreSaidToAddEntropy(t *testing.T) {
	for step, adds := range map[string]bool{"input.k": true, "1": false} {
		m := testmodel.YAML(t, `{start: A, end: B, vars: {n: 0}, states: {A: {arcs: [
			{do: up, to: A, when: n < 2, input: {k: {int: [1, 2]}}, set: {n: n + `+step+`}}, {do: quit, to: B}]}}}`)
		var text bytes.Buffer
		lost, err := format.Write(t.Context(), &text, m, format.Output{Format: "csv"})
		require.NoError(t, err)
		back, err := format.Load(save(t, t.TempDir(), "m.csv", text.String()), format.Options{})
		require.NoError(t, err)
		require.Equal(t, adds, analyse(t, back, "").whole[2] > analyse(t, m, "").whole[2]+1e-9)
		require.Equal(t, adds, strings.Contains(lost.Error(), "entropy"))
	}
}

func ExampleWrite() {
	m := &usage.Model{Name: "till", Start: "Open", Ends: []string{"Shut"}, Pos: usage.InFile("till.yaml"), States: []usage.State{{Name: "Open", Arcs: []usage.Arc{
		{Do: "=", To: "Open", Weight: usage.Weigh(9)},
		{To: "Shut", Weight: usage.Weigh(1)},
	}}}}
	lost, err := format.Write(context.Background(), os.Stdout, m, format.Output{Path: "till.csv"})
	fmt.Println(lost, err)
	// Output:
	// from,stimulus,to,weight
	// Open,'=,Open,9
	// Open,(silent),Shut,1
	// till.yaml: warning: left out, since a table cannot hold it: the model's name <nil>
}
