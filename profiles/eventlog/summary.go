package eventlog

import "slices"

// Summary says how logs were read. Every row is one of the Events, or in LeftOut.
type Summary struct {
	Files   []Layout  `json:"files"`
	Rows    int       `json:"rows"`
	Events  int       `json:"events"`
	Cases   int       `json:"cases"`
	LeftOut []LeftOut `json:"left_out"`
	// Gap is the silence, in seconds, at which cases were split, if any were.
	Gap float64 `json:"gap_seconds,omitzero"`
	// Times says what was assumed of the times, if anything.
	Times string `json:"times,omitempty"`
	// Ties counts the events that have the time of the one before them in their case.
	Ties int `json:"ties"`
	// Backwards says that the log seems to be newest first, and was not said to be.
	Backwards bool `json:"backwards,omitzero"`
	// Masked counts the events from whose names an address, a query, a long id or their user's name was taken.
	Masked    int        `json:"masked,omitzero"`
	Respelled []Spelling `json:"respelled,omitempty"`
	Paths     *Folding   `json:"paths,omitempty"`
}

// Spelling is a name that was taken for another, from which it differs only in letter case, width, spaces or a full stop.
type Spelling struct {
	Written string `json:"written"`
	TakenAs string `json:"taken_as"`
	Events  int    `json:"events"`
}

// Layout is a file's format, and the columns that were taken from it.
type Layout struct {
	File   string `json:"file"`
	Format Format `json:"format"`
	Case   string `json:"case,omitempty"`
	// Visitor is what tells users apart where there is no case column.
	Visitor string `json:"visitor,omitempty"`
	Event   string `json:"event"`
	Time    string `json:"time,omitempty"`
}

// Format is a kind of log.
type Format string

// The formats.
const (
	Table     Format = "table"
	Workbook  Format = "workbook"
	JSON      Format = "JSON"
	XES       Format = "XES"
	AccessLog Format = "access log"
	Empty     Format = "empty"
)

// Folding says what was done to the paths of requests. The counts are of rows.
type Folding struct {
	IDs  int `json:"ids"`  // with a part that looks like an id
	Rare int `json:"rare"` // with a part that is a person's, one of very many, or shared by under MinVisitors
	// Small counts those with a part that under MinRequests had, folded to keep to MaxPages.
	Small       int `json:"small"`
	MinVisitors int `json:"min_visitors"`
	MinRequests int `json:"min_requests,omitzero"`
	MaxPages    int `json:"max_pages"`
	Pages       int `json:"pages"`
}

// LeftOut is the rows that gave no event for one reason.
type LeftOut struct {
	Reason Reason `json:"reason"`
	Rows   int    `json:"rows"`
	// First is the place of the first, where the reason is a fault.
	First string `json:"first,omitempty"`
}

// Reason completes "rows left out: ...".
type Reason string

// The reasons that are no fault, then those that are.
const (
	Asset     Reason = "static assets"
	Crawler   Reason = "crawlers"
	Lifecycle Reason = "other stages of an activity"

	NoCase     Reason = "no case"
	NoEvent    Reason = "no event"
	NoTime     Reason = "no time"
	BadTime    Reason = "a time that cannot be read"
	LongRow    Reason = "more cells than the header"
	Header     Reason = "the header again"
	NotJSON    Reason = "not a JSON object"
	NotRequest Reason = "not a request"
)

func (s *Summary) leaveOut(reason Reason, rows int, first string) {
	if rows == 0 {
		return
	}
	s.LeftOut = slices.Clone(s.LeftOut) // Copies of a summary share it.
	if i := s.find(reason); i >= 0 {
		s.LeftOut[i].Rows += rows
	} else {
		s.LeftOut = append(s.LeftOut, LeftOut{reason, rows, first})
	}
}

func (s *Summary) find(reason Reason) int {
	return slices.IndexFunc(s.LeftOut, func(l LeftOut) bool { return l.Reason == reason })
}
