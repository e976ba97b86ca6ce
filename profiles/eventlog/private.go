package eventlog

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	// E-mail addresses, UUIDs, IPv4 and IPv6 addresses, hashes, and numbers as long as a telephone's or a card's.
	personal = regexp.MustCompile(`(?i)[\pL\d._%+-]+@[\pL\d-]+(\.[\pL\d-]+)*\.\pL{2,}|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|\b\d{1,3}(\.\d{1,3}){3}\b|` +
		`\b[\da-f]{4}(:[\da-f]{0,4}){2,6}:[\da-f]{1,4}\b|[\da-f]{24,}|[+(]?\d(\)?[ -]?\(?\d){8,}`)
	query = regexp.MustCompile(`\?[^\s=]+=\S*`)
)

// masked returns a text without its queries, and with {id} for what looks like somebody's own.
func masked(text string) string {
	return personal.ReplaceAllLiteralString(query.ReplaceAllLiteralString(text, ""), anyID)
}

// withoutAlias returns an event's name with {name} for each word that is an alias.
// The case A is no reason to hide the A in "Release A", so a short one stays.
func withoutAlias(name, alias string) string {
	const shortest = 3
	if len(alias) < shortest || alias == name {
		return name
	}
	inWord := func(r rune, _ int) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	for before, after, found := strings.Cut(name, alias); found; before, after, found = strings.Cut(after, alias) {
		if !inWord(utf8.DecodeLastRuneInString(before)) && !inWord(utf8.DecodeRuneInString(after)) {
			return name[:len(name)-len(after)-len(alias)] + anyName + withoutAlias(after, alias)
		}
	}
	return name
}
