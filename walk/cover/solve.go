package cover

import (
	"cmp"
	"context"
	"slices"
)

// solveGuarded explores until every goal is met or proven impossible, or the
// budget is spent. If that was not all, it explores round the suite while that shortens it.
func (p *Plan) solveGuarded(ctx context.Context, x *explorer) error {
	const stages, growth, refinements = 3, 4, 3
	work := 15_000 + len(p.goals.chain.To)
	hopeful, err := p.unfold(ctx, x, work)
	for stage, more := 1, work; err == nil && stage < stages && !slices.Equal(p.real.need, hopeful.need); stage++ {
		more *= growth
		hopeful, err = p.unfold(ctx, x, more)
	}
	if err == nil {
		err = p.solve(ctx, hopeful)
	}
	for i := 0; err == nil && i < refinements && hopeful != p.real && p.Steps > p.LeastSteps; i++ {
		next := *p
		x.focus(p.real, p.cases)
		if hopeful, err = next.unfold(ctx, x, work); err == nil {
			err = next.solve(ctx, hopeful)
		}
		if slices.Equal(next.real.need, p.real.need) && next.Steps >= p.Steps {
			p.LeastSteps = max(p.LeastSteps, next.LeastSteps)
			break
		}
		*p = next
	}
	return err
}

// unfold explores further, and makes what is found the real problem. It returns
// one that has all that may have been missed too: the same, if nothing was.
func (p *Plan) unfold(ctx context.Context, x *explorer, work int) (hopeful *problem, err error) {
	if err := x.explore(ctx, work); err != nil {
		return nil, err
	}
	s, complete := x.found()
	found, err := p.goals.pose(s, false, p.maxSteps)
	if err != nil {
		return nil, err
	}
	if p.real, p.Trouble = found, x.trouble; complete {
		return found, nil
	}
	return p.goals.pose(s, true, p.maxSteps)
}

// solve plans the real problem's cases, and takes their bound from the hopeful one.
func (p *Plan) solve(ctx context.Context, hopeful *problem) error {
	p.Gaps = p.goals.gaps(func(goal int32) Reason { return p.whyNot(goal, hopeful) })
	if !p.Blind || p.real.need[anyCase] == 0 {
		return nil
	}
	tour, least, err := p.real.shortestTour(ctx)
	if err != nil {
		return err
	}
	if hopeful != p.real {
		hopeful.share(p.real)
		if least, err = hopeful.leastCost(ctx, p.real.costOf(tour)); err != nil {
			return err
		}
	}
	p.cases = p.real.split(tour, int64(p.maxSteps))
	p.Cases, p.Steps, p.LeastSteps = len(p.cases), 0, int(least/p.real.stepCost)
	for _, c := range p.cases {
		p.Steps += int(p.real.steps(c))
	}
	return nil
}

// whyNot returns "" for a goal that can be met.
func (p *Plan) whyNot(goal int32, hopeful *problem) Reason {
	switch {
	case p.real.meets(goal):
		return ""
	case hopeful.meets(goal):
		return BudgetSpent
	case hopeful.lack[goal] != "":
		return hopeful.lack[goal]
	case p.loose.meets(goal):
		return NeverTrue
	}
	return cmp.Or(p.loose.lack[goal], Unreachable)
}
