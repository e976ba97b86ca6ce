package main

import (
	"regexp"
	"strings"

	"github.com/sojourn/sojourn/export/text"
)

// commandLine returns words as they are typed into a shell, on one line.
func commandLine(words []string) string {
	bare := regexp.MustCompile(`^[\w./:=@%+,-]+$`)
	quoted := make([]string, len(words))
	for i, word := range words {
		switch {
		case bare.MatchString(word):
			quoted[i] = word
		case text.Safe(word) != word: // Only $'...' reads a spelt-out line break as one.
			quoted[i] = "$'" + text.Safe(strings.NewReplacer(`\`, `\\`, "'", `\'`).Replace(word)) + "'"
		default:
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
