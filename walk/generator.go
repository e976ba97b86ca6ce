// Package walk makes test cases from a chain. A [Generator] walks random ones
// in bulk; a [Walker] walks one at a time, and can follow a system's replies.
package walk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/sojourn/sojourn/usage"
)

// DefaultMaxSteps is the most steps that a case has unless told otherwise.
const DefaultMaxSteps = 1_000_000

// A loop of silent arcs makes no steps, so it needs a limit of its own.
const maxSilent = 10_000_000

// Options says which cases to make.
type Options struct {
	Seed     uint64
	MaxSteps int // DefaultMaxSteps if 0
}

// ErrTooLong is a case that passes the limit on its length.
var ErrTooLong = errors.New("the case is too long")

// Case is one use of the system, from start to end.
type Case struct {
	Number int
	Path   []int32 // arcs of the outline, silent ones too
	Inputs []any   // one for each arc of the path; nil if the model has none
	// Probability is that of the path under the profile, if its strategy says; else 0.
	Probability float64
}

// Generator makes the random cases of one chain and seed. Case i is always the
// same, however it is come by. A Generator is safe to share between goroutines.
type Generator struct {
	Chain *usage.Chain
	Options

	moveTable func() *table

	unfolding sync.Mutex
	unfolded  *usage.Chain
	unfoldErr error
	arcTable  func() *table // of unfolded
}

// New returns a generator for a chain as it was compiled, not unfolded.
func New(chain *usage.Chain, options Options) *Generator {
	options.MaxSteps = cmp.Or(options.MaxSteps, DefaultMaxSteps)
	g := &Generator{Chain: chain, Options: options}
	g.moveTable = sync.OnceValue(func() *table { return newTable(chain, func(move int32) int32 { return move }) })
	g.arcTable = sync.OnceValue(func() *table { return newTable(g.unfolded, func(move int32) int32 { return g.unfolded.Arc[move] }) })
	return g
}

// Unfolded is [usage.Chain.Unfold], done once.
func (g *Generator) Unfolded(ctx context.Context) (*usage.Chain, error) {
	g.unfolding.Lock()
	defer g.unfolding.Unlock()
	if g.unfolded == nil && g.unfoldErr == nil {
		unfolded, err := g.Chain.Unfold(ctx)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		g.unfolded, g.unfoldErr = unfolded, err
	}
	return g.unfolded, g.unfoldErr
}

// Batch is a run of consecutive cases.
type Batch struct {
	// Worker numbers the goroutine that has the batch, from 0 and under [Workers].
	Worker int

	first  int
	bounds []bounds
	arcs   []int32
	inputs []any
	before <-chan struct{} // closed when the batches before are done
}

type bounds struct{ begin, end int }

// Cases yields the batch's cases, which are valid as long as the batch is.
func (b *Batch) Cases() iter.Seq[Case] {
	return func(yield func(Case) bool) {
		for i, at := range b.bounds {
			c := Case{Number: b.first + i, Path: b.arcs[at.begin:at.end]}
			if len(b.inputs) > 0 {
				c.Inputs = b.inputs[at.begin:at.end]
			}
			if !yield(c) {
				return
			}
		}
	}
}

// AwaitTurn returns once every batch before this one is done, so that what
// follows happens in the order of the cases.
func (b *Batch) AwaitTurn(ctx context.Context) error {
	select {
	case <-b.before:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Workers returns the most goroutines that walk at once.
func Workers() int { return runtime.GOMAXPROCS(0) }

// Use is called with each batch, on several goroutines at once.
type Use func(ctx context.Context, b *Batch) error

// Each walks cases 0 to n-1 with no system, on all cores and in constant memory.
func (g *Generator) Each(ctx context.Context, n int, use Use) error {
	return g.each(ctx, n, g.Chain.HasInputs(), use)
}

// EachPath is Each without the inputs, which is far quicker. Where an input
// steers a guard, its paths have the distribution of Each's, but are not the same.
func (g *Generator) EachPath(ctx context.Context, n int, use Use) error {
	return g.each(ctx, n, false, use)
}

func (g *Generator) each(ctx context.Context, n int, inputs bool, use Use) error {
	_, err := g.Unfolded(ctx)
	_, unbounded := errors.AsType[*usage.Unbounded](err)
	if err != nil && !unbounded {
		return err
	}
	first := make(chan struct{})
	close(first)
	d := &dealer{left: n, size: lanes, last: first}
	group, ctx := errgroup.WithContext(ctx)
	for worker := range Workers() {
		group.Go(func() error {
			if inputs || unbounded {
				return d.serve(ctx, worker, g.Walker(true).fill, use)
			}
			return d.serve(ctx, worker, (&bulk{Generator: g, table: g.arcTable()}).fill, use)
		})
	}
	return group.Wait()
}

// Cases yields cases 0 to n-1 in order, each valid until the next.
func (g *Generator) Cases(ctx context.Context, n int) iter.Seq2[Case, error] {
	return g.ordered(ctx, n, g.Each)
}

func (g *Generator) ordered(ctx context.Context, n int, each func(context.Context, int, Use) error) iter.Seq2[Case, error] {
	return func(yield func(Case, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		batches, used := make(chan *Batch), make(chan struct{})
		var err error
		go func() {
			defer close(batches)
			err = each(ctx, n, func(ctx context.Context, b *Batch) error {
				if err := b.AwaitTurn(ctx); err != nil {
					return err
				}
				batches <- b
				<-used
				return ctx.Err()
			})
		}()
		defer func() {
			cancel()
			close(used)
			for range batches { // Lets the walkers finish.
			}
		}()
		for b := range batches {
			for c := range b.Cases() {
				if !yield(c, nil) {
					return
				}
			}
			used <- struct{}{}
		}
		if err != nil {
			yield(Case{}, err)
		}
	}
}

// dealer hands out batches, sized to stay in the cache.
type dealer struct {
	sync.Mutex
	next, left, size int
	last             chan struct{}
}

const batchArcs = 1 << 17

func (d *dealer) serve(ctx context.Context, worker int, fill func(*Batch) error, use Use) error {
	b := &Batch{Worker: worker}
	for ctx.Err() == nil {
		done := d.deal(b)
		if len(b.bounds) == 0 {
			return nil
		}
		if err := fill(b); err != nil {
			return err
		}
		if err := use(ctx, b); err != nil {
			return err
		}
		close(done)
	}
	return ctx.Err()
}

func (d *dealer) deal(b *Batch) (done chan struct{}) {
	d.Lock()
	defer d.Unlock()
	if len(b.bounds) > 0 {
		d.size = max(min(batchArcs*len(b.bounds)/(len(b.arcs)+1), 4*len(b.bounds), batchArcs/8), lanes)
	}
	size := max(min(d.size, d.left), 0)
	b.first, b.before, b.arcs, b.inputs = d.next, d.last, b.arcs[:0], b.inputs[:0]
	b.bounds = append(b.bounds[:0], make([]bounds, size)...)
	d.next, d.left, d.last = d.next+size, d.left-size, make(chan struct{})
	return d.last
}

// checkLength refuses a path that is past the limits.
func (g *Generator) checkLength(arcs, steps int) error {
	if steps > g.MaxSteps {
		return fmt.Errorf("%w: it passes the limit of %d steps; raise --max-steps, or give more weight to the arcs that lead to an end", ErrTooLong, g.MaxSteps)
	} else if arcs-steps > maxSilent {
		return fmt.Errorf("%w: it passes the limit of %d silent arcs; look for a loop of arcs with no do", ErrTooLong, maxSilent)
	}
	return nil
}
