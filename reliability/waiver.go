package reliability

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/sojourn/sojourn/internal/suggest"
)

// Waiver names a known failure, which then no longer sets the exit status, and
// still counts in the figure. A failure must match every field that is given.
type Waiver struct {
	Do      string `json:"do,omitempty"`      // the stimulus
	Check   string `json:"check,omitempty"`   // a part of the expression that did not hold
	Message string `json:"message,omitempty"` // a part of the message
	Reason  string `json:"reason"`
}

// ReadWaivers reads a YAML list of waivers, which is never nil. The name is for messages.
func ReadWaivers(r io.Reader, name string) ([]Waiver, error) {
	var items []yaml.Node
	if err := yaml.NewDecoder(r).Decode(&items); err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s: the waivers must be a YAML list, as in - {do: pay, reason: bug 12}: %w", name, err)
	}
	waivers := make([]Waiver, len(items))
	for i, item := range items {
		w := &waivers[i]
		fields := map[string]*string{"do": &w.Do, "check": &w.Check, "message": &w.Message, "reason": &w.Reason}
		for k := 0; item.Kind == yaml.MappingNode && k < len(item.Content); k += 2 {
			key, text := item.Content[k], item.Content[k+1]
			field := fields[key.Value]
			if field == nil {
				return nil, fmt.Errorf("%s:%d: a waiver has no key %q%s", name, key.Line, key.Value,
					suggest.Hint(key.Value, maps.Keys(fields), "it has do, check, message and reason"))
			}
			// An empty one would match more than was meant.
			if *field = strings.TrimSpace(text.Value); *field == "" || text.Kind != yaml.ScalarNode || text.Style&yaml.TaggedStyle != 0 {
				return nil, fmt.Errorf("%s:%d: %s needs one text; put quotes round it", name, key.Line, key.Value)
			}
		}
		if w.Reason == "" || w.Do+w.Check+w.Message == "" {
			return nil, fmt.Errorf("%s:%d: a waiver needs a reason, and a do, a check or a message to match", name, item.Line)
		}
	}
	return waivers, nil
}

func (w Waiver) matches(p *Problem) bool {
	return (w.Do == "" || w.Do == p.Do) && strings.Contains(p.Check, w.Check) && strings.Contains(p.Message, w.Message)
}

// waiverOf returns the first waiver that covers a problem, or the zero Waiver.
func (g *groups) waiverOf(p *Problem) Waiver {
	if i := slices.IndexFunc(g.waivers, func(w Waiver) bool { return w.matches(p) }); i >= 0 && !p.Critical {
		return g.waivers[i]
	}
	return Waiver{}
}

// Waived reports whether a waiver covers a failure.
func (l *Ledger) Waived(p *Problem) bool { return l.failures.waiverOf(p).Reason != "" }

func (g *groups) anyUnwaived() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(g.byKey)), func(group *Group) bool { return group.Waived == "" })
}

// caveats says what the waivers and the critical checks have done.
func (g *groups) caveats() (caveats []string) {
	waived, critical := 0, 0
	for _, group := range g.byKey {
		if group.Critical {
			critical += group.Count
		} else if group.Waived != "" {
			waived += group.Count
		}
	}
	if critical > 0 {
		caveats = append(caveats, fmt.Sprintf("A critical expectation failed in %d of the cases. That fails the run whatever the figure, and cannot be waived.", critical))
	}
	if waived > 0 {
		caveats = append(caveats, fmt.Sprintf("Waivers cover %d of the failures, which still count in the figure.", waived))
	}
	for _, w := range g.waivers {
		if !g.matched[w] {
			caveats = append(caveats, fmt.Sprintf("The waiver %q matches no failure.", w.Reason))
		}
	}
	return caveats
}

// gate reports whether any failure is critical, and whether any is not waived.
func (r *Report) gate() (critical, unwaived bool) {
	waived := 0
	for _, g := range r.Failures {
		if critical, unwaived = critical || g.Critical, unwaived || g.Waived == ""; g.Waived != "" {
			waived += g.Count
		}
	}
	return critical, unwaived || r.Cases.Failed > waived
}
