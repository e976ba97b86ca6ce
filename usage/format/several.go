package format

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/sojourn/sojourn/internal/textin"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/graphwalker"
)

// Groups sorts files into the models that they make: GraphWalker's files that
// have a shared state in common go together, and any other stands alone.
func Groups(paths []string, options Options) (groups [][]string) {
	if len(paths) == 1 {
		return [][]string{paths}
	}
	leader, holder := make([]int, len(paths)), map[string]int{} // Each group is led by its first file.
	for i, path := range paths {
		leader[i] = i
		file, _ := options.readGraphWalker(path) // Loading it alone will report the error.
		if file == nil {
			continue
		}
		for _, name := range file.SharedStates() {
			if other, ok := holder[name]; ok {
				merge(leader[:i+1], leader[i], leader[other])
			}
			holder[name] = i
		}
	}
	place := map[int]int{}
	for i, path := range paths {
		if leader[i] == i {
			place[i], groups = len(groups), append(groups, nil)
		}
		groups[place[leader[i]]] = append(groups[place[leader[i]]], path)
	}
	return groups
}

func merge(leader []int, a, b int) {
	for i := range leader {
		if leader[i] == max(a, b) {
			leader[i] = min(a, b)
		}
	}
}

// readAll reads one model, and gives it its start. Only GraphWalker's can be spread over several files.
func (o Options) readAll(paths []string) (*usage.Model, error) {
	var files []*graphwalker.File
	for i, path := range paths {
		file, err := o.readGraphWalker(path)
		switch {
		case err != nil:
			return nil, err
		case file == nil && len(paths) == 1:
			m, err := o.read(path)
			if err == nil && o.Start != "" {
				m.Start, m.StartPos = o.Start, m.Pos
			}
			return m, err
		case file == nil:
			return nil, usage.Errorf(usage.InFile(path), "only GraphWalker's files can be joined into one model, and this is not one; name one file, and let its arcs call others")
		case slices.ContainsFunc(paths[:i], func(other string) bool { return filepath.Clean(other) == filepath.Clean(path) }):
			return nil, usage.Errorf(usage.InFile(path), "the file is named twice; name it once")
		}
		files = append(files, file)
	}
	if len(files) == 0 {
		return nil, errors.New("no model's file was named")
	}
	return graphwalker.Join(files, graphwalker.Options{Start: o.Start, Vars: o.Vars, OwnEnds: len(o.Ends) > 0 || o.MeanLength != 0})
}

// readGraphWalker returns nil if the file is in another format.
func (o Options) readGraphWalker(path string) (*graphwalker.File, error) {
	kind := extension(path)
	if kind != ".graphml" && kind != ".gw3" && kind != ".json" {
		return nil, nil
	}
	file, err := o.openText(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	switch text, err := textin.ReadDocument(file); {
	case err != nil:
		return nil, usage.Errorf(usage.InFile(path), "%v", err)
	case kind == ".graphml":
		return graphwalker.ReadGraphML(text, path)
	case kind == ".gw3" || graphwalker.IsJSON(text):
		return graphwalker.ReadJSON(text, path)
	}
	return nil, nil
}
