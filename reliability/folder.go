package reliability

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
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

// recordIn returns the record of a folder, or any other path as it is.
func recordIn(path string) string {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return filepath.Join(path, RecordName)
	}
	return path
}
