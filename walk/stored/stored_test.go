package stored_test

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/executor"
	"github.com/sojourn/sojourn/export/suite"
	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
	"github.com/sojourn/sojourn/walk/stored"
)

const till = `start: Open
end: Closed
vars: {items: 0, orders: []}
secret: [input.pin]
states:
  Open:
    arcs:
      - {do: add, to: Open, weight: 50, when: items < 4, input: {n: {int: [1, 3]}, wrap: {one_of: [true, false]}}, set: {items: items + input.n}}
      - do: pay
        weight: 25
        when: items > 0 && len(orders) < 3
        input: {pin: {one_of: [secret-a, secret-b]}, items: {expr: items}}
        branch:
          - {if: out.paid, to: Open, weight: 9, set: {items: 0, orders: 'concat(orders, [out.order])'}}
          - {to: Declined, weight: 1}
      - {do: refund, to: Open, weight: 10, input: {order: {pick: orders}}}
      - {do: jam, to: Open, weight: 1}
      - {name: leave, to: Closed, weight: 14}
  Declined:
    arcs:
      - {name: shrug, to: Open}
      - {do: complain, to: Closed}
`

// bench is a model with a system that fails at jam, and notes what it is sent.
type bench struct {
	testing.TB
	model    *usage.Model
	g        *walk.Generator
	declines bool
	heard    []string
}

func newBench(t testing.TB, text string, called ...string) *bench {
	m := testmodel.YAML(t, text, called...)
	return &bench{TB: t, model: m, g: walk.New(testmodel.Chain(t, m), walk.Options{Seed: 7})}
}

func (b *bench) Reset(context.Context, executor.Start) error { return nil }

func (b *bench) Step(_ context.Context, step executor.Step) (any, error) {
	if b.heard = append(b.heard, strings.TrimSuffix(step.Do+" "+value.JSON(step.Input), " null")); step.Do == "jam" {
		return nil, errors.New("jammed")
	}
	return map[string]any{"paid": !b.declines, "order": fmt.Sprint("order-", len(b.heard))}, nil
}

func (b *bench) generate(format string, planned *walk.Suite, n int) string {
	cases, err := suite.New(b.model, b.g, planned, n)
	require.NoError(b, err)
	write, err := suite.WriterFor(format, "")
	require.NoError(b, err)
	var text strings.Builder
	_, err = write(b.Context(), &text, cases)
	require.NoError(b, err)
	return text.String()
}

func (b *bench) check(text string) (*stored.Checked, error) {
	s, err := stored.Read(strings.NewReader(text), "suite")
	if err != nil {
		return nil, err
	}
	return s.Check(b.Context(), b.model, b.g)
}

func (b *bench) fit(text string) *stored.Checked {
	b.Helper()
	checked, err := b.check(text)
	require.NoError(b, err)
	return checked
}

// run runs a suite, or else so many random cases.
func (b *bench) run(checked *stored.Checked, cases int) *reliability.Report {
	b.heard = nil
	config := executor.Config{Model: b.model, Generator: b.g, Rule: reliability.Rule{Cases: cases},
		Launch: func(context.Context, int) (executor.System, error) { return b, nil }}
	if checked != nil {
		require.NoError(b, config.UseStored(checked))
	}
	report, err := executor.Run(b.Context(), config)
	require.NoError(b, err)
	return report
}

func without(text string, drop func(line string) bool) string {
	return strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(text)), drop), "")
}

func TestAnIntactSuiteRunsAsItsSeedDoesWhateverTheReplies(t *testing.T) {
	for _, format := range []string{"jsonl", "csv"} {
		b := newBench(t, till)
		want, heard := b.run(nil, 300), b.heard
		checked := b.fit(b.generate(format, nil, 300))
		assert.Equal(t, want.Reliability, b.run(checked, 0).Reliability)
		assert.Equal(t, heard, b.heard)
		assert.Contains(t, checked.Remarks()[0], "a reply took another branch")
	}
}

func TestDeletingWhatFailsDoesNotLiftTheBound(t *testing.T) {
	b := newBench(t, till)
	lines, table := b.generate("jsonl", nil, 1000), b.generate("csv", nil, 1000)
	b.declines = true // Then few cases go as stored, and the stored jams are not all of the failures.
	whole := b.run(b.fit(lines), 0).Reliability
	require.Greater(t, whole.Cases.Failed, 20)
	jams := func(line string) bool { return strings.Contains(line, "jam") }
	for name, text := range map[string]string{
		"lines":       without(lines, jams),
		"rows":        without(table, jams),
		"steps":       regexp.MustCompile(`\{"do":"jam","to":"Open"\},|,\{"do":"jam","to":"Open"\}`).ReplaceAllString(lines, ""),
		"the head":    strings.Join(strings.SplitAfter(lines, "\n")[100:], ""),
		"the tail":    strings.Join(strings.SplitAfter(lines, "\n")[:10], ""),
		"renumbering": strings.Replace(without(lines, jams), `{"case":999,`, `{"case":0,`, 1) + strings.Repeat(without(lines, jams), 2),
	} {
		figure := b.run(b.fit(text), 0).Reliability
		assert.Equal(t, 1000, figure.Cases.Total, name)
		assert.Positive(t, figure.Cases.Inconclusive, name)
		assert.LessOrEqual(t, figure.Lower, whole.Lower, name)
		assert.Equal(t, reliability.Fixed, figure.Method, name)
	}
}

func TestAnEditedCaseIsRunApartAndItsPlaceIsInconclusive(t *testing.T) {
	b := newBench(t, "{start: A, end: B, states: {A: {arcs: [{do: go, to: B, weight: 1, input: {n: 1}}, {do: jam, to: B, weight: 0}]}}}")
	checked := b.fit(strings.Replace(b.generate("jsonl", nil, 5), `"n":1`, `"n":2`, 1) + `["jam"]`)
	report := b.run(checked, 0)
	assert.Equal(t, reliability.Tally{Total: 5, Passed: 4, Inconclusive: 1}, report.Reliability.Cases)
	assert.Equal(t, map[reliability.Origin]reliability.Tally{stored.Edited: {Total: 1, Passed: 1}, stored.Written: {Total: 1, Failed: 1}}, report.Apart)
	assert.Equal(t, `go {"n":2}`, b.heard[0])
	assert.Contains(t, checked.Notes.Error(), "0 are missing and 1 edited")
	assert.Contains(t, checked.Notes.Error(), "would never draw this input")
}

func TestATableCountsAfterATripThroughASpreadsheet(t *testing.T) {
	b := newBench(t, `{start: "007", end: "=end", states: {"007": {arcs: [
		{do: "=1+1", to: "007", input: -5}, {do: "true", to: "1.10", input: true}, {do: " two\nlines\e", to: "007", input: {a: "x;\"y\""}}, {to: "=end"}]},
		"1.10": {arcs: [{do: "'quoted", to: "007", input: 2.0}]}}}`)
	rows, err := csv.NewReader(strings.NewReader(b.generate("csv", nil, 200))).ReadAll()
	require.NoError(t, err)
	rows[1][8], rows[1][9] = "fail", "it smoked"
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(rows)-1, func(i, j int) { rows[i+1], rows[j+1] = rows[j+1], rows[i+1] })
	var text strings.Builder
	text.WriteString("Tests for Monday;;\r\n\r\n")
	sheet := csv.NewWriter(&text)
	sheet.Comma, sheet.UseCRLF = ';', true
	retyped := map[string]string{"007": "7", "1.10": "1.1", "true": "TRUE", "2.0": "2", "stimulus": "Stimulus"}
	for _, row := range rows {
		for i, cell := range row {
			if row[i] = strings.TrimPrefix(cell, "'"); retyped[cell] != "" {
				row[i] = retyped[cell]
			}
		}
		slices.Reverse(row)
		require.NoError(t, sheet.Write(row))
	}
	sheet.Flush()
	checked := b.fit(text.String())
	assert.Empty(t, checked.Notes)
	assert.Len(t, checked.Drawn, 200)
	assert.NotContains(t, checked.Drawn, (*stored.Fitted)(nil))
	assert.Equal(t, "it smoked", checked.Drawn[0].Results[0].Note)
}

// The bulk walk writes these, and the walker checks them.
func TestEveryKindOfModelKeepsItsCasesWithAndWithoutAStamp(t *testing.T) {
	const callee = "{start: In, end: Out, states: {In: {arcs: [{do: x, to: In}, {do: y, to: Out}]}}}"
	for _, model := range []string{
		till,
		"{start: A, mean_length: 6, vars: {n: 0}, states: {A: {arcs: [{do: up, to: A, when: n < 3, set: {n: n + 1}}, {do: down, to: A, when: n > 0, set: {n: n - 1}}]}}}",
		"{start: A, end: Z, states: {A: {arcs: [{call: c.yaml, to: B}, {do: x, to: B}]}, B: {arcs: [{name: again, to: A}, {do: z, call: c.yaml, to: A}, {to: Z}]}}}",
	} {
		b := newBench(t, model, "c.yaml", callee)
		lines := b.generate("jsonl", nil, 200)
		drawn := b.fit(lines)
		written := b.fit(regexp.MustCompile(`,"suite":.*`).ReplaceAllString(lines, "}"))
		assert.Empty(t, append(drawn.Notes, written.Notes...))
		steps := func(f *stored.Fitted) []int32 {
			return slices.DeleteFunc(f.Path, func(arc int32) bool { return b.g.Chain.Arcs[arc].Silent() })
		}
		for i, f := range drawn.Drawn {
			assert.Equal(t, steps(f), steps(written.Others[i]))
		}
	}
}

func TestAPlannedSuiteKeepsTheArcsThatItsStepsDoNotTellApart(t *testing.T) {
	b := newBench(t, "{start: A, end: Z, states: {A: {arcs: [{name: p, to: B}, {name: q, to: B}]}, B: {arcs: [{do: go, name: r, to: Z}, {do: go, name: s, to: Z}]}}}")
	planned := &walk.Suite{Strategy: "cover", Size: 1, Guide: func() walk.Guide {
		return walk.Follow(func(int) ([]walk.Choice, bool) { return []walk.Choice{{Move: 1}, {Move: 3}}, true })
	}}
	for _, format := range []string{"jsonl", "csv"} {
		report := b.run(b.fit(b.generate(format, planned, 0)), 0)
		assert.Equal(t, []int{0, 1, 0, 1}, report.Coverage.ArcVisits, format)
		assert.Nil(t, report.Reliability)
		assert.Contains(t, report.Apart, reliability.Origin("cover"))
	}
}

func TestAPlannedSuiteKeepsWhichSecretItChose(t *testing.T) {
	b := newBench(t, `{start: A, end: Z, secret: [input.who.pin], states: {A: {arcs: [{to: Z}, {do: login, to: A, input: {who: {one_of: [
		{name: ann, pin: right-pin}, {name: ann, pin: {one_of: [wrong-pin, stale-pin]}}]}}}]}}}`)
	var route []walk.Choice
	var want []string
	for range 10 { // Chance would not get them all right.
		for pin, preset := range map[string]usage.Preset{
			"right-pin": {"who": usage.Option(0)},
			"wrong-pin": {"who": usage.Option(1), "who|1.pin": usage.Option(0)},
			"stale-pin": {"who": usage.Option(1), "who|1.pin": usage.Option(1)},
		} {
			route, want = append(route, walk.Choice{Move: 1, Preset: preset}), append(want, `login {"who":{"name":"ann","pin":"`+pin+`"}}`)
		}
	}
	planned := &walk.Suite{Strategy: "cover", Size: 1, Guide: func() walk.Guide {
		return walk.Follow(func(int) ([]walk.Choice, bool) { return route, true })
	}}
	for _, format := range []string{"jsonl", "csv"} {
		text := b.generate(format, planned, 0)
		assert.NotContains(t, text, "-pin")
		assert.Contains(t, text, "***#2#1")
		b.run(b.fit(text), 0)
		assert.Equal(t, want, b.heard, format)
	}
}

func TestHolesAreFilledInFromTheModel(t *testing.T) {
	b := newBench(t, till)
	buy := `{"do":"add","input":{"n":2,"wrap":true}},{"do":"pay","input":{"pin":"***"}},`
	refund := func(step int) string {
		return fmt.Sprintf(`{"do":"refund","input":{"order":"<out.order of step %d>"}}`, step)
	}
	b.run(b.fit("["+buy+buy+buy+refund(4)+","+refund(6)+","+refund(2)+"]"), 0)
	assert.Regexp(t, `^pay \{"items":2,"pin":"secret-[ab]"\}$`, b.heard[1])
	assert.Equal(t, []string{`refund {"order":"order-4"}`, `refund {"order":"order-6"}`, `refund {"order":"order-2"}`}, b.heard[6:])
}

func TestInputsThatAreLeftOutAreDrawnSoThatTheGuardsHold(t *testing.T) {
	b := newBench(t, till)
	report := b.run(b.fit(strings.Repeat(`["add","add","add","add"]`+"\n", 10)), 0)
	assert.Equal(t, 10, report.Cases.Passed)
	for i, step := range b.heard {
		assert.True(t, i%4 == 3 || strings.Contains(step, `"n":1`), step)
	}
}

func TestTheInputPicksBetweenArcsOfOneStimulus(t *testing.T) {
	b := newBench(t, "{start: A, end: [In, Out], states: {A: {arcs: [{do: login, name: a, to: In, input: right}, {do: login, name: b, to: Out, input: wrong}]}}}")
	assert.Equal(t, []int32{1}, b.fit("stimulus,input\nlogin,wrong").Others[0].Path)
}

func TestACaseGoesOnFromAnotherBranchIfItsStepsCan(t *testing.T) {
	b := newBench(t, till)
	b.declines = true
	const begin = `[{"do":"add","input":{"n":1}},{"do":"pay","to":"Open"},`
	checked := b.fit(begin + `{"do":"add","input":{"n":2}},{"do":"pay","input":{"items":2}}]` + "\n" + begin + `"refund"]`)
	report := b.run(checked, 0)
	assert.Equal(t, reliability.Tally{Total: 2, Passed: 1, Inconclusive: 1}, report.Cases)
	assert.Contains(t, b.heard[3], `"items":3`, "what follows from the variables is worked out again")
	assert.Contains(t, report.Troubles[0].Message, `its step 3 (line 2) cannot be taken: "refund" in "Open" has nothing to pick`)
	assert.Contains(t, checked.Remarks()[0], "In 1 of the cases")
}

func TestAReplyThatEndsACaseEarlyIsNoPass(t *testing.T) {
	b := newBench(t, "{start: A, end: Z, states: {A: {arcs: [{do: pay, branch: [{if: out.paid, to: Z}, {to: A}]}]}}}")
	assert.Equal(t, reliability.Tally{Total: 1, Inconclusive: 1}, b.run(b.fit(`["pay","pay"]`), 0).Cases)
}

func TestGuardsThatLookInsideRepliesAreLeftToTheRun(t *testing.T) {
	b := newBench(t, `{start: A, end: Z, vars: {ok: false}, states: {A: {arcs: [{do: pay, to: B, set: {ok: out.paid}}]},
		B: {arcs: [{do: next, name: sad, to: Z, when: "!ok", input: sad}, {do: next, name: glad, to: Z, when: ok, input: glad}]}}}`)
	assert.Equal(t, 1, b.run(b.fit(`["pay","next"]`), 0).Cases.Passed)
	assert.Equal(t, []string{"pay", `next "glad"`}, b.heard)
}

func TestAnEndlessLoopOfSilentArcsIsGivenUp(t *testing.T) {
	b := newBench(t, "{start: A, end: Z, vars: {n: 0}, states: {A: {arcs: [{to: A, set: {n: n + 1}}, {do: never, to: Z, when: n < 0}, {do: go, to: Z}]}}}")
	_, err := b.check(`["never"]`)
	assert.ErrorContains(t, err, "too many ways through silent arcs")
}

// Each line of the file is a case, then a tab, and then the problem that it has.
func TestEveryProblemIsReportedAtItsLine(t *testing.T) {
	text, err := os.ReadFile("testdata/problems.tsv")
	require.NoError(t, err)
	_, err = newBench(t, till).check(regexp.MustCompile(`\t.*`).ReplaceAllString(string(text), ""))
	var problems usage.Problems
	require.ErrorAs(t, err, &problems)
	found := map[int]string{}
	for _, problem := range problems {
		found[int(problem.Pos.Line)] += problem.Message
	}
	for i, line := range slices.Collect(strings.Lines(string(text))) {
		_, want, _ := strings.Cut(strings.TrimSpace(line), "\t")
		assert.Contains(t, found[i+1], want)
		assert.Equal(t, want == "", found[i+1] == "", line)
	}
}

func FuzzASuiteIsRunOrRefused(f *testing.F) {
	b := newBench(f, till)
	f.Add(b.generate("csv", nil, 2))
	f.Add(b.generate("jsonl", nil, 2))
	f.Add(`[{"do":"add","input":{"n":1}},"pay",{"do":"refund","input":{"order":"<a of step 2>"}}]`)
	f.Add("do,input\nadd,{n: 1}")
	f.Fuzz(func(t *testing.T, text string) {
		b.TB = t
		if checked, err := b.check(text); err != nil {
			require.ErrorAs(t, err, new(usage.Problems))
		} else if len(checked.Drawn) < 100 {
			require.Equal(t, len(checked.Drawn)+len(checked.Others), b.run(checked, 0).Cases.Total)
		}
	})
}

func BenchmarkReadAndCheck(b *testing.B) {
	for _, format := range []string{"jsonl", "csv"} {
		till := newBench(b, till)
		text := till.generate(format, nil, 2000)
		b.Run(format, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				till.fit(text)
			}
		})
	}
}

func Example() {
	model := &usage.Model{Start: "Shut", Ends: []string{"In"}, States: []usage.State{{Name: "Shut", Arcs: []usage.Arc{{Do: "enter", To: "In"}}}}}
	chain, _ := usage.Compile(model, usage.Options{})
	s, _ := stored.Read(strings.NewReader("case,stimulus\n1,enter\n2,entre"), "mine.csv")
	_, err := s.Check(context.Background(), model, walk.New(chain, walk.Options{}))
	fmt.Println(err)
	// Output: mine.csv:3: step 1: the model has no stimulus "entre"; did you mean "enter"?
}
