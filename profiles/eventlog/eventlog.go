// Package eventlog reads logs of what users did, in any order and of any size,
// and gives their cases, with nothing in them that says who the users were.
package eventlog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/sojourn/sojourn/usage"
)

// The defaults of [Options].
const (
	DefaultGap      = 30 * time.Minute
	DefaultMaxPages = 25
)

// NoColumn stands in place of a column's name, to say that the log has no such column.
const NoColumn = "none"

// Options says how to read logs. The zero value finds out all that it can.
type Options struct {
	// The columns, JSON fields or XES attributes to take in place of the usual ones.
	Case, Event, Time string
	Encoding          string // of text with no byte-order mark; UTF-8 if ""
	Dates             DateOrder
	// Gap is the silence after which a new case begins. If it is 0, a case
	// column alone decides, and a log with none gets DefaultGap.
	Gap time.Duration
	// NewestFirst says that, of two events at one time, the later in the log came first.
	NewestFirst bool

	// KeepSpellings keeps apart the events whose names differ only as a [Spelling] does.
	KeepSpellings bool

	KeepAssets, KeepCrawlers bool
	// MinVisitors is how many must have asked for a part of a path for it to be
	// kept. If it is 0, that is a twentieth of all visitors, from 2 to 5.
	MinVisitors int
	MaxPages    int // the most different requests; DefaultMaxPages if 0
	// Known is the stimuli of a model. An event that is one, or a request that
	// fits one such as GET /orders/{number}, is neither dropped nor folded.
	Known []string
}

// Source is one log.
type Source struct {
	Name string
	Open func() (io.ReadCloser, error)
}

// File returns the log in a file.
func File(path string) Source {
	return Source{path, func() (io.ReadCloser, error) { return os.Open(path) }}
}

// Stream returns a log that can be read once. The name is for messages.
func Stream(name string, r io.Reader) Source {
	return Source{name, func() (io.ReadCloser, error) { return io.NopCloser(r), nil }}
}

// Log is the events of some sources, in order. All but the smallest are kept as
// numbers in a temporary file, until Close.
type Log struct {
	// Kinds is the different events, in the order of their names.
	Kinds []Kind
	// Timed says that the events have times.
	Timed bool

	events  *spool
	kindOf  []int32 // for the number in a record
	owners  []owner
	gap     time.Duration
	summary Summary
}

// Kind is an event, as a model's stimulus.
type Kind struct {
	Name string
	// Input gives made-up values to the folded parts of a request's path, if it has any.
	Input *usage.Domain
}

// Case is one use of the system.
type Case struct {
	Events []int32 // into Log.Kinds
	Times  []int64 // in nanoseconds, for each event
	// Lot is as good as random, and does not depend on the order of the log.
	Lot uint64
}

// Read reads logs as one: separated text, workbooks, JSON lines, XES or web
// access logs, each plain or gzipped.
func Read(ctx context.Context, sources []Source, options Options) (*Log, error) {
	c := newCollector(ctx, options)
	var err error
	for _, source := range sources {
		if err = c.read(source); err != nil {
			err = located(source.Name, err)
			break
		}
	}
	var log *Log
	if err == nil {
		log, err = c.finish()
	}
	if err != nil {
		return nil, errors.Join(err, c.events.close())
	}
	return log, nil
}

// Close removes the log's temporary file.
func (l *Log) Close() error { return l.events.close() }

// Each calls use with each case, which is valid until the next, and returns
// what became of the log's rows. It can be called again.
func (l *Log) Each(ctx context.Context, use func(Case) error) (Summary, error) {
	s := splitter{Log: l, Summary: l.summary, use: use, open: map[uint32]int{}}
	err := l.events.merge(ctx, s.add)
	if err == nil {
		err = s.flush()
	}
	s.leaveOut(Lifecycle, s.paired, "")
	return s.Summary, err
}

// splitter cuts the sorted events into cases.
type splitter struct {
	*Log
	Summary
	use    func(Case) error
	now    Case
	last   record
	visit  uint64         // how many cases the owner has had before this one
	open   map[uint32]int // of each activity, its starts less its completions
	paired int
}

func (s *splitter) add(r record) error {
	who := s.owners[r.owner]
	gap := s.gap
	if who.visitor {
		gap = cmp.Or(gap, DefaultGap)
	}
	if another := r.owner != s.last.owner; another || gap > 0 && len(s.now.Events) > 0 && uint64(r.time-s.last.time) > uint64(gap) {
		if err := s.flush(); err != nil {
			return err
		}
		if another {
			s.visit = 0
			clear(s.open)
		}
	}
	s.last = r
	if r.phase != whole && s.closesPair(r) {
		s.paired++
		return nil
	}
	if n := len(s.now.Times); n == 0 {
		s.now.Lot = mix(who.hash + s.visit)
	} else if s.Timed && s.now.Times[n-1] == r.time {
		s.Ties++
	}
	s.now.Events, s.now.Times = append(s.now.Events, s.kindOf[r.kind]), append(s.now.Times, r.time)
	return nil
}

// closesPair reports whether an event is the second half of an activity that was already counted.
func (s *splitter) closesPair(r record) bool {
	before := s.open[r.kind]
	s.open[r.kind] += int(r.phase)
	return before*int(r.phase) < 0
}

func (s *splitter) flush() error {
	if len(s.now.Events) == 0 {
		return nil
	}
	s.Cases, s.Events, s.visit = s.Cases+1, s.Events+len(s.now.Events), s.visit+1
	err := s.use(s.now)
	s.now.Events, s.now.Times = s.now.Events[:0], s.now.Times[:0]
	return err
}

// hash is FNV-1a, which unlike maphash is the same in every run.
func hash(text string) uint64 {
	h := uint64(14695981039346656037)
	for i := range len(text) {
		h = (h ^ uint64(text[i])) * 1099511628211
	}
	return h
}

// mix is the finaliser of SplitMix64.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

func place(file string, line int) string { return fmt.Sprintf("%s:%d", file, line) }
