package cover_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/table"
	"github.com/sojourn/sojourn/walk"
	"github.com/sojourn/sojourn/walk/cover"
)

func ExampleNew() {
	const door = `from,stimulus,to
Shut,open,Open
Shut,leave,Gone
Open,close,Shut
`
	ctx := context.Background()
	model, _ := table.Read(strings.NewReader(door), "door.csv")
	chain, _ := usage.Compile(model, usage.Options{})
	g := walk.New(chain, walk.Options{})

	plan, _ := cover.New(ctx, g, cover.Options{Criterion: cover.Arcs})
	fmt.Println(plan.Steps, "steps; at least", plan.LeastSteps, "are needed")
	for c, err := range plan.Start().Suite().Cases(ctx, g, 0) {
		if err != nil {
			panic(err)
		}
		for _, arc := range c.Path {
			fmt.Println(chain.Describe(arc))
		}
	}
	// Output:
	// 3 steps; at least 3 are needed
	// Shut -open-> Open
	// Open -close-> Shut
	// Shut -leave-> Gone
}
