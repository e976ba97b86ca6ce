package markov_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/markov"
)

func browsing(options usage.Options) *usage.Chain {
	chain, err := usage.Compile(&usage.Model{Start: "Home", MeanLength: 4, States: []usage.State{
		{Name: "Home", Arcs: []usage.Arc{{Do: "open", To: "Item"}, {Do: "scroll", To: "Home"}}},
		{Name: "Item", Arcs: []usage.Arc{{Do: "back", To: "Home"}}},
	}}, options)
	if err != nil {
		log.Fatal(err)
	}
	return chain
}

func ExampleAnalyze() {
	a, err := markov.Analyze(context.Background(), browsing(usage.Options{}), markov.Options{})
	if err != nil {
		log.Fatal(err)
	}
	item := a.States.At(1)
	fmt.Printf("%.0f%% of cases open an item; %.0f cases are enough to see it\n", 100*item.Occurrence.Value, item.CasesNeeded.Value)
	// Output: 80% of cases open an item; 2 cases are enough to see it
}

func ExampleMeanVisits() {
	means, err := markov.MeanVisits(context.Background(), browsing(usage.Options{}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f steps\n", means.Length)
	// Output: 4.0 steps
}

func ExampleSettle() {
	run, err := markov.Settle(context.Background(), browsing(usage.Options{Endless: true}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.3f\n", run.States)
	// Output: [0.667 0.333]
}
