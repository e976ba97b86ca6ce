package eventlog

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzFlattenerTakesJustTheObjects(f *testing.F) {
	f.Add(`{"a":{"b":[1,{"c":2}],"d":"\u00e9"},"e":null,"f":-1.5e3,"g":true}`)
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.TrimSpace(text)
		flat := flattener{index: map[string]int{}, learning: true}
		require.Equal(t, json.Valid([]byte(text)) && text[0] == '{', flat.flatten([]byte(text)))
	})
}
