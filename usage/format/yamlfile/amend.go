package yamlfile

import (
	"bytes"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Amend returns a model's original text, with its comments and its layout, and
// one profile as it is in a text that [Write] gave. It reports false unless the
// result says just what that text says.
func Amend(original, written []byte, profile string) ([]byte, bool) {
	old, fresh := locate(original, profile), locate(written, profile)
	if old == nil || fresh == nil {
		return nil, false
	}
	newline := "\n"
	if bytes.Contains(original, []byte("\r\n")) {
		newline = "\r\n"
	}
	var added []string
	if old.indent == 0 {
		added, old.indent = []string{"profiles:" + newline}, fresh.indent
	}
	for _, line := range fresh.lines[fresh.first:fresh.last] {
		text := strings.TrimLeft(line, " ")
		depth := (len(line) - len(text)) / fresh.indent
		added = append(added, strings.Repeat(" ", depth*old.indent)+strings.TrimSuffix(text, "\n")+newline)
	}
	if old.first > 0 && !strings.HasSuffix(old.lines[old.first-1], "\n") {
		old.lines[old.first-1] += newline
	}
	amended := strings.Join(slices.Replace(old.lines, old.first, old.last, added...), "")
	m, err := Read(strings.NewReader(amended), "")
	if err != nil || m.Problems.Err() != nil {
		return nil, false
	}
	var again bytes.Buffer
	_, err = Write(&again, m)
	return []byte(amended), err == nil && bytes.Equal(again.Bytes(), written)
}

// site is where in a text a profile is, or would go.
type site struct {
	lines       []string
	first, last int
	indent      int // of the profiles' names; 0 if there is no such key
}

func locate(text []byte, profile string) *site {
	var document yaml.Node
	if yaml.Unmarshal(text, &document) != nil || len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		return nil
	}
	s := &site{lines: slices.Collect(strings.Lines(string(text)))}
	s.last = len(s.lines)
	profiles := s.narrow(document.Content[0], "profiles")
	if profiles == nil {
		s.first = s.last
		return s
	} else if profiles.Kind != yaml.MappingNode || len(profiles.Content) == 0 {
		return nil
	}
	s.indent = profiles.Content[0].Column - 1
	found := s.narrow(profiles, profile)
	// Comments and blank lines belong to what follows them.
	for ; s.last > s.first+1; s.last-- {
		if line := strings.TrimSpace(s.lines[s.last-1]); line != "" && line[0] != '#' {
			break
		}
	}
	if found == nil || s.first > s.last {
		s.first = s.last
	}
	return s
}

// narrow keeps to the lines of one key of a mapping, and returns its value, if it has the key.
func (s *site) narrow(mapping *yaml.Node, key string) *yaml.Node {
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value != key {
			continue
		}
		if s.first = mapping.Content[i].Line - 1; i+2 < len(mapping.Content) {
			s.last = min(s.last, mapping.Content[i+2].Line-1)
		}
		return mapping.Content[i+1]
	}
	return nil
}
