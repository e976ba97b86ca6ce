// Package fileout writes files so that a failure loses nothing that was there.
package fileout

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// Write makes a file of what write gives, whole or not at all. It replaces one
// only if told to. A device or a pipe, such as /dev/null, is written as it is.
func Write(path string, replace bool, write func(io.Writer) error) error {
	mode := os.FileMode(0o666)
	if info, err := os.Stat(path); err == nil {
		switch mode = info.Mode().Perm(); {
		case info.IsDir():
			return fmt.Errorf("%s is a folder; name a file", path)
		case !info.Mode().IsRegular():
			return fill(path, os.O_WRONLY, mode, write)
		case !replace:
			return fmt.Errorf("%s exists; name another file, or replace it with --force", path)
		}
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	draft := filepath.Join(filepath.Dir(path), ".sojourn-"+rand.Text()[:8])
	defer os.Remove(draft)
	if err := fill(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode, write); err != nil {
		if failed, ok := errors.AsType[*os.PathError](err); ok && failed.Path == draft {
			failed.Path = path
		}
		return err
	}
	return os.Rename(draft, path)
}

func fill(path string, flags int, mode os.FileMode, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, flags, mode)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(file, 64<<10)
	if err = write(buffered); err == nil {
		err = buffered.Flush()
	}
	if closing := file.Close(); err == nil {
		return closing
	}
	return err
}
