package executor

import (
	"cmp"
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
)

// What a [Config] has unless told otherwise.
const (
	DefaultCases   = 1000
	DefaultTimeout = 10 * time.Second
)

// So many inconclusive cases in a row end a run.
const inconclusiveLimit = 10

// Config says what to run, against what, and until when.
type Config struct {
	Model     *usage.Model
	Generator *walk.Generator // of the model's chain
	Cases     Cases           // Random if nil
	Extra     int             // cases that are run beside those that the Rule counts, and are not random
	Launch    Launch

	Rule    reliability.Rule // see [CompleteRule]
	Build   string
	Workers int
	// Timeout limits a step, and StartTimeout a launch, a reset and an end.
	Timeout, StartTimeout time.Duration

	Record  io.Writer // gets the run record, if not nil
	KeepAll bool      // records the inputs and replies of passing cases too
	// Resume, if not nil, takes the place of Record, and only the cases that it lacks are run.
	// The cases must depend on nothing but their numbers.
	Resume  *reliability.Reopened
	Options map[string]string // for the record's header
	// Folder, if not "", gets the files that are attached to the cases whose steps are recorded.
	Folder    string
	Files     []string // for the record's header
	Waivers   []reliability.Waiver
	Shrinking Shrinking
	// Progress, if not nil, is called several times a second.
	Progress func(reliability.Tally)
}

// CompleteRule fills in what a rule for random cases leaves open. A target gets
// a cap of ten times the cases that a flawless system needs to show it.
func CompleteRule(rule reliability.Rule) reliability.Rule {
	rule.Confidence = cmp.Or(rule.Confidence, reliability.DefaultConfidence)
	if rule.Cases == 0 && rule.Duration == 0 {
		if rule.Cases = DefaultCases; rule.Target > 0 {
			rule.Cases = max(10*reliability.CasesToShow(rule.Target, rule.Confidence), DefaultCases)
		}
	}
	return rule
}

func (c *Config) complete() error {
	if c.Rule.Confidence = cmp.Or(c.Rule.Confidence, reliability.DefaultConfidence); !(c.Rule.Confidence > 0 && c.Rule.Confidence < 1) {
		return errors.New("the confidence must be between 0 and 1")
	} else if !(c.Rule.Target >= 0 && c.Rule.Target < 1) {
		return errors.New("the target must be between 0 and 1")
	}
	if c.Cases == nil {
		c.Cases, c.Rule = Random, CompleteRule(c.Rule)
	}
	if c.Record == nil {
		c.Record = io.Discard
	}
	c.Workers, c.Timeout = max(c.Workers, 1), cmp.Or(c.Timeout, DefaultTimeout)
	c.StartTimeout = cmp.Or(c.StartTimeout, max(6*c.Timeout, 30*time.Second)) // Time to compile.
	return nil
}

// run is what the workers share.
type run struct {
	Config
	next     atomic.Int64 // the case to begin
	stopping atomic.Bool
	ready    atomic.Bool // some reset has succeeded

	attachments attachments

	mutex        sync.Mutex // guards the rest
	ledger       *reliability.Ledger
	writer       *reliability.Writer
	specimens    map[reliability.CaseID]specimen
	inconclusive int // in a row
	stop         reliability.Stop
	err          error
}

// Run runs cases until the rule says to stop, and lets those in flight finish.
// If ctx ends, it drops them and reports the rest, as interrupted. If the record
// cannot be written, it stops with an error.
func Run(ctx context.Context, config Config) (*reliability.Report, error) {
	if err := config.complete(); err != nil {
		return nil, err
	}
	g := config.Generator
	header := &reliability.Header{
		Generator: walk.GeneratorVersion, Started: time.Now(), Name: g.Chain.Name, Profile: g.Chain.Profile,
		Build: config.Build, Seed: g.Seed, MaxSteps: g.MaxSteps, Rule: config.Rule, Model: config.Model, Options: config.Options,
		Waivers: config.Waivers, Files: config.Files,
	}
	r := &run{Config: config, attachments: attachments{folder: config.Folder}}
	if complete, err := r.open(header); complete != nil || err != nil {
		return complete, err
	}
	if d := r.Rule.Duration; d > 0 {
		defer time.AfterFunc(d, func() { r.halt(reliability.StopDuration, nil) }).Stop()
	}
	var workers sync.WaitGroup
	for number := range r.Workers {
		workers.Go(func() { newWorker(r, number).work(ctx) })
	}
	done := make(chan struct{})
	go func() { workers.Wait(); close(done) }()
	r.attend(done)
	return r.finish(ctx)
}

// attend keeps the record and the progress up to date until the workers are done.
func (r *run) attend(done <-chan struct{}) {
	ticker := time.NewTicker(50 * time.Millisecond)
	defer ticker.Stop()
	for {
		select {
		case <-done:
			return
		case <-ticker.C:
		}
		r.mutex.Lock()
		cases, err := r.ledger.Cases(), r.writer.Flush()
		r.mutex.Unlock()
		if err != nil {
			r.halt(reliability.StopUnknown, err)
		} else if r.Progress != nil {
			r.Progress(cases)
		}
	}
}

func (r *run) finish(ctx context.Context) (*reliability.Report, error) {
	if ctx.Err() != nil {
		r.halt(reliability.StopInterrupt, nil)
	}
	r.halt(reliability.StopCases, nil)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.ledger.Stopped(r.stop)
	if err := cmp.Or(r.err, r.writer.Finish(r.ledger)); err != nil {
		return nil, err
	}
	report := r.ledger.Report(reliability.Question{})
	if err := r.diagnose(ctx, report); err != nil {
		return nil, err
	}
	return report, nil
}

// take returns the number of the next case, if there is to be one.
func (r *run) take() (int, bool) {
	if r.stopping.Load() {
		return 0, false
	}
	number := int(r.next.Add(1) - 1)
	return number, r.Rule.Cases == 0 || number < r.Rule.Cases+r.Extra
}

func (r *run) halt(why reliability.Stop, err error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.haltLocked(why, err)
}

func (r *run) haltLocked(why reliability.Stop, err error) {
	r.stop, r.err = cmp.Or(r.stop, why), cmp.Or(r.err, err)
	r.stopping.Store(true)
}

func (r *run) record(c *reliability.Case, line []byte, lost bool) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.ledger.Add(c)
	if c.Verdict != reliability.Inconclusive {
		r.inconclusive = 0
	} else if !lost { // A lost case is no sign that the system cannot be reached.
		r.inconclusive++
	}
	switch err := r.writer.Write(c, line); {
	case err != nil:
		r.haltLocked(reliability.StopUnknown, err)
	case r.Rule.Target > 0 && r.ledger.Decided():
		r.haltLocked(reliability.StopTarget, nil)
	case r.Rule.FailFast && c.Verdict == reliability.Fail && !r.ledger.Waived(c.Problem):
		r.haltLocked(reliability.StopFailure, nil)
	case r.inconclusive >= inconclusiveLimit && c.Number+1 != r.Rule.Cases:
		r.haltLocked(reliability.StopInconclusive, nil)
	}
}
