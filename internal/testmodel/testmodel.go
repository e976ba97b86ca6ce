// Package testmodel makes models and chains for tests, and finds the real data.
package testmodel

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/internal/benchchain"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/table"
	"github.com/sojourn/sojourn/usage/format/yamlfile"
)

// YAML reads a model named m.yaml. Others that it calls follow as pairs of a file's name and its text.
func YAML(t testing.TB, text string, called ...string) *usage.Model {
	t.Helper()
	m, err := yamlfile.Read(strings.NewReader(text), "m.yaml")
	require.NoError(t, err)
	m.Link(func(path string) (*usage.Model, error) {
		for i := 0; i < len(called); i += 2 {
			if called[i] == path {
				return yamlfile.Read(strings.NewReader(called[i+1]), path)
			}
		}
		return nil, os.ErrNotExist
	})
	return m
}

// Chain compiles a model under its default profile.
func Chain(t testing.TB, m *usage.Model) *usage.Chain {
	t.Helper()
	chain, err := usage.Compile(m, usage.Options{})
	require.NoError(t, err)
	return chain
}

// Bench returns a model of package benchchain, such as random-1k.
func Bench(t testing.TB, name string) *usage.Model {
	t.Helper()
	m, err := table.Read(bytes.NewReader(benchchain.CSV(name, 1)), name+".csv")
	require.NoError(t, err)
	return m
}

// Corpus returns the path of a file of real data, or skips the test if
// SOJOURN_CORPUS does not say where that is.
func Corpus(t testing.TB, name string) string {
	t.Helper()
	folder := os.Getenv("SOJOURN_CORPUS")
	if folder == "" {
		t.Skip("SOJOURN_CORPUS is not set")
	}
	return filepath.Join(folder, name)
}
