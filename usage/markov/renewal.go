package markov

import "github.com/sojourn/sojourn/usage"

// renewals applies renewal to each profile of a mix, or to the whole chain.
func (s *solution) renewals(moves []int32) (total moments, ok bool) {
	if repeats(moves) {
		return total, false
	} else if s.profile == nil {
		return s.renewal(moves)
	}
	var own []int32
	for profile := range int32(s.profiles) {
		own = own[:0]
		for _, move := range moves {
			if s.profile[s.from[move]] == profile {
				own = append(own, move)
			}
		}
		m, ok := s.renewal(own)
		if !ok {
			return total, false
		}
		total = moments{total.pairs + m.pairs, total.occurrence + m.occurrence}
	}
	return total, true
}

// renewal needs no solve for an element whose future is the same after each
// visit, unless that ends the case. It is so if the moves all leave one node, or
// if those that go on all enter one: for every state and arc of a model with no
// calls or variables, and for a stimulus that is named after its target.
func (s *solution) renewal(moves []int32) (m moments, ok bool) {
	if len(moves) == 0 {
		return m, true
	}
	oneSource, target := s.from[moves[0]] == s.from[moves[len(moves)-1]], int32(usage.None)
	var goOn, end float64           // the visits of each sort in a case
	var goOnAgain, endAgain float64 // those that follow one that goes on
	endsKnown := true
	for _, move := range moves {
		switch to := s.To[move]; {
		case s.Ends(to) && (!oneSource || s.back == nil):
			// N from the target back to this move's node is known only if a move leads
			// there from it. Under a mean length, the one just before does.
			twin := move - 1
			if end += s.flow(move); target != usage.None && s.from[twin] == s.from[move] && s.To[twin] == target && s.P[twin] > 0 {
				endAgain += s.P[move] * s.back[twin]
			} else {
				endsKnown = false
			}
		case s.back == nil || !oneSource && target != usage.None && to != target:
			return m, false
		default:
			target, goOn, goOnAgain = to, goOn+s.flow(move), goOnAgain+s.P[move]*s.back[move]
		}
	}
	// A case that has a visit has just one last visit.
	last := end + goOn*(1-endAgain)/(1+goOnAgain)
	return moments{2 * goOn * (goOnAgain + endAgain), last}, endsKnown || target == usage.None
}
