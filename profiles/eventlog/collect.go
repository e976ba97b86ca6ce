package eventlog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// MaxKinds is the most different events that a log can have, requests apart.
const MaxKinds = 100_000

// entry is one row of a log, in whatever format. All but the event can be missing.
type entry struct {
	line        int
	owner       string // the case, or else the visitor
	event, time string
	stage       string // in an activity's lifecycle
	// Of a request:
	method, address, agent, user string
}

// owner is a case, or a visitor whose events are split into cases.
type owner struct {
	hash             uint64
	visitor, crawler bool
}

// phase tells the two halves of an activity from an event that stands alone.
type phase int8

const (
	completion phase = iota - 1
	whole
	start
)

// draft is a kind of event before the whole log has been seen.
type draft struct {
	name   string
	masked bool
	page   *page // of a request that is yet to be folded
}

// collector turns entries into records.
type collector struct {
	Options
	ctx     context.Context
	summary Summary
	file    Layout // the one being read
	clock   clock
	events  *spool

	owners     []owner
	ownerIndex map[string]uint32
	lastOwner  string
	last       record
	drafts     []draft
	kindIndex  map[string]uint32
	site       site
	personal   *regexp.Regexp

	kept, timed, assets, crawlers, stages int
	forwards, backwards                   int
}

func newCollector(ctx context.Context, options Options) *collector {
	c := &collector{
		Options: options, ctx: ctx, clock: clock{given: options.Dates}, events: &spool{size: blockSize},
		ownerIndex: map[string]uint32{}, kindIndex: map[string]uint32{}, site: newSite(options),
		// E-mail addresses, UUIDs, IPv4 and IPv6 addresses, and long runs of digits.
		personal: regexp.MustCompile(`(?i)[\pL\d._%+-]+@[\pL\d-]+(\.[\pL\d-]+)*\.\pL{2,}|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|\b\d{1,3}(\.\d{1,3}){3}\b|` +
			`\b[\da-f]{4}(:[\da-f]{0,4}){2,6}:[\da-f]{1,4}\b|[\da-f]{24,}|\d{9,}`),
	}
	for _, name := range options.Known {
		c.kindIndex[name], c.drafts = uint32(len(c.drafts)), append(c.drafts, draft{name: name})
	}
	return c
}

// skip counts a row that cannot be used.
func (c *collector) skip(reason Reason, line int, text string) error {
	if i := c.summary.find(reason); i >= 0 {
		c.summary.LeftOut[i].Rows++
	} else if first := place(c.file.File, line); text == "" {
		c.summary.leaveOut(reason, 1, first)
	} else {
		c.summary.leaveOut(reason, 1, fmt.Sprintf("%s (%.60q)", first, text))
	}
	return c.count()
}

func (c *collector) count() error {
	if c.summary.Rows++; c.summary.Rows%4096 == 0 {
		return c.ctx.Err()
	}
	return nil
}

func (c *collector) add(e *entry) error {
	var r record
	var ok bool
	switch {
	case e.event == "":
		return c.skip(NoEvent, e.line, "")
	case e.owner == "" && (c.file.Case != "" || c.file.Visitor != ""):
		return c.skip(NoCase, e.line, "")
	case c.file.Time == "":
	case e.time == "":
		return c.skip(NoTime, e.line, "")
	default:
		if r.time, r.doubt, ok = c.clock.read(sighting{e.time, c.file.File, e.line}); !ok {
			return c.skip(BadTime, e.line, e.time)
		}
	}
	if r.phase, ok = phaseOf(e.stage); !ok {
		c.stages++
		return c.count()
	}
	r.owner = c.ownerOf(e)
	if r.time > c.last.time {
		c.forwards++
	} else if r.time < c.last.time {
		c.backwards++
	}
	c.last = r
	if r.kind, ok = c.kindOf(e, &c.owners[r.owner]); !ok {
		return c.count()
	} else if len(c.drafts)-len(c.site.pages) > MaxKinds+len(c.Known) {
		return fmt.Errorf("%s has more than the limit of %d different events; name a column that says what was done, with --event", c.file.Event, MaxKinds)
	}
	if c.kept++; c.file.Time != "" {
		c.timed++
	}
	if err := c.events.add(r); err != nil {
		return err
	}
	return c.count()
}

// phaseOf reads a transition of the XES lifecycle. Those between start and complete are no events.
func phaseOf(stage string) (p phase, isEvent bool) {
	switch strings.ToLower(stage) {
	case "start":
		return start, true
	case "complete":
		return completion, true
	case "schedule", "assign", "reassign", "suspend", "resume", "withdraw", "autoskip", "manualskip", "ate_abort", "pi_abort":
		return whole, false
	}
	return whole, true
}

func (c *collector) ownerOf(e *entry) uint32 {
	if e.owner == c.lastOwner && len(c.owners) > 0 {
		return c.last.owner
	}
	i, known := c.ownerIndex[e.owner]
	if c.lastOwner = e.owner; !known {
		i = uint32(len(c.owners))
		c.ownerIndex[strings.Clone(e.owner)] = i
		c.owners = append(c.owners, owner{hash(e.owner), c.file.Case == "", !c.KeepCrawlers && isCrawler(e.agent)})
	}
	return i
}

// kindOf returns an entry's place among the drafts, unless it is to be dropped.
func (c *collector) kindOf(e *entry, who *owner) (kind uint32, keep bool) {
	if who.crawler {
		c.crawlers++
		return 0, false
	}
	if kind, known := c.kindIndex[e.event]; known {
		return kind, true
	}
	if r, ok := parseRequest(e.method, e.event); ok {
		return c.kindOfRequest(r, e, who)
	}
	name := strings.Clone(e.event)
	if masked := c.personal.ReplaceAllLiteralString(name, "{id}"); masked != name {
		return c.kindNamed(draft{name: masked, masked: true}), true
	}
	return c.kindNamed(draft{name: name}), true
}

func (c *collector) kindNamed(d draft) uint32 {
	kind, known := c.kindIndex[d.name]
	if !known {
		kind = uint32(len(c.drafts))
		c.kindIndex[d.name], c.drafts = kind, append(c.drafts, d)
	}
	return kind
}

func (c *collector) kindOfRequest(r request, e *entry, who *owner) (kind uint32, keep bool) {
	if name, ok := c.site.match(r); ok {
		return c.kindIndex[name], true
	}
	if r.path == "/robots.txt" && !c.KeepCrawlers && (c.file.Case != "" || c.file.Visitor != "") {
		who.crawler = true
		c.crawlers++
		return 0, false
	}
	if r.isAsset() && !c.KeepAssets {
		c.assets++
		return 0, false
	}
	p, fresh := c.site.visit(r, hash(cmp.Or(e.user, e.address, e.owner)), e.user, e.owner)
	if fresh {
		p.draft, c.drafts = uint32(len(c.drafts)), append(c.drafts, draft{page: p})
	}
	return p.draft, true
}

// finish settles what needed the whole log, and sorts it.
func (c *collector) finish() (*Log, error) {
	mendTime, assumed, err := c.clock.settle()
	if err != nil {
		return nil, err
	}
	log := &Log{Timed: c.timed > 0, events: c.events, owners: c.owners, gap: c.Gap}
	c.ownerIndex, c.summary.Times = nil, assumed
	c.summary.Backwards = !c.NewestFirst && c.backwards > 2*c.forwards
	if c.Gap > 0 || slices.ContainsFunc(c.owners, func(o owner) bool { return o.visitor }) {
		c.summary.Gap = cmp.Or(c.Gap, DefaultGap).Seconds()
	}
	rows := make([]int, len(c.drafts))
	err = c.events.sort(c.ctx, c.NewestFirst, func(r *record) bool {
		if c.owners[r.owner].crawler { // It gave itself away only later.
			c.crawlers, c.kept = c.crawlers+1, c.kept-1
			return false
		}
		mendTime(r)
		rows[r.kind]++
		return true
	})
	c.summary.leaveOut(Asset, c.assets, "")
	c.summary.leaveOut(Crawler, c.crawlers, "")
	c.summary.leaveOut(Lifecycle, c.stages, "")
	if err = cmp.Or(err, c.check()); err != nil {
		return nil, err
	}
	log.Kinds, log.kindOf = c.kinds(rows)
	log.summary = c.summary
	return log, nil
}

func (c *collector) check() error {
	badTimes := c.summary.find(BadTime)
	switch {
	case badTimes >= 0 && c.summary.LeftOut[badTimes].Rows > c.kept:
		return fmt.Errorf("most times cannot be read, the first at %s; write them as 2024-02-01 09:05:00, or name another column with --time (%s for the order of the rows)",
			c.summary.LeftOut[badTimes].First, NoColumn)
	case c.kept == 0:
		message := "the log has no events"
		for _, l := range c.summary.LeftOut {
			if message += fmt.Sprintf("; %d left out for %s", l.Rows, l.Reason); l.First != "" {
				message += ", the first at " + l.First
			}
		}
		return errors.New(message)
	case c.timed > 0 && c.timed < c.kept:
		return fmt.Errorf("some events have times and some have none; name the column with --time, or use the order of the rows with --time %s", NoColumn)
	case c.timed == 0 && c.Gap > 0:
		return errors.New("--gap needs times, and the log has none; name their column with --time")
	}
	return nil
}

// kinds gives the drafts that have rows their last names, and numbers those.
func (c *collector) kinds(rows []int) (kinds []Kind, kindOf []int32) {
	var pages []*page
	for i, d := range c.drafts {
		if d.masked {
			c.summary.Masked += rows[i]
		} else if d.page != nil && rows[i] > 0 {
			d.page.requests, pages = rows[i], append(pages, d.page)
		}
	}
	if len(pages) > 0 {
		c.summary.Paths = c.site.fold(pages)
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
