package adapter

import (
	"encoding/base64"
	"errors"

	"github.com/sojourn/sojourn/executor"
	"github.com/sojourn/sojourn/internal/value"
)

// files reads a reply's attach: one file or a list, each a path, or an object
// with a name and its path, text or base64. Only a local adapter can name a path:
// a server must not choose what is read on this machine.
func files(attach any, local bool) (files []executor.File) {
	items, isList := value.List(attach)
	if !isList {
		items = []any{attach}
	}
	for _, item := range items {
		fields, isObject := value.Fields(item)
		if !isObject {
			fields = map[string]any{"path": item}
		}
		var f executor.File
		f.Name, _ = fields["name"].(string)
		if text, ok := fields["text"].(string); ok {
			f.Content = []byte(text)
		} else if encoded, ok := fields["base64"].(string); ok {
			f.Content, f.Err = base64.StdEncoding.DecodeString(encoded)
		} else if f.Path, _ = fields["path"].(string); f.Path == "" {
			f.Err = errors.New(`it needs "text", "base64" or "path"`)
		} else if !local {
			f.Err = errors.New(`over HTTP a path is not read; send "text" or "base64"`)
		}
		files = append(files, f)
	}
	return files
}
