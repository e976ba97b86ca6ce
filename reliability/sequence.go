package reliability

// sequence holds the verdicts of one seed's cases of one origin, which finish in
// any order, and counts the longest run of them from case 0. Counting only that
// keeps a stop from leaving out the slow cases, which may be the ones that fail.
type sequence struct {
	all      Tally
	prefix   Tally
	frontier int // the first case that is not in yet
	missing  int // cases that were run, but never came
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

// waiting returns the verdict of a case that is in and waits for its turn, or 0.
func (s *sequence) waiting(number int) Verdict {
	if p := s.pages[number/pageSize]; p != nil {
		return p.cases[number%pageSize].verdict
	}
	return 0
}

// has reports whether a case is in.
func (s *sequence) has(number int) bool { return number < s.frontier || s.waiting(number) != 0 }

// add notes a verdict. A case that comes twice counts once, with the worse verdict.
func (s *sequence) add(number int, d digest) {
	before := s.waiting(number)
	if number < s.frontier || before >= d.verdict {
		return
	} else if before != 0 {
		s.all.count(before, -1)
	}
	p := s.pages[number/pageSize]
	if p == nil {
		p = new(page)
		s.pages[number/pageSize] = p
	}
	p.reached = append(p.reached, d.reached...)
	d.reached = p.reached[len(p.reached)-len(d.reached):]
	p.cases[number%pageSize] = d
	s.all.count(d.verdict, 1)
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
			s.missing += missing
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
