package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sojourn/sojourn/profiles/eventlog"
	"github.com/sojourn/sojourn/usage"
)

// Fit is the weights under which a written model explains a log best.
type Fit struct {
	Log        eventlog.Summary `json:"log"`
	Confidence float64          `json:"confidence"`
	// Followed counts the cases that the model allows from start to end. The
	// others count up to where they leave it, and Unused is their events from there on.
	Followed   int         `json:"followed"`
	Unused     int         `json:"unused_events"`
	Arcs       []Estimate  `json:"arcs"`
	Departures []Departure `json:"departures"`
	// Unvisited is the states with arcs that no case went on from. They keep their weights.
	Unvisited []string       `json:"unvisited"`
	Notes     usage.Problems `json:"notes"`

	model   *usage.Model
	weights map[*usage.State][]float64
}

// Estimate is the probability of an arc in its state, with all arcs enabled, or
// of a branch on its arc.
type Estimate struct {
	From string `json:"from"`
	Arc  string `json:"arc"`
	// Branch is the name, or else the target, of a branch. A profile cannot hold its weight.
	Branch string `json:"branch,omitempty"`
	// Count is how often it was taken: an expected value where cases have several paths.
	Count       float64 `json:"count"`
	Probability float64 `json:"probability"`
	Lower       float64 `json:"lower"`
	Upper       float64 `json:"upper"`
	Written     float64 `json:"written"`
	// Exact says that the interval is Clopper and Pearson's. Guards and several paths make it approximate.
	Exact bool `json:"exact"`
}

// Departure is a place where cases leave the model.
type Departure struct {
	State string `json:"state"`
	Event string `json:"event,omitempty"` // none where the cases stop
	Why   Cause  `json:"why"`
	Cases int    `json:"cases"`
}

// Cause is why a model does not allow what a case does.
type Cause string

// The causes.
const (
	UnknownEvent Cause = "not a stimulus of the model"
	NoArc        Cause = "no arc here"
	Disabled     Cause = "its guard is false"
	Ended        Cause = "the model has ended"
	Stopped      Cause = "not an end"
)

// Stimuli returns a model's stimuli, for [eventlog.Options].Known.
func Stimuli(m *usage.Model) []string {
	var stimuli []string
	for _, a := range writtenArcs(m) {
		if a.Do != "" {
			stimuli = append(stimuli, a.Do)
		}
	}
	slices.Sort(stimuli)
	return slices.Compact(stimuli)
}

// Weights estimates a model's weights by maximum likelihood. Each state is
// smoothed by one imagined visit, shared as its written weights are.
//
// A log shows no silent arcs, branches or inputs, so a case can have several
// paths. Expectation-maximisation shares it among them. A weight is relative to
// the arcs that were enabled, as in Luce's model of choice.
func Weights(ctx context.Context, logs *eventlog.Log, m *usage.Model, confidence float64) (*Fit, error) {
	if !(confidence > 0 && confidence < 1) {
		return nil, errors.New("the confidence must be above 0 and below 1")
	}
	chain, err := usage.Compile(m, usage.Options{})
	if err != nil {
		return nil, err
	}
	fit := &Fit{Confidence: confidence, model: m, weights: map[*usage.State][]float64{}}
	t, err := fit.follow(ctx, logs, m, usableGuards(m, &fit.Notes))
	if trouble, ok := errors.AsType[*guardError](err); ok {
		fit.Notes = nil
		fit.Notes.Warnf(m.Pos, "no guard was evaluated (%v); each is taken as always true, so a guarded arc can get too low a weight", plain(trouble))
		t, err = fit.follow(ctx, logs, m, nil)
	}
	if err != nil {
		return nil, err
	}
	if fit.Unused == fit.Log.Events {
		return nil, fmt.Errorf("no case begins as the model does; the log has events such as %q, and the model has stimuli such as %q; name the right column with --event",
			firstEvents(t), chain.Stimuli[:min(len(chain.Stimuli), 3)])
	}
	e := newEstimator(t, writtenArcs(m))
	if converged, err := e.run(ctx); err != nil {
		return nil, err
	} else if !converged {
		fit.Notes.Warnf(m.Pos, "the weights were still moving after %d rounds, since the log hardly tells some paths apart; see their intervals", maxRounds)
	}
	fit.report(e)
	fit.Departures = t.departures(e.likeliest)
	return fit, nil
}

func (f *Fit) follow(ctx context.Context, logs *eventlog.Log, m *usage.Model, guards map[*usage.Arc]bool) (*tracker, error) {
	space, err := newSpace(m, guards)
	if err != nil {
		return nil, err
	}
	t := newTracker(space, logs.Kinds)
	f.Log, err = logs.Each(ctx, t.follow)
	f.Followed, f.Unused = t.followed, t.unused
	return t, err
}

func firstEvents(t *tracker) (events []string) {
	for _, d := range t.departures(func(*segment) int { return 0 }) {
		events = append(events, d.Event)
	}
	return events[:min(len(events), 3)]
}

func (f *Fit) report(e *estimator) {
	o, spread := e.chain.Outline, e.spread()
	estimate := func(a writtenArc, parameter int32, branch string) {
		result := spread.estimate(parameter, f.Confidence)
		result.From, result.Arc, result.Branch = o.States[o.Arcs[a.index].From].Name, a.Label(), branch
		f.Arcs = append(f.Arcs, result)
	}
	for _, a := range writtenArcs(f.model) {
		if from := o.Arcs[a.index].From; e.visits(a.index) == 0 {
			if a.Arc == &a.state.Arcs[0] {
				f.Unvisited = append(f.Unvisited, o.States[from].Name)
			}
			continue
		}
		estimate(a, a.index, "")
		f.weights[a.state] = append(f.weights[a.state], f.Arcs[len(f.Arcs)-1].Probability)
		for b, branch := range a.Details().Branches {
			if parameter := e.branchParameter(a.index + int32(b)); e.visits(parameter) > 0 {
				estimate(a, parameter, cmp.Or(branch.Name, branch.To))
			}
		}
	}
}
