package executor

import (
	"errors"

	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/walk"
	"github.com/sojourn/sojourn/walk/stored"
)

// UseStored makes a run of a stored suite. Only the cases that are as they were
// drawn enter the figure, and those that are lost are inconclusive.
func (c *Config) UseStored(suite *stored.Checked) error {
	size := len(suite.Others)
	if len(suite.Drawn) > 0 {
		size, c.Extra = len(suite.Drawn), len(suite.Others)
	} else if c.Rule.Target > 0 {
		return errors.New("--target needs cases drawn from the profile, and the suite's are not; leave out one of the two")
	}
	if c.Rule.Cases == 0 || size < c.Rule.Cases {
		c.Rule.Cases = size
	}
	c.Cases = func(g *walk.Generator) (Source, []Oracle) {
		source, oracles := Random(g)
		s := &storedSource{walkSource: source.(*walkSource), suite: suite, guide: suite.Guide(g)}
		return s, append(oracles, storedEnd{s})
	}
	return nil
}

// storedSource gives the cases that do not count first, so that no target stops the run before them.
type storedSource struct {
	*walkSource
	suite *stored.Checked
	guide *stored.Guide
}

func (s *storedSource) Begin(turn int) (Start, bool) {
	others, drawn := s.suite.Others, s.suite.Drawn
	var next *stored.Fitted
	switch number := turn - len(others); {
	case number < 0:
		next = others[turn]
	case number >= len(drawn):
		return Start{}, false
	case drawn[number] == nil:
		s.Walker.Play(number, nil)
		return Start{Case: number, Origin: reliability.Random, Lost: s.suite.Lost(number)}, true
	default:
		next = drawn[number]
	}
	s.guide.Follow(next)
	if s.origin, s.Guide = reliability.Origin(next.Origin), s.guide; s.origin == reliability.Random {
		s.Guide = nil // Chance makes it again, and its steps can be sent ahead.
	}
	return s.walkSource.Begin(next.Number)
}

// storedEnd holds a case that passed to all of its steps.
type storedEnd struct{ source *storedSource }

func (storedEnd) Judge(*Step, Reply) error { return nil }

func (e storedEnd) End(c *reliability.Case) error {
	if c.Verdict != reliability.Pass || c.Origin == replayed {
		return nil
	}
	return e.source.guide.End(c.Path)
}
