package markov

import (
	"math"

	"github.com/sojourn/sojourn/usage"
)

// entropy returns the mean number of bits in the choices of a case.
func (s *solution) entropy() (total float64) {
	var shares []float64
	for node, visits := range s.visits {
		if visits > 0 {
			shares = choices(shares[:0], s.Chain, int32(node))
			total += visits * entropyOf(shares)
		}
	}
	return total
}

// choices appends the probabilities of a node's moves. Those that differ only
// in an input that steers are one choice, so that unfolding adds no entropy.
func choices(shares []float64, c *usage.Chain, node int32) []float64 {
	first, last := c.First[node], c.First[node+1]
	if c.Unfolding == nil {
		return append(shares, c.P[first:last]...)
	}
	for move := first; move < last; move++ {
		if move == first || c.Unfolding.Move[move] != c.Unfolding.Move[move-1] {
			shares = append(shares, 0)
		}
		shares[len(shares)-1] += c.P[move]
	}
	return shares
}

// entropyOf returns the bits in a choice. The logarithm of a share near 1 comes
// from the other shares, which have the digits.
func entropyOf(shares []float64) float64 {
	var nats, most, rest float64
	for _, p := range shares {
		if p > 0.75 {
			most = p
		} else if p > 0 {
			nats, rest = nats-p*math.Log(p), rest+p
		}
	}
	if most > 0 {
		nats -= most * math.Log1p(-rest)
	}
	return nats / math.Ln2
}
