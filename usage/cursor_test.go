package usage_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
)

// play walks one case, giving these replies in turn, and returns the steps and what ended it.
func play(t *testing.T, m *usage.Model, replies ...string) (steps []string, err error) {
	t.Helper()
	chain := testmodel.Chain(t, m)
	w := walk.New(chain, walk.Options{}).Walker(false)
	for w.Begin(0); ; replies = replies[1:] {
		arc, input, err := w.Next()
		if err != nil || arc == usage.None {
			return steps, err
		}
		steps = append(steps, strings.TrimSuffix(chain.Do(arc)+" "+value.JSON(input), " null"))
		out, err := value.Parse([]byte(replies[0]))
		require.NoError(t, err)
		if err = w.Answer(out, 30*time.Millisecond); err == nil {
			err = w.Judge()
		}
		if err != nil {
			return steps, err
		}
	}
}

func TestExpectationsHaveNoSilentMistakes(t *testing.T) {
	const reply = `{"status":200,"none":null,"user":{"name":"Ada"},"list":[1,2.0],"big":9007199254740993,"rows":[{"n":1}]}`
	const pass, fail, inconclusive = "pass", "fail", "inconclusive"
	for _, c := range []struct{ expect, verdict, message string }{
		{`out.status == 200 && out.none == nil && out.user.name == "Ada" && out.list[-1] == 2`, pass, ""},
		{`out.staus != 500`, fail, `out has no field "staus"; did you mean "status"?`},
		{`out.user.age != 1`, fail, `out.user has no field "age"`},
		{`out.none.x != 1`, fail, `out.none is null`},
		{`out.list[2] != 1`, fail, `has no item 2`},
		{`all(out.rows, .m != 1)`, fail, `has no field "m"`},
		{`out?.missing == nil && out.missing?.x == nil && out?.a.b == nil && (out?.missing ?? 5) == 5`, pass, ""},
		{`stock.typo != 1`, inconclusive, `stock has no field "typo"`},
		{`let o = out; o.nope != 1`, fail, `o has no field "nope"`},
		{`kept.nope != 1`, fail, `kept has no field "nope"`},
		{`out.list[1] in put({}, 2, 1) && len(remove(put({}, 2, 1), 2.0)) == 0 && toJSON(put({}, 1, 1)) == '{"1":1}'`, pass, ""},
		{`out.user > 1`, inconclusive, `invalid operation`},
		{`out.status`, inconclusive, `not true or false`},
		{`out.status == count + 1`, fail, `but out.status = 200, count = 1`},
		{`out.big == 9007199254740993 && out.big != 9007199254740992 && out.status % 7 == 4`, pass, ""},
		{`out.list == [1.0, 2] && out.rows == [{n: 1.0}] && 2 in out.list && "name" in out.user`, pass, ""},
		{`keys(stock) == ["a", "b", "c"] && values(stock) == [3, 2, 1] && toPairs(stock)[0] == ["a", 3]`, pass, ""},
		{`keys(put(put({}, 10, 1), 9, 1)) == [9, 10] && !(5 in {}) && remove(stock, "a") == {b: 2, c: 1} && len(stock) == 3`, pass, ""},
		{`old.count == 0 && count == 1 && input.n == 4 && case == 0`, pass, ""},
		{`elapsed > duration("20ms") && elapsed < duration("40ms")`, pass, ""},
	} {
		_, err := play(t, testmodel.YAML(t, fmt.Sprintf(`
start: A
end: Z
vars: {count: 0, kept: null, stock: {c: 1, b: 2, a: 3}}
states:
  A: {arcs: [{do: go, to: Z, input: {n: 4}, set: {count: count + 1, kept: out.user}, expect: %q}]}`, c.expect)), reply)
		verdict := pass
		if _, violated := errors.AsType[*usage.Violation](err); violated {
			verdict = fail
		} else if err != nil {
			verdict = inconclusive
		}
		if assert.Equal(t, c.verdict, verdict, "%s: %v", c.expect, err) && err != nil {
			assert.ErrorContains(t, err, c.message)
		}
	}
}

func TestTheReplyPicksTheFirstBranchThatMatches(t *testing.T) {
	const model = `
start: A
end: Z
vars: {log: ""}
states:
  A:
    arcs:
      - do: pay
        set: {log: log + "arc"}
        branch:
          - {if: out > 10, to: B, weight: 0, set: {log: log + "+big"}}
          - {if: out > 0, to: B, weight: 1, set: {log: log + "+small"}}
  B: {arcs: [{do: tell, to: Z, input: {log: {expr: log}}}]}`
	for reply, want := range map[string]string{"50": "arc+big", "5": "arc+small"} {
		steps, err := play(t, testmodel.YAML(t, model), reply, "0")
		require.NoError(t, err)
		assert.Equal(t, []string{"pay", `tell {"log":"` + want + `"}`}, steps)
	}
	_, err := play(t, testmodel.YAML(t, model), "-1")
	assert.Equal(t, &usage.Violation{Check: "branch", Message: "no branch matches the reply -1"}, err)
}

func TestInputsAreDrawnInOrderAndKeepWhatWasTyped(t *testing.T) {
	steps, err := play(t, testmodel.YAML(t, `
start: 007
end: 1.10
states:
  007:
    arcs:
      - do: no
        to: 1.10
        input:
          value: {int: [2, 2]}
          body: {double: {expr: input.value * 2}, more: [{expr: input.body.double + 1}]}
          literal: {value: {int: [1, 2]}}
          zip: 01234
          day: 2024-01-02
          id: 123456789012345678901234
          price: 2.0`), "0")
	require.NoError(t, err)
	assert.Equal(t, []string{`no {"body":{"double":4,"more":[5]},"day":"2024-01-02","id":123456789012345678901234,` +
		`"literal":{"int":[1,2]},"price":2.0,"value":2,"zip":"01234"}`}, steps)
}

func TestACallSharesVariablesAndIsJudgedWhereItReturns(t *testing.T) {
	model := func() *usage.Model {
		return testmodel.YAML(t, `
start: Start
end: Z
vars: {n: 10}
states:
  Start: {arcs: [{do: enter, call: sub.yaml, to: In}]}
  In:
    expect: out == "in"
    arcs: [{do: tell, call: sub.yaml, to: Z, input: {n: {expr: n}}}]`, "sub.yaml", `
start: Start
end: Done
vars: {n: 0}
states:
  Start: {arcs: [{do: login, to: Done, set: {n: n + 1}}]}`)
	}
	steps, err := play(t, model(), "0", `"in"`, "0", "0")
	require.NoError(t, err)
	assert.Equal(t, []string{"enter", "login", `tell {"n":11}`, "login"}, steps)
	_, err = play(t, model(), "0", `"out"`)
	assert.ErrorContains(t, err, `expected out == "in"`)

	var names []string
	for _, state := range testmodel.Chain(t, model()).States {
		names = append(names, state.Name)
	}
	assert.Equal(t, []string{"Start", "In", "Z", "sub.Start", "Done"}, names)
}

func TestAStartThatIsAlsoAnEndEndsOnReturn(t *testing.T) {
	steps, err := play(t, testmodel.YAML(t, `
start: OnHook
end: OnHook
states:
  OnHook: {arcs: [{do: lift, to: OffHook}]}
  OffHook: {arcs: [{do: hang-up, to: OnHook}]}`), "0", "0")
	require.NoError(t, err)
	assert.Equal(t, []string{"lift", "hang-up"}, steps)
}
