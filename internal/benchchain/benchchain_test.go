package benchchain_test

import (
	"bytes"
	"fmt"
	"math"
	"testing"

	"github.com/sojourn/sojourn/internal/benchchain"
)

func ExampleCSV() {
	fmt.Printf("%s", benchchain.CSV("grid-2", 1))
	// Output:
	// from,stimulus,to,weight
	// s0,a0,s2,0.5
	// s0,a1,s1,0.5
	// s1,a0,s3,0.5
	// s1,a1,s0,0.5
	// s2,a0,s0,0.5
	// s2,a1,s3,0.5
	// s3,a0,s1,0.333333333333
	// s3,a1,s2,0.333333333333
	// s3,a2,end,0.333333333333
}

func TestShapesHaveTheirSizesAndRowsSumToOne(t *testing.T) {
	for name, want := range map[string][2]int{
		"random-20":        {20, 160},
		"stiff-1k":         {1000, 8000},
		"modular-1k":       {1001, 8021},
		"stiffmodular-101": {101, 803},
		"grid-10":          {100, 361},
	} {
		c := benchchain.New(name, 1)
		if got := [2]int{int(c.End()), len(c.To)}; got != want {
			t.Errorf("%s: states and arcs are %v, want %v", name, got, want)
		}
		for state := range c.End() {
			sum := 0.0
			for _, p := range c.P[c.First[state]:c.First[state+1]] {
				sum += p
			}
			if math.Abs(sum-1) > 1e-14 {
				t.Errorf("%s: state %d sums to %v", name, state, sum)
			}
		}
	}
}

func TestTheSeedDecidesTheChain(t *testing.T) {
	first := benchchain.CSV("random-20", 1)
	if !bytes.Equal(first, benchchain.CSV("random-20", 1)) {
		t.Error("one seed gave two chains")
	}
	if bytes.Equal(first, benchchain.CSV("random-20", 2)) {
		t.Error("two seeds gave one chain")
	}
}
