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
}

const pageSize = 1024

type page [pageSize]Verdict

// add notes a verdict, and reports whether the case was new. A case that comes
// twice counts once, with the worse verdict.
func (s *sequence) add(number int, v Verdict) (fresh bool) {
	if number < s.frontier {
		return false
	}
	p := s.pages[number/pageSize]
	if p == nil {
		p = new(page)
		s.pages[number/pageSize] = p
	}
	before := p[number%pageSize]
	if before != 0 {
		s.all.count(before, -1)
	}
	p[number%pageSize] = max(before, v)
	s.all.count(max(before, v), 1)
	return before == 0
}

// settle moves the frontier past the cases that are in. Those under known were
// run, so one that is missing there is inconclusive.
func (s *sequence) settle(known int) {
	for {
		index := s.frontier / pageSize
		var v Verdict
		if p := s.pages[index]; p != nil {
			v = p[s.frontier%pageSize]
		}
		missing := 1
		if v == 0 {
			if s.frontier >= known {
				return
			}
			if v = Inconclusive; len(s.pages) == 0 {
				missing = known - s.frontier
			}
			s.all.count(v, missing)
		}
		if s.frontier += missing; s.frontier/pageSize != index {
			delete(s.pages, index)
		}
		if !s.decided {
			s.prefix.count(v, missing)
			s.decided = s.test != nil && s.test.decide(s.prefix) != Undecided
		}
	}
}
