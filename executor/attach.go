package executor

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/usage"
)

// Attached is an out with files, such as screenshots. A step may return it with an error too.
type Attached struct {
	Out   any
	Files []File
}

// File is a file to attach: the one at Path, which is read at once, or else Content.
type File struct {
	Name    string // by default the last part of Path
	Path    string
	Content []byte
	Err     error // why it cannot be had; that changes no verdict
}

// The limits on attachments. Past those of a case, its earliest go.
const (
	maxFile      = 10 << 20
	maxCaseFiles = 100
	maxCaseBytes = 32 << 20
	maxRunBytes  = 256 << 20
)

// heldFile is a file of the case in flight.
type heldFile struct {
	File
	step int // from 0
}

func (w *worker) hold(files []File) {
	for _, f := range files {
		if f.Content = bytes.Clone(f.Content); f.Path != "" && f.Err == nil {
			f.Content, f.Err = readAttachment(f.Path)
		}
		if len(f.Content) > maxFile {
			f.Content, f.Err = nil, fmt.Errorf("it is past the limit of %d MiB", maxFile>>20)
		}
		f.Name = cmp.Or(f.Name, filepath.Base(cmp.Or(f.Path, "attachment")))
		w.files = append(w.files, heldFile{f, len(w.trace) - 1})
	}
	size := 0
	for i, f := range slices.Backward(w.files) {
		if size += len(f.Content); size > maxCaseBytes || len(w.files)-i > maxCaseFiles {
			w.files = slices.Delete(w.files, 0, i+1)
			return
		}
	}
}

func readAttachment(name string) ([]byte, error) {
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() { // Opening a pipe could wait for ever.
		return nil, errors.New("it is not a plain file")
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxFile+1))
}

// hide masks the secrets in a file's name and, if it is text, in its content. A log
// with a stray byte or in Latin-1 is text too: images and archives all have zeros.
func (f *File) hide(mask *usage.Mask) {
	if f.Name = mask.Text(f.Name); utf8.Valid(f.Content) || !bytes.Contains(f.Content, []byte{0}) {
		f.Content = []byte(mask.Text(string(f.Content)))
	}
	if f.Err != nil {
		f.Err = errors.New(mask.Text(f.Err.Error()))
	}
}

// attachments copies files into a run's folder, each content once.
type attachments struct {
	folder string // if "", none is kept
	mutex  sync.Mutex
	saved  map[string]bool
	bytes  int
}

// save notes the files in the trace, if the case has kept one.
func (a *attachments) save(trace []reliability.Exchange, files []heldFile) {
	for i := 0; i < len(files) && len(trace) > 0; i++ {
		f := files[i]
		noted := reliability.Attachment{Name: shorten(f.Name)}
		if f.Err == nil && a.folder != "" {
			noted.File, f.Err = a.write(f.File)
		}
		if f.Err != nil {
			noted.File, noted.Note = "", f.Err.Error()
		}
		trace[f.step].Attachments = append(trace[f.step].Attachments, noted)
	}
}

func (a *attachments) write(f File) (string, error) {
	const longestName, block = 60, 4096
	safe := strings.Map(func(r rune) rune {
		if r == '.' || r == '-' || '0' <= r && r <= '9' || 'a' <= r|0x20 && r|0x20 <= 'z' {
			return r
		}
		return '_'
	}, f.Name)
	sum := sha256.Sum256(f.Content)
	name := path.Join("attachments", fmt.Sprintf("%x-%s", sum[:6], safe[max(len(safe)-longestName, 0):]))
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.saved[name] {
		return name, nil
	} else if a.bytes += max(len(f.Content), block); a.bytes > maxRunBytes {
		return "", fmt.Errorf("the run's attachments are past the limit of %d MiB", maxRunBytes>>20)
	} else if a.saved == nil {
		a.saved = map[string]bool{}
	}
	file := filepath.Join(a.folder, filepath.FromSlash(name))
	err := cmp.Or(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, f.Content, 0o666))
	a.saved[name] = err == nil
	return name, err
}
