package stored

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/usage"
)

// Masked returns a case's inputs as they are stored, in place of those in dst.
func Masked(dst []any, mask *usage.Mask, inputs []any) []any {
	mask.Clear() // A case's text must not depend on which came before it.
	for _, input := range inputs {
		mask.Learn(input, nil)
	}
	dst = dst[:0]
	for _, input := range inputs {
		dst = append(dst, mask.Value(input))
	}
	return dst
}

// Marked changes a masked input to say which option of a one_of each secret is,
// as in ***#2, and returns it. A strategy may have chosen the declined card on
// purpose, and no seed gives that back. Where one_ofs nest, the outer mark is first.
func Marked(d *usage.Domain, input, masked any) any {
	if d == nil {
		return masked
	}
	switch d.Kind {
	case usage.MapDomain:
		fields, _ := value.Fields(input)
		shown, _ := masked.(map[string]any)
		for i, name := range d.Names {
			if field, ok := shown[name]; ok {
				shown[name] = Marked(d.Items[i], fields[name], field)
			}
		}
	case usage.ListDomain:
		items, _ := value.List(input)
		if shown, _ := masked.([]any); len(shown) == len(d.Items) && len(items) == len(d.Items) {
			for i := range shown {
				shown[i] = Marked(d.Items[i], items[i], shown[i])
			}
		}
	case usage.OneOfDomain:
		if i := optionOf(d, input); i >= 0 {
			return eachText(Marked(d.Items[i], input, masked), func(text string) string {
				return strings.Replace(text, usage.Masked, usage.Masked+"#"+strconv.Itoa(i+1), 1)
			})
		}
	}
	return masked
}

// optionOf returns the option of a one_of that gave a value, or -1.
func optionOf(d *usage.Domain, v any) int {
	gives := func(option *usage.Domain) bool { return new(filler).admits(option, v) }
	if i := slices.IndexFunc(d.Items, func(option *usage.Domain) bool { return option.Kind == usage.ConstantDomain && gives(option) }); i >= 0 {
		return i
	}
	return slices.IndexFunc(d.Items, gives)
}

var (
	firstMark = regexp.MustCompile(regexp.QuoteMeta(usage.Masked) + `#(\d+)`)
	allMarks  = regexp.MustCompile(regexp.QuoteMeta(usage.Masked) + `(?:#\d+)+`)
)

// takeMark returns the option that a stored value is marked with, or -1, and the value without that mark.
func takeMark(v any) (option int, rest any) {
	number := 0
	rest = eachText(v, func(text string) string {
		if mark := firstMark.FindStringSubmatch(text); mark != nil {
			number, _ = strconv.Atoi(mark[1])
		}
		return firstMark.ReplaceAllLiteralString(text, usage.Masked)
	})
	return number - 1, rest
}

func (f *filler) unmarked(v any) any {
	if f.mask == nil {
		return v
	}
	return eachText(v, func(text string) string { return allMarks.ReplaceAllLiteralString(text, usage.Masked) })
}

func eachText(v any, change func(string) string) any {
	return value.Map(v, func(scalar any) any {
		if text, ok := scalar.(string); ok {
			return change(text)
		}
		return scalar
	})
}
