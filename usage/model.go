// Package usage holds a model of how a system is used, checks it, and compiles
// it to a Markov chain. A [Model] is what a person wrote; a [Chain] is what
// walks and analyses need; a [Cursor] is one use of the system in progress.
package usage

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/sojourn/sojourn/internal/value"
)

// Model is a usage model as it was written. Its JSON form is part of the run
// record, so a change to a tag needs a new record version.
type Model struct {
	Name  string   `json:"name,omitempty"`
	Start string   `json:"start"`
	Ends  []string `json:"ends,omitempty"` // need not be among the States
	// MeanLength, if not 0, lets the user leave after each step with probability 1/MeanLength.
	MeanLength float64    `json:"mean_length,omitzero"`
	Vars       []Variable `json:"vars,omitempty"`
	Expect     []Expr     `json:"expect,omitempty"`
	Secret     []Expr     `json:"secret,omitempty"` // paths such as input.password
	Meta       Value      `json:"meta,omitzero"`
	States     []State    `json:"states"`
	Profiles   []Profile  `json:"profiles,omitempty"`
	// Called is every model that this one calls, at any depth. [Model.Link] fills it.
	Called []*Model `json:"called,omitempty"`

	// OpenEnded marks a format that cannot say where a use ends; see [Model.AssumeLength].
	OpenEnded bool `json:"-"`
	// Problems is what the file's reader found. Compile reports it with its own.
	Problems Problems `json:"-"`

	Pos, StartPos, EndPos Pos `json:"-"`
}

// Variable is a model's variable with the value that each case starts from.
type Variable struct {
	Name    string `json:"name"`
	Initial Value  `json:"initial"`
	Pos     Pos    `json:"-"`
}

// State is a situation that the user can be in.
type State struct {
	Name   string  `json:"name"`
	Arcs   []Arc   `json:"arcs,omitempty"`
	Detail *Checks `json:"detail,omitempty"`
	Pos    Pos     `json:"-"`
}

// Checks is what a state, an arc or a branch can say about the system's behaviour.
type Checks struct {
	Expect   []Expr   `json:"expect,omitempty"`
	Expected string   `json:"expected,omitempty"` // prose, for manual testers
	Covers   []string `json:"covers,omitempty"`   // requirements
	Meta     Value    `json:"meta,omitzero"`
}

// Arc is something that the user can do in a state. All that a plain arc lacks
// is behind Detail, since a table can have millions.
type Arc struct {
	Do     string  `json:"do,omitempty"` // the stimulus; a silent arc has none
	To     string  `json:"to,omitempty"` // none if the arc has branches
	Weight Weight  `json:"weight,omitzero"`
	Detail *Detail `json:"detail,omitempty"`
	Pos    Pos     `json:"-"`
}

// Detail is the rest of an [Arc].
type Detail struct {
	Effect
	When     Expr     `json:"when,omitzero"`
	Input    *Domain  `json:"input,omitempty"`
	Branches []Branch `json:"branches,omitempty"`
	Call     string   `json:"call,omitempty"`  // a file, relative to the model's own
	Callee   int      `json:"callee,omitzero"` // its place in the top model's Called, from 1
}

// Effect is what an arc and a branch have in common.
type Effect struct {
	Checks
	Name  string        `json:"name,omitempty"`
	Set   []Assignment  `json:"set,omitempty"`
	Takes time.Duration `json:"takes,omitzero"`
}

// Branch is one way in which a reply can decide an arc's target.
type Branch struct {
	Effect
	If     Expr   `json:"if,omitzero"` // none means otherwise
	To     string `json:"to"`
	Weight Weight `json:"weight,omitzero"`
	Pos    Pos    `json:"-"`
}

// Assignment gives a variable a new value.
type Assignment struct {
	Name  string `json:"name"`
	Value Expr   `json:"value"`
}

// Expr is the text of an expression. The zero Expr is none.
type Expr struct {
	Source string `json:"source"`
	// Critical marks an expectation whose failure fails the gate whatever the rate.
	Critical bool `json:"critical,omitzero"`
	Pos      Pos  `json:"-"`
	// Hint is added to the message if the expression does not compile.
	Hint string `json:"-"`
}

// IsZero reports whether there is no expression.
func (e Expr) IsZero() bool { return e.Source == "" }

// Profile is another set of weights for the same model, or a mix of such sets.
type Profile struct {
	Name   string         `json:"name"`
	States []StateWeights `json:"states,omitempty"` // the others keep their own
	// Mix names other profiles, of which each case draws one.
	Mix []NamedWeight `json:"mix,omitempty"`
	Pos Pos           `json:"-"`
}

// DefaultProfile names the weights that are written on the arcs.
const DefaultProfile = "default"

// StateWeights gives every arc of a state a weight.
type StateWeights struct {
	State string        `json:"state"`
	Arcs  []NamedWeight `json:"arcs"`
	Pos   Pos           `json:"-"`
}

// NamedWeight is the weight of an arc in a profile, or of a profile in a mix.
type NamedWeight struct {
	Name   string `json:"name"`
	Weight Weight `json:"weight"`
	Pos    Pos    `json:"-"`
}

// Value is a piece of the user's own data. In JSON, its integers stay integers.
type Value struct{ Data any }

// MarshalJSON implements [json.Marshaler].
func (v Value) MarshalJSON() ([]byte, error) { return value.Append(nil, v.Data), nil }

// UnmarshalJSON implements [json.Unmarshaler].
func (v *Value) UnmarshalJSON(text []byte) (err error) {
	v.Data, err = value.Parse(text)
	return err
}

// Details returns the arc's Detail, which is empty for a plain arc.
func (a *Arc) Details() Detail {
	if a.Detail == nil {
		return Detail{}
	}
	return *a.Detail
}

// Label is what the arc is known by: its name, else its stimulus, else its target.
func (a *Arc) Label() string {
	switch {
	case a.Detail != nil && a.Detail.Name != "":
		return a.Detail.Name
	case a.Do != "":
		return a.Do
	}
	return a.To
}

// Title is the model's name, or else its file's.
func (m *Model) Title() string {
	if file := filepath.Base(m.Pos.Filename()); m.Name == "" && file != "." {
		return strings.TrimSuffix(file, filepath.Ext(file))
	}
	return m.Name
}

// Encode writes the model as JSON, called ones too, with its secrets masked. The
// hash identifies what it says, wherever its file is and however it is laid out.
func (m *Model) Encode(w io.Writer) (hash string, err error) {
	sum := sha256.New()
	err = json.MarshalWrite(io.MultiWriter(w, sum), m, value.Lenient, m.secretLiterals().marshalers())
	return hex.EncodeToString(sum.Sum(nil)[:16]), err
}
