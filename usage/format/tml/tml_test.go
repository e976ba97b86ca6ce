package tml_test

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/tml"
)

const dialog = `model Dialog
[Enter] "open" [Shown] "skip" [Exit]
[Shown] ($3$) k:($1$) "ok" [Exit] ($1$) k:($1$) "cancel" [Exit]
end`

// load reads m.tml, beside which are Dialog.tml and Loop.tml.
func load(text string) (*usage.Model, error) {
	files := map[string]string{"Dialog.tml": dialog, "Loop.tml": `model Loop [Enter] "a" Loop select default [Exit] "a" [Exit] end end`}
	open := func(path string) (io.ReadCloser, error) {
		if files[path] == "" {
			return nil, fs.ErrNotExist
		}
		return io.NopCloser(strings.NewReader(files[path])), nil
	}
	m, err := tml.Read(strings.NewReader(text), "m.tml", open)
	if err == nil {
		m.Link(func(path string) (*usage.Model, error) { return tml.Read(strings.NewReader(files[path]), path, open) })
	}
	return m, err
}

func compile(text, profile string) (*usage.Chain, error) {
	m, err := load(text)
	if err != nil {
		return nil, err
	}
	return usage.Compile(m, usage.Options{Profile: profile})
}

func TestConstraintsGiveTheirProbabilities(t *testing.T) {
	const u = 6.2380505132 // Prowell's figure for the weights 1, 2, 7 and 9
	for _, c := range []struct {
		model, arcs, key string
		want             []float64
	}{
		{"", `"a" "b"`, "", []float64{1, 1}},
		{"($assume(1) normalize(1)$)", `($2$)"a" "b" "c"`, "", []float64{2, 1, 1}},
		{"($ fill(1) $)", `($.5$)"a" "b" "c"`, "", []float64{2, 1, 1}},
		{"($ fill(100) $)", `($1E2$)"a" "b"`, "", []float64{1, 0}},
		{"($ emax $)", `($1$)"a" ($2$)"b" ($7$)"c" ($9$)"d" "e"`, "", []float64{1, 2, 7, 9, u}},
		{"($ 2x=4 // $) \n y=2x/2 $)", `($ a=5 60 $)"a" ($ 2+y*3^2 /* " */ $)"b" ($ (2x - -1)*6e-1 $)"c" ($2^-1$)"d"`, "", []float64{60, 20, 3, 0.5}},
		{"($fill(1)$)", `($0.5$) k:($0.9$)"a" "b"`, "k", []float64{9, 1}},
		{"($x=3$) k:($assume(x)$)", `($5$) k:($1$)"a" ($7$)"b"`, "k", []float64{1, 3}},
		{"", `($5$) k:($1$)"a" ($7$)"b"`, "k", []float64{1, 7}},
		{"k:($x=1$)", `($5$)"a" ($7$)"b"`, "k", []float64{5, 7}},
		{"", `k:($1$)"Exit" k:($4$)""`, "k", []float64{1, 4}},
	} {
		arcs := strings.ReplaceAll(c.arcs+" ", `" `, `" [Exit] `)
		arcs = strings.ReplaceAll(arcs, `/* " [Exit]`, `/* "`)
		chain, err := compile(c.model+" model m [Enter] "+arcs+" end", c.key)
		require.NoError(t, err, c.arcs)
		sum := 0.0
		for _, w := range c.want {
			sum += w
		}
		for i := range c.want {
			c.want[i] /= sum
		}
		require.InDeltaSlice(t, c.want, chain.Shares(), 1e-10, c.arcs)
	}
}

func TestAStatesRuleOverridesTheModels(t *testing.T) {
	chain, err := compile(`($assume(1)$) model m ($assume(3)$) source [A] ($1$)"a" [B] "b" [B] [B] ($3$)"c" [Z] "d" [Z] sink [Z] end`, "")
	require.NoError(t, err)
	require.Equal(t, []float64{0.25, 0.75, 0.75, 0.25}, chain.Shares())
}

func TestLabelsAreMeta(t *testing.T) {
	m, err := load("model m c:{$a$} {$b$}\r\n[Enter] c:|$one\r\n |$two\r\n k:($1$) \"say \\\"hi\\\"\" d:{$ // $) $} [Exit] end")
	require.NoError(t, err)
	require.Equal(t, map[string]any{"c": "ab"}, m.Meta.Data)
	require.Equal(t, map[string]any{"c": "one\ntwo\n"}, m.States[0].Detail.Meta.Data)
	require.Equal(t, `say "hi"`, m.States[0].Arcs[0].Do)
	require.Equal(t, map[string]any{"d": " // $) "}, m.States[0].Arcs[0].Detail.Meta.Data)
}

// cases lists every case of a chain without loops, with its probability.
func cases(c *usage.Chain, node int32, steps string, p float64, into map[string]float64) map[string]float64 {
	if c.Ends(node) {
		into[strings.Join(strings.Fields(steps), " ")] += p
	}
	for move := c.First[node]; move < c.First[node+1]; move++ {
		cases(c, c.To[move], steps+" "+c.Do(c.Arc[move]), p*c.P[move], into)
	}
	return into
}

func TestIncludedModels(t *testing.T) {
	for _, c := range []struct {
		target, key string
		want        map[string]float64
	}{
		{`Dialog [Saved]`, "", map[string]float64{"save skip close": 0.5, "save open ok close": 0.375, "save open cancel close": 0.125}},
		{`Dialog select "ok" [Saved] default [Exit] end`, "", map[string]float64{"save skip": 0.5, "save open ok close": 0.375, "save open cancel": 0.125}},
		{`Dialog."open" [Saved]`, "", map[string]float64{"save ok close": 0.75, "save cancel close": 0.25}},
		{`Dialog."open" select "ok" [Saved] "cancel" [Exit] end`, "k", map[string]float64{"save ok close": 0.5, "save cancel": 0.5}},
	} {
		chain, err := compile(`model m [Enter] "save" `+c.target+` [Saved] "close" [Exit] end`, c.key)
		require.NoError(t, err, c.target)
		require.Equal(t, c.want, cases(chain, chain.Begin, "", 1, map[string]float64{}), c.target)
	}
}

func TestEachMistakeIsReportedWhereItIs(t *testing.T) {
	for text, want := range map[string][]string{
		"": {"1:1: a TML file begins with"},
		"model m\n[Enter] \"a [Exit]\n[B\n\"b\" ; \nend":                                   {"2:9: this stimulus is not closed", "3:1: this state's name is not closed", "4:5: ';' has no meaning"},
		"model m [Enter] \"a\" ($1$) [Exit]":                                               {"1:21: a constraint goes before", "not closed; finish it"},
		"model m [Enter] ($1 \"a\" [Exit] end":                                             {"1:17: this constraint is not closed"},
		"model m [Enter]\n($x$)\"a\" [Exit]\n($1 2$)\"a\" [Exti]\n($1/0$)\"b\" [Exit] end": {"2:3: x has no value", "3:5: this is a second value", `3:8: [Enter] has the stimulus "a" twice`, `did you mean "Exit"`, "4:3: this comes to +Inf"},
		`model m [Enter] ($1$)"a" [Exit] "b" [Exit] end`:                                   {`1:33: "b" has no value`},
		`($fill(1)$) model m [Enter] ($2$)"a" [Exit] "b" [Exit] end`:                       {"1:21: the values of [Enter] add up to 2"},
		`model m [A] "a" [Exit] [Exit] "b" [A] end`:                                        {"1:7: the model has no state [Enter]", "1:24: [Exit] is the sink"},
		`model m [Enter] "a" Dialog select "okk" [Exit] end end`:                           {`1:35: Dialog never ends on "okk"; did you mean "ok"?`, `1:21: Dialog can end on "skip"`},
		`model m [Enter] "a" Dialog."opne" [Exit] "b" Gone."x" [Exit] end`:                 {`1:28: [Enter] of Dialog has no stimulus "opne"`, "1:46: the included model cannot be read"},
		`model m [Enter] "a" Loop."a" [Exit] end`:                                          {"Loop.tml:1:24: Loop includes itself"},
		`model m [Enter] ($` + strings.Repeat("(", 9999) + `$) "a" [Exit] end`:             {"nested past the limit"},
	} {
		_, err := compile(text, "")
		for _, message := range want {
			require.ErrorContains(t, err, message)
		}
	}
}

func TestASelectOfOnlyADefaultIsACall(t *testing.T) {
	m, err := load(`model m [Enter] "a" Dialog select default [Exit] end end`)
	require.NoError(t, err)
	require.Equal(t, "Dialog.tml", m.States[0].Arcs[0].Detail.Call)
}

func TestAKeyThatIsNoDistributionOnlyWarns(t *testing.T) {
	m, err := load(`model m [Enter] loss:($50$) "a" [Exit] "b" [Exit] end`)
	require.NoError(t, err)
	require.Empty(t, m.Profiles)
	require.Contains(t, testmodel.Chain(t, m).Notes.Error(), "the key loss is left out")
}

func TestAnyLabelComesBack(t *testing.T) {
	labels := map[string]any{"c": "a$}b$\r\n{$ |$ $", "empty": ""}
	m := testmodel.YAML(t, "{start: A, end: B, states: {A: {arcs: [{do: go, to: B}]}}}")
	m.Meta.Data = labels
	var text strings.Builder
	lost, err := tml.Write(t.Context(), &text, m)
	require.NoError(t, err)
	require.Empty(t, lost)
	back, err := load(text.String())
	require.NoError(t, err)
	require.Equal(t, labels, back.Meta.Data)
}

func FuzzRead(f *testing.F) {
	f.Add(dialog)
	f.Add("($ x=2 fill(1) $) k:($emax$) model m c:|$a\n source [A] ($1/x^2$) \"a\" d:{$b$} Dialog.\"open\" select \"ok\" [A] default [Z] end \"\" Dialog [Z] sink [Z] end // c")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := compile(text, ""); err != nil {
			require.IsType(t, usage.Problems{}, err)
		}
	})
}

func Example() {
	m, err := tml.Read(strings.NewReader(`($ fill(1) $) model phone
		[Enter] ($ 0.9 $) "dial" [Enter] "hang up" [Exit] end`), "phone.tml", nil)
	if err == nil {
		_, err = tml.Write(context.Background(), os.Stdout, m)
	}
	if err != nil {
		fmt.Println(err)
	}
	// Output:
	// model phone
	//
	// [Enter]
	//   ($ 0.9 $) "dial" [Enter]
	//   ($ 0.1 $) "hang up" [Exit]
	//
	// [Exit]
	//
	// end
}
