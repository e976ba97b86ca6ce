package sparse_test

import (
	"context"
	"fmt"

	"github.com/sojourn/sojourn/internal/sparse"
)

func ExampleNew() {
	// Node 0 goes to 1, which goes back three times in four, or else to the end.
	chain := sparse.Chain{First: []int32{0, 1, 3, 3}, To: []int32{1, 0, 2}, P: []float64{1, 0.75, 0.25}}
	ctx := context.Background()
	solver, err := sparse.New(ctx, chain, sparse.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(solver.Visits())
	fmt.Println(solver.Totals(ctx, []float64{1, 1, 0})) // the steps left
	fmt.Println(solver.Returns(ctx))
	// Output:
	// [4 4 1]
	// [8 7 0] <nil>
	// {[3 3 0] [3 4 0]} true <nil>
}

func ExampleStationary() {
	chain := sparse.Chain{First: []int32{0, 1, 3}, To: []int32{1, 0, 1}, P: []float64{1, 0.25, 0.75}}
	fmt.Println(sparse.Stationary(context.Background(), chain))
	// Output: [0.2 0.8] 0 <nil>
}
