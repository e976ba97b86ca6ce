package reliability

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/usage"
)

// Open reads records into one ledger. A path is a record or its run's folder.
// Several pool only if they have one model and profile, and one build's label.
func Open(paths ...string) (*Ledger, error) {
	var l *Ledger
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			path = filepath.Join(path, RecordName)
		}
		file, err := os.Open(path)
		if err != nil {
			return nil, fmt.Errorf("%w; name a folder that run wrote, or its %s", err, RecordName)
		}
		l, err = read(l, file, path, len(paths) > 1)
		if err := errors.Join(err, file.Close()); err != nil {
			return nil, err
		}
	}
	return l, nil
}

// Read reads one record. The name is for messages. A record that was cut off,
// at any byte after its header, gives every whole case in it.
func Read(r io.Reader, name string) (*Ledger, error) { return read(nil, r, name, false) }

func read(l *Ledger, r io.Reader, name string, pooled bool) (*Ledger, error) {
	lines := bufio.NewScanner(r)
	lines.Buffer(make([]byte, 1<<20), math.MaxInt)
	if !lines.Scan() {
		return nil, errors.Join(fmt.Errorf("%s has no header, so it is no run record", name), lines.Err())
	}
	header, err := parseHeader(lines.Bytes())
	if err == nil && l == nil {
		l, err = ledgerOf(header, pooled)
	} else if err == nil {
		err = l.pool(header)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	var entry struct {
		Case
		footer
	}
	for number := 2; lines.Scan(); number++ {
		if len(lines.Bytes()) == 0 {
			continue
		}
		entry.Case, entry.footer = Case{Number: -1, Path: entry.Path[:0]}, footer{}
		if err := json.Unmarshal(lines.Bytes(), &entry, value.Lenient); err != nil {
			if lines.Scan() {
				return nil, fmt.Errorf("%s:%d: the record is damaged: %w", name, number, err)
			}
			l.caveats = append(l.caveats, "The record's last line was cut off; every case before it is here.")
		} else if entry.Stop != "" {
			l.finishRecord(entry.footer)
		} else if l.fits(&entry.Case) {
			l.Add(&entry.Case)
		} else {
			return nil, fmt.Errorf("%s:%d: the record is damaged: this line is no case of its model", name, number)
		}
	}
	return l, lines.Err()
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

func ledgerOf(header *Header, pooled bool) (*Ledger, error) {
	chain, err := usage.Compile(header.Model, usage.Options{Profile: header.Profile})
	if err != nil {
		return nil, fmt.Errorf("the record's model is damaged: %w", err)
	}
	chain.Name = header.Name // It may have come from the file's name.
	l := NewLedger(header, chain)
	l.pooled = pooled
	return l, nil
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
	l.begin(other)
	return nil
}
