package fit_test

import (
	"context"
	"fmt"

	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/fit"
)

func ExampleModel() {
	m := &usage.Model{Start: "On", MeanLength: 4, States: []usage.State{{Name: "On", Arcs: []usage.Arc{{Do: "tick", To: "On"}}}}}
	g, lost, err := fit.Model(context.Background(), m, fit.Target{Name: "this format"})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(lost[0].Message)
	for _, arc := range g.States[0].Arcs {
		fmt.Println(arc.Do, g.States[arc.To].Name, arc.Weight)
	}
	// Output:
	// this format cannot hold mean_length, so the file has the flat chain that gives the same cases with the same probabilities: 2 states for the model's 1
	// tick On 0.75
	// tick On (last) 0.25
}
