package values_test

import (
	"fmt"

	"github.com/sojourn/sojourn/walk/values"
)

func ExampleInts() {
	stock, _ := values.Ints(values.Range[int64]{Min: 0, Max: 200}, values.Normal)
	for _, v := range stock {
		fmt.Println(v.Value, v.Valid())
	}
	// Output:
	// -1 false
	// 0 true
	// 1 true
	// 199 true
	// 200 true
	// 201 false
}

func ExampleFloats() {
	share, _ := values.Floats(values.Range[float64]{Min: 0, Max: 1, OpenMax: true}, values.Minimal)
	fmt.Println(share[0].Value, share[1].Value)
	// Output: 0 0.9999999999999999
}

func ExampleEnum() {
	for _, v := range values.Enum([]string{"mug", "lamp"}, values.Normal, "unknown") {
		fmt.Println(v.Value, v.Valid())
	}
	// Output:
	// mug true
	// lamp true
	// unknown false
}

func ExampleParseLevel() {
	fmt.Println(values.ParseLevel("Comprehensive"))
	// Output: comprehensive <nil>
}

func ExampleCover() {
	array, _ := values.Cover(values.Spec{
		Sizes:     []int{3, 3, 2},
		Strength:  2,
		Forbidden: []values.Tuple{{{Factor: 0, Value: 2}, {Factor: 1, Value: 0}}},
		Given:     [][]int{{1, 2, 0}},
	})
	fmt.Println(len(array.Rows), "rows, starting with", array.Rows[0])
	fmt.Println("no row can hold", array.Excluded)
	// Output:
	// 8 rows, starting with [1 2 0]
	// no row can hold [[{0 2} {1 0}]]
}
