package reliability

import (
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/sojourn/sojourn/internal/filelock"
)

// resumption is the line with which a record goes on after a stop.
type resumption struct {
	Resumed time.Time `json:"resumed"`
	Cases   int       `json:"cases,omitzero"` // the cap from here on
}

// resume notes that a run went on. That was decided by someone who had seen its cases, so its bound is the anytime one.
func (l *Ledger) resume(r resumption) {
	l.stop, l.run.oneRule, l.run.rule.Cases = StopUnknown, false, r.Cases
}

// Reopened is the record of a run that is to go on. No other process can write it until it is closed.
type Reopened struct {
	*os.File
	Header *Header
	Rule   Rule          // the header's, with the latest cap
	Took   time.Duration // the sum of its cases' times

	ledger *Ledger
	before map[Origin]sequence
}

// Reopen reads a record, named by itself or by its folder, and changes nothing yet.
func Reopen(path string) (*Reopened, error) {
	path = recordIn(path)
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return nil, fmt.Errorf("%w; name a folder that run wrote, or leave out --resume to start a run", err)
	}
	var l *Ledger
	if filelock.Take(file) {
		l, err = Read(file, path)
	} else {
		err = fmt.Errorf("another process is writing %s; wait for that run, or stop it", path)
	}
	if err != nil {
		_ = file.Close() // Nothing was written.
		return nil, err
	}
	l.run.random().settle(l.run.finished) // A case that was deleted stays inconclusive: it gets no second try.
	r := &Reopened{File: file, Header: l.header, Rule: l.run.rule, Took: l.took, ledger: l, before: map[Origin]sequence{}}
	for origin, s := range l.run.sequences {
		pages := map[int]*page{}
		for index, p := range s.pages {
			pages[index] = new(*p)
		}
		r.before[origin] = sequence{frontier: s.frontier, pages: pages}
	}
	return r, nil
}

// Has reports whether a case was run before the record was reopened. It is safe to call from several goroutines.
func (r *Reopened) Has(origin Origin, number int) bool {
	s := r.before[origin]
	return s.has(number)
}

// Check makes sure that a run with another header would have the same cases, of the same build.
func (r *Reopened) Check(now *Header) error {
	hash, err := now.Model.Encode(io.Discard)
	switch was := r.Header; {
	case err != nil:
		return err
	case now.Generator != was.Generator:
		return fmt.Errorf("the record has generator version %d and this Sojourn %d, so the cases would differ; start a new run", was.Generator, now.Generator)
	case hash != was.Hash:
		return fmt.Errorf("the record is of another model (hash %s, not %s); give the same files, --var, --start, --end and --mean-length, or start a new run", was.Hash, hash)
	case now.Seed != was.Seed || now.Profile != was.Profile || now.Build != was.Build || now.MaxSteps != was.MaxSteps:
		return fmt.Errorf("the record has seed %d, profile %q, build %q and max-steps %d, which must stay", was.Seed, was.Profile, was.Build, was.MaxSteps)
	}
	return nil
}

// Complete returns the report if the run has nothing left to do under a cap, and otherwise nil.
// Extra is the cases that are run beside those that the cap counts.
func (r *Reopened) Complete(cases, extra int) *Report {
	l := r.ledger
	if l.Decided() || l.stop == StopFailure || l.stop == StopDuration || l.stop == StopCases && cases == r.Rule.Cases ||
		r.Rule.FailFast && l.failures.anyUnwaived() || cases > 0 && l.Cases().Total >= cases+extra {
		return l.Report(Question{})
	}
	return nil
}

// Continue drops what is left of a line that was cut off, notes that the run
// goes on under a cap, and returns what takes its next cases.
func (r *Reopened) Continue(cases int) (*Ledger, *Writer, error) {
	l, w, mark := r.ledger, &Writer{out: r.File}, resumption{time.Now(), cases}
	line, err := json.Marshal(mark)
	if err != nil {
		return nil, nil, err
	}
	end, err := r.endOfLines()
	if err == nil {
		err = r.Truncate(end)
	}
	if err == nil {
		_, err = r.Seek(end, io.SeekStart)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("cannot go on with the record: %w", err)
	}
	l.caveats = slices.DeleteFunc(l.caveats, func(caveat string) bool { return caveat == cutOff })
	l.resume(mark)
	w.pending = fmt.Appendf(nil, "\n%s\n", line)
	return l, w, w.Flush()
}

// endOfLines returns where the text of the last whole line ends.
func (r *Reopened) endOfLines() (int64, error) {
	end, err := r.Seek(0, io.SeekEnd)
	for last, cut := []byte{0}, int64(r.ledger.cut); err == nil; {
		if _, err = r.ReadAt(last, end-1); last[0] == '\n' || last[0] == '\r' {
			end--
		} else if cut > 0 {
			end, cut = end-cut, 0
		} else {
			break
		}
	}
	return end, err
}
