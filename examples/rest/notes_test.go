package main

import (
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/executor"
	"github.com/sojourn/sojourn/executor/rest"
	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/usage/format"
	"github.com/sojourn/sojourn/walk"
)

func run(t *testing.T, fault bool) (*reliability.Report, string) {
	server := httptest.NewServer(newService(fault))
	defer server.Close()
	model, err := format.Load("notes.yaml", format.Options{})
	require.NoError(t, err)
	chain := testmodel.Chain(t, model)
	service, err := rest.New(server.URL+"/api", nil, chain.Outline)
	require.NoError(t, err)
	assert.Empty(t, append(service.Notes, chain.Notes...))
	var record strings.Builder
	report, err := executor.Run(t.Context(), executor.Config{
		Model: model, Generator: walk.New(chain, walk.Options{Seed: 1}), Launch: service.Launch,
		Rule: reliability.Rule{Cases: 300}, Workers: 2, Record: &record,
	})
	require.NoError(t, err)
	return report, record.String()
}

func TestTheServiceFitsItsModel(t *testing.T) {
	report, _ := run(t, false)
	assert.Equal(t, reliability.Tally{Total: 300, Passed: 300}, report.Cases)
	assert.Equal(t, report.Coverage.Arcs.Total, report.Coverage.Arcs.Covered)
}

func TestItsFaultIsFoundAndNoCredentialIsRecorded(t *testing.T) {
	report, record := run(t, true)
	require.Len(t, report.Failures, 1)
	assert.Equal(t, "GET /notes/{id}", report.Failures[0].Do)
	assert.Equal(t, "the service answered 500 Internal Server Error", report.Failures[0].Message)
	assert.Contains(t, record, `"set-cookie":"***"`)
	assert.NotContains(t, record, "horse")
}
