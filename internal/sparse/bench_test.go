package sparse

import (
	"testing"

	"github.com/sojourn/sojourn/internal/benchchain"
)

func named(name string) Chain {
	c := benchchain.New(name, 1)
	return Chain{First: c.First, To: c.To, P: c.P}
}

func benchmarkEach(b *testing.B, names []string, run func(*testing.B, Chain)) {
	for _, name := range names {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			run(b, named(name))
		})
	}
}

func BenchmarkVisitsAndReturns(b *testing.B) {
	names := []string{"random-20", "random-1k", "random-5k", "grid-300", "modular-100k", "modular-1m"}
	benchmarkEach(b, names, func(b *testing.B, c Chain) {
		for b.Loop() {
			if _, ok, err := must(New(b.Context(), c, Options{})).Returns(b.Context()); !ok {
				b.Fatal("no returns:", err)
			}
		}
	})
}

// BenchmarkTangledVisits includes the time to decide against factoring.
func BenchmarkTangledVisits(b *testing.B) {
	benchmarkEach(b, []string{"random-30k", "random-100k", "stiff-100k", "random-1m"}, func(b *testing.B, c Chain) {
		for b.Loop() {
			must(New(b.Context(), c, Options{}))
		}
	})
}

func BenchmarkQuickVisits(b *testing.B) {
	names := []string{"random-20", "random-100", "random-1k", "stiff-1k", "random-5k", "grid-300", "modular-100k"}
	benchmarkEach(b, names, func(b *testing.B, c Chain) {
		for b.Loop() {
			must(New(b.Context(), c, Options{Quick: true}))
		}
	})
}

func BenchmarkTotals(b *testing.B) {
	benchmarkEach(b, []string{"random-1k", "grid-300", "modular-100k", "random-100k"}, func(b *testing.B, c Chain) {
		s, amount := must(New(b.Context(), c, Options{})), filled(nil, c.size(), 1.0)
		amount[1] = 1000
		for b.Loop() {
			must(s.Totals(b.Context(), amount))
		}
		b.ReportMetric(s.SolveCost(), "cost")
	})
}
