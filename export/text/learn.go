package text

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sojourn/sojourn/profiles/eventlog"
	"github.com/sojourn/sojourn/profiles/learn"
)

// Log writes how logs were read, and what became of their rows.
func (p *Printer) Log(s eventlog.Summary) {
	for i := 0; i < len(s.Files); {
		first, same := s.Files[i], 1
		for i++; i < len(s.Files) && layout(s.Files[i]) == layout(first); i++ {
			same++
		}
		if same > 1 {
			first.File += fmt.Sprintf(" and %d more", same-1)
		}
		p.Line("read      %s: %s", first.File, layout(first))
	}
	if s.Times != "" {
		p.Line("times     %s", s.Times)
	}
	for _, l := range s.LeftOut {
		if l.First == "" {
			p.Line("left out  %s: %s", Counted(l.Rows, "row"), l.Reason)
		} else {
			p.styled(yellow, "unusable  %s: %s; the first is %s", Counted(l.Rows, "row"), l.Reason, l.First)
		}
	}
	p.folding(s.Paths)
	if s.Masked > 0 {
		p.Line("masked    %s with an address, a query, a long id or their user in the name", Counted(s.Masked, "event"))
	}
	if len(s.Respelled) > 0 {
		p.Line("merged    %s, such as %q into %q (--keep-spellings)", Counted(len(s.Respelled), "other spelling"), s.Respelled[0].Written, s.Respelled[0].TakenAs)
	}
	split := ""
	if s.Gap > 0 {
		gap := time.Duration(s.Gap * float64(time.Second)).String()
		split = fmt.Sprintf(", split at silences of over %s (--gap)", strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(gap))
	}
	p.Line("found     %s in %s%s", Counted(s.Events, "event"), Counted(s.Cases, "case"), split)
	if s.Backwards && s.Ties > 0 {
		p.styled(yellow, "ties      the log seems to be newest first, but events with one time (%s) were taken in the order of their rows; --newest-first reverses that", Count(s.Ties))
	}
}

func layout(l eventlog.Layout) string {
	switch l.Format {
	case eventlog.Empty:
		return string(l.Format)
	case eventlog.AccessLog:
		return fmt.Sprintf("%s; visitors by %s", l.Format, l.Visitor)
	}
	who, when := fmt.Sprintf("case %q", l.Case), fmt.Sprintf("time %q", l.Time)
	if l.Visitor != "" {
		who = "no case, so visitors by " + l.Visitor
	} else if l.Case == "" {
		who = "no case"
	}
	if l.Time == "" {
		when = "no time, so in the order of the rows"
	}
	return fmt.Sprintf("%s; %s, event %q, %s", l.Format, who, l.Event, when)
}

func (p *Printer) folding(f *eventlog.Folding) {
	if f == nil {
		return
	}
	if f.IDs > 0 {
		p.Line("folded    %s: an id in the path", Counted(f.IDs, "row"))
	}
	if f.Rare > 0 {
		p.Line("folded    %s: a name in the path, or a part that under %d visitors share (--min-visitors)", Counted(f.Rare, "row"), f.MinVisitors)
	}
	if f.Small > 0 {
		p.Line("folded    %s: a part with under %s, to keep to %s (--max-pages)", Counted(f.Small, "row"), Counted(f.MinRequests, "request"), Counted(f.MaxPages, "page"))
	}
}

// Learned writes a learned model's order, with the reason for it, and its size.
func (p *Printer) Learned(l *learn.Learned) {
	var scores []string
	for _, trial := range l.Tried {
		scores = append(scores, fmt.Sprintf("%.3f at %d", trial.Bits, trial.Order))
	}
	switch {
	case l.Given:
		p.Line("order     %d, as given", l.Order)
	case len(scores) == 0:
		p.Line("order     %d, since there are too few cases to choose by held-out likelihood (--order)", l.Order)
	default:
		p.Line("order     %d, by held-out likelihood (--order); bits an event: %s", l.Order, strings.Join(scores, ", "))
	}
	if i := slices.IndexFunc(l.Tried, func(t learn.Trial) bool { return t.TooLarge }); i >= 0 {
		p.Line("          order %d predicts better, but its %s are more than twice --max-pages", l.Tried[i].Order, Counted(l.Tried[i].States, "state"))
	}
	p.Line("model     %s, %s; mean length %.5g", Counted(l.States, "state"), Counted(l.Arcs, "arc"), float64(l.Log.Events)/float64(l.Log.Cases))
}

// Fit writes learned weights with their intervals, and where cases leave the model.
func (p *Printer) Fit(f *learn.Fit) {
	const mostArcs, mostDepartures = 200, 20
	p.Heading("weights")
	rows, approximate := [][]string{{"state", "arc", "taken", "written", "learned", Percent(f.Confidence) + " interval"}}, false
	for _, e := range f.Arcs[:min(len(f.Arcs), mostArcs)] {
		interval := fmt.Sprintf("%.4f to %.4f", math.Floor(e.Lower*1e4)/1e4, math.Ceil(e.Upper*1e4)/1e4)
		if !e.Exact {
			interval, approximate = interval+" ~", true
		}
		if e.Branch != "" {
			e.Arc += " → " + e.Branch + " (branch)"
		}
		rows = append(rows, []string{e.From, e.Arc, strconv.FormatFloat(math.Round(e.Count*10)/10, 'f', -1, 64),
			fmt.Sprintf("%.4f", e.Written), fmt.Sprintf("%.4f", e.Probability), interval})
	}
	p.Table(rows)
	p.andMore(len(f.Arcs) - mostArcs)
	if approximate {
		p.Line("  ~ is approximate, because of guards or of cases with several paths.")
	}
	if len(f.Unvisited) > 0 {
		p.Line("  No case went on from these, which keep their weights: %s", Clip(strings.Join(f.Unvisited, ", "), 300))
	}
	p.Line("")
	if len(f.Departures) == 0 {
		p.styled(green, "Every case follows the model to an end.")
		return
	}
	p.Heading("%s of %s leave the model, with %s unused", Count(f.Log.Cases-f.Followed), Counted(f.Log.Cases, "case"), Counted(f.Unused, "event"))
	rows = [][]string{{"state", "event", "cases", "why"}}
	for _, d := range f.Departures[:min(len(f.Departures), mostDepartures)] {
		if d.Event == "" {
			d.Event = "(stops)"
		}
		rows = append(rows, []string{d.State, d.Event, Count(d.Cases), string(d.Why)})
	}
	p.Table(rows)
	p.andMore(len(f.Departures) - mostDepartures)
}

func (p *Printer) andMore(n int) {
	if n > 0 {
		p.Line("  and %s more, which --json lists", Count(n))
	}
}
