package eventlog

import (
	"context"
	"fmt"
	"strings"

	"github.com/sojourn/sojourn/internal/names"
	"github.com/sojourn/sojourn/internal/textin"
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
	latest           int64 // the time in its latest row
	visitor, crawler bool
}

// phase tells the two halves of an activity from an event that stands alone.
type phase int8

const (
	completion phase = iota - 1
	whole
	start
)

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
	drafts     []draft
	kindIndex  map[string]uint32
	site       site
	agents     map[string]bool // whether each is a crawler
	unusedDate string          // a column of dates beside that of the times

	kept, timed, assets, crawlers, stages int
	forwards, backwards                   int // the steps in time between one owner's rows
}

func newCollector(ctx context.Context, options Options) *collector {
	c := &collector{
		Options: options, ctx: ctx, clock: clock{given: options.Dates}, events: &spool{size: blockSize},
		ownerIndex: names.New(0), kindIndex: map[string]uint32{}, site: newSite(options), agents: map[string]bool{},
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
	} else if first := place(c.file.File, line); !strings.ContainsAny(text, "0123456789") { // It can be a name, in the wrong column.
		c.summary.leaveOut(reason, 1, first)
	} else {
		c.summary.leaveOut(reason, 1, fmt.Sprintf("%s (%.60q)", first, masked(text)))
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
	if isRounded(e.owner) {
		return &textin.LineError{Line: e.line, Message: "a spreadsheet has rounded the case's id, as in 1.23457E+15, which makes several cases one; " +
			"export the log again with that column as text"}
	}
	r.owner = c.ownerOf(e.owner, r.time)
	who := &c.owners[r.owner]
	if r.time > who.latest {
		c.forwards++
	} else if r.time < who.latest {
		c.backwards++
	}
	who.latest = r.time
	if r.kind, ok = c.kindOf(e, who); !ok {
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

func (c *collector) ownerOf(id string, time int64) uint32 {
	i, known := c.ownerIndex.Get(id)
	if !known {
		i = int32(len(c.owners))
		c.ownerIndex.Add(strings.Clone(id), i)
		c.owners = append(c.owners, owner{hash: hash(id), latest: time, visitor: c.file.Case == ""})
	}
	return uint32(i)
}
