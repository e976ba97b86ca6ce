package profiles

import (
	"context"
	"errors"

	"github.com/sojourn/sojourn/usage"
)

// Unfold is [usage.Chain.Unfold] for work that cannot fall back on simulation,
// so that a variable with no bound is a problem to mend.
func Unfold(ctx context.Context, chain *usage.Chain) (*usage.Chain, error) {
	unfolded, err := chain.Unfold(ctx)
	if unbounded, ok := errors.AsType[*usage.Unbounded](err); ok {
		return nil, usage.Errorf(unbounded.Pos, "%s, and this needs exact figures; cap it with a when", unbounded.Reason)
	}
	return unfolded, err
}
