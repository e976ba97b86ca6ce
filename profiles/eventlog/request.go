package eventlog

import (
	"net/netip"
	"path"
	"slices"
	"strings"
)

// request is an event that asks for a path.
type request struct {
	method string // "" in a log of pages
	path   string // with no host and no query
}

func isMethod(word string) bool {
	switch word {
	case "GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE",
		"PROPFIND", "PROPPATCH", "MKCOL", "COPY", "MOVE", "LOCK", "UNLOCK", "REPORT", "SEARCH", "PURGE":
		return true
	}
	return false
}

// parseRequest reads /path, a URL, or either in a request line.
func parseRequest(method, text string) (request, bool) {
	if first, rest, ok := strings.Cut(text, " "); ok && isMethod(strings.ToUpper(first)) {
		method = first
		text, _, _ = strings.Cut(rest, " HTTP/")
	}
	if method = strings.ToUpper(method); !isMethod(method) {
		method = ""
	}
	for i := range len(text) {
		if c := text[i]; c == '?' || c == '#' || c == ';' {
			text = text[:i]
			break
		}
	}
	if !strings.HasPrefix(text, "/") {
		text = pathOfURL(text)
	}
	return request{method, text}, text != "" && !strings.HasPrefix(text, "/ ") // As in "Search / browse".
}

// pathOfURL returns "" for what is no URL. Analytics leave out the scheme, so
// only its look tells a host from the likes of shop.Cart/Add.
func pathOfURL(text string) string {
	host, rest, hasPath := strings.Cut(text, "/")
	if host = strings.ToLower(host); host == "http:" || host == "https:" {
		_, rest, _ = strings.Cut(strings.TrimPrefix(rest, "/"), "/")
		return "/" + rest
	}
	host, _, _ = strings.Cut(host, ":")
	if hasPath && !strings.Contains(host, " ") && (strings.HasPrefix(host, "www.") || slices.Contains([]string{".com", ".org", ".net"}, path.Ext(host))) {
		return "/" + rest
	}
	return ""
}

func (r request) appendSegments(dst []string) []string {
	for from, i := 0, 0; i <= len(r.path); i++ { // Paths are too short for package strings to pay.
		if i == len(r.path) || r.path[i] == '/' {
			if i > from {
				dst = append(dst, r.path[from:i])
			}
			from = i + 1
		}
	}
	return dst
}

// isAsset reports whether a browser asks for this by itself, to show a page.
func (r request) isAsset() bool {
	switch strings.ToLower(path.Ext(r.path)) {
	case ".css", ".js", ".mjs", ".map", ".wasm", ".swf", ".webmanifest", ".png", ".jpg", ".jpeg", ".gif", ".ico", ".svg", ".webp", ".avif", ".bmp",
		".woff", ".woff2", ".ttf", ".otf", ".eot":
		return r.method == "" || r.method == "GET" || r.method == "HEAD"
	}
	return false
}

// isCrawler reports whether a user agent is a robot, a feed reader or a monitor.
// Clients such as curl are not: they are how people use an API.
func isCrawler(agent string) bool {
	agent = strings.ReplaceAll(strings.ToLower(agent), "cubot", "") // A make of phone.
	return slices.ContainsFunc([]string{
		"bot", "crawl", "spider", "slurp", "archiver", "scrapy", "nutch", "feed", "rss", "http://", "https://", "@", "preview", "validator",
		"uptime", "pingdom", "monitor", "healthcheck", "kube-probe", "googlehc", "prometheus", "zgrab", "masscan", "nmap", "nikto",
	}, func(mark string) bool { return strings.Contains(agent, mark) })
}

// shape is the look of a part of a path.
type shape uint8

const (
	word shape = iota // none of the others
	number
	uuid
	hexadecimal
	date
	email
	token
	shapes
)

// census counts the kinds of character in a text. Hex is the letters a to f.
func census(text string) (digits, hex, upper, dashes, signs, longestRun int) {
	run := 0
	for i := range len(text) {
		c := text[i]
		if run++; !isDigit(c) {
			run = 0
		}
		longestRun = max(longestRun, run)
		switch {
		case isDigit(c):
			digits++
		case c == '-':
			dashes++
		case c|0x20-'a' < 6:
			hex++
		case !isLetter(c):
			signs++
		}
		if c-'A' < 26 {
			upper++
		}
	}
	return digits, hex, upper, dashes, signs, longestRun
}

// shapeOf tells a word from the kinds of id.
func shapeOf(segment string) shape {
	digits, hex, upper, dashes, signs, longestRun := census(segment)
	n := len(segment)
	switch {
	case digits == n:
		return number
	case n == 36 && dashes == 4 && digits+hex == 32:
		return uuid
	case n == 10 && digits == 8 && segment[4] == '-' && segment[7] == '-':
		return date
	case digits+hex == n && (n >= 7 && digits > 0 || n >= 16):
		return hexadecimal
	case signs > 0 && hasAt(segment[1:]):
		return email
	case longestRun >= 5, digits >= 3 && 2*digits >= n, n >= 16 && digits > 0 && upper > 2, n > 80, signs > 0 && hasOddSign(segment):
		return token
	}
	return word
}

func hasAt(text string) bool { return strings.Contains(text, "@") || strings.Contains(text, "%40") }

// hasOddSign finds what no route has: a value after =, an escaped query, an IPv6 address.
func hasOddSign(segment string) bool {
	if strings.Count(segment, ":") > 1 {
		if _, err := netip.ParseAddr(segment); err == nil {
			return true
		}
	}
	return strings.ContainsAny(segment, `={}&"\`) || strings.Contains(segment, "%3") || segment == "." || segment == ".."
}

// holdsPeople reports whether the part of a path after this one names a person.
func holdsPeople(segment string) bool {
	switch strings.TrimSuffix(strings.ToLower(segment), "s") {
	case "u", "user", "people", "person", "profile", "member", "author", "account", "customer", "patient", "employee":
		return true
	}
	return false
}

// routeWords is what sites commonly call their pages. These are nobody's name,
// so they stay however few visitors a log has.
const routeWords = `about account add admin api app article auth basket billing blog book browse buy cancel cart catalog categories category
	change checkout comment config confirm contact create customer dashboard delete detail doc download edit event export faq feed file
	follower forgot graphql group health help history home import inbox index info invoice item list login logout me member message new
	notification order overview page password pay payment people photo post preference pricing privacy product profile project register
	remove report reset result return review search security session setting ship shipping shop signin signout signup statu store submit
	subscribe support tag task team term ticket token track update upload user v1 v2 v3 verify view wishlist`
