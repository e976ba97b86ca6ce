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

// folder decides which words of the paths stay.
type folder struct {
	minVisitors, minRequests int
	routeWords               map[string]bool
}

// fold gives each page its kind. It folds what could identify a person, and
// then, if there are too many pages to read, the words with the fewest requests.
func (s *site) fold(pages []*page) *Folding {
	f := folder{minVisitors: cmp.Or(s.minVisitors, max(len(s.visitors)/visitorsForEach, 2)), routeWords: map[string]bool{}}
	for _, w := range strings.Fields(routeWords) {
		f.routeWords[w] = true
	}
	report := &Folding{MinVisitors: f.minVisitors, MaxPages: s.maxPages}
	groups, total := f.group(pages), 0
	private := make([][]string, len(pages))
	for i, p := range pages {
		if total, private[i] = total+p.requests, slices.Clone(p.folded); p.shapes != nil {
			report.IDs += p.requests
		}
		if p.personal || !slices.Equal(p.folded, p.segments) {
			report.Rare += p.requests
		}
	}
	for len(groups) > s.maxPages && f.minRequests <= total {
		f.minRequests += 1 + f.minRequests/8
		groups = f.group(pages)
	}
	for i, p := range pages {
		if !slices.Equal(p.folded, private[i]) {
			report.Small += p.requests
		}
	}
	for _, group := range groups {
		kind := kindOfPages(group)
		for _, p := range group {
			p.kind = kind
		}
	}
	report.MinRequests, report.Pages = f.minRequests, len(groups)
	return report
}

// group folds the pages, and returns those that have become the same.
func (f *folder) group(pages []*page) map[string][]*page {
	for _, p := range pages {
		p.folded = append(p.folded[:0], p.segments...)
	}
	f.foldAt(pages, 0)
	groups := map[string][]*page{}
	for _, p := range pages {
		// To save room, a name stands for all the folded parts that end a path.
		for i := len(p.folded) - 1; f.minRequests > 0 && i >= 0 && p.folded[i][0] == '{'; i-- {
			if p.folded[i] == anyName {
				p.folded = p.folded[:i+1]
			}
		}
		key := p.method + "/" + strings.Join(p.folded, "/")
		groups[key] = append(groups[key], p)
	}
	return groups
}

// foldAt folds one place in pages that are the same up to it, and then the
// next. So /users/ann/cart and /users/bob/cart count together for "cart".
func (f *folder) foldAt(pages []*page, depth int) {
	bySegment := map[string][]*page{}
	for _, p := range pages {
		if depth < len(p.folded) {
			bySegment[p.folded[depth]] = append(bySegment[p.folded[depth]], p)
		}
	}
	shared, sharedWords, total := map[string]bool{}, 0, requestsOf(pages)
	for segment, group := range bySegment {
		if shared[segment] = f.isShared(group); shared[segment] {
			sharedWords++
		}
	}
	people := depth > 0 && holdsPeople(pages[0].folded[depth-1])
	var rest []*page
	for segment, group := range bySegment {
		requests := requestsOf(group)
		harmless := strings.HasPrefix(segment, anyID) || f.isRouteWord(segment) || shared[segment] &&
			!people && !strings.ContainsAny(segment[:1], "~@") && (sharedWords <= manyWords || requests*10 >= total || f.minVisitors == 1)
		if harmless && requests >= f.minRequests && segment != anyName {
			f.foldAt(group, depth+1)
		} else {
			rest = append(rest, group...)
		}
	}
	for _, p := range rest {
		p.folded[depth] = anyName
	}
	if len(rest) > 0 {
		f.foldAt(rest, depth+1)
	}
}

func (f *folder) isRouteWord(segment string) bool {
	if ending := path.Ext(segment); isFormat(ending) || ending == ".php" {
		segment = strings.TrimSuffix(segment, ending)
	}
	segment = strings.ToLower(segment)
	return f.routeWords[segment] || f.routeWords[strings.TrimSuffix(segment, "s")]
}

func (f *folder) isShared(pages []*page) bool {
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
