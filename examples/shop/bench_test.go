package main

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sojourn/sojourn/executor"
	"github.com/sojourn/sojourn/internal/testmodel"
	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/usage/format"
	"github.com/sojourn/sojourn/walk"
)

// inProcess is the shop as a Go value, so that what is timed is Sojourn.
type inProcess struct {
	shop   *shop
	faulty bool
}

func (p *inProcess) Reset(context.Context, executor.Start) error {
	p.shop = newShop(p.faulty)
	return nil
}

func (p *inProcess) Step(_ context.Context, s executor.Step) (any, error) {
	r := request{Do: s.Do}
	in := &r.Input
	in.Term, in.Product, in.Card, in.Order, in.Quantity = s.Text("term"), s.Text("product"), s.Text("card"), s.Text("order"), s.Int("quantity")
	return step(p.shop, r)
}

func BenchmarkRun(b *testing.B) {
	const cases = 20_000
	model, err := format.Load("shop.yaml", format.Options{})
	require.NoError(b, err)
	config := executor.Config{
		Model: model, Generator: walk.New(testmodel.Chain(b, model), walk.Options{Seed: 1}), Rule: reliability.Rule{Cases: cases},
		Launch: func(context.Context, int) (executor.System, error) { return &inProcess{}, nil },
	}
	for b.Loop() {
		report, err := executor.Run(b.Context(), config)
		require.NoError(b, err)
		require.Equal(b, cases, report.Cases.Passed)
	}
}
