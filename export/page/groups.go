package page

import (
	"fmt"
	"net/url"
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
	groupRoom   = 220_000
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
	ID, Cases string
	Number    int
	Open      bool
	First     story
	Shortest  *story // nil unless it was shrunk
	Facts     []fact
	// Lights is the classes, in the graph, of what is on the shortest case's path.
	Lights string
}

// story is one case, step by step.
type story struct {
	Message, Hint, Output string
	Length                string
	Steps                 []step
	Earlier, Wrong        int  // how many steps come before Steps, and which one went wrong
	Unfinished            bool // shrinking ran out of budget
}

type step struct {
	Number               int
	From, Do, Input, Out string
	Files                []reliability.Attachment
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
			shown.ID, shown.Number, shown.Open = fmt.Sprint(id, "-", i+1), i+1, i < openGroups && g.Waived == ""
			shown.Lights = lightsOf(r.Chain.Outline, graph.Shortest(g), picture)
			list.Groups = append(list.Groups, shown)
		}
		sections = append(sections, section{id, heading, "groups", list})
	}
	add("failures", "Failures", "failed", reliability.Fail, r.Failures)
	add("inconclusive", "Inconclusive", "inconclusive", reliability.Inconclusive, r.Troubles)
	return sections
}

// groupOf shows a group in about room characters.
func groupOf(o *usage.Outline, g reliability.Group, room int) group {
	shown := group{Group: g, Cases: text.Counted(g.Count, "case")}
	shown.Do, shown.Waived = line(g.Do, min(room/16, mostName)), line(g.Waived, room/8)
	shown.Origin = reliability.Origin(line(string(g.Origin), 20))
	add := func(label, value string, code bool) {
		f := fact{label, line(value, room/4), code}
		shown.Facts, room = append(shown.Facts, f), room-utf8.RuneCountInString(f.Value)
	}
	if g.Replay != "" {
		add("Replay", g.Replay, true)
	}
	if g.Repeats != nil {
		add("Fails", text.Recurrence(g.Repeats), false)
	}
	for _, suspect := range g.Suspects[:min(len(g.Suspects), 3)] {
		add("Suspect", text.Suspect(suspect), false)
	}
	if g.ShrunkProblem != nil {
		room /= 2
		shown.Shortest = new(storyOf(o, graph.Shortest(g), room))
		shown.Shortest.Unfinished = g.OutOfBudget
	}
	shown.First = storyOf(o, g, room)
	return shown
}

// storyOf shows a group's case in about room characters. Of steps and output, it keeps the last.
func storyOf(o *usage.Outline, g reliability.Group, room int) story {
	shown := story{Message: block(g.Message, room/4), Hint: block(g.Hint, room/8), Length: text.Counted(len(g.Trace), "step"), Wrong: g.Step}
	if cut := len(g.Output) - room/4; cut > 0 {
		g.Output = "…" + strings.ToValidUTF8(g.Output[cut:], "")
	}
	shown.Output = block(g.Output, room/4+1)
	mostValue, mostLabel := min(room/8, 2000), min(room/16, mostName)
	room -= utf8.RuneCountInString(shown.Message + shown.Hint + shown.Output)
	from := origins(o, g.Path)
	for i, e := range slices.Backward(g.Trace) {
		s := step{Number: i + 1, Do: line(e.Do, mostLabel), Input: data(e.Input, mostValue), Out: data(e.Out, mostValue)}
		if i < len(from) {
			s.From = line(o.States[from[i]].Name, mostLabel)
		}
		for _, file := range e.Attachments {
			file.Name, file.Note = line(file.Name, mostLabel), line(file.Note, mostLabel)
			file.File = (&url.URL{Path: file.File}).EscapedPath()
			if room -= stepMarkup + len(file.Name+file.Note+file.File); room > 0 {
				s.Files = append(s.Files, file)
			}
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
