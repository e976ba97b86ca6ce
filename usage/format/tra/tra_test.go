package tra_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/tra"
)

// summary returns a chain's start, its arcs with their probabilities, its ends and its mean length.
func summary(transitions, labels, states string) (string, error) {
	m, err := tra.Read(strings.NewReader(transitions), "m.tra", func(path string) (io.ReadCloser, error) {
		if text := map[string]string{"m.lab": labels, "m.sta": states}[path]; text != "" {
			return io.NopCloser(strings.NewReader(text)), nil
		}
		return nil, fs.ErrNotExist
	})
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
	return fmt.Sprint(text, " ", m.Ends, m.MeanLength), nil
}

func TestEachFormOfAChain(t *testing.T) {
	const coin, plain = "dtmc\n0 0 0.75\n0 1 0.25\n1 1 1\n", "0: 0 -0-> 0 0.75; 0 -1-> 1 0.25; [1] 0"
	for files, want := range map[[3]string]string{
		{coin}: plain,
		{"# Transitions (DTMC)\r\n2 3\r\n1 1 1\r\n\r\n0 0 3/4\r\n 0\t1 2.5E-1"}:                                       plain,
		{"2 3\n0 0.75:0 0.25:1\n1 1:1"}:                                                                               plain,
		{"dTmC\nSTATES 2\nTRANSITIONS 3\n0 0 .75\n0 1 .25\n1 0 0"}:                                                    plain,
		{"2 2\n0 0 0.75 toss\n0 1 0.25 _silent"}:                                                                      "0: 0 -toss-> 0 0.75; 0 --> 1 0.25; [1] 0",
		{"dtmc\n0 1 0.5\n0 3 0.5\n1 2 1\n2 1 1"}:                                                                      "0: 0 -1-> 1 0.5; 0 -3-> 3 0.5; 1 -2-> 2 1; 2 -1-> 1 1; [3] 100",
		{coin, "#DECLARATION\ninit done\n#END\n0 init\n1 done"}:                                                       "0: 0 -0-> 0 0.75; 0 -done-> done 0.25; [done] 0",
		{"2 1\n1 0 1", "# Labels\n0=\"init\" 1=\"deadlock\"\n0: 1\n1: 0", "# States\n(s,b)\n0:(0,true)\n1:(1,false)"}: "s=1,b=false: s=1,b=false -s=0,b=true-> s=0,b=true 1; [s=0,b=true] 0",
	} {
		got, err := summary(files[0], files[1], files[2])
		require.NoError(t, err, files[0])
		require.Equal(t, want, got)
	}
}

func TestWhatIsNoChainIsRefusedByName(t *testing.T) {
	for files, want := range map[[2]string]string{
		{"mdp\n0 0 1 1"}:                       "m.tra:1: the model's type is MDP",
		{"2 1 1\n0 0 1 1"}:                     "header of an MDP",
		{"dtmc\n0 0 1 1"}:                      "m.tra:2: a transition is",
		{"# Transitions (CTMC)\n2 1\n0 1 1"}:   "the model's type is CTMC",
		{"2 1\n0 1 2.5"}:                       "m.tra:2: the probabilities of state 0 add up to 2.5",
		{"2 3\n0 1 1"}:                         "may be cut short",
		{"2 1\n0 2 1"}:                         "there is no state 2",
		{"2 1\n0 1 -1"}:                        "not a probability",
		{"dtmc\n0 2000000000 1"}:               "without gaps",
		{"0 1 0.5"}:                            "must begin with dtmc",
		{""}:                                   "no transitions",
		{"2 1\n0 1 1", "0=\"init\"\n5: 0"}:     `m.lab:2: "5" is no state`,
		{"2 1\n0 1 1", "0=\"init\"\n0 0\n1 0"}: "2 initial states",
	} {
		_, err := summary(files[0], files[1], "")
		require.ErrorContains(t, err, want)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("# Transitions (DTMC)\n3 3\n0 1/2:1 .5:2:a\n1 1 1 b", "0=\"init\" 1=\"x\"\n0: 0\n2: 1", "(s)\n0:(4)")
	f.Add("dtmc\n0 1 1", "#DECLARATION\ninit\n#END\n0 init", "")
	f.Fuzz(func(t *testing.T, transitions, labels, states string) {
		if _, err := summary(transitions, labels, states); err != nil {
			require.IsType(t, usage.Problems{}, err)
		}
	})
}

func Example() {
	m, err := tra.Read(strings.NewReader("dtmc\n0 0 3/4\n0 1 1/4"), "coin.tra", nil)
	if err == nil {
		_, err = tra.Write(context.Background(), os.Stdout, m)
	}
	if err != nil {
		fmt.Println(err)
	}
	// Output:
	// 2 3
	// 0 0 0.75
	// 0 1 0.25
	// 1 1 1
}

func BenchmarkReadAMillionTransitions(b *testing.B) {
	const states = 200_000
	text := []byte("dtmc\n")
	for s := range states {
		for i, p := range []float64{0.123456789, 0.376543211, 0.25, 0.2, 0.05} {
			text = fmt.Appendf(text, "%d %d %v\n", s, (s*7919*i+s+1)%(states+1), p)
		}
	}
	for b.Loop() {
		_, err := tra.Read(bytes.NewReader(text), "m.tra", nil)
		require.NoError(b, err)
	}
}
