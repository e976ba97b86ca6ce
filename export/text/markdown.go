package text

import "strings"

// Prose escapes what Markdown would act on in the middle of a line, and keeps to that line.
func Prose(s string) string {
	var escaped strings.Builder
	for _, r := range Safe(s) {
		if strings.ContainsRune("\\`*_[]<>&|~#$", r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}

// Code returns a Markdown code span, with a fence that the text cannot close.
func Code(s string) string {
	fence := "`"
	for strings.Contains(s, fence) {
		fence += fence
	}
	if fence != "`" {
		s = " " + s + " "
	}
	return fence + Safe(s) + fence
}
