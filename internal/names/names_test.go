package names_test

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/internal/names"
)

func TestAnIndexBehavesAsAMap(t *testing.T) {
	index, twin, random := names.New(0), map[string]int32{}, rand.New(rand.NewPCG(1, 1))
	for i := range int32(20_000) {
		name := strings.Repeat("x", random.IntN(32)) + strings.TrimPrefix(strconv.Itoa(random.IntN(200)), "0")
		want, known := twin[name]
		got, ok := index.Get(name)
		require.Equal(t, []any{want, known}, []any{got, ok}, name)
		var numbers [names.Batch]int32
		index.GetAll(&[names.Batch]string{7: name}, &numbers)
		require.Equal(t, map[bool]int32{true: want, false: -1}[known], numbers[7])
		require.Equal(t, !known, index.Add(name, i))
		if !known {
			twin[name] = i
		}
	}
}
