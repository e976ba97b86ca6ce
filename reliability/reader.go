package reliability

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/usage"
)

const cutOff = "The record's last line was cut off; every case before it is here."

// Open reads records into one ledger. A path is a record or its run's folder.
// Several pool only if they have one model and profile, and one build's label.
func Open(paths ...string) (*Ledger, error) { return OpenWaiving(nil, paths...) }

// OpenWaiving is [Open] with other waivers than the first record's, unless they are nil.
func OpenWaiving(waivers []Waiver, paths ...string) (*Ledger, error) {
	l, err := open(paths, waivers, nil)
	if err == nil && l.pooled && l.atOdds {
		return open(paths, waivers, l)
	}
	return l, err
}

func open(paths []string, waivers []Waiver, worst *Ledger) (l *Ledger, err error) {
	if len(paths) == 0 {
		return nil, errors.New("no record is named")
	}
	for _, path := range paths {
		err := withRecord(path, func(r *recordReader) error {
			if waivers != nil {
				r.header.Waivers = waivers
			}
			if l == nil {
				l, err = ledgerOf(r.header)
			} else {
				err = l.pool(r.header)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", r.name, err)
			}
			l.paths, l.pooled, l.worst = paths, len(paths) > 1, worst
			l.failures.record, l.troubles.record = path, path
			return r.into(l)
		})
		if err != nil {
			return nil, err
		}
	}
	l.atOdds, l.worst = l.atOdds || worst != nil, nil
	return l, nil
}

// Read reads one record. The name is for messages. A record that was cut off,
// at any byte after its header, gives every whole case in it.
func Read(in io.Reader, name string) (*Ledger, error) {
	r, err := newRecordReader(in, name)
	if err != nil {
		return nil, err
	}
	l, err := ledgerOf(r.header)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return l, r.into(l)
}

// recordReader is a record whose header has been read.
type recordReader struct {
	name   string
	header *Header
	lines  *bufio.Scanner
	cut    int // the length of its last line, if that was cut off
}

// entry is any line after the header.
type entry struct {
	Case
	footer
	resumption
	Diagnosed *Diagnosed `json:"diagnosis"`
}

func (e *entry) isCase() bool { return e.Stop == "" && e.Resumed.IsZero() && e.Diagnosed == nil }

func withRecord(path string, read func(*recordReader) error) error {
	path = recordIn(path)
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("%w; name a folder that run wrote, or its %s", err, RecordName)
	}
	defer file.Close()
	r, err := newRecordReader(file, path)
	if err != nil {
		return err
	}
	return read(r)
}

func newRecordReader(in io.Reader, name string) (r *recordReader, err error) {
	r = &recordReader{name: name, lines: bufio.NewScanner(in)}
	if r.lines.Buffer(make([]byte, 1<<20), math.MaxInt); !r.lines.Scan() {
		return nil, errors.Join(fmt.Errorf("%s has no header, so it is no run record", name), r.lines.Err())
	}
	if r.header, err = parseHeader(r.lines.Bytes()); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return r, nil
}

// into adds the record to a ledger that has had its header.
func (r *recordReader) into(l *Ledger) error {
	if s := l.run.random(); s.verdicts == nil {
		s.verdicts = []Verdict{}
	}
	err := r.each(l, func(e *entry) error {
		if e.isCase() {
			l.Add(&e.Case)
		} else if e.Diagnosed != nil {
			l.failures.diagnose(e.Diagnosed)
		} else if !e.Resumed.IsZero() {
			l.resume(e.resumption)
		} else {
			l.finishRecord(e.footer)
		}
		return nil
	})
	if l.cut = r.cut; r.cut > 0 && !slices.Contains(l.caveats, cutOff) {
		l.caveats = append(l.caveats, cutOff)
	}
	return err
}

// each visits the lines, each of which is valid until the next. The cases fit the ledger's model.
func (r *recordReader) each(l *Ledger, visit func(*entry) error) error {
	var e entry
	for number := 2; r.lines.Scan(); number++ {
		line := r.lines.Bytes()
		if len(line) == 0 {
			continue
		}
		if e = (entry{Case: Case{Path: e.Path[:0]}}); !e.parsePlain(line) {
			e.Case = Case{Number: -1, Path: e.Path[:0]}
			if err := json.Unmarshal(line, &e, value.Lenient); err != nil {
				if r.cut = len(line); r.lines.Scan() {
					return fmt.Errorf("%s:%d: the record is damaged: %w", r.name, number, err)
				}
				break
			}
		}
		if e.isCase() && !l.fits(&e.Case) || e.Diagnosed != nil && !e.Diagnosed.fits(len(l.chain.Arcs)) {
			return fmt.Errorf("%s:%d: the record is damaged: this line is no case of its model", r.name, number)
		} else if err := visit(&e); err != nil {
			return err
		}
	}
	return r.lines.Err()
}

// parsePlain reads the line of a random case that passed, if it is just as
// [Case.AppendLine] has it. That is most of a record, and takes a quarter of the time.
func (c *Case) parsePlain(line []byte) (ok bool) {
	number := func(after string) int {
		line, ok = bytes.CutPrefix(line, []byte(after))
		n, digits := 0, 0
		for ; ok && digits < min(len(line), 18) && line[digits]-'0' <= 9; digits++ {
			n = n*10 + int(line[digits]-'0')
		}
		if line = line[digits:]; digits == 0 {
			line = nil
		}
		return n
	}
	c.Number, c.Origin, c.Verdict = number(`{"case":`), Random, Pass
	c.Duration = time.Duration(number(`,"origin":"random","verdict":"pass","duration_ns":`))
	c.Steps = number(`,"steps":`)
	line, ok = bytes.CutPrefix(line, []byte(`,"path":[`))
	return ok && bytes.HasSuffix(line, []byte("]}")) && c.Path.UnmarshalJSON(line[:len(line)-1]) == nil
}

func parseHeader(line []byte) (*Header, error) {
	header := new(Header)
	err := json.Unmarshal(line, header, value.Lenient)
	switch confidence := header.Rule.Confidence; {
	case header.Format != recordFormat:
		return nil, errors.New("this is not a run record")
	case header.Version > RecordVersion:
		return nil, fmt.Errorf("the record has version %d, and this Sojourn reads up to %d; upgrade Sojourn", header.Version, RecordVersion)
	case err != nil:
		return nil, fmt.Errorf("the record's header is cut off or damaged: %w", err)
	case header.Model == nil || slices.Contains(header.Model.Called, nil) || !(confidence > 0 && confidence < 1 && header.Rule.Target >= 0 && header.Rule.Target < 1):
		return nil, errors.New("the record's header is damaged")
	}
	return header, nil
}

func ledgerOf(header *Header) (*Ledger, error) {
	chain, err := usage.Compile(header.Model, usage.Options{Profile: header.Profile})
	if err != nil {
		return nil, fmt.Errorf("the record's model is damaged: %w", err)
	}
	chain.Name = header.Name // It may have come from the file's name.
	return NewLedger(header, chain), nil
}

func (l *Ledger) fits(c *Case) bool {
	return c.Number >= 0 && c.Verdict != 0 && c.Origin != "" && c.Steps >= 0 && (c.Verdict == Pass) == (c.Problem == nil) &&
		!slices.ContainsFunc(c.Path, func(arc int32) bool { return int(arc) >= len(l.chain.Arcs) })
}

// pool makes the ledger take the cases of another record, if they are evidence of the same thing.
func (l *Ledger) pool(other *Header) error {
	first := l.header
	switch sameRun := other.Started.Equal(first.Started) && other.Seed == first.Seed; {
	case other.Hash != first.Hash:
		return errors.New("this record is of another model than the first; report each apart")
	case other.Profile != first.Profile:
		return fmt.Errorf("this record is of profile %q and the first of %q; report each apart", other.Profile, first.Profile)
	case other.Build != first.Build:
		return fmt.Errorf("this record is of build %q and the first of %q; report each apart", other.Build, first.Build)
	case other.Build == "" && !sameRun:
		return errors.New("nothing says that this record and the first are of the same build; run with the same --build LABEL to pool them")
	}
	l.earlierStops, l.stop = append(l.earlierStops, l.stop), StopUnknown
	l.begin(other)
	return nil
}
