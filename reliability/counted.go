package reliability

import (
	"context"
	"errors"
	"slices"
)

// Header returns that of the first record.
func (l *Ledger) Header() *Header { return l.header }

// EachCounted reads the records of a ledger from [Open] again, after its report,
// and visits each conclusive case that counts in the figure, once. Which do is
// known only at a record's end, and keeping their paths till then would fill the memory.
func (l *Ledger) EachCounted(ctx context.Context, visit func(*Header, *Case) error) error {
	if l.sums.all.Total == 0 {
		return errors.New("no case was drawn from the profile, so there is no figure to work out")
	}
	waiting := map[uint64][]Verdict{}
	for _, r := range l.runs {
		waiting[r.seed] = slices.Clone(r.random().verdicts)
	}
	left := l.sums.all.Passed + l.sums.all.Failed
	for _, path := range l.paths {
		err := withRecord(path, func(r *recordReader) error {
			verdicts := waiting[r.header.Seed]
			return r.each(l, func(e *entry) error {
				c := &e.Case
				if !e.isCase() || c.Origin != Random || c.Number >= len(verdicts) || c.Verdict != verdicts[c.Number] || c.Verdict == Inconclusive {
					return nil
				} else if err := ctx.Err(); err != nil {
					return err
				}
				verdicts[c.Number], left = 0, left-1
				return visit(r.header, c)
			})
		})
		if err != nil {
			return err
		}
	}
	if left > 0 {
		return errors.New("the records must be read twice, and were not the same the second time")
	}
	return nil
}
