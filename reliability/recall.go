package reliability

import (
	"fmt"
	"slices"
)

// Recalled is all that a record has of one case.
type Recalled struct {
	Header    *Header
	Case      Case
	Diagnosed *Diagnosed // nil if it was not
	// Before is the cases that it only fails after, if so.
	Before []Case
}

// Recall finds a case in a record, or in its run's folder. Of several with the number, it takes the worst.
func Recall(path string, number int) (*Recalled, error) {
	var r Recalled
	cases, diagnoses := 0, map[CaseID]*Diagnosed{}
	each := func(visit func(e *entry)) error {
		return withRecord(path, func(record *recordReader) error {
			l, err := ledgerOf(record.header)
			if r.Header = record.header; err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
			return record.each(l, func(e *entry) error { visit(e); return nil })
		})
	}
	err := each(func(e *entry) {
		if e.Diagnosed != nil {
			diagnoses[e.Diagnosed.CaseID] = e.Diagnosed
		} else if e.isCase() {
			if cases++; e.Number == number && e.Verdict > r.Case.Verdict {
				r.Case = e.Case
				r.Case.Path = slices.Clone(e.Path)
			}
		}
	})
	if err != nil {
		return nil, err
	} else if r.Case.Verdict == 0 {
		return nil, fmt.Errorf("%s has no case %d among the %d that it holds", path, number, cases)
	}
	r.Diagnosed = diagnoses[r.Case.ID()]
	if d := r.Diagnosed; d != nil && d.Repeats != nil && len(d.Repeats.After) > 0 {
		r.Before = make([]Case, len(d.Repeats.After))
		err = each(func(e *entry) {
			if i := slices.Index(d.Repeats.After, e.ID()); i >= 0 {
				r.Before[i] = Case{Number: e.Number, Origin: e.Origin, Details: e.Details}
			}
		})
	}
	return &r, err
}

// Replay is a recorded case, run again.
type Replay struct {
	Case     int     `json:"case"`
	Shrunk   bool    `json:"shrunk"`
	Recorded Verdict `json:"recorded"`
	// Verdict is inconclusive for a case that passed but diverged: it is not the case that was asked for.
	Verdict Verdict    `json:"verdict"`
	Problem *Problem   `json:"problem,omitempty"`
	Trace   []Exchange `json:"trace"`
	// Diverged says where it left the recorded path, if it did.
	Diverged string   `json:"diverged,omitempty"`
	Notes    []string `json:"notes,omitempty"`
}
