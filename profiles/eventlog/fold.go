package eventlog

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/sojourn/sojourn/usage"
)

// A place in a path with more shared words than this holds values, not routes.
const manyWords = 50

// fold gives each page its kind. It folds what could identify a person, and
// then, if there are too many pages to read, the words with the fewest requests.
func (s *site) fold(pages []*page) *Folding {
	report := &Folding{MinVisitors: cmp.Or(s.minVisitors, max(len(s.visitors)/visitorsForEach, 2)), MaxPages: s.maxPages}
	for _, p := range pages {
		p.folded = slices.Clone(p.segments)
	}
	foldAt(pages, 0, newPrivacy(report.MinVisitors).keeps)
	for _, p := range pages {
		if p.shapes != nil {
			report.IDs += p.requests
		}
		if p.personal || !slices.Equal(p.folded, p.segments) {
			report.Rare += p.requests
		}
		p.segments = slices.Clone(p.folded)
	}
	groups := groupBy(pages, (*page).template)
	for total := requestsOf(pages); len(groups) > s.maxPages && report.MinRequests <= total; groups = groupBy(pages, (*page).template) {
		report.MinRequests += 1 + report.MinRequests/16
		shrink(pages, report.MinRequests)
	}
	for _, group := range groups {
		kind := kindOfPages(group)
		for _, p := range group {
			if p.kind = kind; !slices.Equal(p.folded, p.segments) {
				report.Small += p.requests
			}
		}
	}
	report.Pages = len(groups)
	return report
}

func (p *page) template() string { return p.method + "/" + strings.Join(p.folded, "/") }

func groupBy(pages []*page, key func(*page) string) map[string][]*page {
	groups := map[string][]*page{}
	for _, p := range pages {
		k := key(p)
		groups[k] = append(groups[k], p)
	}
	return groups
}

// shrink folds the words that have too few requests with one method. A name
// then stands for all the folded parts that end a path.
func shrink(pages []*page, minRequests int) {
	for _, p := range pages {
		p.folded = append(p.folded[:0], p.segments...)
	}
	for _, group := range groupBy(pages, func(p *page) string { return p.method }) {
		foldAt(group, 0, func(_ string, words map[string][]*page) func(string) bool {
			return func(word string) bool { return requestsOf(words[word]) >= minRequests }
		})
	}
	for _, p := range pages {
		for i := len(p.folded) - 1; i >= 0 && p.folded[i][0] == '{'; i-- {
			if p.folded[i] == anyName {
				p.folded = p.folded[:i+1]
			}
		}
	}
}

// keeper says which words stay at one place in a path, given the word before and the pages that have each.
type keeper func(before string, words map[string][]*page) func(word string) bool

// foldAt folds one place in pages that are the same up to it, and then the
// next. So /users/ann/cart and /users/bob/cart count together for "cart".
func foldAt(pages []*page, depth int, keeps keeper) {
	pages = slices.DeleteFunc(slices.Clone(pages), func(p *page) bool { return len(p.folded) <= depth })
	if len(pages) == 0 {
		return
	}
	words, before := groupBy(pages, func(p *page) string { return p.folded[depth] }), ""
	if depth > 0 {
		before = pages[0].folded[depth-1]
	}
	stays := keeps(before, words)
	var rest []*page
	for word, group := range words {
		if word != anyName && stays(word) {
			foldAt(group, depth+1, keeps)
		} else {
			rest = append(rest, group...)
		}
	}
	for _, p := range rest {
		p.folded[depth] = anyName
	}
	foldAt(rest, depth+1, keeps)
}

// privacy keeps only the words that are unlikely to be anybody's own.
type privacy struct {
	minVisitors int
	routeWords  map[string]bool
}

func newPrivacy(minVisitors int) *privacy {
	f := &privacy{minVisitors, map[string]bool{}}
	for _, w := range strings.Fields(routeWords) {
		f.routeWords[w] = true
	}
	return f
}

func (f *privacy) keeps(before string, words map[string][]*page) func(string) bool {
	shared, total := map[string]bool{}, 0
	for word, group := range words {
		if total += requestsOf(group); f.isShared(group) {
			shared[word] = true
		}
	}
	return func(word string) bool {
		switch {
		case strings.HasPrefix(word, anyID) || f.isRouteWord(word):
			return true
		case !shared[word] || holdsPeople(before) || word[0] == '~' || word[0] == '@':
			return false
		}
		return len(shared) <= manyWords || 10*requestsOf(words[word]) >= total || f.minVisitors == 1
	}
}

func (f *privacy) isRouteWord(segment string) bool {
	if ending := path.Ext(segment); isFormat(ending) || ending == ".php" {
		segment = strings.TrimSuffix(segment, ending)
	}
	segment = strings.ToLower(segment)
	return f.routeWords[segment] || f.routeWords[strings.TrimSuffix(segment, "s")]
}

func (f *privacy) isShared(pages []*page) bool {
	var visitors []uint64
	for _, p := range pages {
		for _, v := range p.visitors {
			visitors = including(visitors, v, f.minVisitors)
		}
	}
	return len(visitors) >= f.minVisitors
}

func requestsOf(pages []*page) (requests int) {
	for _, p := range pages {
		requests += p.requests
	}
	return requests
}

// kindOfPages names pages that were folded into one, and makes up values for their folded parts.
func kindOfPages(pages []*page) Kind {
	segments, uses := slices.Clone(pages[0].folded), map[string]int{}
	values := &usage.Domain{Kind: usage.MapDomain}
	if slices.ContainsFunc(pages, func(p *page) bool { return len(p.segments) > len(segments) }) {
		segments[len(segments)-1] = anyRest
	}
	for i, segment := range segments {
		if segment[0] != '{' {
			continue
		}
		name, ending, _ := strings.Cut(segment[1:], "}")
		form := word
		if strings.HasPrefix(segment, anyID) {
			form = commonestShape(pages, i)
		}
		if uses[name]++; uses[name] > 1 {
			name = fmt.Sprint(name, uses[name])
		}
		segments[i] = "{" + name + "}" + ending
		values.Names, values.Items = append(values.Names, name), append(values.Items, madeUp(form))
	}
	kind, slashes := Kind{Name: strings.TrimSpace(pages[0].method + " /" + strings.Join(segments, "/"))}, 0
	for _, p := range pages {
		slashes += p.slashes
	}
	if slashes > 0 && len(segments) > 0 {
		kind.Name += "/"
	}
	if len(values.Items) > 0 {
		kind.Input = &usage.Domain{Kind: usage.MapDomain, Names: []string{"path"}, Items: []*usage.Domain{values}}
	}
	return kind
}

func commonestShape(pages []*page, segment int) shape {
	var counts [shapes]int
	for _, p := range pages {
		for form, n := range p.shapes[segment] {
			counts[form] += n
		}
	}
	return shape(slices.Index(counts[:], slices.Max(counts[:])))
}

// madeUp returns values of a shape that owe nothing to the log.
func madeUp(form shape) *usage.Domain {
	if form == number {
		return &usage.Domain{Kind: usage.IntDomain, Low: 1, High: 1000}
	}
	pattern := [shapes]string{
		word: "example-%d", uuid: "00000000-0000-4000-8000-%012d", hexadecimal: "abcdef%026d",
		date: "2000-01-%02d", email: "user%d@example.com", token: "ID%06d",
	}[form]
	return &usage.Domain{Kind: usage.OneOfDomain, Items: []*usage.Domain{usage.Constant(fmt.Sprintf(pattern, 1)), usage.Constant(fmt.Sprintf(pattern, 2))}}
}
