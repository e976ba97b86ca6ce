package script_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/internal/expression"
	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/graphwalker/script"
)

// run lowers actions in one scope and runs them. It returns the variables as JSON.
func run(actions ...string) (values map[string]string, problems usage.Problems) {
	p, scope := script.Program{Problems: &problems}, &script.Scope{Name: "M"}
	var scripts []*script.Script
	for _, action := range actions {
		scripts = append(scripts, p.Action(scope, script.Source{Text: action}))
	}
	p.Resolve(nil)
	values = map[string]string{}
	for _, v := range p.Variables(scripts, nil) {
		values[v.Name] = strings.TrimSuffix(value.JSON(v.Initial.Data), ".0")
	}
	return values, problems
}

// The expected values are those that the ECMAScript standard gives.
func TestLoweringKeepsTheMeaning(t *testing.T) {
	const setUp = `n = 7; zero = 0; half = 0.5; s = "7"; empty = ''; word = "a"; yes = true; none = null; any = 1; any = "";`
	for source, want := range map[string]string{
		`n / 2`: "3.5", `-n % 4`: "-3", `n % 2.5`: "2", `1 % 0.1`: "0.09999999999999995", `!(n % zero)`: "true",
		`n + s`: `"77"`, `1 + 2 + s + 1 + 2`: `"3712"`, `s - 2`: "5", `s * s`: "49", `yes + yes`: "2", `none + 1`: "1",
		`word + yes + none + half`: `"atruenull0.5"`, `"" + 1000 * 1000`: `"1000000"`, `"" + 1 / zero + word * 1`: `"InfinityNaN"`,
		`n == s`: "true", `n === s`: "false", `n !== s`: "true", `zero == empty`: "true", `yes == 1`: "true", `yes == "1"`: "true",
		`none == 0`: "false", `none >= 0`: "true", `none == null`: "true", `n === 7.0`: "true", `word == 0`: "false",
		`s < "10"`: "false", `s < 10`: "true", `3 > 2 > 1`: "false",
		`!n`: "false", `!zero`: "true", `!empty`: "true", `!"0"`: "false", `!half`: "false", `!none`: "true", `!any`: "true",
		`zero || word`: `"a"`, `n && s`: `"7"`, `empty && n`: `""`, `zero ? 1 : 2`: "2", `any + 1`: `"1"`, `any == 0`: "true",
		`4294967296 * 4294967296 > 0`: "true", `0x10 + 1e2`: "116", `'it\'s \u00e9\n'`: `"it's é\n"`, `n - (2 - 1)`: "6", `- -n`: "7",
		`n++`: "7", `--n`: "6", `n += 2`: "9", `s += 1`: `"71"`, `s++`: "7", `(n *= 2, n)`: "14", `zero = n = 3`: "3",
	} {
		values, problems := run(setUp, "result = "+source)
		require.Empty(t, problems, source)
		require.Equal(t, want, values["result"], source)
	}
}

func TestReservedNamesAreChangedAndKeptApart(t *testing.T) {
	values, problems := run(`var input = 1, input_ = 2; let not = 3; type = 4; count = 5; $x = 6; out = type + count + (count ? "" : 0)`)
	require.Empty(t, problems)
	require.Equal(t, map[string]string{"input__": "1", "input_": "2", "not_": "3", "type_": "4", "count": "5", "_x": "6", "out_": `"9"`}, values)
}

func TestGlobalDataIsApartFromAModelsOwn(t *testing.T) {
	values, problems := run("n = 1", "global.n = 10; bare = 5", "global.sum = global.n + n + global.bare")
	require.Empty(t, problems)
	require.Equal(t, map[string]string{"M_n": "1", "global_n": "10", "bare": "5", "sum": "16"}, values)
}

func TestWhatIsOutsideTheSubsetIsNamed(t *testing.T) {
	for source, want := range map[string]string{
		"x = f(1)": `a function call, "f(1)"`, "x = [1]": "an array", "x = {}": "an object", "x = a.b": `a property, "a.b"`,
		"for (;;) {}": "a loop", "if (a) b = 1": "an if statement", "x = a & 1": "the operator &", "x = 1 + y++": "the operator ++",
		"x = undefined": "a special value", "x = `a`": "a template", "x = () => 1": "a function", "x = ": "is not JavaScript",
		"x = " + strings.Repeat("!", 200) + "a":                                         "nested past the limit of 100",
		`s = "1"; x = ` + strings.Repeat(`+("" + `, 30) + "s" + strings.Repeat(")", 30): "too long",
		`s = "ab";` + strings.Repeat("s += s;", 60):                                     "s has no first value",
	} {
		_, problems := run(source)
		require.ErrorContains(t, problems.Err(), want)
	}
}

func TestAVariableThatNothingSetsGetsAWarning(t *testing.T) {
	values, problems := run("total = 0; totl++")
	require.Equal(t, "1", values["totl"])
	require.Len(t, problems, 1)
	require.Contains(t, problems[0].String(), `warning: no action of this model gives "totl" a first value, so it begins as 0; did you mean "total"?`)
}

func TestRaising(t *testing.T) {
	names := script.NamesFor([]string{"a", "b", "class"})
	for source, want := range map[string]string{
		"not (a == 1 or b) and class != nil": "!(a === 1 || b) && class_ !== null", `a in ["x", 2]`: `a === "x" || a === 2`,
		"min(a + 1, 3)": "a + 1 < 3 ? a + 1 : 3", "a - (b - 1) - -a": "a - (b - 1) - -a", "1 < a < 3": "1 < a && a < 3",
		"len(a)": "", "out.ok": "", "c": "", "a ?? 1": "", "a == 9007199254740993": "",
	} {
		code, ok := names.Raise(source)
		if require.Equal(t, want != "", ok, source); ok {
			require.Equal(t, want, code)
		}
	}
}

// Whatever is accepted must compile and run, as an action and as a guard.
func FuzzLowering(f *testing.F) {
	for _, seed := range []string{"a = a + 1; b = !b", `a ? b : "x" + 1.5 % c`, "global.a == null || -c >= '2'", "var z = a && 0x1f, y; z /= 0"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		var problems usage.Problems
		p, scope := script.Program{Problems: &problems}, &script.Scope{Name: "M"}
		first := p.Action(scope, script.Source{Text: `a = 1; b = "s"; b = true; c = null; c = 0.5`})
		action := p.Action(scope, script.Source{Text: source})
		if problems.Err() != nil {
			return
		}
		guard := p.Guard(scope, script.Source{Text: source})
		p.Resolve(nil)
		variables, when := p.Variables([]*script.Script{first, action}, nil), guard.When()
		require.NotContains(t, problems.Error(), "has no first value")
		if when.IsZero() || problems.Err() != nil {
			return
		}
		values, names := expression.NewScope(), []string{}
		for _, v := range variables {
			require.NoError(t, expression.CheckName(v.Name))
			names, values.Values[v.Name] = append(names, v.Name), v.Initial.Data
		}
		program, err := expression.NewCompiler(names).Compile(when.Source)
		require.NoError(t, err, when.Source)
		_, err = values.Test(program)
		require.NoError(t, err)
	})
}

func ExampleProgram() {
	p, scope := script.Program{Problems: new(usage.Problems)}, &script.Scope{Name: "Cart"}
	add := p.Action(scope, script.Source{Text: "items = 0; items++; label = 'items: ' + items;"})
	guard := p.Guard(scope, script.Source{Text: "items && label"})
	p.Resolve(nil)
	for _, set := range script.Assignments(add) {
		fmt.Println(set.Name, "=", set.Value.Source)
	}
	fmt.Println(guard.When().Source)
	// Output:
	// items = 0
	// items = items + 1
	// label = "items: " + string(items)
	// items != 0 && label != ""
}
