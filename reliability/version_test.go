package reliability_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/reliability"
)

// The file is never to be written again: users have records like it. Its model
// has a call, a branch and a mix, so it also holds the numbering of arcs in place.
func TestARecordOfVersion1OpensWhole(t *testing.T) {
	ledger, err := reliability.Open("testdata/version-1.jsonl")
	require.NoError(t, err)
	r := ledger.Report(reliability.Question{})
	assert.Equal(t, reliability.Tally{Total: 12, Passed: 11, Failed: 1}, r.Cases)
	assert.InDelta(t, 0.66132, r.Reliability.Lower, 1e-5)
	assert.Equal(t, []int{10, 11, 11, 0}, r.Coverage.ArcVisits)
	require.Len(t, r.Failures, 1)
	var path []string
	for _, arc := range r.Failures[0].Path {
		path = append(path, r.Chain.Describe(arc))
	}
	assert.Equal(t, []string{"profile shy", "Closed -knock-> Closed"}, path)
	assert.Len(t, r.Failures[0].Shrunk, 1)
}
