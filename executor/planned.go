package executor

import (
	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/walk"
)

// Planned is the cases of a suite, judged by the model's expectations. They are
// recorded under the strategy's name, and so kept out of the reliability.
func Planned(suite *walk.Suite) Cases {
	return func(g *walk.Generator) (Source, []Oracle) {
		w := suite.Walker(g, false)
		source, oracles := Walk(w, reliability.Origin(suite.Strategy))
		if learner, ok := w.Guide.(walk.Learner); ok {
			oracles = append(oracles, verdictTeller{learner})
		}
		return source, oracles
	}
}

// verdictTeller judges nothing: it tells a guide how each case ended.
type verdictTeller struct{ learner walk.Learner }

func (verdictTeller) Judge(*Step, Reply) error { return nil }

func (t verdictTeller) End(c *reliability.Case) error {
	if c.Origin != replayed {
		t.learner.End(c.Path, c.Verdict == reliability.Pass)
	}
	return nil
}
