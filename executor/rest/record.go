package rest

import (
	"fmt"
	"iter"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/usage"
)

// A credential is masked wherever it turns up, so a short part of one is masked
// only with the rest: the cookie consent=1 must not hide every 1.
const shortestPart = 6

// A record keeps this much of a reply's body.
const keptBody = 2000

func isCredential(header string) bool {
	switch http.CanonicalHeaderKey(header) {
	case "Authorization", "Proxy-Authorization", "Cookie", "Set-Cookie":
		return true
	}
	return false
}

// credentialsIn yields a header's value, and the tokens in it that a service may echo alone.
func credentialsIn(name, text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		more := yield(text)
		part := func(token string) {
			more = more && (len(token) < shortestPart || yield(token))
		}
		if !strings.HasSuffix(name, "Cookie") {
			_, token, _ := strings.Cut(text, " ") // After a scheme such as Bearer.
			part(strings.TrimSpace(token))
			return
		}
		for pair := range strings.SplitSeq(text, ";") {
			_, token, _ := strings.Cut(pair, "=")
			if part(strings.Trim(token, `" `)); name == "Set-Cookie" {
				return // The rest are attributes.
			}
		}
	}
}

// secretsOfGiven takes any header that goes with every request for a key, unless it is known to be none.
func secretsOfGiven(header http.Header) (secrets []string) {
	for name, values := range header {
		for _, text := range values {
			harmless := strings.HasPrefix(name, "Accept") || name == "Content-Type" || name == "User-Agent" || name == "Connection"
			if isCredential(name) || !harmless && len(text) >= shortestPart {
				secrets = slices.AppendSeq(secrets, credentialsIn(name, text))
			}
		}
	}
	return secrets
}

func (u *user) learn(header http.Header) {
	for name, values := range header {
		for i := 0; i < len(values) && isCredential(name); i++ {
			for secret := range credentialsIn(name, values[i]) {
				u.seen[secret] = true
			}
		}
	}
}

// learnInput takes the credentials of a step, even if its request is never sent.
func (u *user) learnInput(input any) {
	fields, _ := value.Fields(input)
	given, _ := multimap(fields[headersKey], headersKey) // Making the request says what is wrong with it.
	for name, values := range given {
		u.learn(http.Header{http.CanonicalHeaderKey(name): values})
	}
}

// Secrets implements [executor.Editor].
func (u *user) Secrets() iter.Seq[string] {
	return slices.Values(slices.AppendSeq(slices.Clip(u.secrets), maps.Keys(u.seen)))
}

// Abridge implements [executor.Editor]. It keeps the beginning of a long body, as text.
func (u *user) Abridge(out any) any {
	reply, _ := value.Fields(out)
	text := value.Text(reply[bodyKey])
	if len(text) <= keptBody {
		return out
	}
	reply = maps.Clone(reply)
	reply[bodyKey] = fmt.Sprintf("%s… (%d bytes in all)", strings.ToValidUTF8(text[:keptBody], ""), len(text))
	return reply
}

// ForRecord returns the model to put in a record: one that calls secret the
// credentials among its inputs' headers, so that those written in it are masked.
func (s *Service) ForRecord(m *usage.Model) *usage.Model {
	guarded := *m
	for _, arc := range s.outline.Arcs {
		for key, part := range fieldsOf(arc.Input) {
			for name := range fieldsOf(part) {
				path := usage.Expr{Source: "input." + key + "." + name}
				if key == headersKey && isCredential(name) && !slices.Contains(guarded.Secret, path) {
					guarded.Secret = append(slices.Clip(guarded.Secret), path)
				}
			}
		}
	}
	return &guarded
}
