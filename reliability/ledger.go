package reliability

import (
	"math"
	"slices"
	"time"

	"github.com/sojourn/sojourn/usage"
)

// Ledger sums up cases as they come, from a run or from records, in memory that
// does not grow with their number. It belongs to one goroutine at a time.
type Ledger struct {
	header *Header // the first
	chain  *usage.Chain
	pooled bool // there are several records, so no verdict is final until all are read
	// If records are at odds over some case's verdict, they are read again, with the worst of the first reading.
	atOdds bool
	worst  *Ledger

	paths []string // of the records, if it was opened from files

	run  *run // that is being added to
	runs []*run
	stop Stop
	// earlierStops are those of the pooled records before the last.
	earlierStops []Stop

	steps, repeated int
	begun           int   // the cases that got past the reset
	taken           []int // how often each arc was
	marks           map[string]bool
	failures        groups
	troubles        groups
	caveats         []string
	cut             int // the length of a last line that was cut off
	took            time.Duration

	digester *digester
	sums     *sums
	traces   []Trace // of each requirement
	takers   takers

	branchedApart map[int32]int // how often cases that are not random took each branch
}

// run is the cases of one seed.
type run struct {
	seed      uint64
	rule      Rule
	oneRule   bool // every record of this seed has that rule, and none was resumed
	finished  int  // by the footers
	sequences map[Origin]*sequence
	first     []int // the first random case to take each arc
}

func (r *run) of(origin Origin) *sequence {
	s := r.sequences[origin]
	if s == nil {
		s = &sequence{pages: map[int]*page{}}
		r.sequences[origin] = s
	}
	return s
}

func (r *run) random() *sequence { return r.of(Random) }

// NewLedger returns an empty ledger for a run of a chain.
func NewLedger(header *Header, chain *usage.Chain) *Ledger {
	l := &Ledger{header: header, chain: chain, stop: StopUnknown, taken: make([]int, len(chain.Arcs)), marks: map[string]bool{}}
	l.digester, l.takers = newDigester(chain.Outline), make(takers, len(chain.Arcs))
	l.sums, l.traces = newSums(chain.Outline), make([]Trace, len(chain.Requirements))
	l.branchedApart = map[int32]int{}
	l.failures.waivers = header.Waivers
	l.begin(header)
	return l
}

func (l *Ledger) begin(header *Header) {
	rule := header.Rule
	if header.Results != nil {
		rule.Target = 0 // It is asked of cases that were run without it, so it stopped nothing.
	}
	if l.run = l.runOf(header.Seed); l.run != nil {
		if l.run.rule != rule {
			l.run.oneRule, l.run.random().test = false, nil
		}
		return
	}
	l.run = &run{seed: header.Seed, rule: rule, oneRule: true, sequences: map[Origin]*sequence{}}
	l.run.first, l.run.random().sums = slices.Repeat([]int{math.MaxInt}, len(l.chain.Arcs)), l.sums
	if l.runs = append(l.runs, l.run); rule.Target > 0 {
		l.run.random().test = &stoppingTest{target: rule.Target, confidence: rule.Confidence}
	}
}

func (l *Ledger) runOf(seed uint64) *run {
	if i := slices.IndexFunc(l.runs, func(r *run) bool { return r.seed == seed }); i >= 0 {
		return l.runs[i]
	}
	return nil
}

// outweighed reports whether another record has a worse verdict for a case.
func (l *Ledger) outweighed(c *Case) bool {
	if l.worst == nil {
		return false
	}
	r := l.worst.runOf(l.run.seed)
	return r != nil && c.Verdict < r.of(c.Origin).waiting(c.Number)
}

// Add takes a case, and keeps nothing that belongs to it.
func (l *Ledger) Add(c *Case) {
	for _, mark := range c.Marks { // Even of a repeat: its run made the mark nowhere else.
		l.marks[mark] = true
	}
	if l.outweighed(c) {
		l.repeated++
		return
	}
	s, d := l.run.of(c.Origin), l.digester.digest(c)
	fresh := !s.has(c.Number)
	l.atOdds = l.atOdds || !fresh && s.waiting(c.Number) != c.Verdict
	if s.add(c.Number, d); !l.pooled {
		s.settle(0)
	}
	switch c.Verdict {
	case Pass:
		if fresh {
			l.failures.passing.add(c.Path, passingSample)
		}
	case Fail:
		l.failures.add(c, l.run.seed, l.pooled)
	case Inconclusive:
		l.troubles.add(c, l.run.seed, l.pooled)
	}
	for _, requirement := range d.reached {
		l.traces[requirement].add(CaseRef{c.Number, c.Origin, l.run.seed}, c.Verdict)
	}
	if !fresh {
		l.repeated++
		return
	}
	if l.steps += c.Steps; c.Steps > 0 || len(c.Path) > 0 {
		l.begun++
	}
	l.took += c.Duration
	number, taker := math.MaxInt, several
	if c.Origin == Random {
		number, taker = c.Number, l.begun
	} else {
		l.takeApart(c.Path)
	}
	taken, first, takers := l.taken, l.run.first, l.takers
	for _, arc := range c.Path {
		taken[arc]++
		first[arc] = min(first[arc], number)
		takers.add(arc, taker)
	}
}

// Decided reports whether the run's target is shown or refuted.
func (l *Ledger) Decided() bool { return l.run.random().decided }

// Stopped notes why the run ended.
func (l *Ledger) Stopped(why Stop) { l.stop = why }

func (l *Ledger) finishRecord(f footer) {
	l.stop, l.run.finished = f.Stop, max(l.run.finished, f.Finished)
}

// Cases returns the tally of all the cases so far.
func (l *Ledger) Cases() (all Tally) {
	for _, r := range l.runs {
		for _, s := range r.sequences {
			all = all.plus(s.all)
		}
	}
	return all
}
