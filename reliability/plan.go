package reliability

import (
	"context"
	"errors"
	"math"
	"sort"

	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/markov"
)

// Aim is what a [Plan] is for.
type Aim struct {
	Target     float64 `json:"target"`
	Confidence float64 `json:"confidence"`
	// Assumed is the true reliability at which chances are worked out, or 0 for none.
	Assumed float64 `json:"assumed,omitzero"`
	// PerCase is how many seconds a case takes, or 0 if that is not known.
	PerCase float64 `json:"seconds_per_case,omitzero"`
	Workers int     `json:"workers"`
	// Failures is the most that a row allows, and Cap the cases after which an anytime run gives up.
	Failures int `json:"-"`
	Cap      int `json:"-"`
}

// Plan says what it takes to show a target.
type Plan struct {
	Aim
	// Fixed has a run of a fixed size for each number of failures allowed, from 0.
	Fixed []Effort `json:"fixed"`
	// Anytime has where a run that stops by itself shows the target, for each number of failures.
	// Its chances are of having shown it by then.
	Anytime []Effort `json:"anytime"`
	// AtCap is the whole of such a run.
	AtCap Effort `json:"anytime_cap"`
}

// Effort is a number of cases, which show the target if no more than so many fail.
type Effort struct {
	Failures int      `json:"failures"`
	Cases    int      `json:"cases"`
	Hours    float64  `json:"hours,omitzero"`
	Chance   *float64 `json:"chance,omitempty"` // of showing it, at the assumed reliability
}

// Plan works out the cases, hours and chances, all exactly.
func (a Aim) Plan() (*Plan, error) {
	if a.Failures > 100 {
		return nil, errors.New("a plan allows 100 failures at most")
	} else if a.Target > 1-1e-12 {
		return nil, errors.New("a target with more than 12 nines is past the limit of a plan")
	}
	a.Workers = max(a.Workers, 1)
	fixed, anytime, q := test{Fixed, a.Target, a.Confidence}, test{Anytime, a.Target, a.Confidence}, 1-a.Assumed
	effort := func(f, n int, chance func() float64) Effort {
		e := Effort{Failures: f, Cases: n, Hours: math.Ceil(float64(n)/float64(a.Workers)) * a.PerCase / 3600}
		if a.Assumed > 0 {
			e.Chance = new(min(chance(), 1))
		}
		return e
	}
	p, course := &Plan{Aim: a}, anytime.newCourse(q)
	for f := range a.Failures + 1 {
		n, stop := fixed.casesToShow(f), anytime.casesToShow(f)
		p.Fixed = append(p.Fixed, effort(f, n, func() float64 { return atMost(n, f, q) }))
		p.Anytime = append(p.Anytime, effort(f, stop, func() float64 { return course.shownBy(stop) }))
	}
	p.AtCap = effort(anytime.limit(a.Cap).Accept, a.Cap, func() float64 { return anytime.newCourse(q).shownBy(a.Cap) })
	return p, nil
}

// course follows the probabilities of a run that stops when its test decides.
type course struct {
	test
	q, shown float64
	cases    int
	fewest   int       // failures, of a run that is still going
	going    []float64 // by failures, from the fewest
}

func (t test) newCourse(q float64) *course { return &course{test: t, q: q, going: []float64{1}} }

// shownBy goes on to n cases, and returns the probability that the target is shown by then.
// It leaps from one corner of the test's lines to the next, so a billion cases take no longer than a thousand.
func (c *course) shownBy(n int) float64 {
	for c.cases < n && len(c.going) > 0 {
		reject, accept := c.limit(c.cases+1).Reject, c.casesToShow(c.fewest)
		// Up to the corner the same number of failures refutes, so it is enough to look there.
		leap := 1 + sort.Search(min(n, accept)-c.cases-1, func(i int) bool { return !c.refutes(c.cases+2+i, reject) || reject > c.cases+1 })
		next := make([]float64, max(reject-c.fewest, 0))
		for more := range min(leap+1, len(next)) {
			p := math.Exp(logExactly(leap, more, c.q))
			for f, before := range c.going[:min(len(c.going), len(next)-more)] {
				next[f+more] += before * p
			}
		}
		c.cases, c.going = c.cases+leap, next
		for len(c.going) > 0 && c.shows(c.cases, c.fewest) {
			c.shown, c.fewest, c.going = c.shown+c.going[0], c.fewest+1, c.going[1:]
		}
	}
	return c.shown
}

// SecondsPerCase returns how long a case takes on average, by the model's own
// account, or 0 if it gives none. The sampler serves where that cannot be solved for.
func SecondsPerCase(ctx context.Context, chain *usage.Chain, sampler markov.Sampler) (markov.Number, error) {
	if !timed(chain.Outline) {
		return markov.Number{}, nil
	}
	a, err := markov.Analyze(ctx, chain, markov.Options{Sampler: sampler})
	if err != nil || a.Duration == nil {
		return markov.Number{}, err
	}
	return a.Duration.Mean, nil
}
