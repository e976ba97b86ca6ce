package tra

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/usage/format/fit"
)

// Write writes a model's transitions as PRISM does, with the start as state 0
// and the stimuli as actions. It returns what the format cannot hold.
func Write(ctx context.Context, w io.Writer, m *usage.Model) (lost usage.Problems, err error) {
	target := fit.Target{Name: "a .tra file", OpenEnded: true}
	g, lost, err := fit.Model(ctx, m, target)
	if err != nil {
		return nil, err
	}
	// Without an action, the reader takes the target's number for the stimulus.
	actions := slices.ContainsFunc(g.States, func(s fit.State) bool {
		return slices.ContainsFunc(s.Arcs, func(a fit.Arc) bool { return a.Do != strconv.Itoa(int(a.To)) })
	})
	if target.Stimulus = action; actions {
		g.Respell(target, &lost)
	}
	var unnamed, undrawn, silent fit.Tally
	var text []byte
	transitions := 0
	for s, state := range g.States {
		if state.Name != strconv.Itoa(s) {
			unnamed.Add(state.Pos, "a .tra file has numbers for states, so %q is %d", state.Name, s)
		}
		sum := 0.0
		for _, arc := range state.Arcs {
			sum += arc.Weight
		}
		if sum == 0 {
			text, transitions = fmt.Appendf(text, "%d %[1]d 1\n", s), transitions+1
		}
		if math.Abs(sum-1) < 1e-13 { // Dividing would only add noise to the last digits.
			sum = 1
		}
		slices.SortStableFunc(state.Arcs, func(a, b fit.Arc) int { return cmp.Compare(a.To, b.To) })
		for _, arc := range state.Arcs {
			if arc.Weight == 0 {
				undrawn.Add(arc.Pos, "left out, since a .tra file cannot hold it: an arc of weight 0")
				continue
			}
			to := strconv.Itoa(int(arc.To))
			text = append(strconv.AppendInt(text, int64(s), 10), " "+to+" "+fit.Number(arc.Weight/sum)...)
			switch {
			case arc.Do == "":
				silent.Add(arc.Pos, "a silent arc has the action %s; other tools will count it as a step", Silent)
				text = append(text, " "+Silent...)
			case actions:
				text = append(text, " "+arc.Do...)
			}
			text, transitions = append(text, '\n'), transitions+1
		}
	}
	for _, tally := range []fit.Tally{unnamed, undrawn, silent} {
		tally.Report(&lost)
	}
	if _, err = fmt.Fprintf(w, "%d %d\n", len(g.States), transitions); err == nil {
		_, err = w.Write(text)
	}
	return lost, err
}

// action returns the nearest of PRISM's identifiers.
func action(name string) string {
	if name = fit.Identifier(name); name[0] <= '9' || name == Silent {
		return "_" + name
	}
	return name
}
