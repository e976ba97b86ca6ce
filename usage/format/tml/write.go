package tml

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/fit"
)

// Write writes a model as one TML file, and returns what TML cannot hold.
// Profiles become keyed constraints, and Meta that is a map of texts becomes labels.
func Write(ctx context.Context, w io.Writer, m *usage.Model) (lost usage.Problems, err error) {
	g, lost, err := fit.Model(ctx, m, fit.Target{Name: "TML", Holds: fit.Name | fit.Profiles | fit.Meta, State: func(name string) string {
		return strings.NewReplacer("[", "(", "]", ")").Replace(oneLine(name))
	}})
	if err != nil {
		return nil, err
	}
	p := printer{Graph: g, keys: map[string]string{}}
	p.taken.Unique(usage.DefaultProfile, "")
	p.model()
	for _, tally := range []fit.Tally{p.renamed, p.respelt, p.unlabelled} {
		tally.Report(&lost)
	}
	if p.joined {
		lost.Notef(m.Pos, `TML has one sink, so each end goes on to it by the empty stimulus, ""`)
	}
	_, err = w.Write(p.text.Bytes())
	return lost, err
}

type printer struct {
	*fit.Graph
	text   bytes.Buffer
	keys   map[string]string // by profile
	taken  fit.Names         // keys
	joined bool

	renamed, respelt, unlabelled fit.Tally
}

func (p *printer) printf(format string, args ...any) { fmt.Fprintf(&p.text, format, args...) }

func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

func (p *printer) identifier(what, name string) string {
	id := cmp.Or(fit.Identifier(name), "usage")
	if what == "profile" {
		id = p.taken.Unique(id, "%s_%d")
	}
	if id != name && name != "" {
		p.renamed.Add(p.Pos, "TML cannot spell the %s %q, so it is renamed %s", what, name, id)
	}
	return id
}

func (p *printer) model() {
	p.printf("model %s%s\n", p.identifier("model", p.Name), p.labels(p.Meta, p.Pos))
	sink := p.oneSink()
	for s, state := range p.States {
		if s != sink {
			p.state(state, s == 0 && state.Name != "Enter", "source ")
		}
	}
	p.state(p.States[sink], p.States[sink].Name != "Exit", "sink ")
	p.printf("\nend\n")
}

// oneSink returns the only end, after adding one if there are several.
func (p *printer) oneSink() int {
	var ends []int
	var names fit.Names
	for s, state := range p.States {
		if names.Unique(state.Name, "%s %d"); state.End {
			ends = append(ends, s)
		}
	}
	if len(ends) == 1 {
		return ends[0]
	}
	sink := len(p.States)
	for _, end := range ends {
		p.States[end].Arcs = []fit.Arc{{To: int32(sink), Rule: &usage.Rule{}}}
		p.States[end].Weighted = false
	}
	p.States, p.joined = append(p.States, fit.State{StateInfo: usage.StateInfo{Name: names.Unique("Exit", "%s %d"), Remarks: &usage.Remarks{}}}), true
	return sink
}

func (p *printer) state(state fit.State, marked bool, role string) {
	if !marked {
		role = ""
	}
	p.printf("\n%s[%s]%s\n", role, state.Name, p.labels(state.Meta, state.Pos))
	var stimuli fit.Names
	for a, arc := range state.Arcs {
		if p.printf("  "); state.Weighted {
			p.printf("($ %s $) ", fit.Number(arc.Weight))
		}
		for _, profile := range state.Profiles {
			if p.keys[profile.Profile] == "" {
				p.keys[profile.Profile] = p.identifier("profile", profile.Profile)
			}
			p.printf("%s:($ %s $) ", p.keys[profile.Profile], fit.Number(profile.Weights[a]))
		}
		stimulus, label := stimuli.Unique(strings.ReplaceAll(oneLine(arc.Do), `\`, "/"), "%s(%d)"), ""
		if stimulus != arc.Do {
			label = " " + StimulusLabel + ":" + chunks(arc.Do)
			p.respelt.Add(arc.Pos, "TML cannot have the stimulus %q as it is, or twice in a state, so it is written %q; "+
				"Sojourn reads it back from the label %s, but other tools will not", arc.Do, stimulus, StimulusLabel)
		}
		p.printf("\"%s\"%s%s [%s]\n", strings.ReplaceAll(stimulus, `"`, `\"`), label, p.labels(arc.Rule.Meta, arc.Pos), p.States[arc.To].Name)
	}
}

func (p *printer) labels(meta any, pos usage.Pos) (text string) {
	fields, fits := meta.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if label, isText := fields[key].(string); isText && key != "" && key == fit.Identifier(key) && key != StimulusLabel {
			text += " " + key + ":" + chunks(label)
		} else {
			fits = false
		}
	}
	if !fits && meta != nil {
		p.unlabelled.Add(pos, "left out, since TML cannot hold it: meta other than texts under keys of letters, digits and _")
	}
	return text
}

// chunks writes a label's text, divided wherever it would close the label or lose a carriage return.
func chunks(text string) string {
	return "{$" + strings.NewReplacer("$}", "$$}{$}", "\r\n", "\r$}{$\n").Replace(text) + "$}"
}
