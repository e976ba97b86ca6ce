package stored

import (
	"fmt"
	"slices"
	"sync"

	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
)

// Guide leads a walker through a checked suite's cases. It implements [walk.Guide].
//
// If a reply takes another branch than was stored, a case goes on with its own
// steps, if the model allows them from there. A drawn case needs only Follow and
// End: chance makes it again and takes it on, since cut short at such a reply it
// would be no case of the profile.
type Guide struct {
	checked *Checked
	router  *router
	current *Fitted
	route   []walk.Choice // what is left of it
	astray  bool          // a reply has left the route
}

// Guide returns a guide for one goroutine.
func (c *Checked) Guide(g *walk.Generator) *Guide {
	return &Guide{checked: c, router: newRouter(g, c.suite.table)}
}

// Follow says which case is next. Its number is the one to begin.
func (g *Guide) Follow(f *Fitted) { g.current = f }

// Begin implements [walk.Guide].
func (g *Guide) Begin(int) bool {
	g.route, g.astray = g.current.route, false
	return true
}

// Choose implements [walk.Guide].
func (g *Guide) Choose(at *usage.Cursor) (int32, usage.Preset, error) {
	if open, err := g.open(at); err != nil {
		return usage.None, nil, err
	} else if !open {
		end, stuck := g.router.find(query{from: at, steps: g.current.Steps[at.Steps:], number: g.current.Number, live: true})
		if stuck != nil {
			return usage.None, nil, g.leftAt(at.Steps+stuck.step, stuck.why)
		}
		g.route, g.astray = end.route(), false
	}
	if len(g.route) == 0 {
		return usage.None, nil, nil
	}
	return g.route[0].Move, g.route[0].Preset, nil
}

// open reports whether the route still holds.
func (g *Guide) open(at *usage.Cursor) (bool, error) {
	if g.astray || len(g.route) == 0 {
		return !g.astray, nil
	}
	return at.Enabled(g.route[0].Move)
}

// Took implements [walk.Guide].
func (g *Guide) Took(move int32) {
	if g.astray = len(g.route) == 0 || g.route[0].Move != move; !g.astray {
		g.route = g.route[1:]
	}
}

// End takes the path of a case that nothing went wrong in, and says if it stopped short of its last step.
func (g *Guide) End(path []int32) error {
	f, steps := g.current, 0
	diverted := f.Origin == Random && !slices.Equal(path, f.Path)
	for _, arc := range path {
		if f.Origin != Random && !g.router.Chain.Arcs[arc].Silent() {
			diverted = diverted || !g.router.leads(arc, &f.Steps[steps])
			steps++
		}
	}
	if f.Origin != Random && steps < len(f.Steps) {
		return g.leftAt(steps, "the case is over by then")
	} else if diverted {
		g.checked.diverted(f)
	}
	return nil
}

func (g *Guide) leftAt(step int, why string) error {
	return fmt.Errorf("the replies led another way than the suite's, from where its step %d (line %d) cannot be taken: %s", step+1, g.current.Steps[step].Line, why)
}

// diversions counts the cases in which a reply took another branch than was stored.
type diversions struct {
	mutex sync.Mutex
	count int
	first *Fitted
}

func (d *diversions) diverted(f *Fitted) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.count++; d.first == nil || f.Number < d.first.Number {
		d.first = f
	}
}

// Remarks returns what a person should know once the cases are run.
func (c *Checked) Remarks() []string {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.count == 0 {
		return nil
	}
	return []string{fmt.Sprintf("In %d of the cases that passed, a reply took another branch than the suite has, and the case went on from there; the first is case %d (%s).",
		c.count, c.first.Number, c.first.Pos)}
}
