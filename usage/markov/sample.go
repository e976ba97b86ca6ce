package markov

import (
	"context"
	"iter"

	"github.com/sojourn/sojourn/usage"
)

// Sampler walks random cases of the chain that is being analysed. A
// walk.Generator is one.
type Sampler interface {
	// Unfolded is [usage.Chain.Unfold], so that the two share one unfolding.
	Unfolded(ctx context.Context) (*usage.Chain, error)
	// Samples yields n cases, each valid until the next, and the same each time.
	// They have their Choices only if asked to.
	Samples(ctx context.Context, n int, choices bool) iter.Seq2[Sample, error]
}

// Sample is one random case.
type Sample struct {
	Path    []int32  // arcs of the outline
	Choices []Choice // one for each arc of the path
}

// Choice is where a case was before it took an arc, in the chain as it was compiled.
type Choice struct {
	Node int32
	// Enabled has a byte for each of the node's moves, 1 if it could be taken and else 0.
	Enabled []byte
}
