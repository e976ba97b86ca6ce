package usage_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format"
)

// Each file in testdata has every problem that check should find, and no other,
// written beside its line after ###, as a regular expression.
func TestCheckFindsTheProblemsWrittenBesideEachLine(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			model, err := format.Load(path, format.Options{})
			require.NoError(t, err)
			findings, err := usage.Check(t.Context(), model, usage.Options{})
			require.NoError(t, err)
			source, err := os.ReadFile(path)
			require.NoError(t, err)
			left := findings.Problems
			for i, line := range strings.Split(string(source), "\n") {
				for _, want := range strings.Split(line, "### ")[1:] {
					found := slices.IndexFunc(left, func(p usage.Problem) bool {
						return int(p.Pos.Line) == i+1 && regexp.MustCompile(strings.TrimSpace(want)).MatchString(p.String())
					})
					if assert.GreaterOrEqual(t, found, 0, "line %d has no problem %q", i+1, want) {
						left = slices.Delete(left, found, found+1)
					}
				}
			}
			assert.Empty(t, left.Error())
		})
	}
}
