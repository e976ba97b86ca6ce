// Package csvout keeps users' text as text in the CSV files that Sojourn writes.
package csvout

import (
	"strings"
	"unicode"
)

// Text returns what to put in a cell so that a spreadsheet shows s and never
// runs it as a formula: s itself, or s after an apostrophe (OWASP's advice on
// CSV injection). Quoting the cell is left to encoding/csv.
func Text(s string) string {
	if s != "" && strings.ContainsRune("\t\r\n", rune(s[0])) || formula(strings.TrimLeftFunc(s, unicode.IsSpace)) {
		return "'" + s
	}
	return s
}

func formula(s string) bool {
	for _, first := range s {
		return strings.ContainsRune("=+-@＝＋－＠", first)
	}
	return false
}
