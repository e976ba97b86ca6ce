package reliability

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/sojourn/sojourn/internal/filelock"
)

// RunsFolder holds the folders of runs that were given none.
const RunsFolder = "sojourn-runs"

// IsRun reports whether a path names a run, by its folder or its record, and not a model.
func IsRun(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir() || filepath.Ext(path) == filepath.Ext(RecordName)
}

// Create creates a record in a folder, or for "" in a new one under RunsFolder.
// It never replaces a record.
func Create(folder string) (*os.File, error) {
	if folder != "" {
		file, err := create(folder)
		if errors.Is(err, fs.ErrExist) {
			err = fmt.Errorf("%s has a record already, which is never overwritten; name another folder with --out, or go on with its run with run --resume", folder)
		}
		return file, err
	}
	name := filepath.Join(RunsFolder, time.Now().Format("2006-01-02-150405"))
	for n := 2; ; n++ {
		if file, err := create(name + folder); !errors.Is(err, fs.ErrExist) {
			return file, err
		}
		folder = fmt.Sprint("-", n)
	}
}

func create(folder string) (*os.File, error) {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, fmt.Errorf("cannot make a folder for the record (%v); name another with --out", err) //nolint:errorlint // It must not pass for a record that exists.
	}
	file, err := os.OpenFile(filepath.Join(folder, RecordName), os.O_RDWR|os.O_CREATE|os.O_EXCL|os.O_APPEND, 0o666)
	if err == nil {
		filelock.Take(file) // Whoever else has it finds it empty, and lets go.
	}
	return file, err
}

// SeenFrom returns the report with the paths of its attachments as they are from another folder than their run's.
func (r Report) SeenFrom(folder string) *Report {
	move := func(trace []Exchange, record string) []Exchange {
		from, errFrom := filepath.Abs(folder)
		to, errTo := filepath.Abs(filepath.Dir(recordIn(record)))
		way, err := filepath.Rel(from, to)
		if record == "" || errors.Join(errFrom, errTo, err) != nil {
			return trace
		}
		trace = slices.Clone(trace)
		for i := range trace {
			files := slices.Clone(trace[i].Attachments)
			for k, file := range files {
				if file.File != "" {
					files[k].File = path.Join(filepath.ToSlash(way), file.File)
				}
			}
			trace[i].Attachments = files
		}
		return trace
	}
	r.Failures, r.Troubles = slices.Clone(r.Failures), slices.Clone(r.Troubles)
	for _, groups := range [][]Group{r.Failures, r.Troubles} {
		for i, g := range groups {
			groups[i].Trace, groups[i].Shrunk = move(g.Trace, g.Record), move(g.Shrunk, g.Record)
		}
	}
	return &r
}

// recordIn returns the record of a folder, or any other path as it is.
func recordIn(path string) string {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return filepath.Join(path, RecordName)
	}
	return path
}
