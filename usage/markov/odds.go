package markov

import "github.com/sojourn/sojourn/usage"

// odds estimates the figures that depend on what a case could have done: the
// entropy and the sensitivities.
//
// For those it uses the likelihood ratio (Glynn): a weight's score in a case is
// how often its arc was taken, less how often that was to be expected, and the
// mean length gains by the covariance of length and score.
type odds struct {
	*usage.Chain
	entropy series
	// These are indexed by weight: an arc's is at its first branch, and the
	// branches' own come after all the arcs.
	gains   []series
	scores  []float64 // in the case at hand
	touched []int32
	shares  []float64
}

func newOdds(c *usage.Chain) *odds {
	return &odds{Chain: c, gains: make([]series, 2*c.Written), scores: make([]float64, 2*c.Written)}
}

// weights returns the weight of a written arc, and that of its branch.
func (o *odds) weights(arc int32) (whole, branch int32) {
	return arc - o.Arcs[arc].Branch, int32(o.Written) + arc
}

func (o *odds) score(weight int32, change float64) {
	if o.scores[weight] == 0 {
		o.touched = append(o.touched, weight)
	}
	o.scores[weight] += change
}

// add adds a case, given the lengths of all so far, its own included.
func (o *odds) add(s Sample, lengths series) {
	entropy := 0.0
	for i, arc := range s.Path {
		entropy += o.choose(s.Choices[i], arc)
	}
	o.entropy.add(entropy)
	// A score's mean is 0, so taking the earlier cases' mean from the length adds no bias.
	length := float64(o.Steps(s.Path))
	excess := length - (lengths.powers[0]-length)/float64(max(lengths.cases-1, 1))
	for _, weight := range o.touched {
		if o.scores[weight] != 0 {
			o.gains[weight].add(excess * o.scores[weight])
			o.scores[weight] = 0
		}
	}
	o.touched = o.touched[:0]
}

// choose scores one choice, and returns its entropy.
func (o *odds) choose(c Choice, taken int32) float64 {
	first, total := o.First[c.Node], 0.0
	o.shares = o.shares[:0]
	for i, enabled := range c.Enabled {
		o.shares = append(o.shares, float64(enabled)*o.P[int(first)+i])
		total += o.shares[i]
	}
	for i := range o.shares {
		o.shares[i] /= total
	}
	if int(taken) >= o.Written {
		return entropyOf(o.shares)
	}
	chosen, branch := o.weights(taken)
	ofChosen := 0.0
	for i, share := range o.shares {
		whole, _ := o.weights(o.Arc[int(first)+i])
		if o.score(whole, -share); whole == chosen {
			ofChosen += share
		}
	}
	if o.score(chosen, 1); o.Arcs[taken].Branches > 0 {
		o.score(branch, 1)
		for i, share := range o.shares {
			if whole, other := o.weights(o.Arc[int(first)+i]); whole == chosen {
				o.score(other, -share/ofChosen)
			}
		}
	}
	return entropyOf(o.shares)
}

func (o *odds) estimate(c *Cases, v survey) {
	c.Entropy = v.amount(o.entropy, 1).Mean
	c.EntropyPerStep = c.Entropy.over(c.Length.Mean)
	c.sensitivity, c.branchSensitivity = newColumn(o.Written), newColumn(o.Written)
	whole := 1.0
	for _, s := range o.gains {
		whole = max(whole, s.largest)
	}
	for arc := range o.Written {
		weight, branch := o.weights(int32(arc))
		if c.sensitivity.set(arc, v.amount(o.gains[weight], whole).Mean.over(c.Length.Mean)); o.Arcs[arc].Branches > 0 {
			c.branchSensitivity.set(arc, v.amount(o.gains[branch], whole).Mean.over(c.Length.Mean))
		}
	}
}
