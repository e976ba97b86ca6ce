package reliability

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/sojourn/sojourn/usage"
)

// A record is JSON lines: a [Header], a [Case] for each case as it finishes, and
// a footer if the run came to an orderly stop.
const (
	RecordName    = "run.jsonl"
	RecordVersion = 1
	recordFormat  = "sojourn-run"
)

// Header is all that was settled before a run began.
type Header struct {
	Format    string    `json:"format"`
	Version   int       `json:"version"`
	Generator int       `json:"generator"` // the version of the walk that made the cases
	Started   time.Time `json:"started"`
	Name      string    `json:"name"`
	Hash      string    `json:"hash"` // of the model
	Profile   string    `json:"profile"`
	Build     string    `json:"build"`
	Seed      uint64    `json:"seed,string"`
	MaxSteps  int       `json:"max_steps"`
	Rule      Rule      `json:"stopping_rule"`
	// Options is what else it takes to resume the run, such as its strategy.
	Options map[string]string `json:"options,omitempty"`
	// Results names the files that gave the verdicts, if the cases were run by hand or elsewhere.
	Results []string `json:"results,omitempty"`

	Waivers []Waiver `json:"waivers,omitempty"`
	// Files is where the model was, if it has secrets: a replay needs them unmasked.
	Files []string `json:"files,omitempty"`

	Model *usage.Model `json:"model"`
}

// Rule says when a run stops. Whatever is 0 does not stop it.
type Rule struct {
	Cases      int           `json:"cases,omitzero"`
	Target     float64       `json:"target,omitzero"`
	Duration   time.Duration `json:"duration_ns,omitzero"`
	FailFast   bool          `json:"fail_fast,omitzero"`
	Confidence float64       `json:"confidence"`
}

// Stop is why a run ended.
type Stop string

// The reasons to stop. A record with no footer has StopUnknown.
const (
	StopUnknown      Stop = "unknown"
	StopCases        Stop = "cases" // it ran all that were asked for, or all of its suite
	StopTarget       Stop = "target"
	StopDuration     Stop = "duration"
	StopFailure      Stop = "failure"
	StopInconclusive Stop = "inconclusive"
	StopInterrupt    Stop = "interrupt"
	StopUnfinished   Stop = "unfinished" // the last cases of a suite that is run elsewhere have no verdicts yet
)

// footer is a record's last line.
type footer struct {
	Stop     Stop `json:"stopped"`
	Finished int  `json:"finished"` // the random cases under this number are all in the record
}

// Verdict is the outcome of a case. A worse one is greater.
type Verdict uint8

// The verdicts.
const (
	Pass Verdict = iota + 1
	Inconclusive
	Fail
)

func (v Verdict) String() string { return [...]string{"", "pass", "inconclusive", "fail"}[v] }

// MarshalText implements [encoding.TextMarshaler].
func (v Verdict) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (v *Verdict) UnmarshalText(text []byte) error {
	for *v = Pass; *v <= Fail; *v++ {
		if v.String() == string(text) {
			return nil
		}
	}
	return fmt.Errorf("%q is not a verdict", text)
}

// Origin is how a case was come by: Random, or the name of a strategy.
type Origin string

// Random cases are drawn from the profile. No others enter the figure.
const Random Origin = "random"

// Case is the record of one case.
type Case struct {
	Number   int           `json:"case"`
	Origin   Origin        `json:"origin"`
	Verdict  Verdict       `json:"verdict"`
	Duration time.Duration `json:"duration_ns"`
	Steps    int           `json:"steps"` // that were sent
	Path     Path          `json:"path"`
	Details
}

// Details is what only some cases have.
type Details struct {
	// Weight is the likelihood ratio of a case drawn from another profile; 0 means 1.
	Weight float64 `json:"weight,omitzero"`
	// Marks name what the case covered beyond its path. A run may record each only once.
	Marks   []string   `json:"marks,omitempty"`
	Problem *Problem   `json:"problem,omitempty"`
	Trace   []Exchange `json:"trace,omitempty"`
	// Tape is the choices of a case that the seed alone does not give.
	Tape jsontext.Value `json:"tape,omitzero"`
}

// Problem is why a case did not pass.
type Problem struct {
	Step    int    `json:"step"` // from 1; 0 is before the first
	Do      string `json:"do,omitempty"`
	Check   string `json:"check,omitempty"` // the expression that did not hold, if one did not
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
	Output  string `json:"output,omitempty"` // the end of what the adapter printed
	// Critical means that the check was marked so: it fails the gate whatever the rate.
	Critical bool `json:"critical,omitzero"`
}

// Exchange is one step with its reply.
type Exchange struct {
	Do    string      `json:"do"`
	Input usage.Value `json:"input,omitzero"`
	Out   usage.Value `json:"out,omitzero"`

	Attachments []Attachment `json:"attachments,omitempty"`
}

// Path is the arcs that a case took, as indexes into the model's [usage.Outline].
// A step that got no reply is in it only if it failed and has no branches.
type Path []int32

// UnmarshalJSON is four times as quick as reflection, and paths are most of a record.
func (p *Path) UnmarshalJSON(text []byte) error {
	*p = (*p)[:0]
	arc, digits := 0, 0
	for _, c := range text {
		switch {
		case c >= '0' && c <= '9' && digits < 9:
			arc, digits = arc*10+int(c-'0'), digits+1
		case c != ',' && c != '[' && c != ']' && c > ' ':
			return fmt.Errorf("a path must be a list of arcs' numbers, not %.40s", text)
		case digits > 0:
			*p, arc, digits = append(*p, int32(arc)), 0, 0
		}
	}
	return nil
}

func (p Path) appendJSON(dst []byte) []byte {
	dst = append(slices.Grow(dst, 4*len(p)), '[')
	for i, arc := range p {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = strconv.AppendUint(dst, uint64(arc), 10)
	}
	return append(dst, ']')
}
