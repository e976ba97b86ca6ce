package text

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sojourn/sojourn/usage/markov"
)

// Figure returns a number with four digits; an estimate as "~0.25 ±0.01", and an unknown one as "?".
func Figure(n markov.Number) string {
	if !n.Known() {
		return "?"
	} else if !n.Estimated() {
		return digits(n.Value, 4)
	}
	return "~" + digits(n.Value, 4) + " ±" + digits(n.Error, 2)
}

func digits(x float64, most int) string {
	if math.IsInf(x, 0) {
		return "∞"
	} else if size := math.Abs(x); size >= math.Pow10(most)-0.5 && size < 1e12 {
		return Count(int(math.Round(x)))
	}
	return strconv.FormatFloat(x+0, 'g', most, 64)
}

// Analysis writes a screenful: the whole case, and the elements that stand out.
func (p *Printer) Analysis(a *markov.Analysis) {
	o := a.Outline
	p.Heading("%s, profile %s: %s, %s", o.Name, o.Profile, Counted(len(o.States), "state"), Counted(o.Written, "arc"))
	if a.Cases != nil {
		p.cases(a)
	}
	if a.LongRun != nil {
		p.longRun(a)
	} else if a.NoLongRun != "" {
		p.Lines("", "\nThere is no long run to show: "+a.NoLongRun)
	}
	p.Line("")
	if !a.Exact() {
		p.styled(yellow, "Not all is exact: %s.", a.Caveat)
	}
	p.Lines("", strings.Join(Precision(a), "\n"))
	p.Line("--json and -o FILE.csv give every figure of every state, arc, stimulus and requirement.")
}

// Precision returns sentences on the errors of an analysis, if it has any.
func Precision(a *markov.Analysis) (sentences []string) {
	if a.Cases != nil && a.Simulated > 0 {
		sentences = append(sentences, fmt.Sprintf("~ marks an estimate from %s, ± its error at %s confidence.", Counted(a.Simulated, "simulated case"), Percent(a.Confidence)))
	}
	if bound := a.RelativeError(); bound > 0 {
		sentences = append(sentences, fmt.Sprintf("Figures found by iteration have a relative error under %.1g.", bound))
	}
	return sentences
}

func (p *Printer) cases(a *markov.Analysis) {
	o := a.Outline
	p.Line("length    mean %s steps, variance %s", Figure(a.Length.Mean), Figure(a.Length.Variance))
	if d := a.Duration; d != nil {
		p.Line("duration  mean %s s%s, variance %s s²", Figure(d.Mean), clock(d.Mean.Value), Figure(d.Variance))
	}
	p.Line("entropy   %s bits a case, %s a step", Figure(a.Entropy), Figure(a.EntropyPerStep))
	p.Line("")
	rows := [][]string{{"", "visits", "variance", "occupancy", "occurrence", "cases for " + Percent(a.Confidence)}}
	list := func(title string, e *markov.Elements, most int, rarest bool, name func(int) string) {
		rank, order := func(i int) float64 { return e.Visits(i).Value }, "most visited "
		if rarest {
			rank, order = func(i int) float64 { return -e.Visits(i).Value }, "rarest "
		}
		if e.Len() > most {
			title = order + title
		} else if e.Len() == 0 {
			return
		}
		rows = append(rows, []string{title + ":", "", "", "", "", ""})
		for _, i := range highest(e.Len(), most, rank) {
			x := e.At(i)
			rows = append(rows, []string{"  " + Clip(name(i), nameWidth), Figure(x.Visits), Figure(x.Variance), Figure(x.Occupancy), Figure(x.Occurrence), Figure(x.CasesNeeded)})
		}
	}
	arc := func(i int) string { return describeBranch(a, i) }
	list("states", &a.States, 6, false, func(i int) string { return o.States[i].Name })
	list("stimuli", &a.Stimuli, 5, false, func(i int) string { return o.Stimuli[i] })
	list("requirements", &a.Requirements, 3, true, func(i int) string { return o.Requirements[i] })
	list("arcs", &a.Arcs, 3, true, arc)
	p.Table(rows)

	rows = nil
	for _, i := range highest(o.Written, 3, func(i int) float64 { return math.Abs(a.Sensitivity(i).Value) * float64(1-min(o.Arcs[i].Branch, 1)) }) {
		if s := a.Sensitivity(i); s.Value != 0 && o.Arcs[i].Branch == 0 {
			rows = append(rows, []string{Clip(o.States[o.Arcs[i].From].Name+": "+o.Label(int32(i)), nameWidth), Figure(s) + "%"})
		}
	}
	if len(rows) > 0 {
		p.Line("")
		p.Heading("1%% more weight on an arc changes the mean length by")
		p.Table(rows)
	}
}

const nameWidth = 40

func describeBranch(a *markov.Analysis, arc int) string {
	name := a.Outline.Describe(int32(arc))
	if branch := a.Outline.Arcs[arc].BranchName; branch != "" {
		name += " (" + branch + ")"
	}
	return name
}

// clock gives a time of a minute or more in larger units too.
func clock(seconds float64) string {
	if seconds < 60 || seconds > 1e9 {
		return ""
	}
	return fmt.Sprintf(" (%v)", time.Duration(math.Round(seconds))*time.Second)
}

func (p *Printer) longRun(a *markov.Analysis) {
	r, most := a.LongRun, 20
	if a.Cases != nil {
		most = 5
	}
	p.Line("")
	if p.Heading("share of visits in the long run, if the user never leaves"); r.Classes > 1 {
		p.Line("A use settles in one of %s closed sets of states; this is the mean over them.", Count(r.Classes))
	}
	var rows [][]string
	for _, i := range highest(len(r.States), most, func(i int) float64 { return r.States[i] }) {
		rows = append(rows, []string{Clip(a.Outline.States[i].Name, nameWidth), digits(r.States[i], 4)})
	}
	if p.Table(rows); len(r.States) > most {
		p.Line("  and %s more", Count(len(r.States)-most))
	}
}

// highest returns the indexes under n that rank highest, in that order. Ties keep their own.
func highest(n, most int, rank func(int) float64) (best []int) {
	var ranks []float64
	for i := range n {
		r, at := rank(i), len(best)
		for at > 0 && r > ranks[at-1]+1e-12*math.Abs(r) {
			at--
		}
		if at < most {
			best, ranks = slices.Insert(best, at, i), slices.Insert(ranks, at, r)
			best, ranks = best[:min(len(best), most)], ranks[:min(len(best), most)]
		}
	}
	return best
}
