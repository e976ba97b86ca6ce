package rest_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/executor"
	"github.com/sojourn/sojourn/executor/rest"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
)

func healthy(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"id":7,"status":"paid"}`) }

func Example() {
	server := httptest.NewServer(http.HandlerFunc(healthy))
	defer server.Close()
	model := &usage.Model{Start: "Here", Ends: []string{"Gone"}, States: []usage.State{{Name: "Here", Arcs: []usage.Arc{{Do: "GET /orders", To: "Gone"}}}}}
	chain, _ := usage.Compile(model, usage.Options{})
	service, _ := rest.New(server.URL, nil, chain.Outline)
	report, _ := executor.Run(context.Background(), executor.Config{Model: model, Generator: walk.New(chain, walk.Options{}), Launch: service.Launch})
	fmt.Println(report.Cases.Passed)
	// Output: 1000
}

// BenchmarkStep has the server's time in it, as the bare loop beside it has.
func BenchmarkStep(b *testing.B) {
	address := serve(b, healthy)
	b.Run("sojourn", func(b *testing.B) {
		const arc = `do: "GET /orders/{id}", input: {id: {int: [1, 99]}}, expect: out.body.id == 7`
		n := b.N/5 + 1
		require.Equal(b, n, run(b, row(arc, arc, arc, arc, arc), address, cases(n)).Cases.Passed)
	})
	b.Run("bare", func(b *testing.B) {
		for b.Loop() {
			response, err := http.Get(address + "/orders/7")
			require.NoError(b, err)
			_, _ = io.Copy(io.Discard, response.Body)
			response.Body.Close()
		}
	})
}
