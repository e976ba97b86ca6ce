// Package graph describes a model, or what a run did with it, in Graphviz's DOT.
// Of a model that is too large to read it shows a part, and says so.
package graph

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sojourn/sojourn/export/text"
	"github.com/sojourn/sojourn/usage"
)

// A model of up to WholeArcs arcs is drawn whole. Of a larger one, KeptArcs are.
const (
	WholeArcs = 120
	KeptArcs  = 50
)

// ErrTooLarge is the error of a picture that [Options.Refuse] rules out.
var ErrTooLarge = errors.New("the picture is too large")

// Options says which part of a model to draw. With none, it is what can be read.
type Options struct {
	// Fold draws each call as one arc, without the model that it calls.
	Fold bool
	// Arcs, if not 0, is the most arcs to draw. The most used are kept.
	Arcs int
	// Around names a state, to draw only the arcs within Depth (or 1) of it.
	Around string
	Depth  int
	// Refuse, if not 0, makes a picture of more arcs than this an [ErrTooLarge].
	Refuse int
}

// Picture is a graph that is ready to be laid out.
//
// Each node and edge has classes, which Graphviz copies into SVG: [StateClass]
// or [ArcClass], and in a run's picture "covered", "missed" or "failed", and "way"
// on the way to a failure. Where the use is known, they have "u0" to "u5" for it.
type Picture struct {
	DOT []byte
	// Omissions are sentences that say what was left out.
	Omissions []string
	// Key is phrases that explain the notation that is used.
	Key []string
	// Readings is what the last line of an edge's label can say, by the edge's id.
	Readings map[string]Reading

	drawn map[int32]bool
}

// Reading is an edge's figure in each view of a picture. The DOT has that of
// coverage, or with no run that of use.
type Reading struct {
	Use      string `json:"use"`
	Coverage string `json:"coverage"`
	Failures string `json:"failures"`
}

// ArcClass returns the class of the edges that draw an arc of the outline.
func ArcClass(arc int32) string { return fmt.Sprint("a", arc) }

// StateClass returns the class of the node that draws a state of the outline.
func StateClass(state int32) string { return fmt.Sprint("s", state) }

// Shows reports whether an arc is in the picture.
func (p *Picture) Shows(arc int32) bool { return p.drawn[arc] }

// OfChain draws a model under its profile, with a caption.
func OfChain(ctx context.Context, chain *usage.Chain, options Options) (*Picture, error) {
	v := newView(chain, options)
	if options.Around != "" {
		if err := v.surround(options.Around, cmp.Or(options.Depth, 1)); err != nil {
			return nil, err
		}
	}
	limit := v.fit(options.Arcs)
	if arcs := min(len(v.arcs), limit); options.Refuse > 0 && arcs > options.Refuse {
		return nil, fmt.Errorf("%w: %s, past the limit of %s", ErrTooLarge, text.Counted(arcs, "arc"), text.Count(options.Refuse))
	} else if len(v.arcs) > limit {
		var amounts []float64
		if means := ExpectedUse(ctx, chain); means != nil {
			amounts = means.Arcs
		}
		v.trim(limit, amounts, nil)
	}
	return v.picture(fmt.Sprintf("%s, profile %s", chain.Name, chain.Profile), nil), ctx.Err()
}

// view is the part of a chain that will be drawn.
type view struct {
	*usage.Chain
	shares    []float64
	use       *use
	folded    bool
	arcs      []int32 // written ones, in order
	centre    int32   // of a neighbourhood, or None
	distance  []int32 // of each state from the centre
	omissions []string
}

func newView(chain *usage.Chain, options Options) *view {
	v := &view{Chain: chain, shares: chain.Shares(), centre: usage.None, arcs: make([]int32, chain.Written)}
	for arc := range v.arcs {
		v.arcs[arc] = int32(arc)
	}
	if options.Fold {
		v.fold()
	}
	return v
}

func (v *view) omit(format string, args ...any) {
	v.omissions = append(v.omissions, fmt.Sprintf(format, args...))
}

func (v *view) fold() {
	if called := len(v.Sections) - 1; called > 0 && !v.folded {
		v.folded, v.arcs = true, slices.DeleteFunc(v.arcs, func(arc int32) bool { return !v.inTop(v.Arcs[arc].From) })
		v.omit("Calls are folded: %s not drawn.", text.Counted(called, "called model"))
	}
}

func (v *view) inTop(state int32) bool { return state < v.Sections[0].Last }

// fit returns the most arcs to draw. Unless the user has said, it first folds a large model.
func (v *view) fit(asked int) int {
	if asked > 0 {
		return asked
	}
	if len(v.arcs) > WholeArcs && v.centre == usage.None {
		v.fold()
	}
	return readable(len(v.arcs))
}

func readable(arcs int) int {
	if arcs > WholeArcs {
		return KeptArcs
	}
	return WholeArcs
}

// head returns the state at which an arc's edge arrives.
func (v *view) head(arc int32) int32 {
	if v.folded {
		return v.Arcs[arc].To
	}
	return v.Arcs[arc].Enters
}
