package sampling_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
	"github.com/sojourn/sojourn/walk/sampling"
)

func form() *walk.Generator {
	chain, _ := usage.Compile(&usage.Model{Start: "Form", Ends: []string{"In"}, States: []usage.State{{Name: "Form", Arcs: []usage.Arc{
		{Do: "right", To: "In", Weight: usage.Weigh(9)},
		{Do: "wrong", To: "Form", Weight: usage.Weigh(1)},
	}}}}, usage.Options{})
	return walk.New(chain, walk.Options{Seed: 1})
}

func ExampleLikely() {
	g := form()
	suite, _ := sampling.Likely(context.Background(), g, 0, 0.99)
	for c, err := range suite.Cases(context.Background(), g, 0) {
		if err != nil {
			panic(err)
		}
		fmt.Printf("%.2f %s first\n", c.Probability, g.Chain.Do(c.Path[0]))
	}
	// Output:
	// 0.90 right first
	// 0.09 wrong first
}

func ExampleUniform() {
	suite, _ := sampling.Uniform(context.Background(), form(), 100, 5)
	fmt.Println(suite.Notes[0])
	// Output: Paths of up to 5 steps (--length): 5, each as likely.
}

func ExampleThrough() {
	g := form()
	target, _ := sampling.FindTarget(g.Chain.Outline, "wrong")
	_, p, _ := sampling.Through(context.Background(), g, 100, target)
	fmt.Printf("%.2f\n", p)
	// Output: 0.10
}

// BenchmarkSuites plans a thousand cases and walks them.
func BenchmarkSuites(b *testing.B) {
	const cases = 1000
	for _, name := range []string{"random-1k", "modular-10k"} {
		g := walk.New(testmodel.Chain(b, testmodel.Bench(b, name)), walk.Options{})
		target, err := sampling.FindTarget(g.Chain.Outline, g.Chain.States[len(g.Chain.States)/2].Name)
		require.NoError(b, err)
		for strategy, plan := range map[string]func() (*walk.Suite, error){
			"likely":  func() (*walk.Suite, error) { return sampling.Likely(b.Context(), g, cases, 0) },
			"uniform": func() (*walk.Suite, error) { return sampling.Uniform(b.Context(), g, cases, 100) },
			"through": func() (*walk.Suite, error) {
				suite, _, err := sampling.Through(b.Context(), g, cases, target)
				return suite, err
			},
		} {
			b.Run(name+"/"+strategy, func(b *testing.B) {
				for b.Loop() {
					suite, err := plan()
					require.NoError(b, err)
					for _, err := range suite.Cases(b.Context(), g, 0) {
						require.NoError(b, err)
					}
				}
			})
		}
	}
}
