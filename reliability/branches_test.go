package reliability_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/reliability"
)

func TestBranchesDifferOnlyWhenRepliesDoNotChooseAsAssumed(t *testing.T) {
	chain := testmodel.Chain(t, testmodel.YAML(t, `
start: Till
end: Left
states:
  Till:
    arcs:
      - {do: pay, branch: [{if: out.ok, to: Left, weight: 9}, {if: out.never, to: Left, weight: 0}, {to: Till, weight: 1}]}
`))
	random := rand.New(rand.NewPCG(1, 2))
	run := func(declined float64, last ...int32) *reliability.Report {
		ledger := reliability.NewLedger(&reliability.Header{Rule: reliability.Rule{Confidence: 0.95}}, chain)
		for i := range 300 {
			c := reliability.Case{Number: i, Origin: reliability.Random, Verdict: reliability.Pass}
			for random.Float64() < declined {
				c.Path = append(c.Path, 2)
			}
			c.Path = append(c.Path, last...)
			ledger.Add(&c)
		}
		ledger.Add(&reliability.Case{Origin: "cover", Verdict: reliability.Pass, Path: []int32{2, 2}})
		return ledger.Report(reliability.Question{})
	}
	alarms := 0
	for range 100 {
		if b := run(0.1, 0).Branches; b[0].Differs || b[1].Differs || b[2].Differs {
			alarms++
		}
	}
	assert.LessOrEqual(t, alarms, 4) // which 1% exceeds with probability 0.003
	assert.True(t, run(0.3, 0).Branches[2].Differs, "more often than assumed")
	assert.True(t, run(0, 1, 0).Branches[1].Differs, "a branch that was assumed never to be taken")
	r := run(0, 0)
	assert.Equal(t, 300, r.Branches[0].Of, "the covering case is left out")
	assert.Contains(t, r.Caveats, "Replies do not branch as the model assumes: Till -pay-> Left had a share of 1 (300 of 300), not 0.9. That skews expected use, but not the bound.")
}
