// Package starter writes a first model and adapter, which run at once and need no package.
package starter

import (
	"embed"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/sojourn/sojourn/internal/fileout"
)

//go:embed files
var files embed.FS

// Starter is what was written.
type Starter struct {
	Model   string
	Command []string // runs the adapter
}

// Write writes into a folder. Unless told to replace, it writes nothing if either file exists.
func Write(folder, language string, replace bool) (Starter, error) {
	command, ok := map[string][]string{"python": {"python3", "adapter.py"}, "node": {"node", "adapter.js"}, "go": {"go", "run", "adapter.go"}}[language]
	if !ok {
		return Starter{}, fmt.Errorf("--lang is python, node or go, not %q", language)
	}
	adapter := &command[len(command)-1]
	names := []string{"model.yaml", *adapter}
	for _, name := range names {
		if _, err := os.Stat(filepath.Join(folder, name)); err == nil && !replace {
			return Starter{}, fmt.Errorf("%s exists; name another folder, or replace it with --force", filepath.Join(folder, name))
		}
	}
	for _, name := range names {
		err := fileout.Write(filepath.Join(folder, name), replace, func(w io.Writer) error {
			content, err := files.ReadFile("files/" + name + ".txt") // The ending keeps Go from compiling one of them.
			if err == nil {
				_, err = w.Write(content)
			}
			return err
		})
		if err != nil {
			return Starter{}, err
		}
	}
	*adapter = filepath.Join(folder, *adapter)
	return Starter{Model: filepath.Join(folder, names[0]), Command: command}, nil
}
