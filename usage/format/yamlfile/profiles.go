package yamlfile

import (
	"io"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/sojourn/sojourn/usage"
)

// ReadProfiles reads a file of profiles. It has a model's keys profiles and
// mixes, or else just the states of one profile, which is named after the file.
func ReadProfiles(r io.Reader, name string) (profiles []usage.Profile, err error) {
	d, root, err := parse(r, name)
	if err != nil {
		return nil, err
	}
	if hasModelKeys(root) {
		profiles = d.model(root).Profiles
	} else {
		key := &yaml.Node{Kind: yaml.ScalarNode, Value: strings.TrimSuffix(filepath.Base(name), filepath.Ext(name))}
		profiles = d.profiles(&yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{key, root}})
	}
	if d.exhausted != nil {
		return nil, d.exhausted
	}
	return profiles, d.problems.Err()
}

// hasModelKeys goes by depth too, since a state can be named profiles.
func hasModelKeys(root *yaml.Node) bool {
	isMap := func(n *yaml.Node) bool { return n.Kind == yaml.MappingNode }
	for i := 0; isMap(root) && i+1 < len(root.Content); i += 2 {
		if slices.Contains([]string{"profiles", "mixes", "states"}, root.Content[i].Value) && slices.ContainsFunc(root.Content[i+1].Content, isMap) {
			return true
		}
	}
	return false
}

// WriteProfile writes the states of one profile, as a file that [ReadProfiles] reads.
func WriteProfile(w io.Writer, states []usage.StateWeights) error {
	text := []byte("{}\n")
	if len(states) > 0 {
		text = appendYAML(nil, profileStates(states), 0)
	}
	_, err := w.Write(text)
	return err
}

func profileStates(states []usage.StateWeights) node {
	return mapOf(states, func(s usage.StateWeights) (string, node) { return s.State, namedWeights(s.Arcs) }).asBlock()
}
