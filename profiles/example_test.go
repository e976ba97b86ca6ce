package profiles_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/sojourn/sojourn/profiles"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/yamlfile"
	"github.com/sojourn/sojourn/usage/markov"
)

// Three cases in four have a mean length of 2, and the others one of 10.
func ExampleChoose() {
	m, _ := yamlfile.Read(strings.NewReader(`{start: S, end: E, states: {S: {arcs: [{do: add, to: S}, {do: pay, to: E}]}},
		profiles: {keen: {S: {add: 9, pay: 1}}}}`), "cart.yaml")
	name, _ := profiles.Choose(m, "default=75%, keen=rest")
	chain, _ := usage.Compile(m, usage.Options{Profile: name})
	means, _ := markov.MeanVisits(context.Background(), chain)
	fmt.Printf("%s: %.4g\n", name, means.Length)
	// Output: default=75%,keen=rest: 4
}
