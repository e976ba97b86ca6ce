package eventlog

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/araddon/dateparse"
)

// DateOrder says what 01/02/2024 means.
type DateOrder string

// With none of these, some date in the log has to show which it is.
const (
	DayFirst   DateOrder = "day-first"
	MonthFirst DateOrder = "month-first"
)

// doubt is what only the whole log can settle about a time. For a date that was
// read as month first, it is the days to add if it turns out to be day first.
type doubt int16

// maybeDays is the doubt of a small number, which was read as seconds.
const maybeDays doubt = math.MaxInt16

// Spreadsheets count days from 30 December 1899. These are 1970 and 2100.
const firstSheetDay, lastSheetDay = 25569, 73051

const day = 24 * time.Hour

// clock reads the times of a log.
type clock struct {
	given DateOrder
	// The first date that can only be day first, only month first, and either.
	dayFirst, monthFirst, either sighting
	days, seconds                bool // whether some small number could be a spreadsheet's day, and some could not
	timesOfDay                   bool
	// Of the dates such as 24-01-31: the first, and the numbers that they begin and end with.
	short         sighting
	firsts, lasts map[int]bool
	layout        string // that dateparse last found
	today         struct {
		text     string
		midnight int64
		doubt    doubt
	}
}

type sighting struct {
	text, file string
	line       int
}

func (s *sighting) note(here sighting) {
	if s.text == "" {
		*s = here
		s.text = strings.Clone(here.text)
	}
}

func (s sighting) String() string { return fmt.Sprintf("%q at %s", s.text, place(s.file, s.line)) }

// read returns a time in nanoseconds from 1970. One with no zone is taken as UTC.
func (c *clock) read(here sighting) (nanos int64, d doubt, ok bool) {
	// Most rows have the date of the one before.
	rest, same := strings.CutPrefix(here.text, c.today.text)
	if same = same && c.today.text != "" && (rest == "" || rest[0] == ' ' || rest[0] == 'T'); same {
		if since, ok := scanClock(rest); ok {
			return c.today.midnight + int64(since), c.today.doubt, true
		}
	}
	s := scanner{here.text}
	if date, ok := s.date(); ok {
		if since, ok := scanClock(s.rest); ok {
			ok = c.turnTo(date, here.text[:len(here.text)-len(s.rest)], here)
			return c.today.midnight + int64(since), c.today.doubt, ok
		}
	}
	if isTimeOfDay(here.text) {
		since, ok := scanClock(here.text)
		c.timesOfDay = c.timesOfDay || ok
		return int64(since), 0, ok
	}
	if nanos, small, ok := scanNumber(here.text); small {
		sheet := nanos >= firstSheetDay*1e9 && nanos < lastSheetDay*1e9
		c.days, c.seconds = c.days || sheet, c.seconds || !sheet
		return nanos, maybeDays, true
	} else if ok {
		return nanos, 0, true
	}
	nanos, ok = c.readSpelled(here.text)
	return nanos, 0, ok
}

// turnTo makes a date today, if there is such a date, and notes what it shows of the order.
func (c *clock) turnTo(date calendarDate, text string, here sighting) bool {
	midnight, ok := date.midnight()
	d := doubt(0)
	if date.swappable && date.shortYear {
		if c.short.note(here); c.firsts == nil {
			c.firsts, c.lasts = map[int]bool{}, map[int]bool{}
		}
		c.firsts[date.month], c.lasts[date.year] = true, true
	}
	if date.swappable && date.month != date.day {
		date.month, date.day = date.day, date.month
		switch swapped, okSwapped := date.midnight(); {
		case ok && okSwapped:
			c.either.note(here)
			d = doubt((swapped - midnight) / int64(day))
		case ok:
			c.monthFirst.note(here)
		case okSwapped:
			c.dayFirst.note(here)
			midnight, ok = swapped, true
		}
	}
	if ok {
		c.today.text, c.today.midnight, c.today.doubt = text, midnight, d
	}
	return ok
}

// readSpelled reads the rarer ways to write a time, such as Mon Jan 2 15:04:05 2006.
func (c *clock) readSpelled(text string) (int64, bool) {
	// Without a month's name, dateparse would guess which number is the month.
	if len(text) > 80 || !namesMonth(text) {
		return 0, false
	}
	t, err := time.ParseInLocation(c.layout, text, time.UTC)
	if err != nil {
		if t, err = c.findLayout(text); err != nil {
			return 0, false
		}
	}
	if name, offset := t.Zone(); offset == 0 { // Package time takes a zone's name that it does not know for UTC.
		hours, _ := zoneHours(name)
		t = t.Add(-time.Duration(hours) * time.Hour)
	}
	return t.UnixNano(), t.Year() >= firstYear && t.Year() <= lastYear
}

func (c *clock) findLayout(text string) (t time.Time, err error) {
	defer func() {
		if recover() != nil { // dateparse indexes past the end of some texts.
			err = dateparse.ErrAmbiguousMMDD
		}
	}()
	if t, err = dateparse.ParseStrict(text); err == nil {
		c.layout, _ = dateparse.ParseFormat(text)
	}
	return t, err
}

// settle returns what mends a time, now that all have been seen, and what that assumes.
func (c *clock) settle() (mend func(*record), assumed string, err error) {
	order := c.given
	switch {
	case order == "" && len(c.lasts) > len(c.firsts): // Years would change more often than days or months.
		return nil, "", fmt.Errorf("%s may have the year first; if so, write years in full, as in 2024-02-01, and if not, say so with --dates %s or --dates %s",
			c.short, DayFirst, MonthFirst)
	case c.dayFirst.text != "" && c.monthFirst.text != "":
		return nil, "", fmt.Errorf("%s has the day first, but %s has the month first; write all dates one way, such as 2024-02-01", c.dayFirst, c.monthFirst)
	case c.dayFirst.text != "" && order == MonthFirst:
		return nil, "", fmt.Errorf("%s cannot have the month first; use --dates %s", c.dayFirst, DayFirst)
	case c.monthFirst.text != "" && order == DayFirst:
		return nil, "", fmt.Errorf("%s cannot have the day first; use --dates %s", c.monthFirst, MonthFirst)
	case c.dayFirst.text != "":
		order, assumed = DayFirst, "day first, as "+c.dayFirst.String()+" shows"
	case c.monthFirst.text != "":
		order, assumed = MonthFirst, "month first, as "+c.monthFirst.String()+" shows"
	case c.either.text != "" && order == "":
		return nil, "", fmt.Errorf("%s could have the day or the month first, and no other date shows which; say so with --dates %s or --dates %s",
			c.either, DayFirst, MonthFirst)
	case c.seconds:
		assumed = "numbers, taken as seconds"
	case c.days:
		assumed = "numbers, taken as a spreadsheet's days"
	case c.timesOfDay:
		assumed = "no dates, so all taken as on one day"
	}
	return func(r *record) {
		if r.doubt != maybeDays && order == DayFirst {
			r.time += int64(r.doubt) * int64(day)
		} else if r.doubt == maybeDays && !c.seconds {
			r.time = int64(time.Duration((r.time - firstSheetDay*1e9) * 86400).Round(time.Millisecond))
		}
	}, assumed, nil
}
