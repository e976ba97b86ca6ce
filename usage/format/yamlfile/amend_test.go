package yamlfile

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAmendChangesOnlyOneProfilesLines(t *testing.T) {
	const top = "# Mine\nstart: A  # first\nend: B\n"
	const states = "states:\n    A: {arcs: [{do: x, to: B}, {do: y, to: B}]}\n"
	const old, fresh = "    old:\n        A: {x: 1, y: 1}\n", "    new:\n        A: {x: 3, y: 1}\n"
	for original, want := range map[string]string{
		top + states:                    top + states + "profiles:\n  new:\n    A: {x: 3, y: 1}\n",
		top + strings.TrimSpace(states): top + states + "profiles:\n  new:\n    A: {x: 3, y: 1}\n",
		top + "profiles:\n" + old + "\n# Next\n" + states:                         top + "profiles:\n" + old + fresh + "\n# Next\n" + states,
		top + states + "profiles:\n    new: {A: {x: 1, y: 9}}\n    # Old\n" + old: top + states + "profiles:\n" + fresh + "    # Old\n" + old,
	} {
		for _, newline := range []string{"\n", "\r\n"} {
			got, ok := Amend([]byte(strings.ReplaceAll(original, "\n", newline)), rewritten(t, want), "new")
			assert.True(t, ok, original)
			assert.Equal(t, strings.ReplaceAll(want, "\n", newline), string(got))
		}
	}
	for _, original := range []string{"from,to\nA,B\n", "{start: A, end: B, profiles: {old: {}}}", strings.Replace(top, "A ", "B ", 1) + states} {
		_, ok := Amend([]byte(original), rewritten(t, top+states+"profiles:\n"+fresh), "new")
		assert.False(t, ok, original)
	}
}

func rewritten(t testing.TB, text string) []byte {
	m, err := Read(strings.NewReader(text), "m.yaml")
	require.NoError(t, err)
	var written bytes.Buffer
	_, err = Write(&written, m)
	require.NoError(t, err)
	return written.Bytes()
}

func FuzzAmendSaysWhatWasWritten(f *testing.F) {
	const plain = "start: A\nend: B\nstates: {A: {arcs: [{do: x, to: B}]}}\n"
	written := rewritten(f, plain+"profiles: {new: {A: {x: 1}}}")
	f.Add(plain)
	f.Add(plain + "profiles:\r  new: {}\n# end\nname: ''")
	f.Fuzz(func(t *testing.T, original string) {
		if got, ok := Amend([]byte(original), written, "new"); ok {
			require.Equal(t, written, rewritten(t, string(got)))
		}
	})
}
