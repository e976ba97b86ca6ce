package values

// field is a finite field. Its elements 0 to order-1 are polynomials over the
// integers modulo a prime, with a digit for each coefficient.
type field struct {
	order, prime int
	sums         []int
	power, log   []int // of a generator
}

// newField returns the smallest field with at least the given order, from 2 on.
func newField(order int) field {
	for order = max(order, 2); ; order++ {
		f := field{order: order, prime: 2}
		for order%f.prime != 0 {
			f.prime++
		}
		rest := order
		for rest%f.prime == 0 {
			rest /= f.prime
		}
		if rest > 1 {
			continue
		}
		f.tabulateSums()
		for overflow := 1; ; overflow++ {
			if f.generate(overflow) {
				return f
			}
		}
	}
}

// generate fills the tables with the powers of x, where the first power too
// long for an element equals overflow. It reports whether they are all the
// elements but zero.
func (f *field) generate(overflow int) bool {
	f.power, f.log = f.power[:0], make([]int, f.order)
	x := 1
	for i := range f.order - 1 {
		if i > 0 && x <= 1 {
			return false
		}
		f.power, f.log[x] = append(f.power, x), i
		carry := x * f.prime / f.order
		x = x * f.prime % f.order
		for range carry {
			x = f.add(x, overflow)
		}
	}
	f.power = append(f.power, f.power...) // so that a sum of logarithms needs no remainder
	return x == 1
}

// tabulateSums adds digit by digit, without carries.
func (f *field) tabulateSums() {
	f.sums = make([]int, f.order*f.order)
	for x := range f.order {
		for y := range f.order {
			f.sums[x*f.order+y] = (x+y)%f.prime + f.prime*f.add(x/f.prime, y/f.prime)
		}
	}
}

func (f *field) add(x, y int) int { return f.sums[x*f.order+y] }

func (f *field) mul(x, y int) int {
	if x == 0 || y == 0 {
		return 0
	}
	return f.power[f.log[x]+f.log[y]]
}

// momentCurve returns order+1 vectors of length n, any n of them independent (Bush).
func (f *field) momentCurve(n int) [][]int {
	curve := make([][]int, f.order)
	for x := range curve {
		for power := 1; len(curve[x]) < n; power = f.mul(power, x) {
			curve[x] = append(curve[x], power)
		}
	}
	return append(curve, append(make([]int, n-1), 1))
}

// independent reports whether the rows of an n×n matrix are. It overwrites them.
func (f *field) independent(matrix []int, n int) bool {
	for ; len(matrix) > 0; matrix = matrix[n:] {
		pivot := 0
		for matrix[pivot] == 0 {
			if pivot++; pivot == n {
				return false
			}
		}
		for row := matrix[n:]; len(row) > 0; row = row[n:] {
			negated := f.mul(row[pivot], f.prime-1)
			for i, x := range matrix[:n] {
				row[i] = f.add(f.mul(row[i], matrix[pivot]), f.mul(x, negated))
			}
		}
	}
	return true
}
