package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAPrintedCommandKeepsItsWords(t *testing.T) {
	assert.Equal(t, `sh -c 'echo '\''$x'\''' '' $'a\n\'b\\n'`, commandLine([]string{"sh", "-c", "echo '$x'", "", "a\n'b\\n"}))
}
