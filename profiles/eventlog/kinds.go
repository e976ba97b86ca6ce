package eventlog

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// draft is a kind of event before the whole log has been seen.
type draft struct {
	name   string
	masked bool
	// alias is a user or a case that the name mentions, as long as no other has had the event.
	alias string
	page  *page // of a request that is yet to be folded
}

// kindOf returns an entry's place among the drafts, unless it is to be dropped.
func (c *collector) kindOf(e *entry, who *owner) (kind uint32, keep bool) {
	if who.crawler || e.agent != "" && !c.KeepCrawlers && c.crawls(e.agent) {
		c.crawlers++
		return 0, false
	}
	kind, known := c.kindIndex[e.event]
	if !known {
		if r, ok := parseRequest(e.method, e.event); ok {
			return c.kindOfRequest(r, e, who)
		}
		kind = c.kindOfName(e)
	}
	if d := &c.drafts[kind]; d.alias != "" && d.alias != e.user && d.alias != e.owner {
		d.alias = ""
	}
	return kind, true
}

func (c *collector) crawls(agent string) bool {
	crawls, known := c.agents[agent]
	if !known {
		crawls = isCrawler(agent)
		c.agents[strings.Clone(agent)] = crawls
	}
	return crawls
}

func (c *collector) kindOfName(e *entry) uint32 {
	written := norm.NFC.String(strings.Clone(e.event))
	name := cmp.Or(masked(written), anyID)
	kind, known := c.kindIndex[name]
	if known {
		return kind
	}
	d := draft{name: name, masked: name != written}
	for _, alias := range []string{e.owner, e.user} {
		if withoutAlias(name, alias) != name {
			d.alias = strings.Clone(alias)
		}
	}
	kind = uint32(len(c.drafts))
	c.kindIndex[name], c.drafts = kind, append(c.drafts, d)
	return kind
}

func (c *collector) kindOfRequest(r request, e *entry, who *owner) (kind uint32, keep bool) {
	if r.path == "/robots.txt" && !c.KeepCrawlers && (c.file.Case != "" || c.file.Visitor != "") {
		who.crawler = true
		c.crawlers++
		return 0, false
	}
	if name, ok := c.site.match(r); ok {
		return c.kindIndex[name], true
	}
	if r.isAsset() && !c.KeepAssets {
		c.assets++
		return 0, false
	}
	p, fresh := c.site.visit(r, cmp.Or(e.user, e.address, e.owner), e.user, e.owner)
	if fresh {
		p.draft, c.drafts = uint32(len(c.drafts)), append(c.drafts, draft{page: p})
	}
	return p.draft, true
}

// kinds gives the drafts that have rows their last names, and numbers those.
func (c *collector) kinds(rows []int) (kinds []Kind, kindOf []int32) {
	var pages []*page
	for i := range c.drafts {
		d := &c.drafts[i]
		if d.name = withoutAlias(d.name, d.alias); d.masked || d.alias != "" {
			c.summary.Masked += rows[i]
		} else if d.page != nil && rows[i] > 0 {
			d.page.requests, pages = rows[i], append(pages, d.page)
		}
	}
	if len(pages) > 0 {
		c.summary.Paths = c.site.fold(pages)
	}
	if !c.KeepSpellings {
		c.respell(rows)
	}
	final := func(d draft) Kind {
		if d.page != nil {
			return d.page.kind
		}
		return Kind{Name: d.name}
	}
	for i, d := range c.drafts {
		if rows[i] > 0 {
			kinds = append(kinds, final(d))
		}
	}
	byName := func(a, b Kind) int { return strings.Compare(a.Name, b.Name) }
	slices.SortStableFunc(kinds, byName)
	kinds = slices.CompactFunc(kinds, func(a, b Kind) bool { return a.Name == b.Name })
	for _, d := range c.drafts {
		i, _ := slices.BinarySearchFunc(kinds, final(d), byName)
		kindOf = append(kindOf, int32(i))
	}
	return kinds, kindOf
}

// respell gives the names that were typed in several ways a model's spelling, or else the commonest.
func (c *collector) respell(rows []int) {
	counts := map[string]int{}
	for i, d := range c.drafts {
		counts[d.name] += rows[i]
	}
	commonestFirst := func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], len(a)-len(b), strings.Compare(a, b))
	}
	usual := map[string]string{}
	for _, name := range slices.Concat(c.Known, slices.SortedFunc(maps.Keys(counts), commonestFirst)) {
		if key := plainSpelling(name); usual[key] == "" {
			usual[key] = name
		}
	}
	for i := len(c.Known); i < len(c.drafts); i++ {
		d := &c.drafts[i]
		if name := usual[plainSpelling(d.name)]; d.page == nil && name != d.name && rows[i] > 0 {
			c.summary.Respelled = append(c.summary.Respelled, Spelling{d.name, name, rows[i]})
			d.name = name
		}
	}
}

// plainSpelling is a name apart from its letter case, width, spaces, unseen signs and a full stop.
func plainSpelling(name string) string {
	words := strings.FieldsFunc(strings.ToLower(norm.NFKC.String(name)), func(r rune) bool { return !unicode.IsPrint(r) || r == ' ' })
	return strings.TrimSuffix(strings.Join(words, " "), ".")
}
