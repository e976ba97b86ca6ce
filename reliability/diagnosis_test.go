package reliability_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/sojourn/sojourn/reliability"
)

func ExamplePassK() {
	fmt.Printf("%.2f\n", reliability.PassK(3, 4))
	// Output: [0.75 0.50 0.25 0.00]
}

func TestPassKIsUnbiased(t *testing.T) {
	const runs, p = 20, 0.7
	for k := 1; k <= runs; k++ {
		mean := 0.0
		for passed := range runs + 1 {
			mean += distuv.Binomial{N: runs, P: p}.Prob(float64(passed)) * reliability.PassK(passed, runs)[k-1]
		}
		assert.InEpsilon(t, math.Pow(p, float64(k)), mean, 1e-9)
	}
}

func TestABadWaiverIsRefusedWithItsCause(t *testing.T) {
	for text, cause := range map[string]string{
		"- {do: pay}":                          "w.yaml:1: a waiver needs a reason",
		"- {reason: all}":                      "a do, a check or a message",
		"- pay":                                "needs a reason",
		"- do: pay\n  mesage: x":               `w.yaml:2: a waiver has no key "mesage"; did you mean "message"`,
		"- {do: pay, message: '', reason: x}":  "message needs one text",
		"- check: !done && ok\n  reason: x":    "w.yaml",
		"- {do: [pay, refund], reason: known}": "do needs one text",
		"do: pay":                              "must be a YAML list",
	} {
		_, err := reliability.ReadWaivers(strings.NewReader(text), "w.yaml")
		assert.ErrorContains(t, err, cause, text)
	}
}
