package values_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk/values"
)

func chainWithInput(t testing.TB, input string) *usage.Chain {
	return testmodel.Chain(t, testmodel.YAML(t, "start: A\nend: B\nstates:\n  A:\n    arcs:\n      - {do: go, to: B, input: "+input+"}\n"))
}

// sent returns what each row sends. There are no dice, so a row must fix every choice.
func sent(t *testing.T, input string, options values.Options) (inputs []string) {
	chain := chainWithInput(t, input)
	rows, err := values.Rows(chain.Arcs[0].Input, options)
	require.NoError(t, err)
	for _, row := range rows {
		cursor := chain.Cursor(true)
		cursor.Reset(0, 0)
		v, err := cursor.Input(0, nil, row)
		require.NoError(t, err)
		inputs = append(inputs, value.JSON(v))
	}
	return inputs
}

func TestRowsOfOneFactorAreItsValues(t *testing.T) {
	for input, want := range map[string][]string{
		"{int: [0, 200]}":                              {"0", "1", "199", "200", "-1", "201"},
		"{one_of: {a: 1, b: 0}}":                       {`"a"`, `"b"`, `"not-a"`},
		"{one_of: [1, 2]}":                             {"1", "2", "3"},
		"{one_of: [true, false]}":                      {"true", "false"},
		"{one_of: [{int: [1, 2]}, {int: [3, 4]}, no]}": {"1", "2", "3", "4", `"no"`, "0", "5"},
		"{n: {expr: 1 + 1}, m: 3}":                     nil,
		"{n: {normal: [0, 1]}}":                        nil,
	} {
		require.ElementsMatch(t, want, sent(t, input, values.Options{Level: values.Normal, Invalid: true}), input)
	}
}

func TestRowsPairWhatIsNestedInAnOptionWithTheRest(t *testing.T) {
	var want []string
	for _, pay := range []string{`"cash"`, `{"card":"x"}`, `{"card":1}`, `{"card":9}`} {
		for _, gift := range []string{"true", "false"} {
			want = append(want, fmt.Sprintf(`{"gift":%s,"pay":%s}`, gift, pay))
		}
	}
	const input = "{gift: {one_of: [true, false]}, pay: {one_of: [cash, {card: {one_of: [x, {int: [1, 9]}]}}]}}"
	require.ElementsMatch(t, want, sent(t, input, values.Options{}))
}

func TestAnInvalidValueIsAloneInItsRowAndComesLast(t *testing.T) {
	input := chainWithInput(t, "{a: {int: [1, 9]}, b: {int: [1, 9]}, c: {int: [1, 9]}}").Arcs[0].Input
	options := values.Options{Cache: &values.Cache{}}
	valid, err := values.Rows(input, options)
	require.NoError(t, err)
	require.Len(t, valid, 4)
	options.Invalid = true
	rows, err := values.Rows(input, options)
	require.NoError(t, err)
	require.Equal(t, valid, rows[:4])
	var outside []string
	for _, row := range rows[4:] {
		found := ""
		for path, v := range row {
			if v == 0 || v == 10 {
				found += fmt.Sprint(path, v)
			}
		}
		outside = append(outside, found)
	}
	require.Equal(t, []string{"a0", "a10", "b0", "b10", "c0", "c10"}, outside)
}

func BenchmarkRows(b *testing.B) {
	input := chainWithInput(b, "{a: {int: [1, 9]}, b: {one_of: [x, y, z]}, c: {float: [1, 9]}, d: {one_of: [x, y]}}").Arcs[0].Input
	for name, cache := range map[string]*values.Cache{"fresh": nil, "cached": {}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, err := values.Rows(input, values.Options{Level: values.Normal, Cache: cache})
				require.NoError(b, err)
			}
		})
	}
}

func ExampleRows() {
	stock := &usage.Domain{Kind: usage.MapDomain, Names: []string{"stock"}, Items: []*usage.Domain{{Kind: usage.IntDomain, Low: 0, High: 200}}}
	rows, _ := values.Rows(stock, values.Options{Invalid: true})
	fmt.Println(rows)
	// Output: [map[stock:0] map[stock:200] map[stock:-1] map[stock:201]]
}
