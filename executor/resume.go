package executor

import (
	"github.com/sojourn/sojourn/reliability"
)

// open starts a run's record, or goes on with the one that is resumed. If that is complete, there is only its report.
func (r *run) open(header *reliability.Header) (complete *reliability.Report, err error) {
	if r.Resume == nil {
		r.writer, err = reliability.NewWriter(r.Record, header)
		r.ledger = reliability.NewLedger(header, r.Generator.Chain)
		return nil, err
	} else if err := r.Resume.Check(header); err != nil {
		return nil, err
	} else if complete := r.Resume.Complete(r.Rule.Cases, r.Extra); complete != nil {
		return complete, nil
	}
	r.ledger, r.writer, err = r.Resume.Continue(r.Rule.Cases)
	return nil, err
}

// inherit makes specimens of the random cases that failed before a run was resumed, and were never diagnosed.
func (r *run) inherit(report *reliability.Report) {
	if r.Resume == nil || r.Shrinking.Time == 0 || newWorker(r, 0).replayer == nil {
		return
	}
	for _, group := range report.Failures {
		if group.Origin == reliability.Random && group.Repeats == nil && r.Resume.Has(group.Origin, group.Case) {
			if r.specimens == nil {
				r.specimens = map[reliability.CaseID]specimen{}
			}
			id := reliability.CaseID{Number: group.Case, Origin: group.Origin}
			r.specimens[id] = specimen{play: play{CaseID: id}}
		}
	}
}
