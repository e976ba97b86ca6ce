package eventlog

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// finish settles what needed the whole log, and sorts it.
func (c *collector) finish() (*Log, error) {
	mendTime, assumed, err := c.clock.settle()
	if err != nil {
		return nil, err
	}
	result := &Log{Timed: c.timed > 0, events: c.events, owners: c.owners, gap: c.Gap}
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
	result.Kinds, result.kindOf = c.kinds(rows)
	result.summary = c.summary
	return result, nil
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
	case c.Time == "" && c.unusedDate != "" && c.clock.seconds:
		return fmt.Errorf("the times are small numbers that say no day, and there is also the column %q; name the one that orders the events with --time", c.unusedDate)
	case c.timed == 0 && c.Gap > 0:
		return errors.New("--gap needs times, and the log has none; name their column with --time")
	}
	return nil
}
