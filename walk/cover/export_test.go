package cover

import "context"

// PricedSteps returns the bound that the prices give alone, before a tour can hide a fault in it.
func (p *Plan) PricedSteps(ctx context.Context) (int, error) {
	dual, err := p.real.findPrices(ctx)
	return int(dual.total / p.real.stepCost), err
}
