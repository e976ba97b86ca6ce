package table

import (
	"context"
	"encoding/csv"
	"io"
	"slices"
	"strings"

	"github.com/sojourn/sojourn/internal/csvout"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/fit"
)

// Write writes a model as CSV, a row for each arc, and returns what a table cannot hold.
func Write(ctx context.Context, w io.Writer, m *usage.Model) (lost usage.Problems, err error) {
	return write(ctx, w, m, ',')
}

// WriteTSV is [Write] with tabs.
func WriteTSV(ctx context.Context, w io.Writer, m *usage.Model) (lost usage.Problems, err error) {
	return write(ctx, w, m, '\t')
}

func write(ctx context.Context, w io.Writer, m *usage.Model, separator rune) (usage.Problems, error) {
	g, lost, err := fit.Model(ctx, m, fit.Target{Name: "a table", Holds: fit.ArcRemarks, OpenEnded: true, State: spell, Stimulus: spellStimulus})
	if err != nil {
		return nil, err
	}
	out := csv.NewWriter(w)
	out.Comma = separator
	header := []string{"from", "stimulus", "to", "weight", "expected", "covers"}
	if fit.Count(m).Used&fit.ArcRemarks == 0 {
		header = header[:4]
	}
	// The writer keeps its first error for the end.
	row := func(cells ...string) { _ = out.Write(cells[:len(header)]) }
	row(header...)
	var split fit.Tally
	implied := impliedEnds(g)
	for s, state := range g.States {
		from := guard(state.Name)
		for _, arc := range state.Arcs {
			do, weight, covers := guard(arc.Do), "", g.Covers(&arc.Rule.Remarks)
			if do == "" {
				do = Silent
			}
			if state.Weighted {
				weight = unambiguous(arc.Weight, separator)
			}
			cell := strings.Join(covers, ", ")
			if len(covers) > 0 && !slices.Equal(requirements(cell), covers) {
				split.Add(arc.Pos, "a table divides requirements at commas and semicolons, so %q will be read as %q", covers, requirements(cell))
			}
			row(from, do, guard(g.States[arc.To].Name), weight, guard(strings.TrimSpace(arc.Rule.Expected)), guard(cell))
		}
		if state.End && !implied[s] {
			row(from, Silent, from, "", "", "")
		}
	}
	split.Report(&lost)
	out.Flush()
	return lost, out.Error()
}

// impliedEnds marks the ends that need no row: some arc leads to them, and the reader will not take them for a slip.
func impliedEnds(g *fit.Graph) []bool {
	implied, alike := make([]bool, len(g.States)), map[string]int{}
	for _, state := range g.States {
		alike[strings.ToLower(state.Name)]++
	}
	for _, state := range g.States {
		for _, arc := range state.Arcs {
			if to := &g.States[arc.To]; to.End {
				implied[arc.To] = alike[strings.ToLower(to.Name)] == 1
			}
		}
	}
	return implied
}

func spell(name string) string { return strings.TrimSpace(strings.ReplaceAll(name, "\r", "")) }

func spellStimulus(name string) string {
	if name = spell(name); name == Silent {
		return "silent"
	}
	return name
}

// unambiguous writes 1.2340 where 1.234 might be a number of thousands.
func unambiguous(weight float64, separator rune) string {
	text := fit.Number(weight)
	if separator != ',' && weight >= 1 && len(text) > 4 && text[len(text)-4] == '.' {
		return text + "0"
	}
	return text
}

// guard keeps a spreadsheet from running a text as a formula. One that looks
// guarded already is guarded again, so that unguard gives every text back.
func guard(text string) string {
	if bare := strings.TrimLeft(text, "'"); csvout.Text(bare) != bare {
		return "'" + text
	}
	return text
}

func unguard(cell string) string {
	if text, ok := strings.CutPrefix(cell, "'"); ok && guard(text) == cell {
		return text
	}
	return cell
}
