package executor

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"strings"
)

// SecretsOfURL returns what a server may echo of an address's credentials: the password, or a
// user that has none, and the query's values, also as they are escaped or sent in a header.
func SecretsOfURL(address *url.URL) (secrets []string) {
	const shortest = 6 // A shorter value is masked only with its name: v=1 must not hide every 1.
	password, _ := address.User.Password()
	if address.User != nil {
		user := address.User.Username()
		secrets = append(secrets, cmp.Or(password, user), base64.StdEncoding.EncodeToString([]byte(user+":"+password)))
	}
	for pair := range strings.SplitSeq(address.RawQuery, "&") {
		if pair != "" {
			secrets = append(secrets, pair)
		}
		if _, token, _ := strings.Cut(pair, "="); len(token) >= shortest {
			plain, _ := url.QueryUnescape(token) // If it is badly escaped, the token as written is enough.
			secrets = append(secrets, token, plain)
		}
	}
	for _, secret := range secrets {
		secrets = append(secrets, url.QueryEscape(secret))
	}
	return secrets
}
