package executor_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/executor"
	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
)

// editor has a long way to its document, a short one that is rare, and a shorter one that is switched off.
const editor = `
start: Login
end: Out
vars: {open: 0}
states:
  Login:
    arcs:
      - {do: login, to: Menu, weight: 1000}
      - {do: link, to: Doc, weight: 0.001}
  Menu: {arcs: [{do: list, to: List}, {do: help, to: Menu}]}
  List: {arcs: [{do: choose, to: Doc}, {do: back, to: Menu}]}
  Doc:
    arcs:
      - {do: type, to: Doc, weight: 4, input: {n: {int: [1, 1000]}}}
      - {do: tab, to: Doc, weight: 3, when: open < 30, set: {open: open + 1}}
      - {do: close, to: Doc, weight: 2, when: open > 0, set: {open: open - 1}}
      - {do: put, to: Doc, weight: 2, input: {key: {one_of: {a: 0, b: 1, c: 1, d: 1}}}}
      - {do: get, to: Doc, weight: 2, input: {key: {one_of: {a: 0, b: 1, c: 1, d: 1}}}}
      - {do: menu, to: Menu, weight: 1}
      - {do: preview, to: Preview, weight: 2}
      - {name: cheat, to: Print, weight: 0}
      - {do: quit, to: Out, weight: 0.5}
  Preview: {arcs: [{do: menu, to: Doc}, {do: options, to: Print}]}
  Print: {arcs: [{do: print, to: Doc}]}`

// faulty is a system that fails where a function of its case's steps, and of all since its launch, says so.
type faulty struct {
	fails      func(now, ever steps) bool
	now, ever  steps
	failsAtEnd bool
}

type steps []executor.Step

func (s steps) String() string {
	var words []string
	for _, step := range s {
		if words = append(words, step.Do); step.Input != nil {
			words[len(words)-1] += ":" + value.Text(step.Field("n")) + step.Text("key")
		}
	}
	return strings.ReplaceAll(strings.Join(words, " "), "null", "")
}

func (s steps) count(do string) int {
	return len(slices.DeleteFunc(slices.Clone(s), func(step executor.Step) bool { return step.Do != do }))
}

func (s steps) last() executor.Step { return s[len(s)-1] }

func (f *faulty) Reset(context.Context, executor.Start) error { f.now = nil; return nil }

func (f *faulty) Step(_ context.Context, step executor.Step) (any, error) {
	if f.now, f.ever = append(f.now, step), append(f.ever, step); !f.failsAtEnd && f.fails(f.now, f.ever) {
		return nil, errors.New("broken")
	}
	return nil, nil
}

func (f *faulty) End(context.Context) error {
	if f.failsAtEnd && f.fails(f.now, f.ever) {
		return errors.New("left behind")
	}
	return nil
}

func diagnosing(t *testing.T, model string, seed uint64, fault faulty) executor.Config {
	m := testmodel.YAML(t, model)
	return executor.Config{
		Model: m, Generator: walk.New(testmodel.Chain(t, m), walk.Options{Seed: seed}), Rule: reliability.Rule{Cases: 5000, FailFast: true},
		Launch: func(context.Context, int) (executor.System, error) { return new(fault), nil }, Shrinking: executor.Shrinking{Time: time.Hour},
	}
}

func shrunk(g reliability.Group) string {
	var all steps
	for _, e := range g.Shrunk {
		all = append(all, executor.Step{Do: e.Do, Input: e.Input.Data})
	}
	return all.String()
}

func TestFaultsOfEachKindShrinkToTheirMinimum(t *testing.T) {
	const seeds = 10
	coin := rand.New(rand.NewPCG(1, 2))
	for _, test := range []struct {
		name, minimum string
		recurs        reliability.Recurrence
		fault         faulty
	}{
		{"counter", "link tab tab tab tab tab", reliability.Always, faulty{fails: func(s, _ steps) bool { return s.count("tab")-s.count("close") == 5 }}},
		{"order", "link tab close preview options print", reliability.Always, faulty{fails: func(s, _ steps) bool { return s.last().Do == "print" && s.count("close") > 0 }}},
		{"threshold", "link type:873", reliability.Always, faulty{fails: func(s, _ steps) bool { return s.last().Int("n") > 872 }}},
		{"equal inputs", "link put:b get:b", reliability.Always, faulty{fails: func(s, _ steps) bool {
			return s.last().Do == "get" && strings.Contains(s.String(), "put:"+s.last().Text("key"))
		}}},
		{"sum", `link( type:\d+){3}`, reliability.Always, faulty{fails: func(s, _ steps) bool {
			sum := 0
			for _, step := range s {
				sum += step.Int("n")
			}
			return sum >= 2500
		}}},
		{"at the end", "link tab quit", reliability.Always, faulty{failsAtEnd: true, fails: func(s, _ steps) bool { return s.count("tab") > s.count("close") || s.count("quit") == 0 }}},
		{"flaky", "link preview options print", reliability.Sometimes, faulty{fails: func(s, _ steps) bool { return s.last().Do == "print" && coin.Float64() < 0.4 }}},
		{"leak", "link tab close", reliability.AfterOthers, faulty{fails: func(s, ever steps) bool {
			return s.last().Do == "close" && ever[:len(ever)-len(s)].count("print") > 0
		}}},
		{"leak into its own repeats", "link tab close put:b", reliability.Always, faulty{fails: func(s, ever steps) bool { return s.last().Do == "put" && ever.count("close") > 0 }}},
	} {
		t.Run(test.name, func(t *testing.T) {
			minimal, told, tried := 0, 0, 0
			for seed := range uint64(seeds) {
				report, err := executor.Run(t.Context(), diagnosing(t, editor, seed, test.fault))
				require.NoError(t, err)
				g := report.Failures[0]
				if test.name == "leak into its own repeats" && g.Repeats.Fails == reliability.AfterOthers {
					continue // The close was in an earlier case.
				}
				if tried++; g.Repeats.Fails == test.recurs {
					told++
				}
				if regexp.MustCompile("^" + test.minimum + "$").MatchString(shrunk(g)) {
					minimal++
				} else {
					t.Logf("seed %d: %s", seed, shrunk(g))
				}
			}
			t.Logf("of %d: %d minimal, %d told as %s", tried, minimal, told, test.recurs)
			require.Greater(t, tried, 5)
			assert.GreaterOrEqual(t, min(minimal, told), tried*9/10)
		})
	}
}

// The fault needs one stimulus and later an arc into one state. Trying every path by length gives the minimum.
func TestCasesOfARandomChainShrinkToTheShortestPath(t *testing.T) {
	m := testmodel.Bench(t, "random-20")
	chain, minimal := testmodel.Chain(t, m), 0
	const faults = 40
	for i := range faults {
		do, to := chain.Stimuli[i%3], chain.States[1+i%17].Name
		fails := func(s, _ steps) bool { return s.last().To == to && s[:len(s)-1].count(do) > 0 }
		shortest := func(last string) int {
			for queue := []steps{{}}; ; queue = queue[1:] {
				for arc, a := range chain.Arcs {
					path := queue[0]
					if len(path) == 0 && a.From == chain.Start || len(path) > 0 && chain.States[a.From].Name == path.last().To {
						if path = append(slices.Clip(path), executor.Step{Do: chain.Do(int32(arc)), To: chain.States[a.To].Name}); !fails(path, nil) {
							queue = append(queue, path)
						} else if path.last().Do == last { // The same failure is at the same stimulus.
							return len(path)
						}
					}
				}
			}
		}
		config := diagnosing(t, editor, 0, faulty{fails: fails})
		config.Model, config.Generator, config.Shrinking.Repeats = m, walk.New(chain, walk.Options{Seed: uint64(i)}), 2
		report, err := executor.Run(t.Context(), config)
		require.NoError(t, err)
		if g := report.Failures[0]; len(g.Shrunk) == shortest(g.Do) {
			minimal++
		} else {
			t.Logf("%s then %s: %d steps, not %d: %s", do, to, len(g.Shrunk), shortest(g.Do), shrunk(g))
		}
	}
	t.Logf("%d of %d are shortest", minimal, faults)
	assert.GreaterOrEqual(t, minimal, faults*9/10)
}

func printFails(s, _ steps) bool { return s.last().Do == "print" }

// recorded runs a configuration into a folder.
func recorded(ctx context.Context, t *testing.T, config executor.Config) (*reliability.Report, string) {
	config.Folder = t.TempDir()
	record, err := reliability.Create(config.Folder)
	require.NoError(t, err)
	defer record.Close()
	config.Record = record
	report, err := executor.Run(ctx, config)
	require.NoError(t, err)
	return report, config.Folder
}

func TestShrinkingChangesNoFigureAndIsInTheRecord(t *testing.T) {
	config := diagnosing(t, editor, 1, faulty{fails: printFails})
	config.Rule = reliability.Rule{Cases: 50}
	with, folder := recorded(t.Context(), t, config)
	config.Shrinking.Time = 0
	without, _ := recorded(t.Context(), t, config)
	assert.Nil(t, without.Failures[0].Shrunk)
	ledger, err := reliability.Open(folder)
	require.NoError(t, err)
	read := ledger.Report(reliability.Question{})
	assert.Equal(t, with.Failures[0].Diagnosis, read.Failures[0].Diagnosis)
	assert.Equal(t, []string{"Preview -options-> Print"}, read.Failures[0].Suspects[0].Names)
	for _, r := range []*reliability.Report{with, read} {
		assert.Equal(t, []any{without.Steps, without.Reliability, without.Coverage}, []any{r.Steps, r.Reliability, r.Coverage})
	}
}

func TestAPlannedCaseShrinksAndReplaysWithItsPresets(t *testing.T) {
	config := diagnosing(t, editor, 1, faulty{fails: func(s, _ steps) bool { return s.last().Do == "print" && strings.Contains(s.String(), "type:-5") }})
	var route []walk.Choice
	for _, label := range []string{"link", "type", "type", "tab", "cheat", "print"} {
		arc := int32(0)
		for config.Generator.Chain.Label(arc) != label {
			arc++
		}
		route = append(route, walk.Choice{Move: int32(slices.Index(config.Generator.Chain.Arc, arc))})
	}
	route[1].Preset, route[2].Preset = usage.Preset{"n": 7}, usage.Preset{"n": -5}
	again := config
	config.Cases = executor.Planned(&walk.Suite{Strategy: "made", Guide: func() walk.Guide {
		return walk.Follow(func(number int) ([]walk.Choice, bool) { return route, number == 0 })
	}})
	report, folder := recorded(t.Context(), t, config)
	assert.Equal(t, "link type:-5 print", shrunk(report.Failures[0]), "it keeps the arc of weight 0 that it had")
	recalled, err := reliability.Recall(folder, 0)
	require.NoError(t, err)
	for short, length := range map[bool]int{false: 5, true: 3} {
		replay, err := executor.Replay(t.Context(), again, recalled, short)
		require.NoError(t, err)
		assert.Equal(t, reliability.Fail, replay.Verdict)
		assert.Len(t, replay.Trace, length)
	}
}

func TestShrinkingKeepsToItsStepsAndStopsAtAnInterrupt(t *testing.T) {
	taken := 0
	config := diagnosing(t, editor, 1, faulty{fails: func(s, _ steps) bool { taken++; return len(s) == 40 }})
	config.Shrinking.Steps = 400
	report, _ := recorded(t.Context(), t, config)
	assert.True(t, report.Failures[0].OutOfBudget)
	assert.LessOrEqual(t, taken-report.Steps, 400+2*40)

	ctx, interrupt := context.WithCancel(t.Context())
	config.Shrinking.Begins = interrupt
	report, _ = recorded(ctx, t, config)
	assert.Equal(t, reliability.StopFailure, report.Stopped)
	assert.Nil(t, report.Failures[0].Shrunk)
}

func TestACriticalExpectationIsJudgedFirstAndCannotBeWaived(t *testing.T) {
	config := diagnosing(t, "{start: A, end: Z, critical: case != 3, states: {A: {arcs: [{do: go, to: Z, expect: case != 3 && case != 5}]}}}", 1, faulty{fails: printFails})
	config.Rule, config.Waivers = reliability.Rule{Target: 0.5}, []reliability.Waiver{{Do: "go", Reason: "known"}}
	report, _ := recorded(t.Context(), t, config)
	assert.Equal(t, reliability.Shown, report.Decision)
	assert.Equal(t, reliability.Fail, report.Outcome())
	critical, waived := report.Failures[0], report.Failures[1]
	assert.Equal(t, []any{3, true, "", 5, false, "known"}, []any{critical.Case, critical.Critical, critical.Waived, waived.Case, waived.Critical, waived.Waived})
}

func TestAttachmentsAreKeptSafely(t *testing.T) {
	config := diagnosing(t, "{start: A, end: Z, secret: [input.pin], states: {A: {arcs: [{do: go, to: Z, input: {pin: hunter2}}]}}}", 1, faulty{})
	config.Launch = launch(func(_ context.Context, start executor.Start, _ executor.Step) (any, error) {
		if start.Case == 0 {
			return executor.Attached{Files: []executor.File{{Name: "passing", Content: []byte("x")}}}, nil
		}
		return executor.Attached{Files: []executor.File{
			{Name: "../../log.txt", Content: []byte("caf\xe9 pin hunter2")}, {Name: "huge", Content: make([]byte, 10<<20+1)}, {Path: os.TempDir()},
		}}, errors.New("broken")
	})
	config.Shrinking.Repeats = 1
	report, folder := recorded(t.Context(), t, config)
	files := report.Failures[0].Trace[0].Attachments
	assert.Equal(t, files, report.Failures[0].Shrunk[0].Attachments)
	assert.Regexp(t, `^attachments/\w+-\.\._\.\._log\.txt$`, files[0].File)
	content, err := os.ReadFile(filepath.Join(folder, files[0].File))
	require.NoError(t, err)
	assert.Equal(t, "caf\xe9 pin ***", string(content))
	assert.Contains(t, files[1].Note, "limit")
	assert.Contains(t, files[2].Note, "not a plain file")
	kept, _ := os.ReadDir(filepath.Join(folder, "attachments"))
	assert.Len(t, kept, 1)
}
