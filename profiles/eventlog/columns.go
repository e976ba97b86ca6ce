package eventlog

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sojourn/sojourn/internal/suggest"
	"github.com/sojourn/sojourn/internal/textin"
)

// The usual names of columns as [textin.HeaderKey] gives them, the likeliest first.
const (
	caseNames = "caseid case caseconceptname casekey casenumber caseno sessionid session sessionkey sid visitid visit journeyid conversationid traceid trace " +
		"processinstanceid instanceid userid user visitorid visitor anonymousid distinctid userpseudoid clientid customerid customer patientid username"
	eventNames = "activity activityname conceptname eventname event eventtype eventaction action actionname stimulus operation task taskname step " +
		"request requestline path urlpath pagepath requestpath requesturi uri csuristem url requesturl pageurl page endpoint route screen screenname command type"
	timeNames = "timestamp timetimestamp eventtime eventtimestamp datetime starttimestamp starttime completetimestamp completetime endtimestamp endtime " +
		"time ts timelocal timeiso8601 timestamputc timestampms timeutc occurredat createdat created loggedat epoch unixtime when start date eventdate"
	stageNames   = "lifecycletransition lifecycle"
	methodNames  = "method httpmethod requestmethod csmethod verb"
	addressNames = "remoteaddr remoteip clientip ip ipaddress cip sourceip"
	agentNames   = "useragent httpuseragent csuseragent useragentoriginal ua"
	userNames    = "userid user username remoteuser"
)

// columns is where in a row each part of an entry is, or -1.
type columns struct {
	header                              []string
	owner, event, time, date            int
	stage, method, address, agent, user int
}

func (c *columns) all() []int {
	return []int{c.owner, c.event, c.time, c.date, c.stage, c.method, c.address, c.agent, c.user}
}

// column returns the first of some names that a header has. A nested field, such
// as context.session.id, also goes by the end of its name.
func column(header []string, names ...string) int {
	whole, ends := map[string]int{}, map[string]int{}
	for i, cell := range slices.Backward(header) {
		whole[textin.HeaderKey(cell)] = i
		for _, rest, nested := strings.Cut(cell, "."); nested; _, rest, nested = strings.Cut(rest, ".") {
			ends[textin.HeaderKey(rest)] = i
		}
	}
	delete(ends, "type") // Too many things have one.
	for _, name := range names {
		for _, index := range []map[string]int{whole, ends} {
			if i, ok := index[name]; ok && name != "" {
				return i
			}
		}
	}
	return -1
}

// findColumns says why a row is not the header, if it is not.
func (o *Options) findColumns(header []string) (columns, error) {
	var err error
	usual := func(names string) int { return column(header, strings.Fields(names)...) }
	find := func(flag, given, names string) int {
		i := slices.Index(header, given)
		switch {
		case given == "":
			return usual(names)
		case i < 0 && given != NoColumn:
			if i = column(header, textin.HeaderKey(given)); i < 0 && err == nil {
				err = fmt.Errorf("%s names %q, which is not a column%s", flag, given, suggest.Hint(given, slices.Values(header), listed(header)))
			}
		}
		return i
	}
	c := columns{
		header: header, owner: find("--case", o.Case, caseNames), event: find("--event", o.Event, eventNames), time: find("--time", o.Time, timeNames), date: -1,
		stage: usual(stageNames), method: usual(methodNames), address: usual(addressNames), agent: usual(agentNames), user: usual(userNames),
	}
	if date := usual("date eventdate day"); c.time >= 0 && date != c.time {
		c.date = date
	}
	switch {
	case err != nil:
	case c.event < 0:
		err = fmt.Errorf("no column has a usual name for the event, such as activity or event; name it with --event; %s", listed(header))
	case c.owner < 0 && c.time < 0:
		err = fmt.Errorf("no column has a usual name for the case or the time, so cases cannot be told apart; name one with --case or --time; %s", listed(header))
	case c.owner == c.event:
		err = fmt.Errorf("%q cannot be both the case and the event; name another column with --case or --event", header[c.event])
	}
	return c, err
}

func listed(header []string) string {
	const most = 20
	if len(header) > most {
		header = append(header[:most:most], "…")
	}
	return fmt.Sprintf("the columns are %.40q", header)
}

// take notes which columns the file is read by.
func (c *collector) take(found columns) {
	name, l := textin.Row{Cells: found.header}.Cell, &c.file
	c.unusedDate = cmp.Or(c.unusedDate, name(found.date))
	if l.Case, l.Event, l.Time = name(found.owner), name(found.event), name(found.time); found.owner < 0 && found.address >= 0 {
		if l.Visitor = name(found.address); found.agent >= 0 {
			l.Visitor += " and " + name(found.agent)
		}
	}
}

func (c *columns) fill(e *entry, row *textin.Row) {
	e.line, e.owner, e.event, e.time, e.stage = row.Line, row.Cell(c.owner), row.Cell(c.event), row.Cell(c.time), row.Cell(c.stage)
	e.method, e.address, e.agent, e.user = row.Cell(c.method), row.Cell(c.address), row.Cell(c.agent), row.Cell(c.user)
	e.owner, e.user = idIn(e.owner), idIn(e.user)
	if c.owner < 0 && e.address != "" {
		e.owner = e.address + " " + e.agent
	}
	if c.date >= 0 {
		e.time = joined(row.Cell(c.date), e.time)
	}
}

// joined adds a date to a time of day, and leaves any other time as it is. A workbook has both as days.
func joined(date, time string) string {
	if isTimeOfDay(time) {
		return date + " " + time
	} else if len(date) == len("45323") {
		days, badDays := strconv.Atoi(date)
		part, badPart := strconv.ParseFloat(time, 64)
		if badDays == nil && badPart == nil && part >= 0 && part < 1 {
			return strconv.FormatFloat(float64(days)+part, 'f', -1, 64)
		}
	}
	return time
}
