package usage

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/sojourn/sojourn/internal/expression"
)

// None stands where an index into an [Outline] or a [Chain] has no value.
const None = -1

// Outline numbers what was written, called models included. Paths, coverage and
// analyses speak in its indexes, however many copies a chain has of each.
//
// Run records store these indexes, so the order is fixed. States: model by
// model, as written, then the ends that were only named. Arcs: model by model
// and state by state, one for each branch; then the hidden ones.
type Outline struct {
	Name    string
	Profile string
	Start   int32
	States  []StateInfo
	// Arcs[:Written] were written. The rest are hidden and silent: the return
	// from each call, then the choice of each profile in a mix.
	Arcs         []ArcInfo
	Written      int
	Stimuli      []string
	Requirements []string
	Meta         any
	// Sections is the top model, then each that is called.
	Sections []Section
	// Notes is the model's warnings and notes.
	Notes Problems

	firstArc []int32
	data     *data // nil if the model has no expressions and no inputs
}

// Section is one of the models in an [Outline].
type Section struct {
	Name        string
	First, Last int32 // its states are First..Last, without Last
	Ends        []int32
}

// StateInfo is a state of an [Outline].
type StateInfo struct {
	// Name is unique: a called model's state becomes model.state if it has to.
	Name string
	End  bool // of the top model
	Pos  Pos
	*Remarks
}

// ArcInfo is an arc of an [Outline]: a written arc, or one branch of it.
type ArcInfo struct {
	From int32 // None for the choice of a profile
	To   int32
	// Enters is the state that comes next: To, or the start of the called model.
	Enters   int32
	Stimulus int32 // None for a silent arc
	*Rule
}

// Remarks is what a state or an arc tells people and adapters.
type Remarks struct {
	Expected string
	Covers   []int32 // into Requirements
	Meta     any
}

// Rule is the compiled detail of an arc. Plain arcs share an empty one.
type Rule struct {
	Remarks
	Name  string // the arc's, if it was given one; for the choice of a profile, the profile's
	When  string // the guard as written
	Takes time.Duration
	Input *Domain
	// An arc with branches is Branches arcs in a row, of which this is number
	// Branch, from 0. Branches is 0 for any other arc.
	Branch, Branches int32
	BranchName, If   string
	Pos              Pos

	guard   *guard
	input   *draw
	chooses *expression.Program
	sets    []assignment
	expects []*expression.Program
}

// guard is what can disable an arc.
type guard struct {
	when  *expression.Program
	picks []*term
}

type assignment struct {
	name string
	*term
}

// term is an expression whose value is kept or sent, so that it must have one off line too.
type term struct {
	online, offline *expression.Program
	pos             Pos
}

// Silent reports whether taking the arc is no step.
func (a *ArcInfo) Silent() bool { return a.Stimulus == None }

// Guarded reports whether the arc can be disabled.
func (r *Rule) Guarded() bool { return r.guard != nil }

// ArcsFrom returns the range of the written arcs that leave a state.
func (o *Outline) ArcsFrom(state int32) (first, last int32) {
	return o.firstArc[state], o.firstArc[state+1]
}

// Do returns an arc's stimulus, or "" for a silent one.
func (o *Outline) Do(arc int32) string {
	if o.Arcs[arc].Silent() {
		return ""
	}
	return o.Stimuli[o.Arcs[arc].Stimulus]
}

// Label is what an arc is known by: its name, else its stimulus, else its target.
func (o *Outline) Label(arc int32) string {
	if label := cmp.Or(o.Arcs[arc].Name, o.Do(arc)); label != "" || o.Arcs[arc].To == None {
		return label
	}
	return o.States[o.Arcs[arc].To].Name
}

// Describe returns an arc for a message, as in `Results -pay-> Home`.
func (o *Outline) Describe(arc int32) string {
	a := &o.Arcs[arc]
	if a.From == None {
		return "profile " + a.Name
	}
	return fmt.Sprintf("%s -%s-> %s", o.States[a.From].Name, cmp.Or(a.Name, o.Do(arc)), o.States[a.To].Name)
}

// Steps returns how many arcs of a path are steps.
func (o *Outline) Steps(path []int32) (steps int) {
	for _, arc := range path {
		if !o.Arcs[arc].Silent() {
			steps++
		}
	}
	return steps
}

// AllSteps reports whether every arc is a step, so that a path's length counts its steps.
func (o *Outline) AllSteps() bool {
	return !slices.ContainsFunc(o.Arcs, func(a ArcInfo) bool { return a.Silent() })
}

// Plain reports whether the model has no inputs and no expressions.
func (o *Outline) Plain() bool { return o.data == nil }

// HasInputs reports whether any arc sends an input.
func (o *Outline) HasInputs() bool { return o.data != nil && o.data.hasInputs }

// ReadsElapsed reports whether any expression needs a step's duration.
func (o *Outline) ReadsElapsed() bool { return o.data != nil && o.data.readsElapsed }

// Blind reports whether a case's steps and inputs are the same whatever the replies.
func (o *Outline) Blind() bool { return o.data == nil || o.data.blind }

// Offline says why the model cannot be walked without a system, if it cannot.
func (o *Outline) Offline() error {
	if o.data == nil {
		return nil
	}
	return o.data.needsSystem.Err()
}
