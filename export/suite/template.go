package suite

import (
	"context"
	"errors"
	"io"
	"iter"
	"strings"
	"text/template"

	"github.com/sojourn/sojourn/internal/value"
)

// Script is what a template is given.
type Script struct {
	Model             Model
	Strategy, Profile string
	Seed              uint64
	Count             int // of the cases; 0 if the strategy cannot tell beforehand
	// Cases is walked as the template ranges over it.
	Cases iter.Seq[Case]
}

// Model is the model of a [Script].
type Model struct {
	Name, Hash            string
	Meta                  any
	Start                 State
	States                []State
	Stimuli, Requirements []string
}

// Template returns a writer that runs a text/template on a [Script]. The name is
// for messages. Beside Go's own, it has these functions:
//
//	json V        V as JSON
//	shell V       V as one word for a POSIX shell
//	get MAP KEY   a field of an input or a meta, or "" if there is none
//	join LIST SEP the items of a list, with SEP between them
func Template(name, source string) (Writer, error) {
	t, err := template.New(name).Option("missingkey=error").Funcs(template.FuncMap{
		"json": value.JSON, "shell": shellWord, "get": field, "join": join,
	}).Parse(source)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, out io.Writer, s *Suite) ([]string, error) {
		var walking error
		err := t.Execute(out, s.script(ctx, &walking))
		return nil, errors.Join(walking, err)
	}, nil
}

// script leaves any error in walking the cases in failed, as a template's range cannot take one.
func (s *Suite) script(ctx context.Context, failed *error) Script {
	v, walked := viewer{s.generator.Chain.Outline}, false
	model := Model{Name: v.Name, Hash: s.stamp.Model, Meta: v.Meta, Start: v.state(v.Start), Stimuli: v.Stimuli, Requirements: v.Requirements}
	for state := range int32(len(v.States)) {
		model.States = append(model.States, v.state(state))
	}
	cases := func(yield func(Case) bool) {
		if walked && s.planned != nil {
			*failed = errors.New("the template ranges over .Cases twice, but a planned suite can be walked only once")
			return
		}
		walked = true
		m := masker{mask: v.Mask()}
		if s.planned != nil {
			m.marks = v.Outline
		}
		for c, err := range s.cases(ctx) {
			if err != nil {
				*failed = err
			}
			if err != nil || !yield(v.view(m.masked(c))) {
				return
			}
		}
	}
	return Script{Model: model, Strategy: s.stamp.Strategy, Profile: s.stamp.Profile, Seed: s.stamp.Seed, Count: s.stamp.Cases, Cases: cases}
}

func shellWord(v any) (string, error) {
	text := textOf(v)
	if strings.ContainsRune(text, 0) {
		return "", errors.New("a shell's word cannot hold a NUL; pass it through json first")
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'", nil
}

func textOf(v any) string {
	if state, ok := v.(State); ok {
		return state.Name
	}
	return value.Text(v)
}

func field(from any, key string) any {
	if fields, _ := value.Fields(from); fields[key] != nil {
		return fields[key]
	}
	return ""
}

func join(list any, separator string) string {
	items, _ := value.List(list)
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = textOf(item)
	}
	return strings.Join(texts, separator)
}
