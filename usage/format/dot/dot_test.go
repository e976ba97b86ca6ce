package dot_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/dot"
)

// summary returns a graph's start, its arcs with their probabilities, and its ends.
func summary(body string) (string, error) {
	if !strings.Contains(" "+body, " graph {") && !strings.Contains(body, "digraph") {
		body = "digraph {" + body + "}"
	}
	m, err := dot.Read(strings.NewReader(body), "m.dot")
	if err != nil {
		return "", err
	}
	m.AssumeLength()
	chain, err := usage.Compile(m, usage.Options{})
	if err != nil {
		return "", err
	}
	text := m.Start + ":"
	for arc, p := range chain.Shares() {
		text += fmt.Sprintf(" %s %.3g;", chain.Describe(int32(arc)), p)
	}
	return text + fmt.Sprint(" ", m.Ends), nil
}

func requireReads(t *testing.T, body, want string) {
	t.Helper()
	got, err := summary(body)
	require.NoError(t, err, body)
	require.Equal(t, want, got, body)
}

func TestEachWayToWriteAStimulusAndAWeight(t *testing.T) {
	for _, form := range []string{`label="%s (%s)"`, `label="%s [%s]"`, `label="%s\n%s"`, `label="%s: %s"`, `label="%s:%s"`, `label="%s / %s"`, `label="%s, %s"`,
		`label="%s, p=%s"`, `label="%s · %s"`, `label="%[2]s: %[1]s"`, `label="(%[2]s) %[1]s"`, `xlabel="%s %s"`, `label=<<b>%s</b><br/>%s>`,
		`label="%s" probability="%s"`, `label="%s" weight="%s"`, `stimulus="%s" label="%s" weight=9`} {
		for _, numbers := range [][2]string{{"0.75", ".25"}, {"75%", "25 %"}, {"3/4", "1/4"}} {
			requireReads(t, "a -> b ["+fmt.Sprintf(form, "log in", numbers[0])+"] a -> c ["+fmt.Sprintf(form, "quit", numbers[1])+"]",
				"a: a -log in-> b 0.75; a -quit-> c 0.25; [b c]")
		}
	}
}

func TestGraphsAsPeopleDrawThem(t *testing.T) {
	const plain = "a: a -b-> b 1; [b]"
	for body, want := range map[string]string{
		`a -> b [label=0.75] a -> c [label="0,25"] b -> b [label=1]`:                       "a: a -b-> b 0.75; a -c-> c 0.25; [b c]",
		`a -> b [label="x (30)"] a -> c [label="y (10)"]`:                                  "a: a -x-> b 0.75; a -y-> c 0.25; [b c]",
		`a -> b [label="press 1"] a -> c [label="HTTP 1.1"]`:                               "a: a -press 1-> b 0.5; a -HTTP 1.1-> c 0.5; [b c]",
		`labels=stimuli a -> b [label=0] a -> c [label=1]`:                                 "a: a -0-> b 0.5; a -1-> c 0.5; [b c]",
		`labels=weights a -> b [label=3] a -> c [label=1]`:                                 "a: a -b-> b 0.75; a -c-> c 0.25; [b c]",
		`a -> b [weight=3] a -> c [label="ε"]`:                                             "a: a -b-> b 0.75; a --> c 0.25; [b c]",
		`edge [label=go] a -> {b c} subgraph { edge [label=on] b -> c } c -> d`:            "a: a -go-> b 0.5; a -go-> c 0.5; b -on-> c 1; c -go-> d 1; [d]",
		`a [label="A &amp; \"\N\"\l"] a:p -> b:n`:                                          `A & "a": A & "a" -b-> b 1; [b]`,
		`node [label=x] a -> b`:                                                            "x (a): x (a) -x (b)-> x (b) 1; [x (b)]",
		`node [shape=doublecircle] b node [shape=circle] s [shape=point] s->a a->a a->b`:   "a: a -a-> a 0.5; a -b-> b 0.5; [b]",
		`s [shape=point] s -> a [label=0.75] s -> b [label=0.25] a -> b`:                   "s: s --> a 0.75; s --> b 0.25; a -b-> b 1; [b]",
		`b -> Start Start -> b`:                                                            "Start: b -Start-> Start 1; Start -b-> b 1; []",
		`start [shape=point class=start] start->a a -> b [label="leave · 1" style=dashed]`: "a: a --> b 1; [b]",
		`a -> b __start0 [label="" shape=none] __start0 -> a`:                              plain,
		`a -> b i [style=invis] i -> a [label=start]`:                                      plain,
		`b -> a [dir=back] b -> a [style=invis] legend`:                                    plain,
		`strict digraph { a -> b a -> b } // the end`:                                      plain,
	} {
		requireReads(t, body, want)
	}
}

func TestWhatIsWrongOrAmbiguousIsSaid(t *testing.T) {
	for body, want := range map[string]string{
		"a -> b [label=0] a -> c [label=1]":                                     "could be a weight or part of the stimulus",
		`a -> b [label="1/2"] a -> c [label="2/3"]`:                             "add up to 1.16667, not 1",
		"// a -> c\na -> b [label=0.5]\n a -> c [label=quit]":                   `m.dot:3:7: this edge has no number`,
		"\n/* a */ a -> b [p=0.5] a -> c [p=0.4]":                               `m.dot:2:14: the probabilities of the edges from "a" add up to 0.9`,
		`a -> b [label="0:east"] a -> c [label="1:south"] b -> c [label="1.0"]`: `"0:east" could be`,
		"\n\"é\" -> b [weight=heavy]":                                           "m.dot:2:8: ",
		"a -> b [weight=heavy]":                                                 `"heavy" is not a weight`,
		"\na -> -> b":                                                           `m.dot:2:6: this is not valid DOT: "->" is not expected`,
		"graph { a -- b }":                                                      "undirected",
		"digraph { a -> b } digraph { a -> c }":                                 "2 graphs",
		"a b":                                                                   "no edges",
		"i [shape=point] j [shape=point] i -> a j -> b a -> b":                  "a second mark of a start",
	} {
		_, err := summary(body)
		require.ErrorContains(t, err, want, body)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(`strict digraph { labels=weights node [shape=box] s [shape=point] s -> a a -> {b c} -> d [label=<go<br/>0.5> dir=both] d [label="\N\l" peripheries=2] }`)
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := summary(text); err != nil {
			require.IsType(t, usage.Problems{}, err)
		}
	})
}

func Example() {
	m, err := dot.Read(strings.NewReader(`digraph door { Shut -> Shut [label="knock 80%"]; Shut -> Open [label="push 20%"] }`), "door.dot")
	if err == nil {
		_, err = dot.Write(context.Background(), os.Stdout, m)
	}
	if err != nil {
		fmt.Println(err)
	}
	// Output:
	// digraph "door" {
	//   labels=weights
	//   rankdir=LR
	//   "" [shape=point]
	//   "" -> "Shut"
	//   "Shut" -> "Shut" [label="knock (0.8)"]
	//   "Shut" -> "Open" [label="push (0.2)"]
	//   "Open" [peripheries=2]
	// }
}
