package usage

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/sojourn/sojourn/internal/expression"
	"github.com/sojourn/sojourn/internal/value"
)

// Masked is what stands in a secret's place.
const Masked = "***"

// Mask hides a model's secrets. It learns their values from the inputs and
// replies that it is shown, and then hides them wherever they turn up: a token
// is soon in another input, a message or a log. A nil Mask hides nothing.
type Mask struct {
	paths         [][]string
	fields        *regexp.Regexp  // finds the secret fields in JSON that is only text
	written       map[string]bool // in the model itself
	recent, older map[string]bool
	replacer      *strings.Replacer // nil when out of date
}

// A mask remembers at least so many values, and at most twice as many.
const maskMemory = 256

// Mask returns a new mask for one goroutine, or nil if the model has no secrets.
func (o *Outline) Mask() *Mask {
	if o.data == nil || len(o.data.secrets) == 0 {
		return nil
	}
	k := &Mask{written: o.data.writtenSecrets, recent: map[string]bool{}}
	var names []string
	for _, path := range o.data.secrets {
		segments := secretPath(path)
		k.paths, names = append(k.paths, segments), append(names, regexp.QuoteMeta(segments[len(segments)-1]))
	}
	k.fields = regexp.MustCompile(`(["'](?:` + strings.Join(names, "|") + `)["']\s*:\s*)("(?:[^"\\]|\\.)*"?|'[^']*'?|[-\d.]+)`)
	return k
}

// Learn takes the secrets from a step's input and reply.
func (k *Mask) Learn(input, out any) {
	if k == nil {
		return
	}
	for _, path := range k.paths {
		if path[0] == expression.Input {
			k.learnAt(input, path[1:])
		} else {
			k.learnAt(out, path[1:])
		}
	}
}

// learnAt follows a path. Through a list, it follows every item.
func (k *Mask) learnAt(v any, path []string) {
	if list, ok := value.List(v); ok {
		if len(path) > 0 && isIndex(path[0]) {
			path = path[1:]
		}
		for _, item := range list {
			k.learnAt(item, path)
		}
		return
	}
	fields, isMap := value.Fields(v)
	switch {
	case isMap && len(path) > 0:
		k.learnAt(fields[path[0]], path[1:])
	case isMap:
		for _, item := range fields {
			k.learnAt(item, nil)
		}
	case len(path) == 0:
		k.remember(v)
	}
}

func isIndex(segment string) bool {
	_, err := strconv.Atoi(segment)
	return err == nil
}

func (k *Mask) remember(secret any) {
	switch secret.(type) {
	case nil, bool, value.Placeholder:
		return
	}
	if text := value.Text(secret); text != "" && !k.recent[text] && !k.written[text] {
		k.recent[text], k.replacer = true, nil
	}
}

// With takes secrets that no path of the model names, and returns the mask,
// which is a new one if k is nil.
func (k *Mask) With(secrets iter.Seq[string]) *Mask {
	if k == nil {
		k = &Mask{recent: map[string]bool{}}
	}
	for secret := range secrets {
		k.remember(secret)
	}
	return k
}

// Clear forgets every secret.
func (k *Mask) Clear() {
	if k != nil {
		clear(k.recent)
		k.older, k.replacer = nil, nil
	}
}

// Trim forgets old secrets, to keep memory flat. Call it between cases.
func (k *Mask) Trim() {
	if k != nil && len(k.recent) > maskMemory {
		k.older, k.recent, k.replacer = k.recent, map[string]bool{}, nil
	}
}

// Text returns text with the secrets hidden.
func (k *Mask) Text(text string) string {
	if k == nil || text == "" {
		return text
	}
	if k.replacer == nil {
		secrets := slices.AppendSeq(slices.AppendSeq(slices.Collect(maps.Keys(k.recent)), maps.Keys(k.older)), maps.Keys(k.written))
		slices.SortFunc(secrets, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
		var pairs []string
		for _, secret := range secrets {
			for _, spelling := range spellings(secret) {
				pairs = append(pairs, spelling, Masked)
			}
		}
		k.replacer = strings.NewReplacer(pairs...)
	}
	if text = k.replacer.Replace(text); k.fields != nil {
		text = k.fields.ReplaceAllString(text, `$1"`+Masked+`"`)
	}
	return text
}

// spellings returns a text as logs have it: in JSON, with or without its accents escaped, in a URL, and bare.
func spellings(text string) []string {
	quoted := value.JSON(text)
	quoted = quoted[1 : len(quoted)-1]
	var ascii []byte
	for _, unit := range utf16.Encode([]rune(quoted)) {
		if unit < utf8.RuneSelf {
			ascii = append(ascii, byte(unit))
		} else {
			ascii = fmt.Appendf(ascii, `\u%04x`, unit)
		}
	}
	return slices.Compact([]string{string(ascii), quoted, url.QueryEscape(text), url.PathEscape(text), text})
}

// Value returns v with the secrets hidden.
func (k *Mask) Value(v any) any {
	if k == nil {
		return v
	}
	return value.Map(v, func(scalar any) any {
		if text, ok := scalar.(string); ok {
			return k.Text(text)
		}
		if text := value.Text(scalar); k.recent[text] || k.older[text] || k.written[text] {
			return Masked
		}
		return scalar
	})
}
