package learn

import (
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Past so many parameters that depend on each other, their intervals are from 0 to 1.
const maxJoint = 2000

// spread holds, for each parameter, how many plain visits the log is worth.
type spread struct {
	*estimator
	worth []float64
	exact []bool
}

// estimate gives Clopper and Pearson's interval. Where the count is not
// binomial, that is for the number of visits that would give the same variance
// (Korn and Graubard, 1998).
func (s *spread) estimate(p int32, confidence float64) Estimate {
	result := Estimate{Count: math.Round(s.counts[p]*1000) / 1000, Probability: s.weights[p], Upper: 1, Written: s.prior[p], Exact: s.exact[p]}
	if result.Count == 0 && result.Written == 0 {
		result.Probability = 0
	}
	n, tail := s.worth[p], (1-confidence)/2
	x := n * s.weights[p]
	if result.Exact {
		n, x = math.Round(n), math.Round(s.counts[p])
	}
	const tiny = 0.01
	if x > tiny && result.Count > 0 {
		result.Lower = min(distuv.Beta{Alpha: x, Beta: n - x + 1}.Quantile(tail), result.Probability)
	}
	if n-x > tiny {
		result.Upper = max(distuv.Beta{Alpha: x + 1, Beta: n - x}.Quantile(1-tail), result.Probability)
	}
	if len(s.families[s.family[p]]) == 1 {
		result.Probability, result.Lower = 1, 1
	}
	return result
}

// spread works out the variances, from the information in the log about the logarithms of the weights.
func (e *estimator) spread() *spread {
	s := &spread{e, make([]float64, len(e.weights)), make([]bool, len(e.weights))}
	menus, hidden := make([][]menu, len(e.families)), make([]bool, len(e.families))
	for _, m := range e.menus {
		if _, choices := e.sums(m, e.taken); choices > 0 {
			menus[e.familyOf(m)] = append(menus[e.familyOf(m)], m)
		}
	}
	e.eachSegment(func(m menu, taken []float64) {
		for _, n := range taken[m.first:m.last] {
			if math.Abs(n-math.Round(n)) > 1e-6 {
				hidden[e.familyOf(m)] = true
			}
		}
	}, func(*segment) {})
	var joint []int32
	for f, family := range e.families {
		switch {
		case len(menus[f]) == 0:
		case hidden[f] && len(family) > 1:
			joint = append(joint, family...)
		case len(menus[f]) == 1 && int(menus[f][0].last-menus[f][0].first) == len(family):
			visits := e.visits(family[0])
			for _, p := range family {
				s.worth[p], s.exact[p] = visits, true
			}
		default:
			s.solve(family, func(info information) {
				for _, m := range menus[f] {
					_, choices := e.sums(m, e.taken)
					info.addChoices(e.options[m.first:m.last], e.chance[m.first:m.last], choices)
				}
			})
		}
	}
	s.solve(joint, e.addScores)
	return s
}

func (e *estimator) familyOf(m menu) int { return e.family[e.options[m.first]] }

// eachSegment visits the menus that each segment chooses from, with how often it takes each option.
func (e *estimator) eachSegment(visit func(m menu, taken []float64), done func(*segment)) {
	taken, menuOf := make([]float64, len(e.options)), make([]menu, len(e.options))
	for _, m := range e.menus {
		for o := m.first; o < m.last; o++ {
			menuOf[o] = m
		}
	}
	visitLinks := func(links []link) {
		for _, l := range links {
			for _, o := range [...]int32{l.arc, l.branch} {
				if m := menuOf[o]; o > 0 && taken[o] > 0 {
					visit(m, taken)
					clear(taken[m.first:m.last])
				}
			}
		}
	}
	for _, s := range e.segments {
		e.expect(s, 1, taken)
		for _, step := range s.steps {
			visitLinks(step.links)
			visitLinks(step.from.silent)
		}
		done(s)
	}
}

// addScores adds the empirical information: the sum of the outer products of
// the segments' scores. It is 0 along any change that the log cannot show.
func (e *estimator) addScores(info information) {
	score := map[int]float64{}
	e.eachSegment(func(m menu, taken []float64) {
		_, choices := e.sums(m, taken)
		for o := m.first; o < m.last; o++ {
			if i, ok := info.index[e.options[o]]; ok {
				score[i] += taken[o] - choices*e.chance[o]
			}
		}
	}, func(s *segment) {
		for i, a := range score {
			for j, b := range score {
				info.add(i, j, s.count*a*b)
			}
		}
		clear(score)
	})
}

// information is Fisher's matrix for some parameters.
type information struct {
	*mat.SymDense
	index map[int32]int
}

// add takes each pair twice, as (i, j) and (j, i).
func (m information) add(i, j int, amount float64) {
	if i <= j {
		m.SetSym(i, j, m.At(i, j)+amount)
	}
}

func (m information) addChoices(parameters []int32, chance []float64, choices float64) {
	for a, p := range parameters {
		i := m.index[p]
		m.add(i, i, choices*chance[a])
		for b, q := range parameters {
			m.add(i, m.index[q], -choices*chance[a]*chance[b])
		}
	}
}

// solve finds the worth of whole families, by the delta method.
func (s *spread) solve(parameters []int32, fill func(information)) {
	if len(parameters) == 0 || len(parameters) > maxJoint {
		return
	}
	info := information{mat.NewSymDense(len(parameters), nil), map[int32]int{}}
	for i, p := range parameters {
		info.index[p] = i
	}
	fill(info)
	for i, p := range parameters {
		// Far less than the imagined visit tells, so that only the log narrows an interval.
		info.add(i, i, 1e-9*info.At(i, i)+1e-4*s.weights[p])
	}
	// Scaled to a diagonal of 1, weights of very different sizes do no harm.
	scale := make([]float64, len(parameters))
	for i := range scale {
		scale[i] = 1 / math.Sqrt(info.At(i, i))
	}
	for i := range scale {
		for j := i; j < len(scale); j++ {
			info.SetSym(i, j, info.At(i, j)*scale[i]*scale[j])
		}
	}
	var factors mat.Cholesky
	if !factors.Factorize(info) {
		return
	}
	slope, solved := mat.NewVecDense(len(parameters), nil), &mat.VecDense{}
	for i, p := range parameters {
		w := s.weights[p]
		slope.Zero()
		for _, q := range s.families[s.family[p]] {
			slope.SetVec(info.index[q], -w*s.weights[q]*scale[info.index[q]])
		}
		slope.SetVec(i, w*(1-w)*scale[i])
		if factors.SolveVecTo(solved, slope) == nil && w < 1 {
			s.worth[p] = min(w*(1-w)/mat.Dot(slope, solved), s.visits(p))
		}
	}
}
