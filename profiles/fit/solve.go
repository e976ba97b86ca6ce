package fit

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"github.com/sojourn/sojourn/usage/markov"
)

const (
	tiny = 1e-300
	// nearly stands for a probability of 0, or of 1 less it, which no finite logarithm gives.
	nearly = 1e-9
	aim    = 1e-9 // the miss at which a search ends
	starts = 3
)

// excess is by how much a row's left side is above its right, as a logarithm
// (of the odds, for a probability). That is nearly linear in a point, and makes
// rare things count as much as common ones.
func (r row) excess(p *point) (excess float64, gradient []float64, err error) {
	value, gradient, err := p.measure(r.of[0])
	if err != nil {
		return 0, nil, err
	}
	value, bound := max(value, tiny), r.factor
	if bound == 0 {
		bound = nearly
	}
	excess, slope := math.Log(value/bound), 1/value
	if r.isProbability() {
		const rounding = 1e-13
		rest := max(1-value, rounding)
		if excess, slope = excess-math.Log(rest/max(1-bound, nearly)), slope/rest; rest == rounding {
			slope = 0
		}
	}
	if floats.Scale(slope, gradient); len(r.of) == 1 {
		return excess, gradient, nil
	}
	other, against, err := p.measure(r.of[1])
	if err != nil {
		return 0, nil, err
	} else if other < tiny && value == tiny {
		return 0, gradient, nil
	}
	other = max(other, tiny)
	floats.AddScaled(gradient, -1/other, against)
	return excess - math.Log(other), gradient, nil
}

// broken returns the part of an excess that the row does not allow.
func (r row) broken(excess float64) float64 {
	mayBeLess, mayBeMore := r.relation == atMost, r.relation == atLeast
	if r.factor == 0 {
		mayBeLess = true
	} else if r.isProbability() && r.factor == 1 {
		mayBeMore = true
	}
	if excess < 0 && mayBeLess || excess > 0 && mayBeMore {
		return 0
	}
	return excess
}

// goal is a figure to make small, with its gradient. It may get sharper with each round of a search.
type goal func(p *point, round int) (value float64, gradient []float64, err error)

// search is a goal, and how long to pursue it.
type search struct {
	goal                   goal
	leastRounds, maxRounds int
	iterations             int     // the most in a round
	penalty                float64 // in the first round
}

// maximise is one try at the greatest entropy. Later tries press harder from the
// first, or the entropy would draw them all to the same place. The last leave it
// out until the rows hold.
func (s *space) maximise(ctx context.Context, rows []row, try int) outcome {
	x := s.start(try)
	if try >= starts {
		o := near(s.at(ctx, x).shares).run(ctx, s, rows, x)
		if x = o.x; !o.met() {
			return o
		}
	}
	return search{negentropy, 1, 30, 200, 10 * math.Pow(100, float64(min(try, starts)))}.run(ctx, s, rows, x)
}

// near searches for the least change to a profile, by cross-entropy.
func near(shares []float64) search {
	return search{func(p *point, _ int) (value float64, gradient []float64, err error) {
		for w, share := range shares {
			value -= share * math.Log(max(p.shares[w], tiny)/max(share, tiny))
		}
		return value, floats.SubTo(make([]float64, len(shares)), p.shares, shares), nil
	}, 1, 30, 50, 1000}
}

// outcome is where a search ended.
type outcome struct {
	x           []float64
	value, miss float64
	misses      []float64 // of each row
}

func (o outcome) met() bool { return o.miss <= Tolerance/2 }

// run is the method of multipliers (Hestenes, Powell, Rockafellar) round L-BFGS.
func (h search) run(ctx context.Context, s *space, rows []row, x []float64) outcome {
	multipliers, penalty, round := make([]float64, len(rows)), h.penalty, 0
	var o outcome
	var next []float64 // the multipliers that the last point gives
	evaluate := func(x []float64) (float64, []float64) {
		p := s.at(ctx, x)
		value, gradient, err := h.goal(p, round)
		o, next = outcome{x: x, value: value}, next[:0]
		for i := 0; i < len(rows) && err == nil; i++ {
			var excess float64
			var slope []float64
			if excess, slope, err = rows[i].excess(p); err == nil {
				shifted := rows[i].broken(excess + multipliers[i]/penalty)
				value += penalty / 2 * shifted * shifted
				floats.AddScaled(gradient, penalty*shifted, slope)
				next, o.misses = append(next, penalty*shifted), append(o.misses, math.Abs(rows[i].broken(excess)))
				o.miss = max(o.miss, o.misses[i])
			}
		}
		if err != nil || math.IsNaN(value+floats.Sum(gradient)) {
			o.miss = math.Inf(1)
			return o.miss, make([]float64, len(x))
		}
		return value, gradient
	}
	for last := math.Inf(1); round < h.maxRounds; round++ {
		x = s.descend(ctx, evaluate, x, h.iterations)
		if evaluate(x); math.IsInf(o.miss, 1) {
			break
		}
		// The multipliers stand still once each row holds, and only those at their bounds push.
		moved := floats.Distance(next, multipliers, math.Inf(1)) / penalty
		// Pressing harder is no use once rounding decides, or the penalty dwarfs any goal.
		enough := o.met() && penalty >= 1e7 || penalty >= 1e14 || penalty*moved*moved > 100*float64(len(x))
		if round+1 >= h.leastRounds && (moved <= aim || enough && moved > 0.9*last) {
			break
		} else if moved > last/10 && moved > aim {
			penalty *= 10
		}
		last = moved
		copy(multipliers, next)
	}
	return o
}

// descend returns the lowest point that L-BFGS meets.
func (s *space) descend(ctx context.Context, f func([]float64) (float64, []float64), start []float64, iterations int) []float64 {
	best, least := start, math.Inf(1)
	// A logarithm matters less the smaller its weight is. Longer strides there save most of the iterations.
	strides := s.at(ctx, start).shares
	for w, share := range strides {
		strides[w] = 1 / math.Sqrt(share+1e-4)
	}
	var at, gradient []float64
	var value float64
	evaluate := func(steps []float64) float64 {
		if !slices.Equal(steps, at) {
			at = slices.Clone(steps)
			x := floats.MulTo(make([]float64, len(start)), steps, strides)
			floats.Add(x, start)
			if value, gradient = f(x); value <= least {
				best, least = x, value
			}
		}
		return value
	}
	// It fails when rounding stops a line search, and the point is then as good as it gets.
	_, _ = optimize.Minimize(optimize.Problem{
		Func:   evaluate,
		Grad:   func(dst, steps []float64) { evaluate(steps); floats.MulTo(dst, gradient, strides) },
		Status: func() (optimize.Status, error) { return optimize.NotTerminated, ctx.Err() },
	}, make([]float64, len(start)), &optimize.Settings{
		MajorIterations: iterations, FuncEvaluations: 3 * iterations, GradientThreshold: 1e-10,
		Converger: &optimize.FunctionConverge{Relative: 1e-14, Iterations: 3},
	}, &optimize.LBFGS{})
	return best
}

// start returns equal weights at the first try, and then the same random ones each time.
func (s *space) start(try int) []float64 {
	x, random := make([]float64, len(s.firstArc)), rand.New(rand.NewPCG(uint64(try), 0))
	for i := range x {
		x[i] = float64(min(try, 2)) * random.NormFloat64()
	}
	return x
}

// small reports whether a search takes so little time that more can be afforded.
func (s *space) small(rows []row) bool { return len(s.To)*max(wholeCases(rows), 1) <= 500 }

// meet looks for weights that meet the rows. If it finds none, it returns some of the rows that conflict.
func (s *space) meet(ctx context.Context, rows []row) (o outcome, conflict []row) {
	tries := starts + 1
	if s.small(rows) {
		tries = 5 * starts
	}
	for try := range tries {
		if o = s.maximise(ctx, rows, try); o.met() {
			if slices.ContainsFunc(rows, row.forbids) { // Nearly 0 may do where 0 leaves a case no end.
				if _, _, err := s.finish(ctx, rows, o.x, traces, markov.Options{}); err != nil {
					continue
				}
			}
			return o, nil
		}
		var missed []row // They are likely the cause, and quicker to try by themselves.
		for i, miss := range o.misses {
			if miss > o.miss/1000 {
				missed = append(missed, rows[i])
			}
		}
		if try == 0 && len(missed) > 0 && len(missed) < len(rows) {
			if _, conflict := s.meet(ctx, missed); conflict != nil {
				return o, conflict
			}
		}
	}
	return o, rows
}

// narrow cuts rows that conflict down to a set from which none can be left out.
func (s *space) narrow(ctx context.Context, rows []row) []row {
	for i := 0; i < len(rows) && len(rows) > 1; i++ {
		if _, fewer := s.meet(ctx, slices.Concat(rows[:i], rows[i+1:])); fewer != nil {
			return s.narrow(ctx, fewer)
		}
	}
	return rows
}
