package eventlog

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/sojourn/sojourn/internal/names"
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
	ownerIndex *names.Index
	lastOwner  string
	last       record
	drafts     []draft
	kindIndex  map[string]uint32
	site       site
	agents     map[string]bool // whether each is a crawler
	personal   *regexp.Regexp

	kept, timed, assets, crawlers, stages int
	forwards, backwards                   int
}

func newCollector(ctx context.Context, options Options) *collector {
	c := &collector{
		Options: options, ctx: ctx, clock: clock{given: options.Dates}, events: &spool{size: blockSize},
		ownerIndex: names.New(0), kindIndex: map[string]uint32{}, site: newSite(options), agents: map[string]bool{},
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
	if stage == "" {
		return whole, true
	} else if stage != "complete" { // Which most are.
		stage = strings.ToLower(stage)
	}
	switch stage {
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
	i, known := c.ownerIndex.Get(e.owner)
	if c.lastOwner = e.owner; !known {
		i = int32(len(c.owners))
		c.ownerIndex.Add(strings.Clone(e.owner), i)
		c.owners = append(c.owners, owner{hash: hash(e.owner), visitor: c.file.Case == ""})
	}
	return uint32(i)
}

// kindOf returns an entry's place among the drafts, unless it is to be dropped.
func (c *collector) kindOf(e *entry, who *owner) (kind uint32, keep bool) {
	if who.crawler || e.agent != "" && !c.KeepCrawlers && c.crawls(e.agent) {
		c.crawlers++
		return 0, false
	}
	if kind, known := c.kindIndex[e.event]; known {
		return kind, true
	}
	if r, ok := parseRequest(e.method, e.event); ok {
		return c.kindOfRequest(r, e, who)
	}
	name := norm.NFC.String(strings.Clone(e.event))
	if masked := c.personal.ReplaceAllLiteralString(name, "{id}"); masked != name {
		return c.kindNamed(draft{name: masked, masked: true}), true
	}
	return c.kindNamed(draft{name: name}), true
}

func (c *collector) crawls(agent string) bool {
	crawls, known := c.agents[agent]
	if !known {
		crawls = isCrawler(agent)
		c.agents[strings.Clone(agent)] = crawls
	}
	return crawls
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
	p, fresh := c.site.visit(r, hash(cmp.Or(e.user, e.address, e.owner)), e.user, e.owner)
	if fresh {
		p.draft, c.drafts = uint32(len(c.drafts)), append(c.drafts, draft{page: p})
	}
	return p.draft, true
}
