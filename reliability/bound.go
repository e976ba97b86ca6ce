package reliability

import "math"

// UpperFixed returns the one-sided Clopper–Pearson bound on the probability of
// failure, given f failures in n cases. It holds only if n was fixed
// beforehand; use UpperAnytime for a run that could stop on what it saw.
func UpperFixed(n, f int, confidence float64) float64 {
	if f >= n {
		return 1
	}
	return least(func(q float64) bool { return atMost(n, f, q) <= 1-confidence })
}

// atMost returns P(Bin(n,q) ≤ f).
func atMost(n, f int, q float64) float64 {
	if f < 0 {
		return 0
	} else if f >= n {
		return 1
	}
	last := math.Exp(logExactly(n, f, q))
	if q*float64(n) < float64(f) { // The terms grow, so the upper tail is the one to sum.
		next := last * float64(n-f) / float64(f+1) * q / (1 - q)
		return 1 - next*series(n-f-1, f+2, q/(1-q), math.Inf(1))
	}
	return last * series(f, n-f+1, (1-q)/q, math.Inf(1))
}

// logExactly returns log P(Bin(n,q) = f).
func logExactly(n, f int, q float64) float64 {
	return logBinomial(n, f) + float64(f)*math.Log(q) + float64(n-f)*math.Log1p(-q)
}

// UpperAnytime returns a bound on the probability of failure that holds at
// every n at once, so a run may stop whenever it likes.
func UpperAnytime(n, f int, confidence float64) float64 {
	enough := 1 / (1 - confidence)
	return least(func(q float64) bool { return evidence(n, f, q/(1-q), enough) >= enough })
}

// evidence is how strongly f failures in n cases speak against a probability of
// failure of q or more, where odds is q/(1−q). It is the likelihood ratio mixed
// uniformly over (0,q), which by Ville's inequality ever reaches 1/α with
// probability α at most:
//
//	P(Bin(n+1,q) > f) / ((n+1)·q·P(Bin(n,q) = f))
//
// It is exact only up to enough.
func evidence(n, f int, odds, enough float64) float64 {
	return series(n-f, f+2, odds, enough*float64(f+1)) / float64(f+1)
}

// series returns 1 + (a/b)·x + (a/b)·((a−1)/(b+1))·x² + …, a binomial tail over
// its first term, or a partial sum that is past limit.
func series(a, b int, x, limit float64) float64 {
	sum := 1.0
	for term := 1.0; a > 0 && sum <= limit && term > sum*1e-18; a, b = a-1, b+1 {
		term *= float64(a) / float64(b) * x
		sum += term
	}
	return sum
}

// least returns the least q in (0,1] that passes a test which all greater ones
// pass. It bisects the bits, so that tiny answers keep all their digits.
func least(passes func(q float64) bool) float64 {
	low, high := math.Float64bits(1e-300), math.Float64bits(1)
	for high-low > 1 {
		if middle := (low + high) / 2; passes(math.Float64frombits(middle)) {
			high = middle
		} else {
			low = middle
		}
	}
	return math.Float64frombits(high)
}

// logBinomial returns log C(n,k). A plain difference of log-gammas has no digits
// left at n = 1e12, so n!/(n−k)! comes from Stirling's series, arranged not to cancel.
func logBinomial(n, k int) float64 {
	logFactorial := func(x float64) float64 { y, _ := math.Lgamma(x + 1); return y }
	all, some := float64(n), float64(min(k, n-k))
	rest := all - some
	if rest < 1000 {
		return logFactorial(all) - logFactorial(some) - logFactorial(rest)
	}
	correction := func(x float64) float64 { return 1/(12*x) - 1/(360*x*x*x) }
	return -(all+0.5)*math.Log1p(-some/all) + some*(math.Log(rest)-1) + correction(all) - correction(rest) - logFactorial(some)
}
