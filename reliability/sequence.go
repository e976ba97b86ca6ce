package reliability

// sequence holds the verdicts of one seed's cases of one origin, which finish in
// any order, and counts the longest run of them from case 0. Counting only that
// keeps a stop from leaving out the slow cases, which may be the ones that fail.
type sequence struct {
	all      Tally
	prefix   Tally
	frontier int // the first case that is not in yet
	pages    map[int]*page

	test    *stoppingTest // nil without a target
	decided bool          // the prefix ends where the test decided

	sums *sums // is told of each case of the prefix, in order; nil unless they are random
	// verdicts are those of the prefix, but for missing ones at its end. They are kept only if not nil.
	verdicts []Verdict
}

const pageSize = 256

// page holds the cases that wait for their turn.
type page struct {
	cases   [pageSize]digest
	reached []int32 // their requirements
}

// add notes a verdict, and reports whether the case was new. A case that comes
// twice counts once, with the worse verdict.
func (s *sequence) add(number int, d digest) (fresh bool) {
	if number < s.frontier {
		return false
	}
	p := s.pages[number/pageSize]
	if p == nil {
		p = new(page)
		s.pages[number/pageSize] = p
	}
	before := p.cases[number%pageSize].verdict
	if before >= d.verdict {
		return false
	} else if before != 0 {
		s.all.count(before, -1)
	}
	p.reached = append(p.reached, d.reached...)
	d.reached = p.reached[len(p.reached)-len(d.reached):]
	p.cases[number%pageSize] = d
	s.all.count(d.verdict, 1)
	return before == 0
}

// settle moves the frontier past the cases that are in. Those under known were
// run, so one that is missing there is inconclusive.
func (s *sequence) settle(known int) {
	for {
		index := s.frontier / pageSize
		var d digest
		if p := s.pages[index]; p != nil {
			d = p.cases[s.frontier%pageSize]
		}
		missing := 1
		if d.verdict == 0 {
			if s.frontier >= known {
				return
			}
			if d.verdict = Inconclusive; len(s.pages) == 0 {
				missing = known - s.frontier
			}
			s.all.count(d.verdict, missing)
		}
		if s.frontier += missing; s.frontier/pageSize != index {
			delete(s.pages, index)
		}
		if !s.decided {
			s.count(d, missing)
		}
	}
}

func (s *sequence) count(d digest, times int) {
	s.prefix.count(d.verdict, times)
	s.decided = s.test != nil && s.test.decide(s.prefix) != Undecided
	if s.sums != nil {
		s.sums.add(d, times)
	}
	if s.verdicts != nil && times == 1 {
		s.verdicts = append(s.verdicts, d.verdict)
	}
}
