package page

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sojourn/sojourn/export/graph"
	"github.com/sojourn/sojourn/export/text"
	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/usage"
)

// The groups of a page share groupRoom characters, each of which takes 5 bytes
// at most once it is escaped. With mostRows, that keeps any page under 5 MB.
const (
	groupRoom   = 330_000
	mostGroups  = 250 // of each verdict
	mostOfGroup = 40_000
	stepMarkup  = 30
	openGroups  = 3
)

// groups is the cases of one verdict, by the way that they went wrong.
type groups struct {
	Class, Verdict string
	Groups         []group
	More           int
}

type group struct {
	reliability.Group
	Cases string
	Open  bool
	Steps []step
	// Earlier is how many steps come before Steps.
	Earlier int
	// Lights is the classes, in the graph, of what is on the case's path.
	Lights string
}

type step struct {
	Number               int
	From, Do, Input, Out string
}

func groupSections(r *reliability.Report, picture *graph.Picture) (sections []section) {
	listed := min(len(r.Failures), mostGroups) + min(len(r.Troubles), mostGroups)
	add := func(id, heading, verdict string, v reliability.Verdict, all []reliability.Group) {
		if len(all) == 0 {
			return
		}
		list := groups{Class: v.String(), Verdict: verdict, More: max(len(all)-mostGroups, 0)}
		for i, g := range all[:len(all)-list.More] {
			shown := groupOf(r.Chain.Outline, g, min(groupRoom/listed, mostOfGroup))
			shown.Open, shown.Lights = i < openGroups, lightsOf(r.Chain.Outline, g, picture)
			list.Groups = append(list.Groups, shown)
		}
		sections = append(sections, section{id, heading, "groups", list})
	}
	add("failures", "Failures", "failed", reliability.Fail, r.Failures)
	add("inconclusive", "Inconclusive", "inconclusive", reliability.Inconclusive, r.Troubles)
	return sections
}

// groupOf shows a group in about room characters. Of steps and output, it keeps the last.
func groupOf(o *usage.Outline, g reliability.Group, room int) group {
	shown := group{Group: g, Cases: text.Counted(g.Count, "case"), Earlier: len(g.Trace)}
	shown.Do, shown.Message, shown.Hint = line(g.Do, mostName), block(g.Message, room/4), block(g.Hint, room/8)
	if cut := len(g.Output) - room/4; cut > 0 {
		g.Output = "…" + strings.ToValidUTF8(g.Output[cut:], "")
	}
	shown.Output = block(g.Output, room/4+1)
	mostValue, mostLabel := min(room/8, 2000), min(room/16, mostName)
	room -= utf8.RuneCountInString(shown.Do + shown.Message + shown.Hint + shown.Output)
	from := origins(o, g.Path)
	for i, e := range slices.Backward(g.Trace) {
		s := step{Number: i + 1, Do: line(e.Do, mostLabel), Input: data(e.Input, mostValue), Out: data(e.Out, mostValue)}
		if i < len(from) {
			s.From = line(o.States[from[i]].Name, mostLabel)
		}
		if room -= stepMarkup + utf8.RuneCountInString(s.From+s.Do+s.Input+s.Out); room < 0 && len(shown.Steps) > 0 {
			break
		}
		shown.Steps, shown.Earlier = append(shown.Steps, s), i
	}
	slices.Reverse(shown.Steps)
	return shown
}

func data(v usage.Value, most int) string {
	if v.Data == nil {
		return ""
	}
	return line(value.JSON(v.Data), most)
}

// origins returns the state in which each step of a path was taken, and then the last state.
func origins(o *usage.Outline, path []int32) (states []int32) {
	at := o.Start
	for _, arc := range path {
		if !o.Arcs[arc].Silent() {
			states = append(states, at)
		}
		at = o.Arcs[arc].Enters
	}
	return append(states, at)
}

func lightsOf(o *usage.Outline, g reliability.Group, picture *graph.Picture) string {
	lit := []string{"start", graph.StateClass(o.Start)}
	for _, arc := range slices.Compact(slices.Sorted(slices.Values(g.Path))) {
		if picture.Shows(arc) {
			lit = append(lit, graph.ArcClass(arc), graph.StateClass(o.Arcs[arc].From), graph.StateClass(o.Arcs[arc].Enters))
		}
	}
	for _, arc := range graph.FailingArcs(o, g) { // A branch that no reply picked is not on the path.
		if picture.Shows(arc) {
			lit = append(lit, graph.ArcClass(arc))
		}
	}
	if len(lit) == 2 {
		return ""
	}
	slices.Sort(lit)
	return strings.Join(slices.Compact(lit), " ")
}
