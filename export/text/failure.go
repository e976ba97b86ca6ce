package text

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/sojourn/sojourn/reliability"
)

// Recurrence says when a failure comes again, as in "always: it failed in 10 of 10 repeats".
func Recurrence(r *reliability.Repeats) string {
	counts := fmt.Sprintf("in %d of %s", r.Failed, Counted(r.Runs, "repeat"))
	if other := r.Runs - r.Failed - r.Passed; other > 0 {
		counts += fmt.Sprintf(" (and %d ended in another way)", other)
	}
	switch r.Fails {
	case reliability.Always:
		return "always: it failed " + counts
	case reliability.Sometimes:
		k := min(r.Runs, 5)
		return fmt.Sprintf("sometimes: it failed %s; pass^1 %.2f, pass^%d %.2f", counts, r.PassK[0], k, r.PassK[k-1])
	case reliability.AfterOthers:
		numbers := make([]string, len(r.After))
		for i, id := range r.After {
			numbers[i] = strconv.Itoa(id.Number)
		}
		return fmt.Sprintf("only after other cases (%s), so a reset leaves something behind; alone, it failed %s", Clip(strings.Join(numbers, ", "), 60), counts)
	}
	return "not again: it failed " + counts
}

// Suspect says what failing cases share, as in "A -go-> B: in 4 of 4 failing cases, and 20 of 996 passing".
func Suspect(s reliability.Suspect) string {
	then := ", later "
	if s.Adjacent {
		then = ", then "
	}
	return fmt.Sprintf("%s: in %s of %s, and %s of %s passing", strings.Join(s.Names, then),
		Count(s.Failed), Counted(s.OfFailed, "failing case"), Count(s.Passed), Count(s.OfPassed))
}

// AnySystem ends a command that replays a failure, where the system is not known.
const AnySystem = "-- COMMAND"

// groups writes each way in which cases went wrong. The system is the flags that name it, if they are known.
func (p *Printer) groups(s style, verdict string, groups []reliability.Group, system string) {
	const mostGroups, mostSteps, mostSuspects = 5, 8, 2
	for _, g := range groups[:min(len(groups), mostGroups)] {
		colour, mark := s, ""
		if g.Critical {
			mark = "critical: "
		} else if g.Waived != "" {
			colour, mark = yellow, "waived: "
		}
		p.styled(colour, "%s%s %s; the first is case %d, %s:", mark, Counted(g.Count, "case"), verdict, g.Case, where(&g.Problem))
		if g.Shrunk == nil {
			p.problem(&g.Problem, g.Trace, mostSteps, 100)
		} else {
			p.Line("  shrunk to %s:", Counted(len(g.Shrunk), "step"))
			p.problem(g.ShrunkProblem, g.Shrunk, 3*mostSteps, 100)
		}
		if g.Waived != "" {
			p.Line("  waived   %s", g.Waived)
		}
		if g.Repeats != nil {
			p.Line("  fails    %s", Recurrence(g.Repeats))
		}
		if g.OutOfBudget {
			p.Line("  note     shrinking was cut short; --shrink and --shrink-steps give it more")
		}
		for _, suspect := range g.Suspects[:min(len(g.Suspects), mostSuspects)] {
			p.Line("  suspect  %s", Suspect(suspect))
		}
		if g.Replay != "" {
			p.Line("  replay   %s%s", strings.TrimSuffix(g.Replay, AnySystem), cmp.Or(system, AnySystem))
		}
		p.Line("")
	}
	if len(groups) > mostGroups {
		p.Line("Cases %s in %s; --json lists them.", verdict, Counted(len(groups)-mostGroups, "other way"))
		p.Line("")
	}
}

func where(problem *reliability.Problem) string {
	if problem.Step == 0 {
		return "before its first step"
	}
	return strings.TrimSuffix(fmt.Sprintf("at step %d, %s", problem.Step, problem.Do), ", ")
}

// problem writes what went wrong, the last steps to it, and the end of the adapter's output.
func (p *Printer) problem(problem *reliability.Problem, trace []reliability.Exchange, mostSteps, width int) {
	const mostOutput = 12
	p.Lines("  ", problem.Message)
	if problem.Hint != "" {
		p.Line("  hint: %s", problem.Hint)
	}
	p.steps(trace, mostSteps, width)
	output := strings.SplitAfter(strings.TrimRight(problem.Output, "\n"), "\n")
	for _, line := range output[max(len(output)-mostOutput, 0):] {
		p.Lines("  | ", Clip(line, 200))
	}
}

func (p *Printer) steps(trace []reliability.Exchange, most, width int) {
	first := max(len(trace)-most, 0)
	if first > 0 {
		p.Line("    (%s before these)", Counted(first, "step"))
	}
	for i, exchange := range trace[first:] {
		p.Line("    %d. %s", first+i+1, Exchange(exchange, width))
		for _, file := range exchange.Attachments {
			if file.Note != "" {
				p.Line("       not attached: %s, as %s", file.Name, file.Note)
			} else {
				p.Line("       attached: %s", cmp.Or(file.File, file.Name))
			}
		}
	}
}

// Replay writes each step of a case that was run again, and then its verdict.
func (p *Printer) Replay(r *reliability.Replay) {
	subject := fmt.Sprint("case ", r.Case)
	if r.Shrunk {
		subject += ", shrunk,"
	}
	p.steps(r.Trace, len(r.Trace), 2000)
	switch {
	case r.Problem == nil && r.Diverged != "":
		p.styled(yellow, "%s is inconclusive: nothing failed, but on another path", subject)
	case r.Problem == nil:
		p.styled(green, "%s passed", subject)
	case r.Verdict == reliability.Fail:
		p.styled(red, "%s failed %s:", subject, where(r.Problem))
	default:
		p.styled(yellow, "%s is inconclusive %s:", subject, where(r.Problem))
	}
	if r.Problem != nil {
		p.problem(r.Problem, nil, 0, 0)
	}
	if r.Diverged != "" {
		p.Line("diverged  %s", r.Diverged)
	}
	if r.Verdict != r.Recorded {
		p.Line("recorded  %s", r.Recorded)
	}
	for _, note := range r.Notes {
		p.Line("note      %s", note)
	}
}
