package learn_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/profiles/eventlog"
	"github.com/sojourn/sojourn/profiles/learn"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/yamlfile"
	"github.com/sojourn/sojourn/walk"
)

func logOf(t testing.TB, text string) *eventlog.Log {
	t.Helper()
	log, err := eventlog.Read(t.Context(), []eventlog.Source{eventlog.Stream("log", strings.NewReader(text))}, eventlog.Options{})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, log.Close()) })
	return log
}

// written returns a log of cases, each with commas between its events.
func written(cases ...string) string {
	text := "case,event\n"
	for i, c := range cases {
		for event := range strings.SplitSeq(c, ",") {
			text += fmt.Sprintf("%d,%s\n", i, event)
		}
	}
	return text
}

// generated returns a log of random cases of a model.
func generated(t testing.TB, m *usage.Model, cases int, seed uint64) string {
	t.Helper()
	return generatedLogs(t, m, 1, cases, seed)[0]
}

// generatedLogs deals one generator's cases into logs, as each new one would unfold the model again.
func generatedLogs(t testing.TB, m *usage.Model, logs, cases int, seed uint64) (texts []string) {
	t.Helper()
	chain, rows := testmodel.Chain(t, m), make([][]byte, logs)
	for c, err := range walk.New(chain, walk.Options{Seed: seed}).Cases(t.Context(), logs*cases) {
		require.NoError(t, err)
		for _, arc := range c.Path {
			if do := chain.Do(arc); do != "" {
				rows[c.Number%logs] = fmt.Appendf(rows[c.Number%logs], "%d,%s\n", c.Number, do)
			}
		}
	}
	for _, text := range rows {
		texts = append(texts, "case,event\n"+string(text))
	}
	return texts
}

func learned(t testing.TB, text string, options learn.Options) *learn.Learned {
	t.Helper()
	l, err := learn.Model(t.Context(), logOf(t, text), options)
	require.NoError(t, err)
	return l
}

// visits returns the mean visits of each stimulus, by pushing a case's mass through the chain.
func visits(c *usage.Chain) map[string]float64 {
	result, mass := map[string]float64{}, map[int32]float64{c.Begin: 1}
	for left := 1.0; left > 1e-14; {
		next := map[int32]float64{}
		left = 0
		for node, m := range mass {
			for move := c.First[node]; move < c.First[node+1]; move++ {
				next[c.To[move]] += m * c.P[move]
				result[c.Do(c.Arc[move])] += m * c.P[move]
				left += m * c.P[move]
			}
		}
		mass = next
	}
	delete(result, "")
	return result
}

func TestTheSepsisModelHasTheLogsMeans(t *testing.T) {
	text, err := os.ReadFile(testmodel.Corpus(t, "logs/sepsis.csv"))
	require.NoError(t, err)
	counts := map[string]float64{}
	for _, line := range strings.Split(strings.TrimSpace(string(text)), "\n")[1:] {
		counts[strings.Split(line, ";")[1]]++
	}
	for _, order := range []int{1, 0, 3} {
		length, got := 0.0, visits(testmodel.Chain(t, learned(t, string(text), learn.Options{Order: order}).Model))
		require.Len(t, got, 16)
		for stimulus, mean := range got {
			assert.InDelta(t, counts[stimulus]/1050, mean, 1e-10, stimulus)
			length += mean
		}
		assert.InDelta(t, 15214.0/1050, length, 1e-10)
	}
}

func TestAKnownModelIsRecoveredWithItsOrder(t *testing.T) {
	for order, source := range map[int]string{
		1: `
  Start: {arcs: [{do: a, to: a, weight: 0.8}, {do: b, to: b, weight: 0.2}]}
  a: {arcs: [{do: a, to: a, weight: 0.1}, {do: b, to: b, weight: 0.6}, {do: c, to: c, weight: 0.3}]}
  b: {arcs: [{do: c, to: c, weight: 1}]}
  c: {arcs: [{do: a, to: a, weight: 0.7}, {name: leave, to: End, weight: 0.3}]}`,
		2: `
  Start: {arcs: [{do: a, to: a, weight: 0.5}, {do: b, to: b, weight: 0.5}]}
  a: {arcs: [{do: c, to: a > c, weight: 1}]}
  b: {arcs: [{do: c, to: b > c, weight: 1}]}
  a > c: {arcs: [{do: a, to: c > a, weight: 0.2}, {do: b, to: c > b, weight: 0.5}, {name: leave, to: End, weight: 0.3}]}
  b > c: {arcs: [{do: a, to: c > a, weight: 0.5}, {do: b, to: c > b, weight: 0.3}, {name: leave, to: End, weight: 0.2}]}
  c > a: {arcs: [{do: c, to: a > c, weight: 1}]}
  c > b: {arcs: [{do: c, to: b > c, weight: 1}]}`,
	} {
		truth := testmodel.YAML(t, "start: Start\nend: End\nstates:"+source)
		shares := func(m *usage.Model) map[string]float64 {
			chain, byArc := testmodel.Chain(t, m), map[string]float64{}
			for arc, share := range chain.Shares() {
				byArc[chain.Describe(int32(arc))] = share
			}
			return byArc
		}
		l := learned(t, generated(t, truth, 10_000, 1), learn.Options{})
		assert.Equal(t, order, l.Order)
		assert.InDeltaMapValues(t, shares(truth), shares(l.Model), 0.015)
		for seed := range uint64(30) {
			assert.LessOrEqual(t, learned(t, generated(t, truth, 5+10*int(seed), seed), learn.Options{}).Order, order, "no order is found that is not there")
		}
	}
}

func TestHeldOutBitsAreTheEntropyOfTheSource(t *testing.T) {
	coin := testmodel.YAML(t, "start: S\nend: E\nstates:\n  S: {arcs: [{do: a, to: T}]}\n  T: {arcs: [{do: a, to: T, weight: 3}, {to: E, weight: 1}]}")
	// A case has a certain first event, and then four choices on average.
	want := -(0.75*math.Log2(0.75) + 0.25*math.Log2(0.25)) * 4 / 5
	assert.InDelta(t, want, learned(t, generated(t, coin, 10_000, 1), learn.Options{}).Tried[0].Bits, 0.005)
}

func TestOrdersWithTooManyArcsAreDroppedWithoutLosingCounts(t *testing.T) {
	random, text := rand.New(rand.NewPCG(1, 1)), []byte("case,event\n")
	for i := range 80_000 {
		text = fmt.Appendf(text, "%d,e%d\n", i/100, random.IntN(40))
	}
	l := learned(t, string(text), learn.Options{})
	assert.Len(t, l.Tried, 2)
	assert.Equal(t, learned(t, string(text), learn.Options{Order: 1}).Model, l.Model)
}

func TestTheModelDoesNotDependOnTheOrderOfRows(t *testing.T) {
	random, rows := rand.New(rand.NewPCG(1, 1)), []string{}
	for i := range 3000 {
		rows = append(rows, fmt.Sprintf("%d,e%d,%d\n", random.IntN(300), random.IntN(4), 1700000000+i))
	}
	want := learned(t, "case,event,time\n"+strings.Join(rows, ""), learn.Options{Takes: true})
	random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	assert.Equal(t, want.Model, learned(t, "case,event,time\n"+strings.Join(rows, ""), learn.Options{Takes: true}).Model)
}

func TestNoEventsNameClashesWithAState(t *testing.T) {
	for order := 1; order <= 3; order++ {
		m := learned(t, written("Start,End,leave,End (2)", "a > b,c", "a,b > c", "a,b,End", "End"), learn.Options{Order: order}).Model
		findings, err := usage.Check(t.Context(), m, usage.Options{})
		require.NoError(t, err)
		assert.Empty(t, findings.Problems)
		assert.InDelta(t, 3.0/5, visits(testmodel.Chain(t, m))["End"], 1e-12)
	}
}

func TestTakesIsTheMeanWaitBeforeAnEvent(t *testing.T) {
	m := learned(t, "case,event,time\n1,a,10\n1,b,14\n2,a,20\n2,b,27\n", learn.Options{Takes: true}).Model
	assert.Zero(t, m.States[0].Arcs[0].Details().Takes)
	assert.Equal(t, 5500*time.Millisecond, m.States[1].Arcs[0].Details().Takes)
}

func ExampleModel() {
	ctx, text := context.Background(), "case,event\n1,search\n1,pay\n2,search\n"
	log, _ := eventlog.Read(ctx, []eventlog.Source{eventlog.Stream("example", strings.NewReader(text))}, eventlog.Options{})
	defer log.Close()
	learned, _ := learn.Model(ctx, log, learn.Options{})
	_, _ = yamlfile.Write(os.Stdout, learned.Model)
	// Output:
	// start: Start
	// end: End
	// states:
	//   Start:
	//     arcs:
	//       - {do: search, to: search, weight: 2}
	//   search:
	//     arcs:
	//       - {name: leave, to: End, weight: 1}
	//       - {do: pay, to: pay, weight: 1}
	//   pay:
	//     arcs:
	//       - {name: leave, to: End, weight: 1}
}
