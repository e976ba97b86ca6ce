package reliability

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// Diagnosis is what running a failing case again has shown. None of it enters the figure.
type Diagnosis struct {
	// Shrunk is the shortest case found that fails in the same way. It is nil if none was found.
	Shrunk        []Exchange `json:"shrunk,omitzero"`
	ShrunkPath    Path       `json:"shrunk_path,omitempty"`
	ShrunkProblem *Problem   `json:"shrunk_problem,omitempty"`
	// OutOfBudget means that there was more to try.
	OutOfBudget bool     `json:"out_of_budget,omitzero"`
	Repeats     *Repeats `json:"repeats,omitempty"`
}

// Recurrence is when a failing case fails again.
type Recurrence string

// The kinds of recurrence.
const (
	Always      Recurrence = "always"
	Sometimes   Recurrence = "sometimes"
	AfterOthers Recurrence = "after-other-cases"
	NotAgain    Recurrence = "not-again"
)

// Repeats is how a failing case did when it was run again, alone, each time on
// a newly launched system. The run in which it first failed is not among them,
// since it was picked for failing.
type Repeats struct {
	Fails  Recurrence `json:"fails"`
	Runs   int        `json:"runs"`
	Passed int        `json:"passed"`
	Failed int        `json:"failed"` // in the same way
	// PassK[k-1] is pass^k, the chance that k runs in a row all pass.
	PassK []float64 `json:"pass_k"`
	// After is the cases that it fails after, for AfterOthers.
	After []CaseID `json:"after,omitempty"`
}

// CaseID names a case of one run.
type CaseID struct {
	Number int    `json:"case"`
	Origin Origin `json:"origin"`
}

// PassK returns pass^k for k from 1 to runs: C(passed,k)/C(runs,k), which is
// unbiased, as (passed/runs)^k is not (Yao et al.).
func PassK(passed, runs int) []float64 {
	all, p := make([]float64, runs), 1.0
	for k := range passed {
		p *= float64(passed-k) / float64(runs-k)
		all[k] = p
	}
	return all
}

// Diagnosed is a record's line for the diagnosis of one case.
type Diagnosed struct {
	CaseID
	Diagnosis
	Tape  jsontext.Value `json:"tape,omitzero"` // of the shrunk case
	Steps int            `json:"steps"`         // that it took to find all this
}

// ID returns what names the case.
func (c *Case) ID() CaseID { return CaseID{c.Number, c.Origin} }

// diagnosisKey keeps pooled records apart: a case can have failed in another way in each.
type diagnosisKey struct {
	record string
	CaseID
}

func (g *groups) diagnose(d *Diagnosed) {
	if g.diagnoses == nil {
		g.diagnoses = map[diagnosisKey]*Diagnosed{}
	}
	g.diagnoses[diagnosisKey{g.record, d.CaseID}] = d
}

// fits reports whether a diagnosis that was read is whole, and of this model.
func (d *Diagnosed) fits(arcs int) bool {
	return (d.Repeats == nil || d.Repeats.Runs > 0 && len(d.Repeats.PassK) == d.Repeats.Runs) &&
		(d.Shrunk == nil || d.ShrunkProblem != nil) && !slices.ContainsFunc(d.ShrunkPath, func(arc int32) bool { return int(arc) >= arcs })
}

// Attachment is a file that the system gave with a reply.
type Attachment struct {
	Name string `json:"name"`
	// File is its path from the run's folder, with slashes, or "" if it was not kept.
	File string `json:"file,omitempty"`
	Note string `json:"note,omitempty"` // why it was not
}

// Suspect is an arc, or a pair of arcs in order, that a group's cases take more
// often than passing cases do. The counts are of the first cases of each kind.
type Suspect struct {
	Arcs  []int32  `json:"-"`
	Names []string `json:"arcs"`
	// Adjacent means that the second of a pair comes straight after the first.
	Adjacent bool `json:"adjacent,omitzero"`
	Failed   int  `json:"failed"`
	OfFailed int  `json:"of_failed"`
	Passed   int  `json:"passed"`
	OfPassed int  `json:"of_passed"`
}
