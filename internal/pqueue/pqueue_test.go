package pqueue_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/internal/pqueue"
)

func TestPopGivesTheLeastKeyWithItsValue(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var q pqueue.Queue[int64, int64]
	var sorted []int64
	for range 2000 {
		if key := r.Int64N(50); len(sorted) == 0 || r.IntN(9) < 5 {
			q.Push(key, -key)
			sorted = append(sorted, key)
			slices.Sort(sorted)
			continue
		}
		key, value := q.Pop()
		require.Equal(t, [3]int64{sorted[0], -sorted[0], int64(len(sorted) - 1)}, [3]int64{key, value, int64(q.Len())})
		sorted = sorted[1:]
	}
}
