package values

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/combin"
)

// pattern returns fewer than limit rows that hold all or most tuples by virtue
// of algebra, or nil. Local search seldom finds arrays so regular.
func (b *builder) pattern(limit int) [][]int {
	k, t := len(b.sizes), b.strength
	if t < 2 || k <= t {
		return nil
	}
	if k == t+1 {
		return checksumRows(b.sizes)
	}
	largest := slices.Max(b.sizes)
	if largest < 3 || math.Pow(float64(largest), float64(t)) >= float64(limit) {
		return nil
	}
	f := newField(largest)
	count := math.Pow(float64(f.order), float64(t))
	if count >= float64(limit) {
		return nil
	}
	var rows [][]int
	for _, columns := range b.linearForms(f, limit/int(count)) {
		rows = append(rows, b.linearRows(f, columns)...)
	}
	return rows
}

// checksumRows is optimal for a strength one below the number of factors: all
// combinations of the larger factors, and their sum in the smallest.
func checksumRows(sizes []int) [][]int {
	smallest := slices.Index(sizes, slices.Min(sizes))
	others := slices.Clone(sizes)
	others[smallest] = 1
	rows := combin.Cartesian(others)
	for _, row := range rows {
		sum := 0
		for _, value := range row {
			sum += value
		}
		row[smallest] = sum % sizes[smallest]
	}
	return rows
}

// linearRows has a row for each vector over the field, whose cells are its
// products with the factors' forms. Factors with independent forms take every
// combination of values.
func (b *builder) linearRows(f field, forms [][]int) [][]int {
	var rows [][]int
	for _, vector := range combin.Cartesian(slices.Repeat([]int{f.order}, b.strength)) {
		row := make([]int, len(forms))
		for i, form := range forms {
			for j, x := range vector {
				row[i] = f.add(row[i], f.mul(x, form[j]))
			}
			if row[i] >= b.sizes[i] {
				row[i] = b.rng.IntN(b.sizes[i])
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// linearForms chooses a form for each factor in each of a few blocks of rows,
// so that few groups are dependent in all blocks: nearly a covering perfect hash
// family (Sherwood, Martirosyan and Colbourn).
func (b *builder) linearForms(f field, count int) [][][]int {
	k, t := len(b.sizes), b.strength
	random := func() []int {
		form := make([]int, t)
		for i := range form {
			form[i] = b.rng.IntN(f.order)
		}
		return form
	}
	curve := f.momentCurve(t)
	if k <= len(curve) {
		return [][][]int{curve[:k]}
	}
	blocks := make([][][]int, count)
	for i := range blocks {
		blocks[i] = slices.Clone(curve)
		for len(blocks[i]) < k {
			blocks[i] = append(blocks[i], random())
		}
	}
	matrix := make([]int, t*t)
	dependent := func(factor int) (groups int) {
		for _, m := range b.groupsOf[factor] {
			if !slices.ContainsFunc(blocks, func(forms [][]int) bool {
				for i, d := range b.groups[m.group].digits {
					copy(matrix[i*t:], forms[d.factor])
				}
				return f.independent(matrix, t)
			}) {
				groups++
			}
		}
		return groups
	}
	for range min(4*b.total, b.effort()/(6*t*t*t*len(b.groupsOf[0]))) {
		forms, factor := blocks[b.rng.IntN(len(blocks))], b.rng.IntN(k)
		before, old := dependent(factor), forms[factor]
		if before == 0 {
			continue
		}
		forms[factor] = random()
		if dependent(factor) > before {
			forms[factor] = old
		}
	}
	return blocks
}
