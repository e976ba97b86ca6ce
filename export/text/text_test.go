package text_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sojourn/sojourn/export/text"
	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/reliability/datacover"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk/cover"
)

func TestABoundIsNeverPrintedAsBetterThanItIs(t *testing.T) {
	for r, want := range map[float64]string{0.98999999: "0.9899", 0.99999951: "0.999999510", 0.99996666: "0.9999666", 0.5: "0.5000", 0: "0", 1: "1"} {
		assert.Equal(t, want, text.Reliability(r, math.Floor))
	}
	assert.Equal(t, "0.9891", text.Reliability(0.98900001, math.Ceil))
}

func TestEscapesNeverReachTheTerminal(t *testing.T) {
	var out strings.Builder
	p := text.NewPrinter(&out, false)
	p.Line("%s", "a\x1b[2J\r\u009b\u202e\x9bé")
	p.Table([][]string{{"x\ny\tz"}})
	assert.Equal(t, `a\x1b[2J\r\u009b\u202e�é`+"\n"+`  x\ny\tz`+"\n", out.String())
}

func TestEveryGapOfASuiteIsNamed(t *testing.T) {
	gaps := slices.Repeat([]cover.Gap{{What: "state A", Why: cover.Unreachable}}, 50)
	assert.Len(t, text.CoverGaps(gaps), 1+len(gaps))
}

func TestATotalThatIsOnlyABoundSaysSo(t *testing.T) {
	uses := datacover.Goals{Share: usage.Share{Covered: 7, Total: 13}, AtMost: true}
	assert.Equal(t, "7 of at most 13 def-use pairs", text.DataCoverage(datacover.Summary{Uses: uses}))
}

func TestALongBodyDoesNotHideTheStatus(t *testing.T) {
	out := usage.Value{Data: map[string]any{"body": strings.Repeat("x", 500), "status": 503}}
	assert.Equal(t, `GET / → {"status":503,"body":"xx…`, text.Exchange(reliability.Exchange{Do: "GET /", Out: out}, 25))
}
