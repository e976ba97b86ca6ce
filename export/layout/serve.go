package layout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"slices"

	"github.com/goccy/go-graphviz"

	"github.com/sojourn/sojourn/internal/wasmcache"
)

// By now go-graphviz has its compiled code, and no child has been started.
func init() { wasmcache.Restore() }

// method is one way to lay out a graph.
type method struct {
	name     string
	until    float64 // the share of the time limit at which it is given up
	hopeless int     // past so many bytes of DOT, it leaves its time to the others
	engine   graphviz.Layout
	settings map[string]string
}

// methods returns them from the tidiest to the quickest.
func methods() []method {
	return []method{
		{"tidy", 0.4, 100_000, graphviz.DOT, nil},
		{"hasty", 0.65, 200_000, graphviz.DOT, map[string]string{"nslimit": "1", "nslimit1": "1", "mclimit": "0.1", "splines": "line"}},
		{"springs", 1, math.MaxInt, graphviz.SFDP, map[string]string{"overlap": "scale", "splines": "line"}},
	}
}

// Serve is the child's side of a [Program]: it reads DOT and writes SVG. Call it
// once, in a process that does nothing else.
func Serve(name string, dot io.Reader, svg io.Writer) error {
	known := methods()
	i := slices.IndexFunc(known, func(m method) bool { return m.name == name })
	if i < 0 {
		return fmt.Errorf("there is no layout method %q", name)
	}
	source, err := io.ReadAll(dot)
	if err != nil {
		return err
	}
	graphviz.SetFileSystem(noFiles{})
	ctx := context.Background()
	renderer, err := graphviz.NewWithPlugins(ctx)
	if err != nil {
		return err
	}
	graph, err := graphviz.ParseBytes(source)
	if graph == nil {
		return cmp.Or(err, errors.New("there is no graph to lay out"))
	}
	for key, value := range known[i].settings {
		if err := graph.SafeSet(key, value, ""); err != nil {
			return err
		}
	}
	return renderer.SetLayout(known[i].engine).Render(ctx, graph, graphviz.SVG, svg)
}

// noFiles keeps Graphviz from reading what an image attribute names.
type noFiles struct{}

func (noFiles) Open(string) (fs.File, error) { return nil, fs.ErrNotExist }
