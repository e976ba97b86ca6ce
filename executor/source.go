package executor

import (
	"iter"

	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/reliability/datacover"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
)

// Cases makes the source and the oracles of one worker.
type Cases func(g *walk.Generator) (Source, []Oracle)

// Random is the cases that a chain gives by chance, judged by its expectations.
func Random(g *walk.Generator) (Source, []Oracle) { return Walk(g.Walker(false), reliability.Random) }

// Walk is the cases that a walker gives, judged by its model's expectations.
func Walk(w *walk.Walker, origin reliability.Origin) (Source, []Oracle) {
	source := &walkSource{Walker: w, origin: origin}
	if w.Chain.Plain() {
		return source, nil
	}
	source.watcher = datacover.NewWatcher(w.Chain)
	w.Visit, w.Cursor().Drew = source.watcher.Visit, source.watcher.Drew
	return source, []Oracle{expectations{w, source.watcher}}
}

type walkSource struct {
	*walk.Walker
	origin reliability.Origin
	number int
	arc    int32        // of the latest step
	scout  *walk.Walker // walks ahead, off line

	watcher *datacover.Watcher // nil for a plain model
}

func (s *walkSource) Begin(number int) (Start, bool) {
	s.number = number
	return Start{Case: number, Seed: walk.SystemSeed(s.Seed, number), Origin: s.origin}, s.Walker.Begin(number)
}

func (s *walkSource) Play(number int, script walk.Script) Start {
	s.Guide, s.origin = nil, replayed
	start, _ := s.Begin(number)
	if script != nil {
		s.Walker.Play(number, script)
	}
	return start
}

func (s *walkSource) Next(step *Step) (more bool, err error) {
	more, err = next(s.Walker, step)
	if s.arc = step.Arc; more && s.watcher != nil {
		s.watcher.Sent(s.arc)
	}
	return more, err
}

func next(w *walk.Walker, step *Step) (bool, error) {
	arc, input, err := w.Next()
	if err != nil || arc == usage.None {
		return false, err
	}
	o := w.Chain.Outline
	a := &o.Arcs[arc]
	*step = Step{Do: o.Stimuli[a.Stimulus], Input: input, From: o.States[a.From].Name, Meta: a.Meta, Arc: arc}
	if a.Branches == 0 {
		step.To = o.States[a.Enters].Name
	}
	return true, nil
}

func (s *walkSource) Answer(reply Reply) error { return s.Walker.Answer(reply.Out, reply.Elapsed) }

func (s *walkSource) Path(failed bool) []int32 {
	if failed && s.Chain.Arcs[s.arc].Branches == 0 {
		return append(s.Walker.Path, s.arc)
	}
	return s.Walker.Path
}

func (s *walkSource) Foresee() iter.Seq[Step] {
	rehearser, rehearses := s.Guide.(walk.Rehearser)
	if !s.Chain.Blind() || s.Tape.Playing() || s.Guide != nil && !rehearses {
		return nil
	}
	if s.scout == nil {
		s.scout = s.Generator.Walker(true)
	}
	if rehearses {
		if s.scout.Guide = rehearser.Rehearse(); s.scout.Guide == nil {
			return nil
		}
	}
	return func(yield func(Step) bool) {
		// Whatever goes wrong here will go wrong again, at the same step, on line.
		var step Step
		for s.scout.Begin(s.number); ; {
			if more, _ := next(s.scout, &step); !more || !yield(step) || s.scout.Assume() != nil {
				return
			}
		}
	}
}

// expectations is the oracle of a model's expect keys. It also marks what data was covered.
type expectations struct {
	walker  *walk.Walker
	watcher *datacover.Watcher
}

func (e expectations) Judge(*Step, Reply) error { return e.walker.Judge() }

func (e expectations) End(c *reliability.Case) error {
	c.Marks = append(c.Marks, e.watcher.End(c.Path)...)
	return nil
}
