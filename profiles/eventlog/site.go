package eventlog

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// What stands for the folded parts of a path. No word has a brace.
const (
	anyID   = "{id}"
	anyName = "{name}"
	anyRest = "{rest}" // one segment or more
)

// page is the requests that differ only in their ids.
type page struct {
	method   string
	segments []string
	shapes   [][shapes]int // how often each id had each shape
	slashes  int           // how many more ended in a slash than did not
	visitors []uint64      // only as many as it takes to keep a word
	personal bool          // a part of it was the name of the one who asked
	requests int
	draft    uint32

	folded []string
	kind   Kind
}

// route is a stimulus of a model, such as GET /orders/{number}.
type route struct {
	name, method string
	segments     []string
}

// site gathers the paths of a log.
type site struct {
	minVisitors, maxPages int
	routes                []route
	pages                 map[string]*page
	visitors              []uint64 // only as many as decide the default of minVisitors
	key                   []byte
}

const mostMinVisitors, visitorsForEach = 5, 20

func newSite(options Options) site {
	s := site{minVisitors: options.MinVisitors, maxPages: cmp.Or(options.MaxPages, DefaultMaxPages), pages: map[string]*page{}}
	for _, name := range options.Known {
		if r, ok := parseRequest("", name); ok {
			s.routes = append(s.routes, route{name, r.method, r.appendSegments(nil)})
		}
	}
	// As in a router, /orders/new comes before /orders/{id}.
	slices.SortStableFunc(s.routes, func(a, b route) int { return strings.Count(a.name, "{") - strings.Count(b.name, "{") })
	return s
}

// match returns the stimulus that a request fits. Failing any other, a last
// {rest} takes several segments, as it does in folding.
func (s *site) match(r request) (name string, ok bool) {
	if len(s.routes) == 0 {
		return "", false
	}
	segments, longest := r.appendSegments(make([]string, 0, 16)), 0
	for _, route := range s.routes {
		n := len(route.segments)
		if n > len(segments) || route.method != r.method && route.method != "" && r.method != "" || !slices.EqualFunc(route.segments, segments[:n], fits) {
			continue
		}
		if n == len(segments) && (!r.isAsset() || !strings.Contains(route.name, "{")) {
			return route.name, true
		} else if n > longest && route.segments[n-1] == anyRest {
			name, longest = route.name, n
		}
	}
	return name, longest > 0 && !r.isAsset()
}

func fits(pattern, segment string) bool {
	before, rest, open := strings.Cut(pattern, "{")
	if !open {
		return pattern == segment
	}
	after := rest[strings.LastIndexByte(rest, '}')+1:]
	return len(segment) > len(before)+len(after) && strings.HasPrefix(segment, before) && strings.HasSuffix(segment, after)
}

// visit counts a request. It folds ids at once, so that memory does not grow
// with them. Aliases is what the one who asked is known by.
func (s *site) visit(r request, visitor string, aliases ...string) (p *page, fresh bool) {
	const deepest = 32
	segments, personal := r.appendSegments(make([]string, 0, 16)), false
	if len(segments) > deepest {
		segments = append(segments[:deepest], "0")
	}
	seen := make([]shape, 0, 16)
	s.key = append(s.key[:0], r.method...)
	for i, segment := range segments {
		ending := path.Ext(segment)
		if !isFormat(ending) || ending == segment || shapeOf(strings.TrimSuffix(segment, ending)) == word {
			ending = ""
		}
		form := shapeOf(strings.TrimSuffix(segment, ending))
		if form != word {
			segments[i] = anyID + ending
		} else if slices.Contains(aliases, segment) {
			segments[i], personal = anyName, true
		}
		seen, s.key = append(seen, form), append(append(s.key, '/'), segments[i]...)
	}
	if p = s.pages[string(s.key)]; p == nil {
		key := string(s.key) // The page keeps no hold on the row.
		p, fresh = &page{method: key[:len(r.method)], segments: request{path: key[len(r.method):]}.appendSegments(nil), personal: personal}, true
		if s.pages[key] = p; strings.Contains(key, anyID) {
			p.shapes = make([][shapes]int, len(seen))
		}
	}
	for i := range p.shapes {
		p.shapes[i][seen[i]]++
	}
	if p.slashes--; strings.HasSuffix(r.path, "/") {
		p.slashes += 2
	}
	if forPage, forSite := cmp.Or(s.minVisitors, mostMinVisitors), mostMinVisitors*visitorsForEach; len(p.visitors) < forPage || len(s.visitors) < forSite {
		p.visitors, s.visitors = including(p.visitors, hash(visitor), forPage), including(s.visitors, hash(visitor), forSite)
	}
	return p, fresh
}

func isFormat(ending string) bool {
	switch ending {
	case ".json", ".xml", ".html", ".htm", ".csv", ".pdf", ".txt":
		return true
	}
	return false
}

// including adds to a set that needs to grow no further than most.
func including(set []uint64, member uint64, most int) []uint64 {
	if len(set) >= most || slices.Contains(set, member) {
		return set
	}
	return append(set, member)
}
