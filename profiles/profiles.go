// Package profiles gives a model weights from outside its own file: profiles in
// files of their own, and mixes of them. Its sub-packages learn, fit and compare profiles.
package profiles

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/sojourn/sojourn/internal/suggest"
	"github.com/sojourn/sojourn/internal/textin"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/yamlfile"
)

// Choose adds to a model what a choice of profile needs, and returns the name to
// compile it under. The choice is a profile's name, a file, FILE:NAME, or a mix
// of those, as in "browsers=70%,buyers.yaml=30%".
func Choose(m *usage.Model, choice string) (name string, err error) {
	c := chooser{m, map[string]*file{}}
	if !strings.Contains(choice, "=") || slices.Contains(m.ProfileNames(), choice) || isFile(choice) {
		return c.one(choice)
	}
	mix := usage.Profile{Pos: usage.InFile("--profile")}
	var spelled []string
	for part := range strings.SplitSeq(choice, ",") {
		at := strings.LastIndex(part, "=")
		if at <= 0 {
			return "", usage.Errorf(mix.Pos, "%q is no profile with its share; write a mix as in browsers=70%%,buyers.yaml=30%%", part)
		}
		weight, err := usage.ParseWeight(part[at+1:])
		if err != nil {
			return "", usage.Errorf(mix.Pos, "%v", err)
		}
		name, err := c.one(strings.TrimSpace(part[:at]))
		if err != nil {
			return "", err
		}
		mix.Mix, spelled = append(mix.Mix, usage.NamedWeight{Name: name, Weight: weight, Pos: mix.Pos}), append(spelled, name+"="+weight.String())
	}
	mix.Name = Unused(m, strings.Join(spelled, ","))
	m.Profiles = append(m.Profiles, mix)
	return mix.Name, nil
}

type chooser struct {
	model *usage.Model
	files map[string]*file
}

// file holds the names of a file's profiles: as written, and in the model.
type file struct{ written, given []string }

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// one resolves a choice that is no mix.
func (c chooser) one(choice string) (string, error) {
	path, name := choice, ""
	if own := c.model.ProfileNames(); choice == "" || slices.Contains(own, choice) {
		return choice, nil
	} else if parts := regexp.MustCompile(`(?i)^(.+\.(?:ya?ml|json))(?::(.*))?$`).FindStringSubmatch(choice); parts != nil {
		path, name = parts[1], parts[2]
	} else if !isFile(choice) { // The name can come from a suite, which does not say where its profile was.
		return "", usage.Errorf(c.model.Pos, "there is no profile %q%s", choice, suggest.Hint(choice, slices.Values(own),
			fmt.Sprintf("there are: %s; if it is in a file of its own, name that with --profile", strings.Join(own, ", "))))
	}
	f, err := c.read(filepath.Clean(path))
	switch {
	case err != nil:
		return "", err
	case len(f.written) == 0:
		return "", usage.Errorf(usage.InFile(path), "the file has no profiles")
	case name == "" && len(f.written) == 1:
		return f.given[0], nil
	case name == "":
		return "", usage.Errorf(usage.InFile(path), "the file has several profiles (%s); choose one, as in %s:%s", strings.Join(f.written, ", "), path, f.written[0])
	case !slices.Contains(f.written, name):
		return "", usage.Errorf(usage.InFile(path), "there is no profile %q%s", name, suggest.Hint(name, slices.Values(f.written), "there are: "+strings.Join(f.written, ", ")))
	}
	return f.given[slices.Index(f.written, name)], nil
}

// read adds a file's profiles to the model, once. None takes the place of the model's own.
func (c chooser) read(path string) (*file, error) {
	if f := c.files[path]; f != nil {
		return f, nil
	} else if !isFile(path) {
		return nil, fmt.Errorf("--profile %s: there is no such file", path)
	}
	text, err := textin.ReadFile(path, "")
	if err != nil {
		return nil, err
	}
	all, err := yamlfile.ReadProfiles(bytes.NewReader(text), path)
	if err != nil {
		return nil, err
	}
	f := &file{}
	for _, p := range all {
		if f.written = append(f.written, p.Name); slices.Contains(c.model.ProfileNames(), p.Name) {
			p.Name = Unused(c.model, filepath.Base(path)+":"+p.Name)
		}
		f.given = append(f.given, p.Name)
	}
	for i, p := range all {
		for j, part := range p.Mix {
			if own := slices.Index(f.written, part.Name); own >= 0 {
				p.Mix[j].Name = f.given[own]
			}
		}
		p.Name = f.given[i]
		Add(c.model, p)
	}
	c.files[path] = f
	return f, nil
}

// Unused returns a name, with primes after it if a profile of the model has it already.
func Unused(m *usage.Model, name string) string {
	for slices.Contains(m.ProfileNames(), name) {
		name += "'"
	}
	return name
}

// Add gives a model a profile whose states are named as in its [usage.Outline],
// and so may be those of models that it calls.
func Add(m *usage.Model, p usage.Profile) {
	type home struct {
		model int
		name  string
	}
	homes, models := map[string]home{}, append([]*usage.Model{m}, m.Called...)
	if len(m.Called) > 0 {
		// What keeps the model from compiling is reported when its user compiles it.
		if chain, err := usage.Compile(m, usage.Options{Endless: true}); err == nil {
			for i, section := range chain.Sections {
				for s, state := range models[i].States {
					homes[chain.States[int(section.First)+s].Name] = home{i, state.Name}
				}
			}
		}
	}
	states := make([][]usage.StateWeights, len(models))
	for _, state := range p.States {
		h, known := homes[state.State]
		if known {
			state.State = h.name
		}
		states[h.model] = append(states[h.model], state)
	}
	for i, model := range models {
		if p.States = states[i]; i == 0 || len(p.States) > 0 {
			model.Profiles = append(slices.Clip(model.Profiles), p)
		}
	}
}
